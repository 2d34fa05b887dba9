"""Asking in English for one thing to be forgotten. The patterns see plain text: see `Names`.

People have endless ways to ask, but few to deny, narrate or suppose. So a verb of erasing counts as
an order unless one of those few stands before it.
"""

import re
from collections.abc import Iterator

from oboete_memory.lang.phrasebook import Domain, Forgetting, Order, any_of


def _words(entries: str) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(entries)}\b")


# Verbs

_FORGET = any_of("forget, unlearn, un ?remember, unknow, unsave, disregard")
_ERASE = any_of(
    r"""delete, erase, remove, wipe, clear, drop, scratch, scrap, scrub, strike, purge, discard,
    ditch, dump, bin, trash, toss, nix, axe, cut, lose, kill, zap, nuke, reset, undo, cancel,
    expunge, eliminate, retract, withdraw, untick, uncheck, unlist, unfavou?rite, flush, yeet,
    get rid of, get shot of, dispose of, blank, banish, let go of, do away with,
    (?:take|put|cross|rub|throw|get|knock|pull|chuck|leave|kick|tear|blank)(?=[^|]*
    (?:off|out|away)\b), let(?=[^|]* go\b), take(?=[^|]* back\b),
    make(?=[^|]* (?:disappear|go away)\b)"""
)
_ERASING = any_of("deleting, erasing, removing, wiping, clearing, dropping, taking, getting rid of")
_ERASED = any_of(
    """deleted, erased, removed, wiped, cleared, forgotten, gone, scrubbed, dropped, struck, purged,
    stricken, scrapped, binned, expunged, (?:taken|took|crossed|come|left) (?:off|out)"""
)
_KEEP = any_of("keep, store, save, have, hold on to, hang on to, retain, list, count, record")
_KEEPING = any_of("keeping, storing, saving, holding on to, having, listing, counting, treating")
_KEPT = any_of("saved, stored, remembered, kept, recorded, noted, listed, on record, on file")
_DONT = any_of(
    """(?:you )?(?:dont|do not|no longer) (?:need|have) to, no need (?:for you )?to, you neednt,
    i (?:dont|do not|no longer) (?:want|need|wish) you to, you to not,
    rather you (?:didnt|not|no longer), dont,
    (?:prefer (?:it )?)?(?:if|that|prefer) you (?:didnt|not), like you not to, you shouldnt, do not,
    (?:so|that) you (?:no longer|dont),
    (?:could|can|would) you (?:please |like |just )?(?:not|no longer)"""
)
_STOP = any_of(
    """stop, quit, cease, (?:dont|do not) (?:want|like) you, no point (?:in )?(?:you )?,
    no (?:need|call|reason) to keep, not (?:comfortable|happy|ok|okay) with you"""
)
_WISH = any_of(
    """(?:appreciate|like|love|prefer) it if, (?:grateful|great|nice|good|best|better|glad) if,
    (?:happier|obliged) if, rather, prefer(?: that)?, time(?: that)?, wish, pretend, how about if"""
)

_A_FACT = "(?:that|it|this|my|me|i|im|about|[^|]* (?:as|any ?more))"  # not "Don't remember where"

_ACTIVE = re.compile(
    rf"\b(?:(?P<mind>{_FORGET}|{_DONT} remember(?= {_A_FACT}\b)"
    rf"|(?=[^|]{{0,25}}\byou\b){_DONT} know|{_STOP} ?(?:remembering|knowing|thinking)"
    rf"|(?:you mind|how about|start|try) forgetting|{_WISH} you (?:just )?forgot"
    r"|(?:pretend|act like|act as if)(?= (?:that )?(?:i (?:never|didnt)|you (?:never|dont|didnt))))"
    rf"|{_ERASE}|(?:you mind|how about) {_ERASING}|{_WISH} you (?:just )?{_ERASED}"
    rf"|{_DONT} {_KEEP}|{_STOP} ?{_KEEPING})\b(?=(?P<object>[^|]*))"
)
_PASSIVE = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:i (?:want|need|would like)|id like|(?:can|could) (?:we|i) (?:get|have)|{_WISH}|see)"
        rf" (?P<object>[^|]* (?:{_ERASED}|out of|off)\b[^|]*)",
        rf"\b(?:dont|do not|no longer) (?:want|need) (?P<object>[^|]* (?:{_KEPT}|in|on)\b[^|]*)",
        rf"(?:^|\| )(?P<object>[^|]* (?:(?:needs?|has|ought|got|is) to|should|can|must|could)"
        rf" (?:be )?(?:{_ERASED}|go)\b[^|]*)",
        rf"(?:^|\| )(?P<object>(?:can|could) (?!you )[^|]* (?:be {_ERASED}|come off)\b[^|]*)",
        rf"(?:^|\| )(?P<object>[^|]* (?:shouldnt|should not|neednt|doesnt need to) be"
        rf" (?:{_KEPT}|in|on)\b[^|]*)",
        rf"(?:^|\| )(?P<object>[^|]* needs {_ERASING}\b[^|]*)",
    )
]

