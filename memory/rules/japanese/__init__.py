"""Japanese, read by particles and conjugation with Sudachi's morphology."""

from memory.rules.grammar import Grammar
from memory.rules.japanese import mood, segments, topics, words

JAPANESE = Grammar(
    lexicon=words.LEXICON,
    clause_starts=segments.clause_starts,
    is_sincere=mood.is_sincere,
    topics=topics.topics,
    bare_topics=topics.bare_topics,
    strangers=words.strangers,
)
