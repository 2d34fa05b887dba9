"""Every figure about memory and consent: `python -m bench.trust [PART...]`."""

import sys

from bench import checks, consent_audio, consent_text, crash, extraction
from bench.rig import DATA, print_rows

PARTS = {
    "extraction": extraction.figures,
    "checks": checks.figures,
    "text": consent_text.figures,
    "audio": consent_audio.figures,
    "crash": crash.figures,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print_rows(PARTS[name](DATA))
