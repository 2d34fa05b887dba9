"""Every figure about memory and consent: `python -m bench.trust [PART...]`."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from bench import checks, consent_audio, consent_text, crash, extraction
from bench.rig import DATA, Row, print_rows

PARTS: dict[str, Callable[[Path], Iterable[Row]]] = {
    "extraction": extraction.figures,
    "checks": checks.figures,
    "text": consent_text.figures,
    "audio": consent_audio.figures,
    "crash": crash.figures,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print_rows(PARTS[name](DATA))