_PARTICIPLE = re.compile(rf"\b(?:{_ERASED}|{_ERASING})\b(?:(?<=(off|out)))?")

# Mood

_ASIDES = any_of(
    r"""just, please, maybe, also, now, then, really, actually, totally, completely, simply, ever,
    even, still, already, like, um, uh, er, probably, \w+ly"""
)
_MODAL = "(?:will|would|can|could|might|must|should|may|shall)"
_TO_YOU = any_of(
    rf"""(?:^|\|) ?(?:can|to), (?<!could )(?:you|u|yall) {_MODAL}, (?:can|could) (?:i|we),
    (?:why dont|how about|make sure|can|could|would|will|wont|might) (?:you|u),
    (?:if|that|rather|suggest|prefer|best|time) you,
    (?:want|need|like|love|prefer|wish|ask|asking|telling|beg|begging|trouble|get|for|wanted) you
    to, request\w* you to,
    you(?:ve|re| are)?(?: going| gonna)? (?:need|have|ought|got|free|welcome|allowed) to,
    (?:please|time|able|free|ok|okay|as|sure|possible|fine|best|better|id like|i want|would
    like|lets try) to"""
)
_NOT_TO_YOU = any_of(
    rf"""i, we, they, he, she, people, who, me, him, her, not, never, dont, didnt, doesnt, cant,
    cannot, wont, wouldnt, couldnt, shouldnt, mustnt, dare, ill, id, youll, theyll, gonna, wanna, a,
    the, my, be, is, say, said, says, saying, to, do, did, {_MODAL}, always, often, sometimes,
    you, u, friends, parents, kids, family, children, coworkers, colleagues"""
)
_DENIED = any_of(
    r"""(?:didnt|never|dont|not|going to|gonna|nearly|almost|was|were) (?:\w+ )?\w+ you to,
    (?:sad|upset|hurt|angry|worried|afraid|hope|bet) (?:if |that )?you(?: will| might)?,
    not (?:ok|okay|possible|time) to, (?:how|why) (?:can|could|would|will) you,
    (?:why|who|when|where|how)(?! about| dont| not| i said)[^|]* to"""
)
_OWN_WISH = "(?:i want|id like|would like|can i|could i)(?: to)?"  # One forgets by oneself.


def _ends_with(before: str, pattern: str) -> bool:
    return bool(re.search(rf"(?:\b|^|(?=\|)){pattern}(?: {_ASIDES})* $", before))


def _is_an_order(verb: re.Match[str]) -> bool:
    before = verb.string[: verb.start()]
    if re.search(r"\byou\b", verb[0]):  # The verb's pattern has its own subject.
        return True
    if _ends_with(before, _DENIED) or (verb["mind"] and _ends_with(before, _OWN_WISH)):
        return False
    return _ends_with(before, _TO_YOU) or not _ends_with(before, _NOT_TO_YOU)


def _orders(plain: str) -> Iterator[Order]:
    for verb in filter(_is_an_order, _ACTIVE.finditer(plain)):
        on_records = re.search(
            r"\b(?:delet|eras|wip|purg|expung|undo|reset|scrub|scratch|hold|stor|sav)", verb[0]
        )
        domain: Domain = "mind" if verb["mind"] else "records" if on_records else "things"
        yield Order(verb["object"].strip(), verb[0], domain, plain[verb.end() :])
    for pattern in _PASSIVE:
        for match in pattern.finditer(plain):
            yield Order(
                _PARTICIPLE.sub(r"\1", match["object"]), "", "records", plain[match.end() :]
            )


# What makes an order one about memory

