"""Oboete's delay beside Pipecat's, as a caller hears it."""
