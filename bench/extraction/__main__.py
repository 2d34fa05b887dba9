"""The embedded extractor's and the checks' scores: `python -m bench.extraction [--unlabelled]`.

--unlabelled lists the proposals that lack a verdict in tests/support/chat-verdicts.toml.
"""

import argparse
from pathlib import Path

from bench.extraction import hostile
from tests.support.data import DATA
from tests.support.extraction import chat_proposals, figures, verdicts
from tests.support.rig import LANGS, print_rows

UNSEEN = Path(__file__).with_name("unseen.jsonl")  # model-written and model-labelled

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--unlabelled", action="store_true")
if parser.parse_args().unlabelled:
    for lang in LANGS:
        known = verdicts(lang)
        for digest, proposal in chat_proposals(DATA, lang):
            if digest not in known:
                print(lang, digest, proposal.value, proposal.evidence, sep="\t")
else:
    print_rows([*figures(DATA, UNSEEN), *hostile.figures(DATA, UNSEEN)])
