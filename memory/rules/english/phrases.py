"""Finds the noun phrase beside an English predicate, and judges whether it can stand alone.

There is no tagger. Function words are a closed class, so a phrase is what lies between them.
"""

from collections.abc import Iterator
from typing import NamedTuple

from memory.rules.english.words import OTHER_PEOPLE, TALK, WORD, any_word, pattern, word_set
from memory.rules.grammar import Clause, Span, either

_MAX_WORDS = 7

_VERBS = word_set("""
    is are was were am be been has have had do does did will would can could should might must
    isn't aren't wasn't don't doesn't didn't won't can't dont doesnt didnt cant makes gets seems
""")
_STOPS = _VERBS | word_set("""
    i i'm im i've ive i'd i'll we we're you you're he he's she she's they they're it's its that's
    thats there there's but so because cause though although since when whenever while where which
    who what why how if as than then too also either especially particularly mostly mainly like
    really very just always never ever still now nowadays lately recently currently today tonight
    again anymore actually honestly personally definitely myself best better most more much lol
    haha yeah yes no not oh well okay ok please anyway right forever sometimes often usually even
    such quite pretty basically literally obviously probably maybe totally absolutely overall
    generally instead over above except until once hi hello hey remember let's dude tbh alot
    cool wow awesome amazing interesting thanks agreed exactly indeed yep yup nope ya ha omg whoa sure
""")
_CONTRACTIONS = ("'ll", "'d", "'ve", "'re", "n't")
_ADVERBIAL = any_word("""
    a (?:whole )?(?:lot|bit|ton|little) | these days | at (?:this point|the moment|all|heart|times) | in general
    all (?:day|night|the time|my life|the way) | for (?:hours|ages|years|days|fun|sure|real|life|me)
    big time | of (?:course|all time|all) | to (?:death|bits|be honest) | by (?:far|the way) | any(?: )?(?:time|day)
    every \\w+ | (?:this|last) (?:year|month|week) | in my (?:free|spare) time | from now on | the (?:most|best)
    (?:in|on|at) (?:the )?(?:morning|afternoon|evening|night|weekend)s? | with (?:you|me|a passion)
    through and through | hands down | and (?:stuff|all|everything|things|such) | for the (?:rest|last|past)
""")
_LINKS = word_set("of about in on at with for from to by around into through during after before")
_DETERMINERS = word_set("the a an my")
_JOINS = word_set("and or &")
_POINTERS = word_set("""
    it that this these those them him her his their your yours our us me one ones both each other
    others another same something anything everything nothing none whatever here either mine
""")

# Said before a topic without being part of it: "talking about", "a good".
_PREAMBLE = pattern(
    r"(?:[\s,:\"“]*"
    + either(f"""
        (?:to )?{TALK}(?: (?:to|with) (?:you|me))? about | (?:to )?discuss(?:ing)? | me some | a good
        (?:anything|everything|stuff) (?:about|to do with|related to|involving|with) | all things
        all (?:kinds|sorts|types) of | to (?:watch|play|listen to|read|study|follow|go)(?= (?!to|and|on|in|too|a lot|as|out)\\w)
        a (?:bit|spot|day) of | some good | good old | definitely | probably | really | actually | honestly | just | still
        always | both | mostly | mainly | easily | gotta be | got to be | anything(?= \\w)
    """)
    + r"\b){0,4}[\s,:\"“]*"
)
_PASTIME = pattern(
    r"to (?:read|cook|bake|hike|swim|run|dance|sing|draw|paint|write|travel|fish|knit|sew|ski|surf"
    r"|camp|garden|cycle|bike|climb|golf|skate|sail|jog|code|build|collect|grow|ride|explore|shop)\b"
)
_VAGUE = any_word("""
    things? | stuff | ways? | ideas? | facts? | parts? | kinds? | types? | sorts? | lots? | bits? | some | many
    sound | thought | concept | point | rest | few | couple | variety | most | all | any | time | times
    answers? | repl(?:y|ies) | responses? | explanations? | calls? | chats? | conversations? | tone
    talking | chatting | speaking | hearing | seeing | knowing | being | having | getting | watching
    listening | playing | doing | going | using | looking | thinking | eating | making | learning
    (?:morning|afternoon|evening|night|weekend)s? | topics? | subjects? | hobb(?:y|ies) | now | life
    good | great | fine | nice | cool | fun | hard | big | huge | new | old | long | short | tough | different
    true | crazy | funny | neat | sweet | lovely | beautiful | brilliant | perfect | wonderful | fantastic | hilarious
    outside | inside | around | back | out | up | down
""")
_NEEDS_CONTEXT = pattern(
    r"(?:being|having|getting|knowing|seeing|hearing|how|some|lots|a (?:lot|few|couple)|many)\b"
    r"|the (?:way|idea|fact|sound|thought|look|concept|part|first|second|last|original)\b"
    r"|\w+ing (?:all|some|both|each)\b|(?:subjects?|topics?|things?|kinds?|parts?) of\b"
)
_UNIQUE = pattern(
    r"the (?:great )?(?:outdoors|ocean|sea|beach|mountains|stars|piano|guitar|violin|drums|theat(?:er|re)"
    r"|opera|ballet|blues|arts|gym|countryside|cinema|universe|night sky|\d0s|\w+ties|\w+ of \w+)"
)
_NUISANCE = any_word("""
    traffic | mondays? | paperwork | tax(?:es)? | audits? | rush hour | bills | deadlines | chores | overtime | meetings? | queues? | delays? | stuck | waiting
    on hold | spam | telemarketers | (?:doing|washing) (?:the )?(?:dishes|laundry) | (?:car|computer) trouble
    waking up | paying | cleaning up | jams? | root canals? | potholes | red tape | stepping | sitting in
""")
_PERSON = pattern(rf"(?:the |a |my )?{OTHER_PEOPLE}")


