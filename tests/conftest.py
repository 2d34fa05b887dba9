import os

import audio  # noqa: F401  (sets what onnxruntime and OpenMP read on import)

# The developer's own settings must not send a test's words anywhere, or touch real memory.
for name in list(os.environ):
    if name.startswith(("OBOETE_", "GEMINI_")) and name not in (
        "OBOETE_MODELS_DIR",
        "OBOETE_THREADS",
    ):
        del os.environ[name]
