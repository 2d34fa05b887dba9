"""Finds a topic by elimination, for wording that no construction foresaw.

Take a clause in which the speaker shows enthusiasm. Strike out that enthusiasm, the function
words and the vocabulary of conversation. If one phrase is left, it is what the clause is about.
"""

from collections.abc import Iterator
from itertools import groupby

from memory.rules.english.mood import is_sincere
from memory.rules.english.phrases import phrases_before
from memory.rules.english.words import ADVERB, WORD, any_word, word_set
from memory.rules.grammar import Clause, Span

_ENTHUSIASM = any_word("""
    (?:(?:no|not an?) (?:\\w+ ){1,2}|nothing (?:that )?)i (?:\\w+ )?(?:love|like|enjoy) (?:more|better|as much)
    (?:never|can't|cannot|don't ever|won't) (?:\\w+ ){0,2}(?:enough|tired?|bored|boring|sick|old|say no|resist|turn down|pass up)
    (?:'ve|have) (?:\\w+ )?(?:loved|adored|enjoyed|liked) | (?:'ve|have) been (?:loving|enjoying)
    (?:love|adore|enjoy)(?= (?:most|best|more|is)\\b|\\W*$) | passion(?:s|ate)? | obsess(?:ed|ion|ions) | fascinat(?:es?|ed|ing|ion) | enthusias(?:m|tic)
    favou?rites?(?= (?:thing|topic|subject)|\\W*$) | my (?:\\w+ )?hobb(?:y|ies) | interests | addict(?:ed|ion) | hooked | fond(?:ness)? | soft spot | weakness
    most (?:excited|interested|interesting|fun) | excites? | thrills? | joy | delights? | bliss | heaven | happiest
    care about | do(?:es)? it for me | all i (?:ever )?(?:want|wanna|think about|talk about) | always (?:happy|glad|keen|up|down|game|ready)
    geek(?:ing)? out | nerd(?:ing)? out | my (?:thing|jam) | (?:to|has|won|stole) my heart | in love | devoted | crazy about | mad about
""")
_SPEAKER = any_word("i | me | my | mine | always happy")
_INCIDENTAL = word_set("""
    i i'm im i've me my mine myself a an the is are am be been being has have do does to of in on at
    for with about from by than as more most all ever so and but well oh yeah yes ok okay there there's
    what one when we us our can get gets got getting make makes give gives bring brings find want
    come comes go going into over thing things something anything everything subject subjects topic
    topics talk talking chat chatting discuss discussing conversation conversations hear hearing
    learn learning think thinking life whole entire world time day days these years year always
    include includes including great greatest biggest huge main true good best lot lots source top
    develop developed found grown become became absolute number list among high comes down personal part kind sort bit little such too new latest
""")
_AT_THE_EDGE_ONLY = word_set("the of and")  # "the Lord of the Rings" is one phrase.


def remaining_topics(clause: Clause) -> Iterator[Span]:
    shown = list(_ENTHUSIASM.finditer(clause.text))
    if not shown or not _SPEAKER.search(clause.text):
        return
    if not is_sincere(clause, Span(*shown[0].span())):
        return

    def is_left(word: Span) -> bool:
        text = clause.text[word.start : word.end]
        struck = any(match.start() < word.end and word.start < match.end() for match in shown)
        incidental = text in _INCIDENTAL - _AT_THE_EDGE_ONLY or ADVERB.fullmatch(text)
        return text[0].isalnum() and not (struck or incidental)

    words = (Span(*word.span()) for word in WORD.finditer(clause.text))
    runs = [list(run) for left, run in groupby(words, is_left) if left]
    runs = [run for run in runs if any(clause.text[a:b] not in _AT_THE_EDGE_ONLY for a, b in run)]
    if len(runs) != 1:
        return
    run = runs[0]
    while clause.text[run[0].start : run[0].end] in ("of", "and"):
        run.pop(0)
    found = list(phrases_before(clause, run[-1].end, run[0].start))
    # Any word that the phrase does not cover, a "would" or a "she", may change the meaning.
    if found and found[0].start == run[0].start and run[-1].end - found[-1].end <= len(" the"):
        yield from found
