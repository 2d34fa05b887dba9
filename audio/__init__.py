"""Sound to text and text to sound."""

import os

# onnxruntime reads this once, when it is imported, and otherwise reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
