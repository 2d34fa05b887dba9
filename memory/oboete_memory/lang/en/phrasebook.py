"""Talking to memory in English. Apostrophes are left out, as they are from what is heard."""

import re

from oboete_memory.lang.en.changes import CHANGES
from oboete_memory.lang.en.forgetting import FORGETTING
from oboete_memory.lang.en.names import NAMES
from oboete_memory.lang.phrasebook import Answers, Phrasebook, Requests, listed

_NEGATIONS = listed("dont, never, i dont want you to, i dont want to, no need to")
_COURTESY = r"(?:(?:yes|no|ok|okay|please|go ahead and|confirm and)\W+)*"
_SAVE = "save|store|remember|memori[sz]e|keep|record"

_ANSWERS = Answers(
    sounds=str,
    first_word=lambda text: text.strip().partition(" ")[0],
    respellings={
        "donot": "dont",
        "^(?:andu|undue|ando|and ?do|un do)$": "undo",
        "preferance": "preference",
        "and(?=(?:this|that|it)to(?:my|your))": "add",  # in a policy's "add this to my profile"
        "saveuspreference": "savethispreference",  # The th is lost in the v before it.
        # "This suggestion" is spoken with one s, and then sounds like "the suggestion".
        "thesuggestion": "thissuggestion",
        # The weak first syllable of "delete" is heard as a word: "to lead", "the wheat".
        "(?:the|to|d[aeio])(?:l|wh?)(?:ea|ee|e)[tdvk]e?(?=thissuggestion)": "delete",
    },
    negated=lambda phrase: (negation + phrase.removeprefix("please") for negation in _NEGATIONS),
    orders=listed(
        "save it, save that, remember it, remember that, keep it, keep that, store it, store that"
    ),
    bare_orders=listed("save"),
    quoted_orders=listed("save"),
    dont_save=listed("dont save, dont save it, dont save that, dont save this"),
    fillers=listed(
        """um, umm, uh, uhh, uhm, er, erm, ah, oh, hm, hmm, hmmm, mm, mmm, well, so, then, now,
        actually, hey, let me see, lets see, let me think, like, you know, i guess, oboete"""
    ),
    yes=listed(
        """yes, yeah, yea, yep, yup, sure, ok, okay, alright, all right, right, fine, good, great,
        please, of course, certainly, absolutely, definitely, correct, exactly, go ahead, do it,
        please do, sounds good, thats right, thats fine, why not, uh huh, mm hmm, mhm"""
    ),
    no=listed(
        """no, nope, nah, not now, not that, not really, wait, wait a minute, wait a second,
        hold on, hang on, stop, cancel, never mind, forget it, forget about it, dont, not yet"""
    ),
    second_thoughts=listed(
        """no wait, wait no, no hold on, no hang on, no dont, cancel that, cancel it, scratch that,
        i changed my mind, ive changed my mind, thats wrong, thats not right, i didnt mean that,
        i didnt mean it, dont do that, delete it, remove it, erase it"""
    ),
    retractions=listed(
        """dont save, dont save it, dont save that, dont save this, dont keep it, dont keep that,
        dont remember it, dont remember this, delete that, remove that, erase that"""
    ),
    undo=listed(
        """undo, undo that, undo it, take that back, i take that back, bring it back,
        bring that back, bring them back, put it back, put that back, restore it, restore that"""
    ),
    protests=listed("dont forget, dont forget it, dont forget that, dont delete it, keep it"),
    endings=listed("please, thanks, thank you, thank you very much, for me"),
    asking_endings=frozenset(),
    saving=re.compile(rf"{_COURTESY}(?P<verb>{_SAVE}|add|put|note|make a note|confirm) \w+ \w"),
    dropping=re.compile(
        rf"{_COURTESY}(?:(?:don't|do not|never) (?:{_SAVE}|add)"
        r"|delete|discard|drop|erase|remove|forget|skip|reject|cancel) \w+ \w"
    ),
    what_is_kept=re.compile(
        r"\b(?:(?:preference|choice|setting|suggestion|detail|note)s?|memory|profile|account"
        r"|on file|next time|for later|note (?:that|this|it) down)\b"
    ),
    refusing=re.compile(rf"{_COURTESY}(?:don't|do not) (?:{_SAVE}) (?:this|that|it)(?: one)?\W*$"),
    negation=re.compile(
        r"n't\b|\b(?:no|not|never|nothing|none|dont|cannot|without|out of|off|from)\b"
        r"|\b(?:old|current|previous|existing|same|as it is|aside|away|pending|on hold|yourself)\b"
    ),
)

_ERASE = "(?:forget(?: about)?|delete|erase|remove|(?:clear|wipe)(?: out)?|reset|get rid of)"
_KEPT = "(?:remember(?:ed)?|saved?|stored?|keep|kept|memori[sz]ed)"
_KNOWN = f"(?:{_KEPT}|know|learned|learnt|have|got)"
_YOU = "(?:you|youve|you have)(?: still| already| actually)?"
_DO_YOU = "(?:do|did|have|can) you(?: still| already| actually| currently| have)?"
_OF_ME = "(?:about|of|on|for) (?:me|my (?:preferences|tastes|likes|interests))"
_MEMORIES = (
    "(?:(?:saved|stored) )?(?:preferences|memories|memory|settings|(?:favou?rite )?topics"
    "|(?<=d )(?:stuff|things))"
)
_SAID = "(?:i|ive|i have|we|weve)(?: just| ever)? (?:said|told you|talked about|discussed)"
_ALL = "(?:everything|all|all the things|whatever|what)"
_TELL = "(?:tell|show|read|remind|give|list|(?:go|run) (?:through|over))(?: me)?(?: out| back| of)?"
_DETAIL = "(?:name|address|number|email|password|pin|code|birthday|date|location|details|postcode)"

