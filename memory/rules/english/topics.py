"""The English constructions that say what the speaker likes."""

from collections.abc import Iterator

from memory.rules.english.mood import is_sincere
from memory.rules.english.phrases import phrases_after, phrases_before
from memory.rules.english.remainder import remaining_topics
from memory.rules.english.segments import CORRECTIONS
from memory.rules.english.words import ADVERBS, I_AM, I_WOULD, TALK, I, any_word, pattern
from memory.rules.grammar import Clause, Span, either

_FAVOURITE = r"(?:favou?rites?|faves?|fav)"
_BIG = r"(?:(?:such|quite|more of|a bit of|kind of|something of|big|huge|massive|total|real|major|avid|keen|complete|absolute|lifelong|long[\s-]?time|die-?hard|giant|proper|biggest|an?|the) ){1,4}"
_DEVOTEE = "(?:fan|buff|nerd|geek|nut|junkie|lover|enthusiast|fanatic|aficionado|freak|addict|supporter|devotee|obsessive|head)"
_PASSION = either(f"""
    hobby | hobbies | passions? | obsession | pastime | interests? | love | guilty pleasure
    happy place | go-to(?: \\w+)? (?:topic|subject) | (?:topic|subject) of choice | fascination | weakness | {_FAVOURITE}
""")
_MY = r"(?:one of )?my (?:(?:all[\s-]time|absolute|main|big|biggest|real|true|current|latest|new|only|other|number one|great|greatest|personal|very|whole|second) ){0,2}"
_COPULA = rf"(?:\x27s(?! (?:always )?been)| is| are|(?: has| have|\x27s) {ADVERBS}(?:been|become|to be|got to be)| would(?: have to)? be)"
_IS = f"{_COPULA} {ADVERBS}"
_ABOUT = rf"(?:{TALK}(?: (?:to|with) (?:you|me))? about|discuss(?:ing)?)"

# Everyday verbs take any object, so theirs is held to a stricter standard.
_LIKES = pattern(
    rf"(?:{I}|^(?:and |but )?(?=love|absolutely|really)(?:\w+ly )?)(?:love|like|enjoy|adore|dig|prefer)\b(?<!^like)"
)

