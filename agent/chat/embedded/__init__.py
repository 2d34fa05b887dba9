"""The chat models that need no key and no network."""