_LIKE = any_of(
    r"""(?:like|love|adore)[ds]?, enjoy(?:ed|s)?, prefer(?:red)?, into, fond, keen, partial, dig,
    fancy, interested, obsessed, (?:mad|crazy|nuts|passionate|wild) (?:about|for|on), hooked on,
    big on, addicted, care (?:about|for), (?:have|had|got) a (?:thing|soft spot|passion|weakness),
    an?(?: \w+){0,4}
    (?:fan|lover|person|buff|nut|nerd|geek|enthusiast|addict|junkie|fanatic|guy|girl|gal)"""
)
_BETWEEN = any_of(
    """ever, once, really, just, still, so, quite, absolutely, totally, very, big, am, was, used to,
    be, said, say, told you, mentioned, that, i, im, kind of, kinda, a bit, super, rather, even,
    supposedly, apparently, have, always"""
)
_LIKING = any_of(
    """love, liking, interest, passion, fondness, preference, obsession, hobby, enthusiasm, taste,
    soft spot, thing, affection, fascination, enjoyment, weakness"""
)
_I_LIKE = rf"(?:i|im|ive)(?: {_BETWEEN})* {_LIKE}"
_MY_LIKING = any_of(
    rf"""(?:me|my|about|of) (?:liking|loving|enjoying|preferring),
    (?:me|my|about) being(?: {_BETWEEN})* {_LIKE}, me as (?:someone who )?{_LIKE},
    (?:as|being) (?:one of )?(?:my|an?) (?:favou?rites?|hobby|hobbies|passions?|interests?|thing),
    (?:the|that|my) (?:\w+ ){{0,3}}preference, favou?rite (?:topic|subject)"""
)
_IS_MINE = (
    r"(?:is|are|was|were|theyre|its|thats) (?:one of )?my (?:favou?rites?|hobby|passion|thing)"
)
# "Delete that I like…" is about a taste, and "delete the songs I like" is not.
_INTRODUCING = "(?:that|about|where|says|saying|of|how|said|fact|much|thing|you|idea|whole)"
# One can also drop or lose a feeling oneself, so this needs a verb of the mind or of records.
_FEELING = rf"my (?:\w+ ){{0,3}}{_LIKING}(?= (?:of|for|in|with|from|please)\b| \||$)"
_TASTE = f"(?:{_I_LIKE}|{_MY_LIKING}|{_IS_MINE}|{_FEELING})"
_LIKES = any_of(
    """favou?rites, faves, likes, likings,
    interests, hobbies, preferences, profile, topics,
    favou?rite (?:things|topics?|subjects?|stuff), (?:saved|liked) (?:things|items|stuff)"""
)
_YOURS = any_of(
    """memory, memories, mind, brain, head, records?, notes?, database, system, files?, list, data,
    storage, knowledge, notebook, books?, circuits"""
)
_HAVE_KEPT = any_of(
    f"""{_KEPT}, remember, keep, learned, learnt, think i, logged, filed, memori[sz]ed,
    (?:wrote|written|put|jotted|took|got|have)(?: me| it| that)? down, (?:have|got) me {_KEPT},
    (?:have|got) (?:on|about) me,
    (?:made|took|have|got) (?:a|that) note, to (?:save|remember|know|store), knowing, remembering,
    storing, saving"""
)
_YOU_KEPT = f"(?:you|youve|u)(?: have| had| still| just| already| got| once)* {_HAVE_KEPT}"
_ENTRY = any_of("memory, note, entry, record, fact, info, information, preference")
_AROUND = any_of(
    """please, thanks, um, uh, er, oh, well, ok, okay, yes, yeah, i mean, i meant, its, just, only,
    forget, delete, remove, erase, the, that"""
)
_AROUND_A_NAME = any_of(
    """one, ones, about, on, thing, bit, preference, memory, answers, replies, tone, calls, at,
    (?:that|where) i (?:like|love|prefer), liking"""
)
_POSITION = any_of(
    """(?P<both>both|the two), (?P<all>all(?: three)?), (?P<first>first|former), (?P<second>second),
    (?P<third>third), (?P<last>last|latter)"""
)

