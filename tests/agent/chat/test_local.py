"""What code makes of a small model's words. The model is scripted here."""

from dataclasses import replace

import pytest

from agent.chat.llama import Burst
from agent.chat.local import LocalChat
from agent.chat.local_prompt import for_reply, so_far
from agent.chat.persona import load_persona
from tests.support.chat import prompt


class ScriptedLlama:
    """Each try at a sentence gets the next text, a word at a time."""

    def __init__(self, *texts):
        self.texts, self._rest, self._written = list(texts), [], ""

    def read_now(self, messages, slot):
        pass

    async def write(self, messages, slot, begun, enough, openings=(), **options):
        if not (self._rest and begun.endswith(self._written)):
            self._rest = (self.texts.pop(0) if self.texts else "").split()
            self._rest[:0] = ["What"] * bool(openings)
        self._written = ""
        while self._rest:
            self._written += f" {self._rest.pop(0)}"
            if enough(self._written):
                return Burst(self._written, finished=False)
        return Burst(self._written, finished=True)


async def said(asked, *texts):
    chat = LocalChat(ScriptedLlama(*texts), load_persona(None, "en"), "en")
    return " ".join("".join([piece async for piece in chat.reply(asked)]).split())


async def test_it_asks_on_but_not_twice_running():
    texts = "That is a long way to cycle.", "did you see?"
    assert await said(prompt("I cycled far."), *texts) == f"{texts[0]} What {texts[1]}"
    assert await said(prompt("Hi.", "How was it?", "I cycled far."), *texts) == texts[0]


async def test_it_does_not_ask_on_when_the_user_is_leaving():
    texts = "That sounds like a good idea.", "are you reading?"
    assert await said(prompt("I'm off to bed with my book."), *texts) == texts[0]


@pytest.mark.parametrize("question", ["are you up to today?", "do you do for a living?"])
async def test_small_talk_may_open_a_call_but_not_break_into_a_story(question):
    first = "That is a long way to cycle."
    assert await said(prompt("I cycled far."), first, question) == f"{first} What {question}"
    assert await said(prompt("Hi.", "Hello.", "I cycled far."), first, question) == first


@pytest.mark.parametrize(
    "first",
    [
        "My dog does that too.",
        "I hate Mondays too.",
        "I'm not a morning person either.",
        "She used to sing to me.",
        "I'll make a note of that.",
        "You're doing great, as always.",
        "That sounds like a long afternoon.",  # again
        "So tell me about the football.",
    ],
)
async def test_a_claim_a_repeat_or_a_closed_subject_is_written_anew(first):
    asked = prompt("Hi.", "That sounds like a long afternoon.", "Is it late?")
    asked = replace(asked, closed=("football",))
    assert await said(asked, first, "It is nearly seven here.") == "It is nearly seven here."
    assert await said(asked, first, first) == ""


async def test_a_number_does_not_end_a_sentence_and_the_next_word_is_not_kept():
    asked = prompt("How far is it?", styles=["short"])
    assert (
        await said(asked, "It is 13.1 miles, since 1908. The rest")
        == "It is 13.1 miles, since 1908."
    )


async def test_the_first_sentence_comes_in_parts_unless_it_may_prove_false():
    async def parts(text):
        chat = LocalChat(ScriptedLlama(text), load_persona(None, "en"), "en")
        return [piece.strip() async for piece in chat.reply(prompt("Why?", styles=["short"]))]

    assert await parts("Bread slowly goes stale because its starch hardens.") == [
        "Bread slowly goes stale",
        "because its starch hardens.",
    ]
    assert await parts("I know how that feels, since my dog did it.") == []


async def test_an_echo_is_no_whole_reply_and_an_exclamation_is_no_question():
    told = prompt("I sold the canoe.", styles=["short"])
    assert await said(told, "The canoe?", "That frees up the garage.") == (
        "The canoe? That frees up the garage."
    )
    first = "That frees up the garage."
    assert await said(prompt("I sold the canoe."), first, "a relief.") == first


async def test_a_murmur_is_left_to_the_listener_even_after_a_question():
    assert await said(prompt("I sold it.", "That was quick.", "Yeah."), "It went well.") == ""
    assert await said(prompt("I sold it.", "Was that hard?", "Yeah."), "It was a wrench.") == ""


def test_it_is_shown_its_answers_and_its_last_question_but_no_reaction_to_copy():
    talk = ["I ran.", "What a rush.", "how far is it", "Five miles.", "Oh.", "Wow. Did it hurt?"]
    assert [text for _, text in for_reply(prompt(*talk, "A bit."))[1:]] == [
        *("I ran. How far is it?", "Five miles.", "Oh.", "Did it hurt?", "A bit."),
    ]


async def test_the_saved_style_sets_the_length():
    texts = ["Rivers run to the sea.", "Clouds bring it back.", "Snow stores some.", "Lakes too."]
    assert await said(prompt("Why?", styles=["short"]), *texts) == texts[0]
    assert await said(prompt("Why?", styles=["detailed"]), *texts) == " ".join(texts)


def test_only_the_end_of_the_prompt_changes_from_turn_to_turn():
    texts = [f"This is remark number {n} of the call." for n in range(121)]
    rereadings = 0
    for end in range(3, len(texts), 2):
        asked = replace(prompt(*texts[:end], styles=["casual"]), recalled=("Something old.",))
        ahead = so_far(replace(asked, history=asked.history[:-1]))
        assert for_reply(asked)[:-1] == ahead[:-1]
        assert len(str(ahead)) < 2000
        rereadings += ahead[1] != so_far(prompt(*texts[: end - 2]))[1]
    assert rereadings < 20


def test_it_is_told_the_date_and_when_asked_the_time():
    (_, system), (_, turn) = for_reply(prompt("what time is it"))
    assert "Tuesday 3 March 2026" in system and "18:30" in turn