_REQUESTS = Requests(
    space=" ",
    opening=re.compile(
        "^(?:(?:um|uh|er|oh|hmm|well|so|ok|okay|yes|yeah|no|wait|hey|now|and|also|actually|just"
        "|please|sorry|thanks|oboete|by the way|go ahead and|(?:can|could|would|will) you|you can"
        "|(?:i want|i need|id like|i would like) you to) )*"
    ),
    closing=re.compile(
        "(?: (?:please|thanks|thank you|now|right now|for me|so far|again|then|anymore|too|ok"
        "|okay|oboete|and start (?:fresh|over|again)"
        "|completely|for good|for later|for next time|from your memory)){1,3}$"
    ),
    listing=re.compile(
        f"what(?: else| all| exactly| things| information)? {_DO_YOU} "
        f"(?:{_KEPT}|{_KNOWN} {_OF_ME})"
        f"|(?:{_TELL}|i want to know) {_ALL}(?: that)? {_YOU} (?:{_KEPT}|{_KNOWN} {_OF_ME})"
        f"|{_DO_YOU} (?:{_KNOWN} (?:anything|something)(?: saved| stored)? {_OF_ME}"
        f"|(?:saved|stored) anything|(?:remember|know) (?:my {_MEMORIES}|what i like))"
        f"|(?:{_TELL}|what are|whats in|what is in)(?: all| all of)? "
        f"(?:(?:my|your) {_MEMORIES}|(?:the )?saved preferences)"
        f"|(?:what|which)(?: of my)? {_MEMORIES} "
        f"(?:{_DO_YOU} {_KNOWN}|are (?:saved|stored))(?: {_OF_ME})?"
        f"|(?:whats|what is) (?:saved|stored)(?: {_OF_ME})?"
        f"|{_TELL} what my {_MEMORIES} are"
        f"|what (?:did|have) i (?:ask|asked|tell|told) you to {_KEPT}"
    ),
    go_on=re.compile(
        "(?:go|carry) on|continue|keep going|next|(?:tell me )?more|what else|anything else"
        f"|(?:{_TELL} |what are |whats |what about )?the (?:rest|others)(?: of (?:them|it))?"
    ),
    again=re.compile(
        "(?:say|repeat) (?:that|it)(?: one more time| once more)?|say|repeat|come|pardon(?: me)?"
        "|sorry|what|huh|what was that|what did you(?: just)? say|one more time|once more"
        "|i (?:didnt|did not|couldnt) (?:quite )?(?:catch|hear|get) (?:that|you)"
    ),
    forget_that=re.compile(
        f"forget(?: about)? (?:that|this|that one|what {_SAID}|{_SAID} (?:that|it|anything))"
        f"|{_ERASE} (?:(?:that|this|a|the last|my last|that last) (?:preference|memory)"
        "|what (?:you just saved|i just (?:said|told you))|(?:the|that) last (?:one|thing|bit))"
    ),
    forget_all=re.compile(
        f"{_ERASE} (?:everything|it all|all(?: of)? (?:it|them|that|this)|the (?:whole )?lot)"
        f"|i dont want you to {_KEPT} anything {_OF_ME}"
        f"|{_ERASE} {_ALL}(?: that)? (?:{_OF_ME}|{_YOU} {_KNOWN}(?: {_OF_ME})?"
        f"|{_SAID})"
        f"|{_ERASE} (?:all(?: of)?(?: my| your| the)?|my|your)(?: whole| entire)? "
        f"(?:{_MEMORIES}|data|info|information)(?: {_OF_ME})?|forget (?:all )?about me"
    ),
    save_it=re.compile("(?:save|remember|keep|store) (?:it|that|this|(?:that|the|my) preference)"),
    remember=re.compile(
        "(?:remember|memori[sz]e|(?:dont|do not|never) forget|(?:keep|bear) in mind"
        "|(?:make|keep|take) a note(?: of)?|(?:note|write|jot) down) "
        "(?:that )?(?:my|our|im|ive|where i|i(?! (?:told|said|mentioned))) .+"
        "|(?:remember|memori[sz]e) (?:(?:not )?to|that (?:the|he|she|we|his|her|their|its)) .+"
        r"|remember that \w+ (?:is|has) .+|.+ please (?:remember|save) (?:that|this|it)"
        "|(?:save|store|keep|record|remember|memori[sz]e|hold on to) (?:my|this) "
        rf"(?:\w+ )?{_DETAIL}\b.*"
        rf"|my (?:\w+ )?{_DETAIL} is .+ (?:remember|save|dont forget) (?:that|it)"
    ),
    asks_nicely=re.compile(r"\b(?:please|(?:can|could|would|will) you)\b"),
    errand=re.compile(
        r"^(?:remember|memori[sz]e) to (?!(?:call|address|ask) me|not|never|always|avoid|stop|keep"
        r"|be|use|talk|speak|chat|answer|reply|give me|stay|steer)\w"
    ),
)

PHRASEBOOK = Phrasebook(_ANSWERS, _REQUESTS, NAMES, FORGETTING, CHANGES)
