"""Facts and plans in Japanese. Patterns suffice, so listing memories loads no dictionary."""

import re

from oboete_memory.lang.facts import Facts
from oboete_memory.lang.ja.facts import claims, retelling

FACTS = Facts(
    telltale=re.compile("[ぁ-ん]|[ァ-ヶ]+|[一-鿿]+"),
    fact=retelling.fact,
    topic=retelling.topic,
    plan=retelling.plan,
    claim=claims.claim,
    event=claims.event,
    change=claims.CHANGE,
    addition=re.compile(
        "もう[一1ひ]|[2二]人目|[2二]匹目|ほかに|他に|別の|副業|いう.{1,6}(?:を飼|がい)|(?<![どでてつ])も[し飼いや働]"
    ),
)
