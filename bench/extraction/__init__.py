"""The embedded extractor and the checks: their fitting, and their figures."""