FORGETTING = Forgetting(
    orders=_orders,
    insincere=_words(
        r"""(?:what|what happens|even) if, everything (?:\| )?(?:except|but),
        if i (?:\w+ )?(?:ask|say|said|tell|told|were|want)\w*, imagine,
        suppos(?:e|ing) (?:you|i)(?! could), hypothetically, how (?:do|can|would) (?:i|you), how to,
        (?:he|she|they|my \w+) (?:\w+ )?(?:said|says|told|tells|asked|yelled)(?! (?:me )?no),
        i (?:told|asked) (?:my|him|her|them|the), (?:just|only) (?:kidding|joking)$,
        changed my mind$, never mind$, or not$, one day, someday,
        for (?:a (?:moment|second|sec|minute|bit|while)|now|today|tonight),
        (?:no|actually) (?:\| )?(?:dont|keep it|wait)$, (?:would|will) you ever"""
    ),
    keeping=_words(
        r"""(?:^|\| |but |and |please |just |as you |if you )(?:keep|remember(?! how| when| that
        thing)), (?:dont|do not|never) (?:\w+ )?(?:forget|delete|erase|remove),
        leave (?:it|that) (?:be|there), not (?:really|yet)$, second thoughts?,
        (?:if|when|once|after) (?!you |its |thats |possible)[^|]* (?:\| )?(?:will|would) you,
        (?:will|would) you [^|]* (?:if|when|once|after) (?!you |its |thats |possible)\w+"""
    ),
    denial=_words(
        """no, nope, dont, do not, never(?! liked| told| said), wait, stays?, not (?:yet|really),
        joke"""
    ),
    elsewhere=_words(
        rf"""(?:everything|anything|something) else, the rest,
        (?:from|off|out of) (?:my|the|this|that|our|his|her) (?!(?:\w+
        ){{0,2}}(?:{_LIKES}|{_YOURS}|things|stuff)\b)\w+,
        (?:from|off|out of) (?:my|the|our) (?!saved|stored|favou?rite|likes|interests|list)\w+(?:
        \w+)? (?:{_LIKES}|{_YOURS}), (?:from|off|in) my notes,
        (?:{_LIKES}|notes?|memory|things i like) (?:on|in) (?!your|me|general|there|what|here)\w+,
        (?:my|the|his|her) \w+s (?:\w+ )?memory, (?:phone|computer|camera|watch|laptop) memory"""
    ),
    someone_else=_words(r"(?:my \w+|he|she|they) (?:really )?(?:likes|loves|enjoys|is into)"),
    place=_words(
        rf"""(?:from|of|off|out|in|on) (?:your|ur) (?:\w+ )?{_YOURS}, (?:from|in|of) memory,
        your (?:note|entry|record|memory)s? (?:on|about|of|saying|that),
        (?:want|keep) (?:that|it) (?:saved|stored|remembered),
        (?:from|off) my (?:file|record),
        (?:things|stuff|what) im into,
        (?:what|whatever|things?|stuff|bit|{_ENTRY})(?: that)? (?:{_YOU_KEPT}|you know),
        (?:from|off|of|in|on|among|under|as) (?:(?:my|the|your) )?(?:saved |stored )?{_LIKES},
        (?:things|stuff|topics|what|something) (?:that )?(?:you think )?i (?:like|love|enjoy),
        (?:have|keep|saved|stored|down|that|it)[^|]* as (?:my|a) favou?rite,
        note you (?:made|have|took),
        (?:saved|stored) (?:as|about|{_ENTRY}|topic|interest|favou?rite|like),
        that favou?rite(?= \||$),
        (?:the|that|any) (?:\w+ ){{0,3}}(?:memory(?! (?:card|stick|foam))|preference)"""
    ),
    kept=_words(_YOU_KEPT),
    said=_words(
        "(?:what|that|everything|anything|^) ?(?:i|ive)(?: ever| just)? (?:said|told you|mentioned)"
    ),
    all_about=re.compile(
        r"^(?:all |everything |what i said )?about (?!the |my |your |that |those )"
    ),
    some_list=_words(rf"(?:off|from) my list, {_ENTRY}"),
    taste=re.compile(
        rf"(?:^|\b{_INTRODUCING} ){_I_LIKE}\b|\b(?:{_MY_LIKING}|{_IS_MINE}|{_FEELING})\b"
    ),
    recalled=_words(
        rf"""(?:(?:i|ive) (?:\w+ ){{0,2}}(?:said|told you|mentioned)|me say\w*)\b[^|]*{_TASTE},
        {_MY_LIKING},
        (?:that|where|says|saying|whole) {_I_LIKE}, (?:forget|know) {_I_LIKE},
        (?:forget|delete|erase) (?:that )?i (?:ever )?(?:said|mentioned|told you)"""
    ),
    own=re.compile(r"^(?:all )?(?:about |that |the fact that )?(?:my|our|i|im|ive)\b"),
    aversion=_words("hate, dislike, avoid, cant stand, (?:dont|do not) (?:like|want), not to"),
    outgrown=_words(
        r"""any ?more, no longer, gone (?:\w+ )?off, lost interest, grown out of, given up, quit,
        im (?:so )?(?:over|done with|sick of|tired of|bored), dont (?:\w+ )?(?:like|enjoy|love)"""
    ),
    choice=re.compile(rf"(?:(?:{_AROUND}|{_AROUND_A_NAME})\b ?)*"),
    position=re.compile(rf"(?:{_AROUND} )*{_POSITION}(?: one| of them)?(?: {_AROUND})*"),
)