_TOPIC_FOLLOWS = any_word(rf"""
    {I_AM}(?:into|keen on|fond of|big on|hooked on|partial to|addicted to|in love with|all about)
    {I_AM}(?:obsessed|fascinated|intrigued|captivated|enamou?red|smitten) (?:with|by) | {I_AM}(?:loving|enjoying)
    {I_AM}(?:head over heels (?:for|about|in love with)|devoted to|drawn to|geeky about|nerdy about|wrapped up in)
    my heart (?:belongs to|is in|lies (?:in|with)) | {I}never (?:miss|pass up|turn down) (?:an? (?:chance|opportunity)|a chat about)
    nothing i(?:'d| would) rather (?:{_ABOUT}|do|be doing) than | you(?:'ll| will| can| could)(?: never|n't) bore me with
    what {ADVERBS}(?:gets me (?:excited|going|talking)|makes me (?:happy|happiest|tick)|(?:fascinates|excites|interests) me|lights me up)(?: most)? is
    it's {ADVERBS}all about(?=.{{1,30}} for me) | {I}can't (?:go a day|imagine (?:my )?life) without | {I}eat,? sleep,? and breathe
    {I}(?:take|find|get) (?:\w+ ){{0,3}}(?:pleasure|joy|delight) (?:in|from|out of) | {I}(?:cherish|treasure|relish)
    {I}(?:love|enjoy|like) (?:it )?(?:most |best )?when (?:we|you) (?:get to )?{_ABOUT} | (?:^|you )can't beat | {I}(?:go|get) (?:crazy|nuts|wild|weak) (?:for|over)
    {I_AM}an? (?:avid|keen|passionate|voracious|big|huge) (?:reader|collector|follower|watcher|player|student) of
    {I}(?:like|love|enjoy) nothing (?:better|more) than | my (?:\w+ ){{1,3}}revolves? around | {I}spend (?:all|every|most of) (?:my )?(?:free|spare) \w+(?: on| with)?
    (?:one thing|a (?:topic|subject)|one (?:topic|subject)),? it(?:'d| would) (?:have to )?be
    {I_AM}(?:crazy|mad|nuts|wild|passionate) (?:about|for) | {I_AM}interested in(?! (?:buy|gett|book|order|find|join|sell|rent|hir|try|see|know|hav|tak|apply)ing) | {I_AM}getting {ADVERBS}into
    {I_AM}{_BIG}{_DEVOTEE} (?:of|for|about|when it comes to) | {I_AM}{_BIG}sucker for
    ^{_BIG}{_DEVOTEE} of | i(?:'ve| have) (?:always|long) (?:loved|liked|enjoyed|adored)
    i(?:'ve| have) (?:loved|adored|enjoyed)(?=(?: \w+){{1,4}} (?:since|ever since|all my life|for (?:years|as long)))
    i(?:'ve| have) {ADVERBS}(?:fallen in love with|fallen for|(?:come|grown) to love|taken to)
    i(?:'ve| have|'ve got| have got|'ve always had) {_BIG}(?:soft spot|passion|weakness|thing|love|fascination|interest) (?:for|of|with|in)
    {I}(?:can't|cannot|can never|never) (?:get enough of|(?:get tired|tire|get bored|get sick)(?: of| with|(?= talking))|live without|resist)
    {I}(?:can't|cannot|never) (?:stop|shut up)(?: thinking| talking| reading)? about | {I}live (?:for|and breathe)
    {I}(?:geek|nerd) out (?:on|over|about) | {I}get (?:(?:a|such a) (?:\w+ )?(?:kick|buzz|thrill) (?:out of|from)|{ADVERBS}excited (?:about|by))
    {I_AM}(?:happiest|never happier than|at my happiest|in my element) (?:when|while)(?: i'm| we're| i am)?
    {I_AM}(?:up for|down for|happy|down|up|glad|ready|keen)(?<!\Wm\shappy)(?: a| to)?(?= {_ABOUT}| chat about)
    {_MY}{_PASSION}(?: \w+){{0,5}}?{_COPULA} | {_MY}thing is(?! that)
    (?:nothing|few things|not much) {ADVERBS}(?:(?:interest|excite|fascinate|thrill|relax|please|delight|grab)s? me|(?:make|get)s? me (?:as )?(?:happy|happier|excited|going|smile)|(?:give|bring)s? me (?:more|as much) \w+) (?:more than|(?:quite )?like|(?:as much )?as|than)
    (?:nothing|no \w+) (?:compares to|comes close to|tops) | {I}(?:can|could) never say no to
    nothing (?:beats|(?:makes me happier|interests me more|excites me more|gets me (?:going|excited)(?: more)?|cheers me up|relaxes me) (?:than|like))
    (?:there's )?nothing i (?:love|like|enjoy) (?:more|better) than | there's nothing (?:better than|(?:quite )?like)
    (?:you can|feel free to) always {_ABOUT} | you can {_ABOUT}(?=.{{1,40}} any(?: )?time)
""")

