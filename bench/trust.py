"""Every figure about consent and erasing: `python -m bench.trust [PART...]`."""

import sys
from importlib import import_module

PARTS = {
    "consent_text": "tests.support.consent_text",
    "consent_audio": "bench.consent_audio",
    "questions": "bench.questions",
    "erasing": "bench.erasing",
    "crash": "tests.support.crash",
}

if __name__ == "__main__":
    # Each of the crash part's 200 processes imports this module again, so it must stay light.
    from tests.support.data import DATA
    from tests.support.rig import print_rows

    for part in sys.argv[1:] or PARTS:
        print_rows(import_module(PARTS[part]).figures(DATA))
