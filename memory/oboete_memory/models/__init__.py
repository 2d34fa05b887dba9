"""The `embedding` extra: a pinned model fetched, verified, converted and run."""
