"""The controls of a call, and its captions."""

import pytest

from tests.support.browser import (
    button,
    expect,
    is_live,
    notices,
    says,
    send,
    until_sound_received,
)
from tests.support.echo_service import until
from web.protocol.call import Backend, HangUp, NewMicrophone, Patience, Readiness, Speed
from web.protocol.events import (
    Announcement,
    Caption,
    Failure,
    ReplyFinished,
    StateChanged,
    Transcript,
    VoiceChanged,
)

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
    processing = await sent_track(page)
    assert (processing["echoCancellation"], processing["autoGainControl"]) == (True, False)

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


async def turn_on_push_to_talk(page):
    await button(page, "Settings").click()
    await page.get_by_role("switch", name="Push to talk").check()
    await page.keyboard.press("Escape")


async def test_push_to_talk_by_pointer_space_bar_and_enter(page, site):
    await turn_on_push_to_talk(page)
    await button(page, "Start talking").click()
    call = await site.call()
    await expect(page.locator("#state")).to_have_text("Your turn")
    await expect(button(page, "Hold to talk")).to_be_focused()
    assert not await is_live(page)

    await button(page, "Hold to talk").hover()
    await page.mouse.down()
    await hears_sound(call)
    await page.mouse.up()
    await until(lambda: call.holds == [True, False])

    for focused, key in [("End", "Space"), ("Hold to talk", "Enter")]:
        await button(page, focused).focus()
        await page.keyboard.down(key)
        assert await is_live(page)
        await page.keyboard.up(key)
        await expect(page.locator("#state")).to_have_text("Your turn")
        assert not await is_live(page)

    await page.get_by_label("Message").press_sequentially("a b")
    await expect(page.get_by_label("Message")).to_have_value("a b")
    await until(lambda: call.holds == [True, False] * 3)
    assert not call.over


async def test_nothing_latches_the_talk_button(page, call):
    await turn_on_push_to_talk(page)
    talk = button(page, "Hold to talk")
    await talk.dispatch_event("click")  # a screen reader's
    await expect(page.get_by_role("status")).to_contain_text("Hold the space bar down")
    assert not await is_live(page)

    await talk.hover()
    await page.mouse.down(button="right")
    assert not await is_live(page)
    await page.mouse.up(button="right")

    # After each of these, the key's release may never be reported.
    for interrupt in (
        lambda: page.evaluate("dispatchEvent(new Event('blur'))"),
        lambda: page.keyboard.press("Meta"),
    ):
        await page.keyboard.down("Space")
        assert await is_live(page)
        await interrupt()
        await page.keyboard.down("Space")  # it repeats
        assert not await is_live(page)
        await page.keyboard.up("Space")


async def test_a_second_press_never_opens_the_microphone(page, site, call):
    call.send(Caption(text="Hello."))  # with captions to show, Start takes the place of End
    await button(page, "Mute").dblclick()
    await expect(page.locator("#state")).to_have_text("Muted")

    await button(page, "End").dblclick()
    await page.keyboard.down("Enter")  # at once, as a second tap is
    await expect(button(page, "Start talking")).to_be_enabled()
    await page.keyboard.down("Enter")  # it repeats
    await page.keyboard.up("Enter")
    await page.mouse.down(click_count=2)  # a slow double click
    await page.mouse.up(click_count=2)
    assert await page.locator("#state").text_content() == "Call ended"

    await page.keyboard.press("Enter")
    await site.call(2)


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
    assert call.messages.count(NewMicrophone()) == 1


async def test_the_saved_microphone_is_insisted_on_and_a_substitute_is_announced(page, site):
    await button(page, "Settings").click()
    picker = page.get_by_role("combobox", name="Microphone")
    [chosen] = await picker.select_option(index=2)
    # Firefox and Safari name no device to a page that has not captured yet.
    await page.add_init_script("navigator.mediaDevices.enumerateDevices = async () => []")
    await page.reload()
    await button(page, "Start talking").click()
    await site.call()
    assert (await sent_track(page))["deviceId"] == chosen

    await page.evaluate("localStorage['oboete.microphone'] = JSON.stringify('unplugged')")
    await page.reload()
    await button(page, "Start talking").click()
    await says(page, "default is on instead")
    await button(page, "Settings").click()
    await expect(picker).to_have_value("unplugged")
    await picker.select_option(label="System default")
    await expect(notices(page)).to_have_count(0)


async def test_speaking_speed_applies_now_and_on_the_next_visit(page, site, call):
    await button(page, "Settings").click()
    await page.get_by_role("slider", name="Speaking speed").fill("1.3")
    await until(lambda: Speed(value=1.3) in call.messages)

    await page.reload()
    await button(page, "Start talking").click()
    later = await site.call(2)
    await until(lambda: later.messages == [Speed(value=1.3)])


