"""The embedded extractor's and the checks' scores: `python -m bench.extraction`.

--no-embedding scores them by letters alone, as in the library without that extra.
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
parser.add_argument("--no-embedding", action="store_true")
given = parser.parse_args()
by_meaning = not given.no_embedding
if given.unlabelled:
    for lang in LANGS:
        known = verdicts(lang)
        for digest, proposal in chat_proposals(DATA, lang, by_meaning=by_meaning):
            if digest not in known:
                print(lang, digest, proposal.value, proposal.evidence, sep="\t")
else:
    scorers = (figures, hostile.figures)
    print_rows([row for each in scorers for row in each(DATA, UNSEEN, by_meaning=by_meaning)])
