"""The controls of a call, and its captions."""

import pytest

from tests.support.browser import button, expect, until_sound_received
from tests.support.echo_switchboard import until
from web.events import Announcement, Caption, ReplyFinished, StateChanged, Transcript
from web.line import HangUp, Hold, Say, Speed

pytestmark = pytest.mark.asyncio(loop_scope="module")

BEEP_PERIOD = 60  # frames; the pretend microphone beeps at least once in this many
AUDIBLE = 0.01


async def hears_sound(call):
    start = len(call.peaks)
    await until(lambda: max(call.peaks[start:], default=0) > AUDIBLE)


async def hears_silence(call):
    start = len(call.peaks) + BEEP_PERIOD
    await until(lambda: len(call.peaks) > start and max(call.peaks[-BEEP_PERIOD:]) < AUDIBLE)


async def sent_track(page):
    return await page.evaluate("peers.at(-1).getSenders()[0].track?.getSettings()")


async def test_sound_goes_both_ways_and_the_moon_follows_it(page, call):
    await hears_sound(call)
    assert (await sent_track(page))["echoCancellation"] is True

    call.send(StateChanged(state="thinking"))
    await expect(page.locator("#state")).to_have_text("Thinking")
    call.send(StateChanged(state="speaking"))
    call.hum(20)
    await expect(page.locator("#state")).to_have_text("Speaking")
    await page.wait_for_function("() => moon.style.getPropertyValue('--level') > 0.5")
    await page.wait_for_function("() => voice.currentTime > 0.3 && !voice.paused && !voice.muted")
    await until_sound_received(page)


async def test_end_hangs_up_and_lets_go_of_the_microphone(page, call):
    track = await page.evaluate_handle("peers[0].getSenders()[0].track")
    await button(page, "End").click()
    await until(lambda: call.over)
    assert call.messages[-1] == HangUp()
    assert await track.evaluate("track => track.readyState") == "ended"
    await expect(button(page, "Start talking")).to_be_focused()


async def test_captions_read_as_a_conversation(page, call):
    lines = page.locator("#captions .words")
    call.send(Announcement(event="announcement_finished", text="Hello."))
    call.send(Transcript(event="transcript_partial", turn_id="cough", text="Hm"))
    call.send(Transcript(event="transcript_partial", turn_id="cough", text=""))
    call.send(Transcript(event="transcript_partial", turn_id="1", text="I went"))
    await expect(page.locator(".line.partial .words")).to_have_text(["I went"])

    call.send(Transcript(event="transcript_final", turn_id="1", text="I went out."))
    call.send(Caption(text="Lovely."))
    call.send(Caption(text="Where did you go?"))
    await expect(lines).to_have_text(["Hello.", "I went out.", "Lovely. Where did you go?"])
    await expect(page.locator(".line.partial")).to_have_count(0)

    call.send(ReplyFinished(turn_id="1", text="Lovely. Where", interrupted=True))
    await expect(lines.last).to_have_text("Lovely. Where")
    await expect(page.locator(".cut:visible")).to_have_text(["interrupted"])


async def test_a_long_conversation_keeps_its_latest_lines_in_view(page, call):
    for turn in range(210):
        call.send(Transcript(event="transcript_final", turn_id=str(turn), text=f"Turn {turn}"))
    await expect(page.get_by_text("Turn 209")).to_be_in_viewport()
    await expect(page.locator(".line")).to_have_count(200)


async def test_mute_sends_silence(page, call):
    await button(page, "Mute").click()
    await expect(page.locator("#state")).to_have_text("Muted")
    await expect(button(page, "Mute")).to_have_attribute("aria-pressed", "true")
    await hears_silence(call)
    await button(page, "Mute").click()
    await hears_sound(call)


async def test_push_to_talk_by_pointer_space_bar_and_enter(page, call):
    def holds():
        return [message.held for message in call.messages if isinstance(message, Hold)]

    await button(page, "Settings").click()
    await page.get_by_role("switch", name="Push to talk").check()
    await page.keyboard.press("Escape")
    await hears_silence(call)

    await button(page, "Hold to talk").hover()
    await page.mouse.down()
    await hears_sound(call)
    await page.mouse.up()
    await until(lambda: holds() == [True, False])

    await page.get_by_role("log").focus()
    await page.keyboard.down("Space")
    await expect(page.locator("#state")).to_have_text("Listening")
    await page.keyboard.up("Space")
    await until(lambda: holds() == [True, False] * 2)

    await page.get_by_label("Message").press_sequentially("a b")
    await expect(page.get_by_label("Message")).to_have_value("a b")
    await button(page, "Hold to talk").press("Enter")
    await button(page, "Hold to talk").press("Enter")
    await until(lambda: holds() == [True, False] * 3)


async def test_the_microphone_can_be_tested_and_changed(page, site):
    await button(page, "Settings").click()
    await button(page, "Test").click()
    await page.wait_for_function("() => level.ariaValueNow > 0")
    picker = page.get_by_role("combobox", name="Microphone")
    [first] = await picker.select_option(index=1)
    await button(page, "Close").click()

    await button(page, "Start talking").click()
    call = await site.call()
    assert (await sent_track(page))["deviceId"] == first

    await button(page, "Settings").click()
    [second] = await picker.select_option(index=2)
    await page.wait_for_function(
        "id => peers[0].getSenders()[0].track?.getSettings().deviceId === id", arg=second
    )
    await hears_sound(call)


async def test_speaking_speed_applies_now_and_on_the_next_visit(page, site, call):
    await button(page, "Settings").click()
    await page.get_by_role("slider", name="Speaking speed").fill("1.3")
    await until(lambda: Speed(value=1.3) in call.messages)

    await page.reload()
    await button(page, "Start talking").click()
    later = await site.call(2)
    await until(lambda: later.messages == [Speed(value=1.3)])


async def test_typing_starts_a_call_that_leaves_the_microphone_off(page, site):
    await page.get_by_label("Message").fill("Hello there")
    await button(page, "Send").click()
    await expect(page.locator(".line.user .words")).to_have_text("Hello there")
    await expect(page.get_by_label("Message")).to_have_value("")
    assert await sent_track(page) is None

    await button(page, "Turn the microphone on").click()
    await hears_sound(await site.call())


async def test_enter_that_confirms_an_ime_conversion_does_not_send(page, call):
    keyboard = await page.context.new_cdp_session(page)
    await page.get_by_label("Message").focus()
    await keyboard.send(
        "Input.imeSetComposition", {"text": "えいが", "selectionStart": 3, "selectionEnd": 3}
    )
    await page.keyboard.press("Enter")
    await keyboard.send("Input.insertText", {"text": "映画"})
    # Safari's order: the composition has ended, and only the key code tells.
    enter = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}
    await keyboard.send("Input.dispatchKeyEvent", enter)
    await keyboard.send("Input.insertText", {"text": "が好き"})
    await page.keyboard.press("Enter")

    await expect(page.locator(".line.user")).to_have_count(1)
    assert [m for m in call.messages if isinstance(m, Say)] == [Say(text="映画が好き")]
