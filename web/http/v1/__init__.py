"""Everything under /v1, for other bots: the gateway, and the memory routes."""
