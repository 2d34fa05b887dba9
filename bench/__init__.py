"""Measurements. Each command is `python -m bench.NAME`."""
