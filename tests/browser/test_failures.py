"""Each failure says what to do, and the page recovers where it can."""

import re
import sqlite3
from contextlib import closing

import pytest
from yarl import URL

from tests.support.browser import INSECURE_HOST, button, expect
from tests.support.echo_switchboard import until
from web.events import Caption, Failure, Transcript
from web.line import Backend, Readiness

pytestmark = pytest.mark.asyncio(loop_scope="module")


def notices(page):
    return page.locator(".notice")


async def says(page, text):
    await expect(notices(page).filter(has_text=text)).to_be_visible()


async def typing_works(page):
    await page.get_by_label("Message").fill("Hello")
    await page.keyboard.press("Enter")
    await expect(page.locator(".line.user .words")).to_have_text("Hello")


async def test_a_denied_microphone(page):
    await page.context.clear_permissions()
    await page.context.grant_permissions([])
    await button(page, "Start talking").click()
    await says(page, "Allow it for this site")
    await typing_works(page)


async def test_a_missing_or_occupied_microphone(page):
    for error, advice in [("NotFoundError", "Plug one in"), ("NotReadableError", "Close other")]:
        await page.evaluate(
            """name => {
              const refusal = new DOMException("", name);
              navigator.mediaDevices.getUserMedia = () => Promise.reject(refusal);
            }""",
            error,
        )
        await button(page, "Start talking").click()
        await says(page, advice)
    await button(page, "Dismiss").click()
    await expect(notices(page)).to_have_count(0)


async def test_a_microphone_unplugged_in_a_call(page, call):
    await page.evaluate("peers[0].getSenders()[0].track.dispatchEvent(new Event('ended'))")
    await says(page, "Plug it in again")
    await button(page, "Turn the microphone on").click()
    await expect(page.locator("#state")).to_have_text("Listening")
    assert not call.over


async def test_an_insecure_address(tab, site):
    await site.start(public_url=str(URL(site.url).with_host(INSECURE_HOST)))
    await tab.goto(f"{site.url}/#token={await site.memory.add_user('guest')}")
    await button(tab, "Start talking").click()
    await says(tab, "serve it over HTTPS")
    await typing_works(tab)


async def test_blocked_autoplay(page):
    # Chromium allows sound after any click, so refuse once, as Safari does.
    await page.evaluate(
        """() => {
          voice.play = () => {
            delete voice.play;
            return Promise.reject(new DOMException("", "NotAllowedError"));
          };
        }"""
    )
    await button(page, "Start talking").click()
    await button(page, "Turn the sound on").click()
    await expect(notices(page)).to_have_count(0)
    assert not await page.evaluate("voice.paused")


async def test_no_media_path(page):
    async def without_addresses(route):
        answer = await (await route.fetch()).json()
        answer["sdp"] = re.sub(r"a=(candidate|end-of-candidates).*\n", "", answer["sdp"])
        await route.fulfill(json=answer)

    await page.clock.install()
    await page.route("**/api/offer", without_addresses)
    await page.get_by_label("Message").fill("Hello")
    await page.keyboard.press("Enter")
    await page.wait_for_function("() => peers[0]?.remoteDescription")
    await page.clock.fast_forward(10_000)
    await says(page, "blocking UDP")
    await expect(page.get_by_label("Message")).to_have_value("Hello")


async def test_a_server_that_goes_and_comes_back(page, site, call):
    await site.stop()
    await says(page, "Check that it is running")
    await expect(button(page, "Start talking")).to_be_visible()
    await page.get_by_role("switch", name="Pause asking").click()
    await expect(page.get_by_role("switch", name="Pause asking")).not_to_be_checked()

    await site.save("I love jazz", "jazz")
    await site.start()
    await expect(page.locator(".kept")).to_be_visible()
    await expect(notices(page)).to_have_count(0)


async def test_a_silent_line_comes_back_with_its_conversation_and_still_muted(tab, site):
    await tab.clock.install()
    await tab.goto(site.url)
    await button(tab, "Start talking").click()
    await expect(tab.locator("#state")).to_have_text("Listening")
    await button(tab, "Mute").click()
    first = await site.call()
    first.send(Transcript(event="transcript_final", turn_id="1", text="Guess what"))
    first.send(Caption(text="Tell me."))
    await expect(tab.locator(".line")).to_have_count(2)

    await tab.evaluate("() => { peers[0].channel.send = () => {}; }")
    await tab.clock.run_for(6000)
    second = await site.call(2)
    assert second.caller.conversation_id == "c1"
    await until(lambda: first.over and second.messages)
    await expect(tab.locator("#state")).to_have_text("Muted")
    assert not await tab.evaluate("peers[1].getSenders()[0].track.enabled")
    await expect(tab.locator(".line .words")).to_have_text(["Guess what", "Tell me."])
    await expect(notices(tab)).to_have_count(0)


async def test_a_conversation_that_could_not_be_taken_up_again(page, site, call):
    site.switchboard.resumes = False
    await page.evaluate("peers[0].channel.close()")
    await says(page, "starting afresh")
    await expect(page.locator("#state")).to_have_text("Listening")


async def test_a_connection_that_never_comes_back(page, call):
    await page.clock.install()
    await page.context.set_offline(True)
    await page.evaluate("peers[0].channel.close()")
    await expect(page.locator("#state")).to_have_text("Reconnecting…")
    await page.clock.fast_forward(61_000)
    await says(page, "start a new call")
    await expect(button(page, "Start talking")).to_be_visible()


async def test_a_failing_model_is_reported_and_the_call_goes_on(page, call):
    call.send(Failure(source="chat", reason="timeout", message="No answer within 4 s."))
    await says(page, "Say it again")
    await says(page, "No answer within 4 s.")
    await typing_works(page)
    await expect(notices(page)).to_have_count(0)


async def test_a_bad_key_is_reported_before_any_call(tab, site):
    site.switchboard.chat = Backend(kind="gemini", model="big", host="x", problem="Bad key.")
    await tab.goto(site.url)
    await says(tab, "Bad key.")


async def test_a_failed_download_can_be_tried_again(tab, site):
    site.switchboard.readiness["en"] = Readiness(state="failed", detail="The disk is full.")
    await tab.goto(site.url)
    await says(tab, "The disk is full.")
    assert site.switchboard.prepared == ["en"]
    await button(tab, "Try again").click()
    await until(lambda: site.switchboard.prepared == ["en", "en"])
    site.switchboard.readiness["en"] = Readiness(state="ready")
    await button(tab, "Start talking").click()
    await expect(tab.locator("#state")).to_have_text("Listening")


async def test_a_save_that_fails_leaves_the_card(page, site, tmp_path):
    await site.propose("I love jazz", "jazz")
    with closing(sqlite3.connect(tmp_path / "memory.sqlite3")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        await button(page, "Save").click()
        await says(page, "no other program has locked the file")
    await button(page, "Save").click()
    await expect(page.locator(".kept")).to_be_visible()


async def test_busy(tab, site):
    await site.start(max_calls=1)
    other = await tab.context.new_page()
    for page in (other, tab):
        await page.goto(site.url)
        await button(page, "Start talking").click()
        await site.call()
    await says(tab, "Try again in a little while")
    await expect(other.locator("#state")).to_have_text("Listening")
