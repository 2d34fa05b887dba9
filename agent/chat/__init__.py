"""Chat models: everything that can write a reply."""
