"""The English constructions that say what the speaker likes."""

from collections.abc import Iterator

from memory.rules.english.mood import is_sincere
from memory.rules.english.phrases import phrases_after, phrases_before
from memory.rules.english.segments import CORRECTS
from memory.rules.english.words import ADVERBS, I_AM, I_WOULD, TALK, I, any_word, pattern
from memory.rules.grammar import Clause, Span, either

_FAVOURITE = r"(?:favou?rites?|faves?|fav)"
_BIG = r"(?:(?:such|quite|a bit of|kind of|something of|big|huge|massive|total|real|major|avid|keen|complete|absolute|lifelong|die-?hard|giant|proper|biggest|an?|the) ){1,4}"
_DEVOTEE = "(?:fan|buff|nerd|geek|nut|junkie|lover|enthusiast|fanatic|aficionado|freak|addict)"
_PASSION = either(f"""
    hobby | hobbies | passions? | obsession | pastime | interests? | love | guilty pleasure
    happy place | go-to (?:topic|subject) | {_FAVOURITE}
""")
_MY = r"(?:one of )?my (?:(?:all[\s-]time|absolute|main|big|biggest|real|true|current|latest|new|only|other|number one|great|greatest|personal|very|whole|second) ){0,2}"
_COPULA = rf"(?:\x27s| is| are| ha(?:s|ve) {ADVERBS}(?:been|become|to be|got to be)| would(?: have to)? be)"
_IS = f"{_COPULA} {ADVERBS}"
_ABOUT = rf"(?:{TALK}(?: (?:to|with) (?:you|me))? about|discuss(?:ing)?)"

# Everyday verbs take any object, so theirs is held to a stricter standard.
_LIKES = pattern(rf"(?:{I}|^(?:and |but )?(?=love|absolutely|really)(?:\w+ly )?)(?:love|like|enjoy|adore|dig|prefer)\b(?<!^like)")

_TOPIC_FOLLOWS = any_word(rf"""
    {I_AM}(?:into|keen on|fond of|big on|hooked on|partial to|addicted to|in love with|all about)
    {I_AM}(?:obsessed|fascinated|intrigued|captivated|enamou?red|smitten) (?:with|by) | {I_AM}(?:loving|enjoying)
    {I_AM}(?:crazy|mad|nuts|wild|passionate) (?:about|for) | {I_AM}interested in | {I_AM}getting {ADVERBS}into
    {I_AM}{_BIG}{_DEVOTEE} (?:of|for) | {I_AM}{_BIG}sucker for
    ^{_BIG}{_DEVOTEE} of | i(?:'ve| have) (?:always|long) (?:loved|liked|enjoyed|adored)
    i(?:'ve| have) (?:loved|adored|enjoyed)(?=(?: \w+){{1,4}} (?:since|ever since|all my life|for (?:years|as long)))
    i(?:'ve| have) {ADVERBS}(?:fallen in love with|fallen for|(?:come|grown) to love|taken to)
    i(?:'ve| have|'ve got| have got|'ve always had) {_BIG}(?:soft spot|passion|weakness|thing|love|fascination|interest) (?:for|of|with|in)
    {I}(?:can't|cannot|can never|never) (?:get enough of|(?:get tired|tire|get bored|get sick) (?:of|with)|live without|resist)
    {I}(?:can't|cannot|never) (?:stop|shut up)(?= (?:talking )?about)(?: about)? | {I}live (?:for|and breathe)
    {I}(?:geek|nerd) out (?:on|over|about) | {I}get (?:a (?:real )?kick out of|{ADVERBS}excited (?:about|by))
    {I_AM}(?:happiest|never happier than|at my happiest|in my element) (?:when|while)?(?: i'm| we're| i am)?
    {I_AM}(?:up for|down for|happy|down|up|glad|ready|keen)(?<!\Wm\shappy)(?: a| to)?(?= {_ABOUT}| chat about)
    {_MY}{_PASSION}(?: \w+){{0,5}}?{_COPULA} | {_MY}thing is(?! that)
    (?:what|(?:one|the) (?:thing|topic|subject)) {I}(?:love|like|enjoy|am into|never (?:get tired|tire) of)(?: most| best| the most)?(?: (?:to )?{_ABOUT})?(?: most| best)?,? (?:is|it's)
    nothing (?:beats|(?:makes me happier|interests me more|excites me more|gets me (?:going|excited)(?: more)?|cheers me up|relaxes me) (?:than|like))
    (?:there's )?nothing i (?:love|like|enjoy) (?:more|better) than | there's nothing (?:better than|(?:quite )?like)
    (?:you can|feel free to) always {_ABOUT} | you can {_ABOUT}(?=.{{1,40}} any(?: )?time)
""")