async def test_patience_follows_the_slider_and_the_voice_and_lasts(page, site, call):
    slider = page.get_by_role("slider", name="Time to think")
    await button(page, "Settings").click()
    await expect(slider).to_have_attribute("aria-valuetext", "Normal")
    await slider.fill("1")
    await until(lambda: Patience(value=1) in call.messages)
    call.send(VoiceChanged(speed=1, patience=2))
    await expect(slider).to_have_attribute("aria-valuetext", "2 seconds more")

    await page.reload()
    await button(page, "Start talking").click()
    later = await site.call(2)
    await until(lambda: Patience(value=2) in later.messages)


async def test_a_whole_sentence_replaces_its_start_and_the_reply_to_that(page, call):
    call.send(Transcript(event="transcript_final", turn_id="a", text="I love jazz."))
    call.send(ReplyFinished(turn_id="a", text="Oh, jazz is", interrupted=True))
    call.send(Transcript(event="transcript_partial", turn_id="b", text="And blues."))
    whole = "I love jazz and blues."
    call.send(Transcript(event="transcript_final", turn_id="b", text=whole, continues="a"))
    await expect(page.locator("#captions .words")).to_have_text([whole])


async def test_a_call_goes_on_while_the_chat_model_arrives_or_fails(page, site):
    service, stand_in = site.service, page.locator("#stand-in")
    service.chat = Backend(kind="embedded", model="listener")
    service.chat_model = Readiness(
        state="downloading", detail="Big", done_bytes=250e6, total_bytes=1000e6
    )
    await button(page, "Start talking").click()
    await expect(page.locator("#state")).to_have_text("Listening")
    await expect(stand_in.get_by_text("listener answers until the chat model")).to_be_visible()
    await expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    await expect(page.get_by_text("Chat model: the listener")).to_be_visible()

    service.chat_model = Readiness(state="failed", detail="It needs <b>2 GB</b> of RAM.")
    await expect(stand_in.get_by_text("It needs <b>2 GB</b> of RAM.")).to_be_visible()
    await expect(page.get_by_role("progressbar")).to_have_count(0)

    service.chat = Backend(kind="embedded", model="Big")
    service.chat_model = Readiness(state="ready")
    await expect(page.get_by_text("Chat model: Big")).to_be_visible()
    await expect(stand_in).to_be_hidden()

    (call,) = service.calls
    call.send(VoiceChanged(speed=0.8))
    await button(page, "Settings").click()
    await expect(page.get_by_role("slider", name="Speaking speed")).to_have_value("0.8")
    await expect(page.locator("#speed-value")).to_contain_text("0.8")


async def test_typing_starts_a_call_that_leaves_the_microphone_off(page, site):
    await page.get_by_label("Message").fill("Hello there")
    await button(page, "Send").click()
    await expect(page.locator(".line.user .words")).to_have_text("Hello there")
    await expect(page.get_by_label("Message")).to_have_value("")
    assert await sent_track(page) is None

    await button(page, "Turn the microphone on").click()
    await hears_sound(await site.call())


async def test_typed_text_stays_until_its_own_transcript_comes(page, call):
    box = page.get_by_label("Message")
    call.takes_typed_text = False
    call.send(Transcript(event="transcript_partial", turn_id="1", text="So I"))
    await send(page, "Hello")
    await page.keyboard.press("Enter")
    await until(lambda: call.typed)
    call.send(Transcript(event="transcript_final", turn_id="1", text="Hello"))
    call.send(Transcript(event="transcript_partial", turn_id="2", text="And then"))
    await expect(page.locator(".line .words")).to_have_text(["Hello", "And then"])
    await expect(box).to_have_value("Hello")

    await page.keyboard.type("More")
    [say] = call.typed
    call.take(say)
    await expect(box).to_have_value("More")
    await expect(page.locator(".line .words")).to_have_text(["Hello", "Hello", "And then"])

    await page.keyboard.press("Enter")
    await until(lambda: len(call.typed) == 2)
    call.send(Failure(source="message", reason="too_fast", message="Too fast."))
    await says(page, "too quick")
    call.takes_typed_text = True
    await page.keyboard.press("Enter")
    await expect(box).to_have_value("")
    assert [say.text for say in call.typed] == ["Hello", "More", "More"]


async def test_typed_text_outlives_a_line_that_has_just_died(page, site, call):
    await page.evaluate("() => { peers[0].channel.send = () => {}; }")
    await send(page, "Hello")
    await page.evaluate("peers[0].channel.close()")
    await says(page, "may not have arrived")
    second = await site.call(2)
    await until(lambda: second.messages)
    await expect(page.get_by_label("Message")).to_have_value("Hello")
    assert not second.typed

    await page.keyboard.press("Enter")
    await expect(page.get_by_label("Message")).to_have_value("")
    await expect(notices(page)).to_have_count(0)
    assert [say.text for say in second.typed] == ["Hello"]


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
    assert [say.text for say in call.typed] == ["映画が好き"]
