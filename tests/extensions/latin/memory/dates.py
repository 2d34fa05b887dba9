from oboete_memory.lang.en.dates import DATES  # noqa: F401
