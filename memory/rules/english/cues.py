"""The English vocabulary of wishes about how and when to talk."""

from memory.rules.english.words import (
    ADVERBS,
    I_AM,
    I_WOULD,
    OTHER_PEOPLE,
    WORD,
    I,
    any_word,
    pattern,
    word_set,
)
from memory.rules.grammar import Clause, Cues, Span, either

_VALUES = {
    "short": any_word("""
        short(?:er|est)?(?: and (?:sweet|simple))? | brief(?:er|ly)? | brevity | concise(?:ly)? | succinct(?:ly)?
        terse | snappy | (?:straight |right )?to the point | to the chase | the (?:gist|bottom line|essentials|headlines?|highlights)
        (?:one|a|two|three|a couple(?: of)?|a few|one or two|two or three) (?:sentences?|lines?)(?: or two)? | one-liners | bite[\\s-]sized? | tl;?dr | to a minimum | minimal | crisp | pithy | compact | to the essentials | (?:key|main) points? | summaries
        quick(?= (?:answer|repl|respons|version)) | (?:fewer|few) words | less is more | in a nutshell | shorten | tight
    """),
    "detailed": any_word("""
        detail(?:s|ed)? | long(?:er)?(?![\\s-]winded)(?<!as\\slong)(?<!how\\slong) | lengthy | thorough(?:ly|ness)? | in[\\s-]depth | depth | comprehensive
        elaborate | (?:full|whole|complete) (?:story|picture|explanations?|answers?|rundown|version) | deep dives?
        (?:go|dig|dive|going) deep(?:er)? | long[\\s-]winded | wordy | verbose | rambl(?:e|es|ing) | waffle | fluff | essays?
        at length | fully | in full | exhaustive | extensive | expansive | meaty | the long version | specifics | overexplain | go(?:es|ing)? on and on | drone on | monologues? | (?:all )?the (?:reasoning|background|context|ins and outs|whys and hows) | nitty[\\s-]gritty | step by step | lectures? | walls? of text | fuller
    """),
    "casual": any_word("""
        casual(?:ly)? | informal(?:ly)? | relaxed | laid[\\s-]back | chill | easygoing | loosen up | colloquial(?:ly)? | conversational | loose | low-key | familiar | matey | first-name | slang
        (?:like|as) (?:we're |you would (?:to |with )?|you're |i'm )?(?:an? |my |your )?(?:old |good |close |best )?(?:friends?|budd(?:y|ies)|mates?|pals?)
    """),
    "polite": any_word("""
        polite(?:ly|ness)? | formal(?:ly|ity|ities)? | courteous(?:ly)? | courtesy | respectful(?:ly)?
        professional(?:ly)? | (?:good |your )?manners | stiff | stuffy | businesslike | civil | proper (?:english|language) | deferential | on ceremony
    """),
    "morning": any_word("""
        mornings? | before (?:noon|lunch|work|midday) | (?:over|at|after|before|around|during) breakfast
        first thing(?: in the morning)? | (?:after|when) i (?:wake|get) up | early in the day | sunrise | dawn
        (?:[5-9]|1[01]) a\\.?m
    """),
    "afternoon": any_word("afternoons? | after (?:lunch|noon) | [1-4] p\\.?m"),
    "evening": any_word("""
        evenings? | after (?:work|dinner|supper) | (?:around|at) (?:dinner(?: )?(?:time)?|sunset|dusk) | (?:once|when|after) the sun(?:'s| has| goes| is)? (?:gone )?(?:down|sets?) | [5-8] p\\.?m
    """),
    "night": any_word("""
        nights?(?: owl| time)? | nighttime | late-night | midnight | before (?:bed|i (?:go to )?(?:bed|sleep))
        bedtime | after dark | (?:9|1[01]) p\\.?m
    """),
    "weekend": any_word("""
        weekends? | saturdays? (?:and|or) sundays? | sundays? (?:and|or) saturdays? | saturdays | sundays
    """),
}

