"""The conversation and the program."""

import audio  # noqa: F401  It limits NumPy's threads, which can only be done before NumPy is loaded.
