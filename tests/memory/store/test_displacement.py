import pytest

from oboete_memory.kinds import AVOIDED, FACT, NAME, PLAN, TOPIC
from oboete_memory.preferences import OWNER, Proposal
from oboete_memory.store import Approved, Edit, Outcome
from oboete_memory.store.admission import contradicted
from tests.support.stores import admit, kept, pend, save, typed

BISCUIT, REX = "my dog is called Biscuit", "my dog is called Rex now"


async def saved(store):
    return (await store.snapshot(OWNER)).saved


async def last_reason(store):
    return (await store.events(OWNER))[-1].reason


@pytest.mark.parametrize(
    ("old", "new", "erased"),
    [
        ((NAME.key, "Dee", "call me Dee"), (NAME.key, "Kat", "call me Kat, not Dee"), "Dee"),
        ((TOPIC.key, "Jazz", "I adore Jazz"), (AVOIDED.key, "jazz", "I hate jazz"), "adore"),
        ((AVOIDED.key, "猫", "猫は苦手"), (TOPIC.key, "猫", "猫が好き"), "苦手"),
        ((FACT.key, BISCUIT, BISCUIT), (FACT.key, REX, REX), "Biscuit"),
    ],
)
async def test_a_save_erases_what_it_displaces_and_undo_restores_it(store, db, old, new, erased):
    bystander = (await save(store, "I play the cello", FACT.key)).preference
    first = (await save(store, old[1], old[0], evidence=old[2])).preference
    second = await save(store, new[1], new[0], evidence=new[2])
    assert second.displaced == (first,)
    assert await saved(store) == (second.preference, bystander)
    assert second.preference.evidence == new[2].removesuffix(", not Dee")
    await store.scrub(patience=0)
    assert erased.encode() not in kept(db)
    assert await store.undo(OWNER, Edit((second.preference,), second.displaced, 0))
    assert await saved(store) == (first, bystander)


async def test_the_receipt_holds_all_that_was_displaced(store, clock):
    facts = [Approved(typed(FACT, words), clock()) for words in (BISCUIT, "my dog is called Max")]
    assert await store.import_preferences(OWNER, facts) == [None, None]
    before = await saved(store)
    receipt = await store.add(OWNER, typed(FACT, REX))
    assert (receipt.displaced, await saved(store)) == (before, (receipt.preference,))
    assert await store.undo(OWNER, Edit((receipt.preference,), receipt.displaced, 0))
    assert set(await saved(store)) == set(before)


@pytest.mark.parametrize("how", ["add", "edit", "import", "undo"])
async def test_a_candidate_never_comes_to_displace_more_than_when_it_was_offered(store, clock, how):
    jazz = await store.forget(OWNER, (await save(store, "jazz")).preference.id)
    chess = (await save(store, "chess")).preference
    candidate = await pend(store, "jazz", AVOIDED.key)
    liking = typed(TOPIC, "jazz")
    await {
        "add": lambda: store.add(OWNER, liking),
        "edit": lambda: store.edit(OWNER, chess.id, liking),
        "import": lambda: store.import_preferences(OWNER, [Approved(liking, clock())]),
        "undo": lambda: store.undo(OWNER, Edit((), (jazz,), forgettings=1)),
    }[how]()
    assert await store.accept(OWNER, candidate.candidate_id) is None
    assert (TOPIC.key, "jazz") in [(each.key, each.value) for each in await saved(store)]


async def test_nor_does_it_when_its_evidence_is_cut(store):
    await store.add(OWNER, typed(FACT, BISCUIT))
    jazz = await pend(store, "jazz")
    quote = "I love jazz, and also, my dog is called Rex"
    rex = await pend(store, "my dog is called Rex", FACT.key, evidence=quote)
    assert contradicted(rex, await saved(store)) == []
    await store.reject(OWNER, jazz.candidate_id)
    await store.accept(OWNER, rex.candidate_id)
    assert BISCUIT in [each.value for each in await saved(store)]


async def test_a_read_out_does_not_read_the_saved_facts_again(store, monkeypatch):
    biscuit = (await store.add(OWNER, typed(FACT, BISCUIT))).preference
    rex = await pend(store, REX, FACT.key, evidence=REX)
    monkeypatch.delattr("oboete_memory.store.admission.supersedes")
    assert contradicted(rex, await saved(store)) == [biscuit]


async def test_the_same_fact_in_other_words_is_not_news(store):
    candidate = await pend(store, BISCUIT, FACT.key, evidence=BISCUIT)
    again = typed(FACT, "My dog's name is Biscuit")
    assert await admit(store, again) == Outcome(restated=(candidate,))
    assert await last_reason(store) == "already_pending"
    await store.accept(OWNER, candidate.candidate_id)
    assert await admit(store, again) == Outcome()
    assert await last_reason(store) == "already_saved"


async def test_a_plan_is_the_same_only_on_the_same_day(store, clock):
    lesson = "I have a lesson tomorrow"
    await store.add(OWNER, typed(PLAN, lesson, clock().date()))
    assert await admit(store, typed(PLAN, lesson, clock().date())) == Outcome()
    assert await admit(store, typed(PLAN, "I have a lesson on Monday", clock().date())) == Outcome()
    clock.advance(days=3)
    [candidate] = (await admit(store, typed(PLAN, lesson, clock().date()))).proposed
    assert (await store.accept(OWNER, candidate.candidate_id)).preference.day == clock().date()


async def test_restating_a_name_leaves_it_pending(store):
    candidate = await pend(store, "Dee", NAME.key)
    assert await admit(store, Proposal(NAME.key, "dee", "dee")) == Outcome(restated=(candidate,))


async def test_an_import_displaces_no_name_and_no_opposite(store, clock):
    await store.add(OWNER, typed(TOPIC, "jazz"))
    items = [typed(NAME, "Dee"), typed(NAME, "Kat"), typed(AVOIDED, "JAZZ"), typed(AVOIDED, "tea")]
    reasons = await store.import_preferences(OWNER, [Approved(each, clock()) for each in items])
    assert reasons == [None, "contradicts_saved", "contradicts_saved", None]


async def test_an_import_does_not_compare_each_fact_with_every_other(store, clock, monkeypatch):
    compared = []
    monkeypatch.setattr("oboete_memory.store.admission._repeats", lambda *p: compared.append(p))
    facts = [Approved(typed(FACT, f"I own boat {n}"), clock()) for n in range(20)]
    assert await store.import_preferences(OWNER, facts) == [None] * 20
    assert len(compared) <= len(facts)