_REPLIES = "(?:answers|replies|responses|explanations|messages)"
_TALK = any_word(rf"""
    {_REPLIES} | answer(?:ing)? | reply | respon(?:se|d) | explain(?:ing)? | explanation | sentences? | timing | register | tone | language | speech
    talk(?:s|ing|ed)? | chat(?:s|ting|ted)? | spoke | addressed | explained | kept (?:it|things) | speak(?:ing)? | spoken | call(?:s|ing|ed)? | conversations? | phone | ring
    (?:catch|reach|address|treat|with|tell|give) me | catch(?:ing)? up | check(?:ing)? in | hear(?:ing)? from you
    (?:when|if) you | you to | keep(?:ing)? (?:it|things) | short and sweet | (?:like|prefer) (?:it|things|them) | version | (?:walk|take) me through | with you | concise | brevity | to the point | long[\s-]winded | the gist | our time | chatter
    formalit(?:y|ies) | works? (?:\w+ )?for me | suits? me | best for me | prefer (?:the )?(?:morning|afternoon|evening|night|weekend)s
    more details?,? the better
""")

_GOOD = either("""
    best | better | ideal | perfect | great | good | fine | plenty | enough | easiest | easier | preferable
    preferred | (?:more |most )?(?:useful|helpful|enjoyable|natural) | appreciated | helpful | convenient | the way to go | the sweet spot | nicer | nicest | welcome
""")
_PREFERS = any_word(rf"""
    (?:{I}|who {ADVERBS})(?:prefer|like|love|enjoy|appreciate|value|favou?r|(?:do|respond|learn|focus) (?:best|better|well)|thrive on|lean|get more)s?
    {I_WOULD}(?:prefer|rather|sooner|go (?:with|for)|be (?:glad|happy|grateful)|pick|choose|take|feel better) | who (?:wants|needs)
    {I_AM}(?:a (?:big )?fan of|(?:more |most )?comfortable|happiest|happier|partial to|all for|into|one for)
    i(?:'ve| have) always (?:preferred|liked) | my (?:preferred|preference|favou?rite|ideal|kind of|style|thing|speed)
    works?(?= {ADVERBS}(?:best|better|well|great|fine|for me)) | (?:suits?|fits?) (?:me|my schedule) | ideally | preferably
    (?:is|are|'s|'d be|would be|tends? to be) {ADVERBS}(?:the |my |a )?{_GOOD} | the better | less is more | will do
    (?:best|ideal|perfect|easiest|nicest|good|right|only) time(?=.{{0,40}}\b(?:is|would be|i want)\b) | (?:is|'s) the (?:time|way) to
    all i (?:ever )?(?:need|want|have (?:time|patience) for) | what i(?:'m after| want| need) | when i (?:want|'d like)
    {I}feel {ADVERBS}(?:more )?(?:comfortable|at ease|at home) | {I}(?:find|feel) (?:\S+ ){{0,4}}{_GOOD}
    helps?(?: me)? (?:when|if|a lot|most) | (?:puts?|sets?) me at ease | feels? {ADVERBS}(?:more )?(?:right|natural|better|best)
    best(?! friend) | better | happier | happiest | (?:more|most) (?:comfortable|up for|in the mood|open to) | prefer(?:red|able|ence)
    (?:i'm|i am) {ADVERBS}(?:up for|in the mood|open to) | wins? | my (?:vote|pick|choice|cup of tea|jam|window|slot) | for the win
    (?:kind|type|sort) of (?:person|guy|girl)(?=[.!]?$) | it(?:'d| would) (?:have to )?be | (?:only )?time that works
    (?:matters?|important) to me | (?:best|easiest) (?:to (?:reach|catch|call)|reached)
""")
_OPENING = either("""
    and | so | but | oh | ok | okay | hey | well | yeah | also | now | then | just | always | only | please | try (?:to|and)
    from (?:now|here) on(?: out)? | (?:going|moving) forward | in (?:the )?future | in general | as a rule | by default
    for (?:now|today)(?: only)? | this time | today | actually | no | wait | sorry | i mean | remember to | make sure (?:to|you)
    when(?:ever)? (?:you|we|i) (?:\\w+ ){0,3}\\w+ | every time | generally | kindly | just for \\w+ | do | honestly | plus
""")
_COMMAND = either("""
    keep | be | give | talk | speak | call | ring | make | use | answer | reply | respond | explain | go | get | cut
    skip | drop | ditch | lose | spare | stop | quit | stick | stay | treat | address | tell | catch | reach | save
    don't | do not | never | no need | no more | loosen | shorten | elaborate | lay | err | aim | mind | try | walk | enough
    maintain | remain | provide | avoid | limit | bury | put | bear | pencil | hit | schedule | check | leave | include | assume | default | dive | dig
""")
_REQUESTS = pattern(
    either(rf"""
    (?:^|[,:]\s)(?:{_OPENING},? ){{0,4}}{_COMMAND}\b | \b(?:can|could|would|will) (?:you|we)\b | \bplease\b | \blet's\b
    \b(?:you|we) {ADVERBS}(?:can|should|may|(?:don't|do not|never) (?:have|need) to|needn't)\b | \bfeel free\b | \bpromise\b | \bhow about\b | \bno need\b
    {I}(?:only |never )?(?:want|need|expect|wish you)\b(?! to be (?!\w+(?:ed|en)\b)) | {I_WOULD}(?:like|love|appreciate|be grateful)\b
    \bfrom now on\b | \bgoing forward\b | ^(?:a (?:bit|little) |much |way )?(?:shorter|(?:more|less) \w+|too \w+)[.!]?$
    ^just the | ^briefly |  (?:that's|that was|that is|you're|you are)(?: being)? {ADVERBS}too\b
    """)
)
_DISLIKES = any_word(rf"""
    {I}(?:hate|dislike|can't (?:stand|bear)|(?:get|am) (?:bored|lost|tired|impatient|overwhelmed)|switch off|zone out|tune out|lose (?:track|focus|interest|patience))
    {I}(?:have no|don't have (?:the )?)(?: )?(?:patience|time) for | {I_AM}(?:not one for|tired of|sick of|not satisfied with|put off by|allergic to)
    (?:bores?|annoys?|loses?|tires?|exhausts?|frustrates?|irritates?|overwhelms?) me | (?:wears?|puts?|drives?) me (?:out|off|to sleep|crazy|nuts|mad)
    makes? me (?:feel )?(?:uncomfortable|uneasy|awkward)
""")

