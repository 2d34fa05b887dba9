"""Model files: pinned, fetched, verified and converted."""
