"""The words that people use to talk to memory: one module of data for each language."""

from memory.phrasebook.english import ENGLISH
from memory.phrasebook.japanese import JAPANESE
from memory.phrasebook.shape import Phrasebook
from memory.preferences import Lang

PHRASEBOOKS: dict[Lang, Phrasebook] = {"en": ENGLISH, "ja": JAPANESE}