_TOPIC_PRECEDES = pattern(
    either(rf"""
    {_IS}(?:{_MY}(?:{_PASSION}|thing|jam|life|cup of tea|world|personality|escape|therapy|joy|bag|vice|idea of (?:fun|heaven|a good time)|bread and butter|element)|an? (?:\w+ )?(?:{_PASSION}) of mine)
    {_IS}(?:right up my (?:alley|street)|where my heart is|everything to me|(?:a (?:topic|subject) )?(?:very )?(?:close|dear|near and dear) to my heart|fascinating to me)
    {_IS}(?:what|something|the (?:one )?\w+|a (?:topic|subject)) (?:that )?(?:{I}(?:could|can) {ADVERBS}{TALK} about|gets me|makes me happ\w+|i'm happiest)
    {_IS}(?:what (?:keeps me (?:sane|going)|i do for fun)|the (?:best (?:thing|topic|subject) (?:ever|there is|in the world)|love of my life|highlight of my)|(?:always )?a (?:good|great|welcome|safe) (?:topic|subject|bet) (?:with|for) me)
    \s{ADVERBS}(?:speaks? to me|puts? me in a (?:good|great) mood|keeps? me sane|(?:relaxes|thrills?|excites?|intrigues?|captivates?) me|gets? me (?:going|excited|every time)|cheers? me up|never (?:bores?|fails? to \w+) me|(?:has|have) (?:got )?me hooked|floats? my boat)
    \s{ADVERBS}(?:fascinates? me|has my heart|never gets? old(?: for me)?|(?<!to\s)makes? me (?:so |really )?happy|(?:has|have) {ADVERBS}fascinated me|means? (?:the world|everything) to me|lights? me up|brings? me (?:so much )?joy)
    """)
    + r"\b"
)
_TOPIC_WITHIN = (
    pattern(rf"(?:{I_AM}{_BIG}|^(?:big|huge) )(?P<topic>(?:[\w-]+ ){{1,3}}){_DEVOTEE}\b"),
    pattern(
        rf"{I_AM}{_BIG}(?P<topic>(?:cat|dog|horse|coffee|tea|book|movie|music|sports) )(?:person|guy|girl)\b"
    ),
    pattern(rf"{I_AM}an? (?:avid|keen|passionate) (?P<topic>\w+(?:er|ist))\b(?! of)"),
    pattern(
        r"\bi(?:'ve| have) (?:caught|got|been bitten by|fallen down|gone down) the (?P<topic>(?:[\w-]+ ){1,2})(?:bug|rabbit hole)\b"
    ),
    pattern(rf"{I_AM}on {_BIG}(?P<topic>(?:[\w-]+ ){{1,3}})kick\b"),
    pattern(
        rf"(?:{I}find|i've always found) (?P<topic>(?:[\w-]+ ){{1,4}}?){ADVERBS}(?:fascinating|captivating|irresistible)\b"
    ),
)

# A subject of conversation is a favourite when the same breath shows an appetite for it.
_SUBJECT_RAISED = any_word(rf"""
    (?:{I}(?:could|can|will)|{I_WOULD}|i'll) {ADVERBS}(?:spend (?:all \w+|hours|forever|days)(?: \w+ing(?: about| at| to)?| on| in)?|{TALK}(?: (?:for hours|all day|forever|endlessly|your ear off))? about|discuss|watch|listen to)
    (?:don't )?get me (?:started|going|talking) (?:on|about) | the (?:topic|subject) of | (?:talking|chatting|conversations?|chats?|talks) about
    {I_WOULD}(?:pick|choose|take) | (?:bring up|put on|topic,? (?:go with|try|pick|make it)|mention|ask me about|talk to me about|give me)
    if the (?:topic|subject) is | when(?:ever)? (?:it comes to|we talk about|the (?:topic|subject|conversation) (?:is|turns to)|(?:someone|anyone|people) (?:mentions?|brings? up))
    (?:anything|if it's) (?:about|to do with|related to|involving|with) | (?:let's|we should|i want to|i'd (?:like|love) to) (?:always |keep )?{TALK}(?: more)? about
""")
_APPETITE = any_word("""
    for (?:hours|days|ages) | all (?:day|night) | forever | endlessly | your ear off | until the cows
    (?:never|won't|can't) (?:stop|shut up) | i'm (?:always interested|all ears|in|there|happy|hooked|sold|yours) | light up
    count me in | my (?:full )?attention | i'm glued | any (?:day|time) | anytime | every (?:time|call|chance) | from now on
    (?:is|are) my favou?rite | in heaven | my element | come alive | (?:so|really|all) (?:excited|animated) | good mood | no stopping me | lose track of time
    (?:makes?|keeps?) me (?:happy|smile) | never (?:gets old|dull|boring) | (?:my|a) (?:joy|treat|delight) | sign me up | i'm game
    i'm set | until you | never (?:get (?:tired|bored)|tire) | can't go wrong | happy (?:camper|man|woman) | i'm (?:a )?happy
    perk up | (?:make|made) my day | more often | always (?:talk|welcome) | whenever you (?:like|want|can)
""")
_SPEAKER = any_word("i | me | my | we | let's")

