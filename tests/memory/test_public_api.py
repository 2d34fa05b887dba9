import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import oboete_memory
from oboete_memory.kinds import KINDS
from oboete_memory.lang import LANGUAGES
from oboete_memory.lang.wording import Script

LIBRARY = Path(oboete_memory.__file__).parents[1]


def test_every_public_name_is_there():
    assert [getattr(oboete_memory, name).__name__ for name in oboete_memory.__all__] == [
        *oboete_memory.__all__
    ]


@pytest.mark.slow
def test_the_example_in_the_readme_runs_without_the_rest_of_oboete(tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", (LIBRARY / "README.md").read_text(), re.DOTALL)
    alone = "import sys; sys.modules.update(agent=None, audio=None, web=None, ctranslate2=None)\n"
    alone += f"sys.path.insert(0, {str(LIBRARY)!r})\n"
    output = subprocess.check_output(
        [sys.executable, "-c", alone + example], cwd=tmp_path, text=True
    )
    assert "Saved: you like hiking." in output


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_language_has_words_for_every_script_kind_and_choice(lang):
    wording = LANGUAGES[lang].wording
    assert set(wording.scripts) == set(get_args(Script))
    choices = {key: set(kind.choices) for key, kind in wording.kinds.items()}
    assert choices == {key: set(kind.values) for key, kind in KINDS.items()}
