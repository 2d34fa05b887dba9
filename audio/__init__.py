"""Sound to text and text to sound."""

import os

# These libraries read their variables once, when they are loaded.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Idle threads that spin take the cores from the model whose turn it is. OpenMP may spin just
# long enough to bridge the steps of one model; NumPy's small products need no threads at all.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
