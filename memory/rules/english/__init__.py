"""English, read by word order and closed word classes."""

from memory.rules.english import cues, mood, segments, topics
from memory.rules.grammar import Grammar

ENGLISH = Grammar(
    filler=segments.FILLER,
    sentence_end=segments.SENTENCE_END,
    corrects=segments.CORRECTS,
    retracts=segments.RETRACTS,
    likes_previous=topics.LIKES_PREVIOUS,
    likes_next=topics.LIKES_NEXT,
    cues=cues.CUES,
    clause_starts=segments.clause_starts,
    is_sincere=mood.is_sincere,
    topics=topics.topics,
    bare_topics=topics.bare_topics,
    strangers=cues.strangers,
)
