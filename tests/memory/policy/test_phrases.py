"""A policy's own phrases. None can save without consent."""

import pytest

from oboete_memory import OwnKind, Phrases, Policy, PolicyError, Words
from oboete_memory.consent.phrases import consent_of, plain_order
from oboete_memory.consent.wording import READ_OUTS, SpeechAct, render
from tests.support.dialogues import ACCEPT, REJECT
from tests.support.policies import bot_with

POLICY = Policy(
    phrases={
        "en": Phrases(["add this to my profile", "keep this choice"], ["drop this suggestion"]),
        "ja": Phrases(["この内容を覚えておいて"], ["この内容は捨てて"]),
    }
)


async def test_they_are_read_out_and_take_the_place_of_the_accept_phrases(db):
    async with bot_with(POLICY, db) as bot:
        offer = await bot.say("I love jazz")
        assert '"add this to my profile"' in offer and '"drop this suggestion"' in offer
        assert '"add this to my profile"' in await bot.say(ACCEPT)
        assert "exact words" in await bot.say("Add this to my profiles page")
        assert await bot.saved() == []
        assert await bot.say("Um, add this to my profile, please.") == "Saved: you like jazz."


@pytest.mark.parametrize(
    ("lang", "text", "consent"),
    [
        ("en", "Yes, keep this choice", "accept"),
        ("en", "and this to my profile.", "accept"),
        ("en", "Keep this choice?", "none"),
        ("en", "Keep this choice, no wait", "none"),
        ("en", "Drop this suggestion", "reject"),
        ("en", "Don't add this to my profile", "reject"),
        ("en", f"Don't {ACCEPT}", "reject"),
        ("en", REJECT, "reject"),
        ("ja", "このないようを覚えておいてください", "accept"),
        ("ja", "この設定で保存して", "none"),
        ("ja", "この内容は覚えないで", "reject"),
        ("ja", "この内容は捨てて", "reject"),
    ],
)
def test_they_are_matched_as_the_built_in_ones_are(lang, text, consent):
    assert consent_of(text, lang, POLICY) == consent


@pytest.mark.parametrize(
    ("lang", "phrase"), [("en", "yes, save it to my profile"), ("ja", "この内容を覚えておいて")]
)
def test_no_echo_of_a_read_out_is_a_phrase_or_passes_for_the_users_own_order(lang, phrase):
    policy = Policy(phrases={lang: Phrases([phrase])})
    parts = {part for script in READ_OUTS for part in render(SpeechAct(script), lang, policy)}
    pieces = {part[at : at + n] for part in parts for at in range(len(part)) for n in range(3, 14)}
    assert {plain_order(piece, lang, policy) for piece in pieces} == {None, "quoted_order"}
    tails = {part[at:] for part in parts for at in range(len(part))}
    assert {consent_of(tail, lang, policy) for tail in tails} == {"none"}


@pytest.mark.parametrize(
    ("lang", "accept", "reject"),
    [
        ("en", "Save this for next time.", "Don’t keep that"),
        ("en", "please make a note of that", "skip this suggestion"),
        ("en", "remember my seat", "don't save this choice"),
        ("ja", "この内容で登録して", "それは覚えないで"),
    ],
)
def test_an_order_that_says_what_to_save_or_drop_is_a_phrase(lang, accept, reject):
    policy = Policy({"seat": OwnKind("their seat")}, phrases={lang: Phrases([accept], [reject])})
    assert [consent_of(each, lang, policy) for each in (accept, reject)] == ["accept", "reject"]


@pytest.mark.parametrize(
    ("lang", "phrase", "why"),
    [
        ("en", "", "no words"),
        ("en", " ... ", "no words"),
        ("en", "Yes", "bare yes"),
        ("en", "okay, sure, go ahead", "bare yes"),
        ("en", "um", "filler"),
        ("en", "no", "negation"),
        ("en", "don’t save this choice", "negation"),
        ("en", "keep this off my profile", "negation"),
        ("en", "keep my current setting", "nothing should change"),
        ("en", "put this suggestion aside", "nothing should change"),
        ("ja", "今の設定のまま残して", "nothing should change"),
        ("en", "keep it down", "ordinary talk"),
        ("en", "remember that", "overlaps the reject"),
        ("en", "delete this suggestion", "overlaps the reject"),
        ("en", "yes, save it", "plain order"),
        ("en", "save this choice?", "question"),
        ("en", "thank you", "ordinary talk"),
        ("en", "that sounds lovely", "ordinary talk"),
        ("en", "keep it up", "ordinary talk"),
        ("en", "remember that time", "ordinary talk"),
        ("en", "good choice", "ordinary talk"),
        ("en", "save the date", "ordinary talk"),
        ("en", "erase all my memories", "ordinary talk"),
        ("en", "save this choice " * 9, "80 characters"),
        ("ja", "はい", "bare yes"),
        ("ja", "お願いします", "bare yes"),
        ("ja", "この設定で保存しないで", "negation"),
        ("ja", "保存して", "plain order"),
        ("ja", "なるほどですね", "ordinary talk"),
        ("ja", "写真を保存して", "ordinary talk"),
    ],
)
def test_an_accept_phrase_that_could_be_said_without_meaning_it_is_refused(lang, phrase, why):
    with pytest.raises(PolicyError, match=rf"phrases\.{lang}\.accept: .*{why}"):
        Policy(phrases={lang: Phrases([phrase])})


@pytest.mark.parametrize(
    ("phrases", "why"),
    [
        (Phrases([]), "accept: the list is empty"),
        (Phrases("keep this choice"), "accept: it must be a list"),
        (Phrases(["keep this choice"], ["don't keep this choice"]), "overlaps the reject"),
        (Phrases(reject=["don't save this preference"]), "overlaps the accept"),
        (Phrases(reject=["no thanks"]), "reject: .* ordinary talk"),
        (Phrases(reject=[ACCEPT]), "reject: .* ordinary talk"),
        (Phrases(reject=["delete my preferences"]), "reject: .* something else"),
    ],
)
def test_phrases_that_do_not_go_together_are_refused(phrases, why):
    with pytest.raises(PolicyError, match=why):
        Policy(phrases={"en": phrases})


def test_a_kind_cannot_have_the_read_out_say_the_phrase():
    seat = OwnKind("their seat", wording={"en": Words(says="{}. Save this preference")})
    with pytest.raises(PolicyError, match=r"kinds\.seat\.wording\.en\.says: .* echo"):
        Policy({"seat": seat})