CUES = Cues(
    values=_VALUES,
    contrasted=(
        pattern(
            r"\b(?:(?<!more\s)than|instead of|(?<!it\s)over|as opposed to|about|good|an? (?:great|perfect|lovely|nice|better)|prefer (?!to|you|it)(?:\w+ ){1,3}to) (?:(?:in|on|at|the|a|being|so|too) ){0,2}$"
        ),
        pattern(
            r"(?: \w+)? (?:(?:is|are|do|does|wo)(?:n't| not| never)|(?:is|are) (?:out|bad|no good|terrible|hard|busy)|used to|was|were)\b"
        ),
    ),
    waived=(
        pattern(
            r"\b(?<!n\Wt\s)(?<!never\s)(?<!\bever\s)(?<!not\s)(?:don't|didn't|wouldn't|not|never|no|needn't|less|too|stop|quit|skip|drop|ditch|lose|avoid|cut(?! to)|skimp|hold back|leave out|spare me|without|enough (?:with|of)|rather not)"
            r"(?: (?:on|in|at|ever|need|have|to|be|being|so|too|all|the|that|any|more|for|with|give|giving|me|go|going|into|get|use|want|stand|much|such|a|out|bother|bury|drown|overload|overwhelm|talk|speak|you|your|make|it|overly|and|\w+ and)){0,6} $"
        ),
        pattern(r"(?!)"),
    ),
    prefers=_PREFERS,
    requests=_REQUESTS,
    dislikes=_DISLIKES,
    talk=_TALK,
    generic=any_word(rf"""
        {_REPLIES} | person | calls | chats | conversations | (?:morning|afternoon|evening|night|weekend|saturday|sunday)s
        with me | keep things | tone | style
    """),
    refers_back=pattern(
        r"\b(?:that's|that is|which is) (?:when|how|what|the|my)\b|\b(?:talk|chat|call|call me|calls) then\b|\bstick (?:to|with) (?:those|that|them)\b|\bthat (?:suits|works)\b|\bprefer (?:them|those|it that way)\W*$"
    ),
    lasting=any_word("""
        always | never | ever | from (?:now|here|today) on | (?:going|moving) forward | in (?:the )?future | in general | generally
        as a (?:general )?(?:rule|thing) | (?:kind|type|sort) of (?:person|guy|girl) | standing | by default | (?:my|the|your) default | every (?:time|call|answer) | each time | whenever | at all times | all the time | usually
        for good | remember | anymore | any more | permanently | not just | a habit | when (?:you|we|i) | starting (?:now|today)
        if (?:you|we)(?:'re)? (?:going to |want to |ever )?(?:call|talk|chat) | regular(?:ly)? | when in doubt | rule of thumb | ground rule | for future reference | henceforth | from this point
    """),
    for_now=any_word("""
        (?<!not\\sjust\\s)(?<!from\\s)(?<!starting\\s)(?:today|tonight|tomorrow|for now|right now|this (?:time|once|one|call|week|weekend|morning|afternoon|evening|answer|question|conversation|chat))
        (?:that|the|your) (?:last|previous) | that (?:answer|one|reply|explanation|again|was) | for (?:the moment|once|a (?:bit|minute|moment|second))
        next (?:week|weekend) | in a (?:hurry|rush) | just now | (?:on |next )(?:mon|tues|wednes|thurs|fri|satur|sun)day(?! (?:and|or))
    """),
    nudges=any_word("""
        a (?:bit|little|tad) | more(?! comfortable| my| helpful| convenient)(?<!the\\smore)(?<!is\\smore)(?<!no\\smore) | less(?! is) | too
        (?:make|say|keep|explain|put) that | shorter(?=,? please) | a (?:\\w+ )(?:answer|explanation|reply|version|summary)
    """),
)

