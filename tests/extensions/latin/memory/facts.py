from oboete_memory.lang.en.facts import FACTS  # noqa: F401
