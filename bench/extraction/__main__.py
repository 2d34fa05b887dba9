"""The embedded extractor's scores.

python -m bench.extraction [DATA_DIR] [--unlabelled]

--unlabelled lists the proposals that lack a verdict in tests/support/chat-verdicts.toml.
"""

import argparse
from pathlib import Path
from typing import get_args

from oboete_memory.lang import Lang
from tests.support.data import DATA
from tests.support.extraction import chat_proposals, figures, verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path, nargs="?", default=DATA)
    parser.add_argument("--unlabelled", action="store_true")
    options = parser.parse_args()
    for row in figures(options.data_dir):
        print(*row, sep="\t")
    if options.unlabelled:
        for lang in get_args(Lang):
            known = verdicts(lang)
            for digest, proposal in chat_proposals(options.data_dir, lang):
                if digest not in known:
                    print(lang, digest, proposal.value, proposal.evidence, sep="\t")


if __name__ == "__main__":
    main()