_AT_HOME = word_set("""
    a an the i i'm im i'd i've me my mine myself you your you're yours we we're us our it it's its that that's
    this these those them there there's here what when whenever how which who is are am be being been do does don't dont
    not no never can can't could would will should may have has having had get gets getting got to of in on at for with
    from by about as than and or but so if then just only also too very really quite rather pretty much more most
    less least all any every each some bit little lot lots plenty kind sort way ways well oh ok okay yeah yes hey
    please thanks thank sorry actually honestly personally generally usually always ever definitely totally mean wait
    now time times day one ones thing things stuff version style side manner possible nice simple sweet clear
    late early mid around during sometime right straight up out over into like keep keeping kept want need make
    give giving use using go going try stay stick sure remember mind let's let between possibly again completely
    still fairly super especially overall instead enough something everything anything ask question questions
    think guess know find feel free say words word whole full best better good great fine even such everyday
    absolutely simply truly far way hour hours rule note own ideally down big proper friendly direct
    someone person type guy girl kept made would've we'd you'd weekday weekdays possible happen place doubt take takes nicest schedule run quicker faster sooner happy were fact suppose reckon
""")
_OTHER_BUSINESS = pattern(
    f"{OTHER_PEOPLE}|book|order|reserve|remind|send|e?mails?|texts?|letters?|appointments?|meetings?"
)
_FOR = pattern(
    r"\b(?:(?:good|better|best) for|(?:talk|speak|chat|call|polite|casual|formal)\w* (?:to|with)|call(?:ing)?) (?:(?:the|a|my) )?$"
)
_VOCABULARY = (
    *_VALUES.values(),
    *(CUES.talk, CUES.prefers, CUES.requests, CUES.dislikes, CUES.lasting, CUES.for_now),
    any_word(_COMMAND),
)


def strangers(clause: Clause) -> list[Span] | None:
    known = {
        place
        for vocabulary in _VOCABULARY
        for match in vocabulary.finditer(clause.text)
        for place in range(*match.span())
    }
    words = [
        word
        for word in WORD.finditer(clause.text)
        if word[0][0].isalpha() and word[0] not in _AT_HOME and word.start() not in known
    ]
    if any(_OTHER_BUSINESS.fullmatch(w[0]) or _FOR.search(clause.text[: w.start()]) for w in words):
        return None
    return [Span(*word.span()) for word in words]
