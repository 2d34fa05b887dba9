"""Consent memory inside a voice framework. Each adapter imports its own, so import it by name."""
