"""Whether English words are meant: not quoted, supposed, denied, asked, outgrown or ironic."""

from memory.rules.english.segments import SENTENCE_END
from memory.rules.english.words import ADVERBS, any_word, pattern
from memory.rules.grammar import Clause, Span, either

_REACH = 70
"""How many characters back a "said" or an "if" still governs, where no full stop ends it."""

_FRESH_START = any_word("but | anyway | personally | as for me | these days | nowadays | seriously")

# These look like reports or suppositions, but only soften or stress what follows.
_HARMLESS = any_word("""
    i(?:'d|'ll| would| will| must| have to| gotta| got to| should| can) (?:just )?(?:say|tell you|admit)
    you (?:could|might|can) say | what can i say | i suppose | (?:safe|fair) to say | (?:like|as) i(?:'ve)? (?:said|say|told you|mentioned) | let me (?:just )?(?:say|tell you)
    (?:that|having) said | i (?:just )?want(?:ed)? to (?:say|tell you) | needless to say
    if i (?:had to|have to|can|get to|could)(?: only)? (?:pick|choose|talk about) | (?:don't|never) forget
    i wish you(?:'d| would) | if i(?:'m| am) (?:being )?honest
""")
_UNMEANT = any_word("""
    said | says? | saying | told | tells | telling | wrote | writes | written | reads | (?:sign|sticker|shirt|note|card|poster|banner|mug) read | asked | asks
    claims? | claimed | (?:people|they|you|friends|everyone) (?:\\w+ )?(?:think|assume|believe) | thinks | thought | assumes? | assumed | believes | quote | titled | named
    (?:song|book|show|movie|film|one)(?: is|'s)? called | (?:was|were|he's|she's) (?:all )?like
    (?:he|she|it|song|line|chorus|lyrics?|slogan) (?:goes|go|went|is|was)(?=[,:]|\\s*$) | sings | sang
    (?:type|write|print)(?: down| out)?(?=\\W*$) | translate | spell | repeat | sentence | phrase | (?:buy|book|order|reserve) (?:me|us|a|two|some) | shout(?:s|ed) | yell(?:s|ed) | whisper(?:s|ed)
    (?:he|she) (?!loves|likes|hates|prefers|is|was|has|does)\\w+s(?=\\W*$) | typed | insists | announced | replied | posted | texted
    (?:text|tell|email|message|write|remind|let) (?!me\\b|you\\b|us\\b)\\w+(?: \\w+)?(?: know)?(?: that)?(?=\\s*$)
    according to | if(?=\\s*$) | (?:what|as|even) if | were i | had i
    if (?:i|he|she|they|it|there|my \\w+) (?:ever )?(?:had|were|was|could|did|\\w+ed|went|won|got|grew|knew) | unless | suppose | supposing | imagine | pretend | assuming | hypothetically | whether
    in (?:theory|another life) | wish | maybe | perhaps | possibly | apparently | supposedly
    forget | delete | erase | remove | (?:don't|do not|never) (?:remember|save|store|assume)
    (?:not|isn't) (?:that|like|true|sure|the case) | (?:doesn't|does not) mean | (?:don't|do not) (?:think|know|feel)
    doubt | wonder | a lie | (?:do|did|would) you (?:know|remember|think|recall|believe) | why do
    (?:what|who|why) (?:makes|made|would) | did i | have i | is it true
""")
_INVERTED = pattern(r"\b(?:do|did|am|should|why|(?<!s\s)(?<!are\s)when|until|once)\s+$")
_DENIED = pattern(
    rf"(?:(?<!ai)n\x27t|\b(?:do|does|did|ca|is)nt|\bnot|\bnever|\bhardly|\bused to|\bmight|\bno longer|\bwas|\bwere|\bhad) {ADVERBS}(?:(?:the|a|be|been|our|my|work|works|get) ){{0,2}}$"
)
_OPEN_QUOTE = pattern(r"(?:“|(?<!\S)\")[^\"”]*$")

_GROAN = any_word("""
    (?:oh|just|well),? (?:great|wonderful|perfect|fantastic|brilliant|joy|goody|lovely|sure)
    yeah,? (?:right|sure|because|cause) | as if | gee | ugh | sure,? because | thanks a lot
    (?:great|wonderful|perfect|fantastic|brilliant|lovely)[,.!]? another | oh (?:yes|yeah),? because
""")
_TAKEN_BACK = any_word("""
    said no(?: one|body) | (?:just|only|i'm) (?:kidding|joking) | jk | sarcas(?:m|tic) | ironic(?:ally)?(?=[.!]|$)
    yeah,? right | as if(?=[.!]|$) | not(?=[.!]|$)(?<!why\\snot)(?<!or\\snot) | can't you tell | and i hate | kidding
    or (?:do|did|am) i | or so (?:i|they) | (?:i'm )?not (?:so |really )?sure(?: (?:though|anymore|yet)|(?=[.!]|$))
    (?:not|no) (?:any)(?: )?more | no longer | i (?:don't know|dunno|can't decide)(?: though)?(?=[.!]|$)
    is what (?:he|she|they|my \\w+) | (?:he|she|they) (?:said|says|wrote)(?=[.!]|$) | , said | was a lie
    in (?:french|spanish|german|japanese|italian|chinese|korean)(?=[.?]|$) | is (?:a|the) (?:song|phrase|sentence|name|title)
""")
_ASKS_A_FAVOUR = pattern(
    r"\b(?:(?:can|could|would|will) (?:you|we)|do you mind|how about|please)\b"
)
_TAG = pattern(r"\b(?:you|yourself|you know|right|okay|ok|remember|yours)\W*$")
_CONDITION = pattern(
    r"\s*(?:\S+ ){0,5}"
    + either("if (?:i|it) (?:had|were|was|ever|lived) | maybe(?=[.!]|$)")
    + r"\b"
)


def is_sincere(clause: Clause, predicate: Span) -> bool:
    earlier = clause.before + clause.text[: predicate.start]
    rest = clause.text[predicate.end :] + clause.after
    return not (
        _is_governed(earlier, clause.text[predicate.start :])
        or _DENIED.search(clause.text[: predicate.start])
        or _is_question(clause)
        or _OPEN_QUOTE.search(earlier)
        or _GROAN.search(earlier)
        or _TAKEN_BACK.search(rest)
        or _CONDITION.match(rest)
    )


def _is_governed(earlier: str, statement: str) -> bool:
    """Whether words before a statement turn it into a report, a supposition or a question."""
    lead = _FRESH_START.split(SENTENCE_END.split(earlier)[-1])[-1][-_REACH:]
    plain = _HARMLESS.sub(lambda idiom: "_" * len(idiom[0]), lead + statement)[: len(lead)]
    return bool(_UNMEANT.search(plain) or _INVERTED.search(plain))


def _is_question(clause: Clause) -> bool:
    return clause.text.endswith("?") and not (
        _ASKS_A_FAVOUR.search(clause.text) or _TAG.search(clause.text)
    )
