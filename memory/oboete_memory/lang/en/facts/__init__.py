"""Facts and plans in English."""

import re

from oboete_memory.lang.en.facts import claims, retelling
from oboete_memory.lang.facts import Facts

FACTS = Facts(
    telltale=re.compile(
        r"\b(?:i|me|my|we|our|an?|the|is|are|on|in|at|to|of)\b", re.IGNORECASE | re.ASCII
    ),
    fact=retelling.fact,
    topic=retelling.topic,
    plan=retelling.plan,
    claim=claims.claim,
    event=claims.event,
    change=claims.CHANGE,
    addition=re.compile(
        r"\b(?:also|too|as well|another|other|on the side|an? \w+ (?:called|named))\b",
        re.IGNORECASE,
    ),
)