class _Word(NamedTuple):
    text: str
    start: int
    end: int


def phrases_after(
    clause: Clause, position: int, definite: bool, as_subject: bool = False
) -> Iterator[Span]:
    """The phrase, or list of phrases, that starts here. `definite` allows any "the …"."""
    preamble = _PREAMBLE.match(clause.text, position)
    start = preamble.end() if preamble else position
    definite = definite or "about" in clause.text[position:start]
    adverbial = _ADVERBIAL.search(clause.text, start)
    words = _words(clause, start, adverbial.start() if adverbial else len(clause.text))
    taken = _until_stop(words)
    items = _items(taken)
    stop = words[len(taken)].text if len(taken) < len(words) else ""
    if stop in _VERBS and not as_subject:
        items = items[:-1]  # The last is the subject of the next clause.
    if not any(word.text in _JOINS for word in taken[-4:-1]):
        items = items[:1]  # Commas with no "and" set off an aside, not a list.
    for item in items:
        if (span := _topic(clause, item, definite)) is None:
            return
        yield span


def phrases_before(clause: Clause, position: int, earliest: int = 0) -> Iterator[Span]:
    """The phrase, or list of phrases, that ends here."""
    words = _words(clause, earliest, position)
    while words and (words[-1].text == "," or words[-1].text in _STOPS - _VERBS):
        words.pop()
    taken = _until_stop([w if w.text != "," else w._replace(text=".") for w in reversed(words)])
    while taken and taken[-1].text in _JOINS:
        taken.pop()
    if taken:
        subject = Clause(clause.text[: taken[0].end], clause.written, clause.start, "", "")
        yield from phrases_after(subject, taken[-1].start, definite=True)


def _words(clause: Clause, start: int, end: int) -> list[_Word]:
    return [_Word(word[0], *word.span()) for word in WORD.finditer(clause.text, start, end)]


def _until_stop(words: list[_Word]) -> list[_Word]:
    for index, word in enumerate(words):
        punctuation = not (word.text[0].isalnum() or word.text in ",&")
        if punctuation or word.text in _STOPS or word.text.endswith(_CONTRACTIONS):
            return words[:index]
    return words


def _items(words: list[_Word]) -> list[list[_Word]]:
    items: list[list[_Word]] = [[]]
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        fixed = before and after and _FIXED_PAIR.fullmatch(f"{before.text} {after.text}")
        if word.text == "," or (word.text in _JOINS and not fixed and word.text != "&"):
            items.append([])
        else:
            items[-1].append(word)
    return [item for item in items if item]


_FIXED_PAIR = pattern(
    "rock roll|dungeons dragons|rhythm blues|arts crafts|track field|black white|fish chips|mac cheese"
)


def _topic(clause: Clause, words: list[_Word], definite: bool) -> Span | None:
    # "hiking with them" is still about hiking, and a long phrase is named by its head.
    links = [index for index, word in enumerate(words) if index and word.text in _LINKS]
    while links and (
        len(words) > _MAX_WORDS
        or links[-1] == len(words) - 1
        or any(word.text in _POINTERS or word.text == "my" for word in words[links[-1] :])
    ):
        words = words[: links.pop()]
    span = Span(words[0].start, words[-1].end)
    return span if len(words) <= _MAX_WORDS and _stands_alone(clause, words, definite) else None


def _stands_alone(clause: Clause, words: list[_Word], definite: bool) -> bool:
    text = clause.text[words[0].start : words[-1].end]
    named = any(clause.written[word.start].isupper() for word in words[1:])
    if any(word.text in _POINTERS for word in words) and not (named or text == "formula one"):
        return False
    if words[0].text in _LINKS | (_POINTERS - {"one"}):
        return _PASTIME.match(text) is not None
    if words[0].text in _DETERMINERS and not (named or definite or _UNIQUE.match(text)):
        return False  # "I like the movie" needs the conversation to say which.
    content = [word.text for word in words if word.text not in _LINKS | _DETERMINERS]
    return not (
        all(_VAGUE.fullmatch(word) for word in content)
        or _NEEDS_CONTEXT.match(text)
        or _NUISANCE.search(text)
        or _PERSON.fullmatch(text)
    )
