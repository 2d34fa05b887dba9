"""Japanese, read by particles and conjugation with Sudachi's morphology."""

from oboete_memory.lang.grammar import Grammar
from oboete_memory.lang.ja.grammar import mood, segments, values, words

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
