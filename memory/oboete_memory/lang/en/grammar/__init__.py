"""English, read by word order and closed word classes."""

from oboete_memory.lang.en.grammar import mood, segments, values, words
from oboete_memory.lang.grammar import Grammar

GRAMMAR = Grammar(
    lexicon=words.LEXICON,
    clause_starts=segments.clause_starts,
    is_sincere=mood.is_sincere,
    is_meant=mood.is_meant,
    words=words.tagged,
    values=values.values,
    strangers=words.strangers,
    loosely=words.loosely,
)