_TOPIC_PRECEDES = pattern(
    either(rf"""
    {_IS}(?:{_MY}(?:{_PASSION}|thing|jam|life|cup of tea|world)|an? (?:\w+ )?(?:{_PASSION}) of mine)
    {_IS}(?:right up my (?:alley|street)|where my heart is|everything to me|fascinating to me)
    {_IS}(?:what|something|the (?:one )?(?:thing|topic|subject)|a (?:topic|subject)) (?:that )?(?:{I}(?:love|enjoy|live for|like (?:most|best|to talk)|could talk|never (?:get tired|tire))|{I_AM}(?:into|passionate)|gets me|makes me happ)\w*
    \s{ADVERBS}(?:fascinates? me|has my heart|never gets? old(?: for me)?|makes? me (?:so |really )?happy|(?:has|have) {ADVERBS}fascinated me|means? (?:the world|everything) to me|lights? me up|brings? me (?:so much )?joy)
    """)
    + r"\b"
)
_DEVOTEE_OF = pattern(rf"(?:{I_AM}{_BIG}|^(?:big|huge) )(?=(?:[\w-]+ ){{1,3}}(?P<noun>{_DEVOTEE}|person(?<=[tg]\sperson))\b)")

# A subject of conversation is a favourite when the same breath shows an appetite for it.
_SUBJECT_RAISED = any_word(rf"""
    (?:{I}(?:could|can)|{I_WOULD}) {ADVERBS}(?:{TALK}(?: (?:for hours|all day|forever|endlessly|your ear off))? about|discuss|watch|listen to)
    get me (?:started|going|talking) (?:on|about) | (?:bring up|mention|ask me about|talk to me about|give me)
    when(?:ever)? (?:it comes to|we talk about|the (?:topic|subject|conversation) (?:is|turns to)|(?:someone|anyone|people) (?:mentions?|brings? up))
    (?:anything|if it's) (?:about|to do with|related to|involving) | (?:let's|i want to|i'd (?:like|love) to) (?:always |keep )?{TALK}(?: more)? about
""")
_APPETITE = any_word("""
    for (?:hours|days|ages) | all (?:day|night) | forever | endlessly | your ear off | until the cows
    (?:never|won't|can't) (?:stop|shut up) | i'm (?:all ears|in|there|happy|hooked|sold|yours) | light up
    count me in | my (?:full )?attention | any (?:day|time) | anytime | every (?:time|call|chance) | from now on
    perk up | (?:make|made) my day | more often | always (?:talk|welcome) | whenever you (?:like|want|can)
""")


def topics(clause: Clause) -> Iterator[Span]:
    text = clause.text
    for frame, definite in ((_LIKES, False), (_TOPIC_FOLLOWS, True)):
        for match in frame.finditer(text):
            if is_sincere(clause, Span(*match.span())):
                yield from phrases_after(clause, match.end(), definite)
    for match in _TOPIC_PRECEDES.finditer(text):
        if is_sincere(clause, Span(*match.span())):
            yield from phrases_before(clause, match.start())
    for match in _DEVOTEE_OF.finditer(text):
        if is_sincere(clause, Span(*match.span())):
            yield from phrases_before(clause, match.start("noun"), match.end())
    for match in _SUBJECT_RAISED.finditer(text):
        eager = _APPETITE.search(clause.before[-20:] + text + clause.after[:40])
        if eager and is_sincere(clause, Span(*match.span())):
            yield from phrases_after(clause, match.end(), definite=True)


def bare_topics(clause: Clause) -> Iterator[Span]:
    marker = CORRECTS.match(clause.text)
    start = marker.end() if marker else 0
    for span in phrases_after(clause, start, definite=False):
        if not any(map(str.isalnum, clause.text[span.end :])):
            yield span
