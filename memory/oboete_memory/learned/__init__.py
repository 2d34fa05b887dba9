"""Small fitted models over what a text means and how it is spelt.

NumPy is loaded with the first of them, since it would be a third of the library's import time.
"""

Scores = dict[str, float]
"""For each question, near 1 for a clear yes and near -1 for a clear no."""