_IT = "(?:it|them|that|that stuff|those)"
LIKES_PREVIOUS = any_word(rf"""
    {I}(?:love|adore) (?:it|them|that stuff|those things)(?=[.!]|$| so much| to bits) | can't get enough(?: of {_IT})?(?=[.!]|$)
    (?:that|it|they)(?:'s|'re| is| are) {ADVERBS}(?:{_MY}(?:thing|jam|passion|hobby|obsession|{_FAVOURITE} (?:topic|subject|thing))|(?:what|something|a subject) {I}(?:love|could talk|live for))
    {I}(?:could|can) {ADVERBS}{TALK} about {_IT} (?:for hours|all day|forever) | never (?:get (?:tired|bored|sick)|tire) of {_IT}
    {I_AM}(?:hooked|obsessed)(?=[.!]|$)
""")
LIKES_NEXT = pattern(
    rf"(?:(?:you know|guess) what|if there's (?:(?:one|a) \w+|anything)(?: that)?) (?:{I}(?:love|like|adore|enjoy|never (?:get tired|tire) of|can't get enough of|could talk about[\w\s]{{0,12}})|{I_AM}(?:into|passionate about|crazy about))\W*$"
    rf"|^{_MY}{_PASSION}(?: \w+)?\?$"
)
_BARE_OPENING = pattern(
    rf"(?:{CORRECTIONS})?(?:(?:oh|man|well|so|now|and),? ){{0,2}}(?:it's |.{{0,40}}\b(?:{TALK} about|(?:took|taken) up|(?:free|spare) \w+ (?:on|with)|(?:got|gotten)(?: me)? into|started|discovered) )?"
)
_BARE_CLOSING = pattern(
    r"(?: (?:is|are) .*|(?:,? (?:now|though|man|for me|more|often|a lot|recently|lately|actually|really|(?:this|last) \w+)){0,3}\W*)"
)


# A liking may have lost its object to either end of the sentence.
_CLEFT_OPENS = pattern(r"\b(?:what|(?:one|the|a) (?:\w+ ){0,2}\w+(?: that)?) $")
_CLEFT_CLOSES = pattern(
    rf"(?: (?:to )?{_ABOUT})?(?: (?:the )?(?:most|best)(?: of all)?)?(?: (?:to )?{_ABOUT})?,?(?:{_COPULA}| it's)"
)
_NAMED_FIRST = pattern(rf"{_IS}(?:what|something|(?:one|the|a) (?:\w+ )?\w+)(?: that)? $")
_NO_OBJECT = pattern(rf"(?: (?:to )?{_ABOUT})?(?: (?:the )?(?:most|best)| doing| to do)?\W*$")


def _objects(clause: Clause, liking: Span, definite: bool) -> Iterator[Span]:
    """What is liked: "I love chess", "what I love is chess", "chess is what I love"."""
    lead = clause.text[: liking.start]
    if _CLEFT_OPENS.search(lead) and (copula := _CLEFT_CLOSES.match(clause.text, liking.end)):
        return phrases_after(clause, copula.end(), definite=True)
    if (named := _NAMED_FIRST.search(lead)) and _NO_OBJECT.match(clause.text, liking.end):
        return phrases_before(clause, named.start())
    return phrases_after(clause, liking.end, definite)


def topics(clause: Clause) -> list[Span]:
    return list(_constructed(clause)) or list(remaining_topics(clause))


def _constructed(clause: Clause) -> Iterator[Span]:
    text = clause.text
    for frame, definite in ((_LIKES, False), (_TOPIC_FOLLOWS, True)):
        for match in frame.finditer(text):
            if is_sincere(clause, Span(*match.span())):
                yield from _objects(clause, Span(*match.span()), definite)
    for match in _TOPIC_PRECEDES.finditer(text):
        if is_sincere(clause, Span(*match.span())):
            yield from phrases_before(clause, match.start())
    for frame in _TOPIC_WITHIN:
        if (within := frame.search(text)) and is_sincere(clause, Span(*within.span())):
            yield from phrases_before(clause, within.end("topic"), within.start("topic"))
    for match in _SUBJECT_RAISED.finditer(text):
        eager = _APPETITE.search(clause.before[-20:] + text + clause.after[:40])
        if (
            eager
            and _SPEAKER.search(text + clause.after[:40])
            and is_sincere(clause, Span(*match.span()))
        ):
            yield from phrases_after(clause, match.end(), definite=True)


def bare_topics(clause: Clause) -> Iterator[Span]:
    opening = _BARE_OPENING.match(clause.text)
    spans = list(
        phrases_after(clause, opening.end() if opening else 0, definite=False, as_subject=True)
    )
    if (
        spans
        and _BARE_CLOSING.fullmatch(clause.text, spans[-1].end)
        and is_sincere(clause, spans[0])
    ):
        yield from spans
