import os
import subprocess
import sys

import pytest

_SPINNERS = """
import {module}, numpy, psutil
before = psutil.Process().num_threads()
numpy.ones((512, 512)) @ numpy.ones((512, 512))
print(before, psutil.Process().num_threads())
"""


@pytest.mark.parametrize("module", ["agent.models.convert", "audio.pcm"])
def test_numpy_starts_no_threads_to_spin_beside_the_voice(module):
    env = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    code = _SPINNERS.format(module=module)
    ran = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, check=True)
    assert ran.stdout.split() == [b"1", b"1"]
