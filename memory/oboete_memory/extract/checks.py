"""The deterministic checks between an extractor and a candidate. They trust no extractor.

What depends on the user's memory (already saved, refused earlier) is in store/admission.py,
where it is decided in the same transaction that adds the candidate.
"""

import asyncio
import re
from dataclasses import replace
from datetime import date

from oboete_memory.dates import day_named
from oboete_memory.extract.extractor import Item, PreferenceExtractor
from oboete_memory.extract.plain_text import is_plain_text
from oboete_memory.kinds import MAX_EVIDENCE, MAX_VALUE
from oboete_memory.preferences import Proposal
from oboete_memory.quotes import own_quote
from oboete_memory.reading import Reading
from oboete_memory.store import Discarded


async def judge(extractor: PreferenceExtractor, turn: Reading) -> list[Proposal | Discarded]:
    """A verdict on each item. A quote is cut to the parts that name what is proposed."""
    # Whatever an extractor made of a sensitive sentence would be discarded, so none sees it.
    withheld = await asyncio.to_thread(lambda: turn.sensitive)
    rest = "".join(turn.text[slice(*each)] for each in turn.sentences if each not in withheld)
    if withheld and not rest.strip():
        return [Discarded("", "sensitive")]
    items = (await extractor.extract(replace(turn, text=rest) if withheld else turn)).items
    verdicts = await asyncio.to_thread(lambda: [check(item, turn) for item in items])
    proposals = [each for each in verdicts if isinstance(each, Proposal)]
    return [Discarded("", "sensitive")] * bool(withheld) + [
        replace(each, evidence=own_quote(each, proposals)) if isinstance(each, Proposal) else each
        for each in verdicts
    ]


def check(item: Item, turn: Reading, day: date | None = None) -> Proposal | Discarded:
    """This blocks. A plan is dated from its evidence, unless its `day` is known."""
    verdict = _check_form(item, turn)
    quoted = re.finditer(re.escape(item.evidence.strip()), turn.text)
    if any(q.start() < end and start < q.end() for q in quoted for start, end in turn.sensitive):
        return Discarded(item.key, "sensitive")
    if isinstance(verdict, Discarded) or not verdict.kind.is_dated:
        return verdict
    day = day or day_named(verdict.evidence, turn.lang, turn.now)
    return replace(verdict, day=day) if day else Discarded(item.key, "date_unclear")


def _check_form(item: Item, turn: Reading) -> Proposal | Discarded:
    key, value, evidence = item.key, item.value.strip(), item.evidence.strip()
    if item.sensitive:
        return Discarded(key, "sensitive")
    if not (kind := turn.policy.in_use.get(key)):
        return Discarded(key, "unknown_key")
    if len(evidence) > MAX_EVIDENCE:
        return Discarded(key, "evidence_too_long")
    if not evidence or evidence not in turn.text:
        return Discarded(key, "evidence_not_in_transcript")
    if kind.choices:
        if (value := kind.value_of(value)) not in kind.values:
            return Discarded(key, "value_not_allowed")
        return Proposal(key, value, evidence, policy=turn.policy)
    if not 0 < len(value) <= MAX_VALUE:
        return Discarded(key, "value_not_allowed")
    # Models capitalise. The topic is kept as the user's words have it.
    quoted = re.search(re.escape(value), evidence, 0 if value in evidence else re.IGNORECASE)
    if not quoted:
        return Discarded(key, "value_not_in_evidence")
    if not is_plain_text(quoted[0]):
        return Discarded(key, "not_a_topic")
    return Proposal(key, quoted[0], evidence, policy=turn.policy)
