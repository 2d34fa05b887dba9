"""English, read by word order and closed word classes."""

from memory.rules.english import mood, segments, topics, words
from memory.rules.grammar import Grammar

ENGLISH = Grammar(
    lexicon=words.LEXICON,
    clause_starts=segments.clause_starts,
    is_sincere=mood.is_sincere,
    topics=topics.topics,
    bare_topics=topics.bare_topics,
    strangers=words.strangers,
)
