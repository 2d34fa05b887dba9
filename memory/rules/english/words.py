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

_ADVERB = either("""
    really | just | absolutely | totally | truly | also | still | actually | honestly | simply
    definitely | genuinely | personally | generally | usually | always | mostly | mainly | quite
    especially | particularly | seriously | certainly | much | very | so | super | pretty | kinda
    kind of | sort of | completely | utterly | deeply | rather | most | currently | now | way
    such | both | all | do | sure | thoroughly | greatly | strongly | normally | typically | like
    freaking | bloody | dead | well | proper | massively | hugely | big time | a bit | a little
    recently | lately | long | endlessly | constantly | incredibly | extremely | low-key | highly
    literally | basically | happily | easily | gladly | tend to | far | properly | mad | real
""")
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
