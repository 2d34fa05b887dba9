"""The listener's cases, and the command that fits its head to them."""
