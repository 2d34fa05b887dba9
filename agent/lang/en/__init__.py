"""English."""

import re

from agent.lang import Greetings, Language, folder_of
from agent.lang.care import CareWords
from agent.lang.en.endings import ending, is_backchannel
from agent.lang.en.grammar import LISTENING
from agent.lang.en.seams import join, leans_back
from agent.lang.en.terms import terms
from agent.lang.life import LifeWords
from agent.lang.talk import TalkWords
from agent.toml_file import read_toml
from oboete_memory.text import letters

_PAST = {
    "'re": " were", " are": " were", "'s": " was", " is": " was", "'ve got": " had",
    " have got": " had", " has got": " had", " have": " had", " has": " had", "'ll": "'d",
    " will": " would",
}  # fmt: skip
_FIRST_VERB = re.compile(rf"^((?i:your \w+(?: \w+)??|you|it|there))({'|'.join(_PAST)})\b")


def _looking_back(plan: str) -> str:
    """So that "you're seeing Ann" can follow "you mentioned"."""
    return _FIRST_VERB.sub(lambda match: match[1] + _PAST[match[2]], plan)


LANGUAGE = Language(
    ending=ending,
    is_backchannel=is_backchannel,
    leans_back=leans_back,
    join=join,
    sounds=lambda text: [(word, letters(word)) for word in text.split()],
    says_save=re.compile(
        r"(?i)\W*(?:sa[vf]e[ds]?|remember(?:ed|s)?)\b(?!.*(?:n't|\b(?:no|not|never)\b))"
    ),
    greetings=Greetings(
        hello={
            "morning": ("Good morning!", "Morning!"),
            "afternoon": ("Good afternoon!", "Hey there!"),
            "evening": ("Good evening!", "Evening!"),
            "night": ("Hello!", "Hey!"),
        },
        by_name=lambda hello, name: f"{hello.removesuffix('!')}, {name}!",
        looking_back=_looking_back,
        introduction=("I'm {name}.", "It's {name}."),
        about_topic=("Shall we talk about {topic}?", "Want to talk about {topic}?"),
        on_time=("Just your time to talk.", "Right on time."),
        off_time=("You prefer {time}s, but now is good too.", "You like {time}s, but this works!"),
        times={time: time for time in ("morning", "afternoon", "evening", "night", "weekend")},
        sayable=re.compile(r"(?!.*\b(?i:i|my|me|our)\b)[ -\u024f’]{1,30}"),
    ),
    care=read_toml(folder_of("en") / "care.toml", CareWords),
    listening=LISTENING,
    life=read_toml(folder_of("en") / "life.toml", LifeWords),
    talk=read_toml(folder_of("en") / "talk.toml", TalkWords),
    terms=terms,
    apologies={
        "again": "Sorry, I lost my reply. Could you say that again?",
        "later": "Sorry, my chat model isn't available. Please try again in a moment.",
        "settings": "Sorry, I can't use my chat model. Please check its settings.",
        "blocked": "Sorry, I can't answer that one.",
    },
    instruction="Always speak English.",
    sample="I really love music.",
    chat_model="SmolLM2-1.7B-Instruct",
)
