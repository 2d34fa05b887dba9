"""Word classes that several English rules share."""

import re

from memory.rules.grammar import Pattern, either


def pattern(source: str) -> Pattern:
    """Compile a rule. A space stands for any gap, and an apostrophe may have been left out."""
    return re.compile(source.replace(" ", " +").replace("'", "'?"))


def any_word(alternatives: str) -> Pattern:
    return pattern(rf"\b{either(alternatives)}(?!\w)")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WORD = re.compile(r"\w+(?:['&+#/-]\w+|\.\w\b)*[+#]*|[^\w\s\"“”]")

# Most adverbs leave a statement standing. These deny it, doubt it or put it in the past.
_UNDERMINING = (
    "(?:hard|bare|scarce|rare|former|previous|initial|original|possib|probab|supposed|apparent)ly"
)
_ADVERB = either(f"""
    (?!{_UNDERMINING})[a-z]{{2,12}}ly | just | also | still | always | quite | much | very | so | super(?: duper)?
    pretty | kinda | kind of | sort of | somewhat | rather | most | now | way | such | both | all | do
    sure | like | freaking | bloody | dead | well | proper | big(?: time)? | a bit | a little | long
    low-key | tend to | far | by far | mad | real | hands down | forever
""")
ADVERB = pattern(_ADVERB)
ADVERBS = f"(?:{_ADVERB},? ){{0,4}}"

I = rf"\bi {ADVERBS}"  # noqa: E741
I_AM = rf"\bi(?:'m| am|(?:'ve| have) {ADVERBS}(?:been|become|gotten|got)) {ADVERBS}"
I_WOULD = rf"\bi(?:'d| would) {ADVERBS}"

TALK = either("""
    talk(?:ing)? | chat(?:ting)? | speak(?:ing)? | hear(?:ing)? | learn(?:ing)? | read(?:ing)?
    (?:go|going|ramble|rambling|bang|banging) on | (?:geek|nerd)(?:ing)? out | conversations?
""")

OTHER_PEOPLE = either("""
    he | she | they | him | her | them | his | their | people | everyone | everybody | someone
    somebody | anyone | nobody | others | folks | mom | mum | mother | dad | father | parents?
    sisters? | brothers? | wife | husband | partner | sons? | daughters? | kids? | children
    grand(?:ma|pa|mother|father|kids|children|son|daughter) | aunt | uncle | cousins? | family
    friends? | boss | manager | co-?workers? | colleagues? | teachers? | students? | neighbou?rs?
    clients? | customers? | (?:girl|boy)friend | roommate | staff | waiters? | doctors? | guys?
    men | women | strangers | baby
""")
