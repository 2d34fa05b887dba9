import json

import pytest

from bench.extraction.spellings import from_the_dictionary
from oboete_memory.lang.ja.screening import SPELLINGS


@pytest.mark.slow
def test_the_spellings_are_those_of_the_dictionary():
    written = json.loads(SPELLINGS.read_bytes())
    assert written == from_the_dictionary(), "Run `python -m bench.extraction.spellings`."
