"""Each failure says what to do, and the page recovers where it can."""

import re
import sqlite3
from contextlib import closing

import pytest
import pytest_asyncio
from yarl import URL

from oboete_memory.events import ExtractionEvent, ExtractionFinished
from oboete_memory.extract.rules.extractor import RuleExtractor
from tests.support.browser import INSECURE_HOST, button, expect, is_live, notices, says, send
from tests.support.echo_service import until
from tests.support.scripted import scripted_calls
from web.protocol.call import Backend
from web.protocol.events import Caption, Failure, Transcript

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def typing_works(page):
    await send(page, "Hello")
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


async def test_an_insecure_address(tab, site):
    await site.start(public_url=str(URL(site.url).with_host(INSECURE_HOST)))
    await tab.goto(await site.link())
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
    await page.route("**/api/offer?*", without_addresses)
    await send(page, "Hello")
    await page.wait_for_function("() => peers[0]?.remoteDescription")
    await page.clock.fast_forward(10_000)
    await says(page, "blocking UDP")
    await expect(page.get_by_label("Message")).to_have_value("Hello")


async def test_a_server_that_restarts_is_redialled_as_muted_as_before(page, site, call):
    await button(page, "Mute").click()
    await site.stop()
    await says(page, "This page keeps trying")
    await expect(page.locator("#state")).to_have_text("Reconnecting…")
    await page.get_by_role("switch", name="Pause asking").click()
    await expect(page.get_by_role("switch", name="Pause asking")).not_to_be_checked()

    await site.save("I love jazz", "jazz")
    site.service.resumes = False
    await site.start()
    await site.call(2)
    await expect(page.locator("#state")).to_have_text("Muted")
    assert not await is_live(page)
    await expect(page.locator(".kept")).to_be_visible()
    await expect(notices(page)).to_contain_text(["starting afresh"])
    await expect(notices(page)).to_have_count(1)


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


async def test_an_extractor_that_keeps_failing_is_mentioned_until_it_works(page, call):
    failed = ExtractionEvent(
        event="extraction_failed", request_id="r", source_turn_id="1", reason="timeout"
    )
    finished = ExtractionFinished(source_turn_id="1")
    belated = failed.model_copy(update={"reason": "store_away"})  # told once the store is back
    for event in (failed, finished, failed, belated, Caption(text="Go on.")):
        call.send(event)
    await expect(page.get_by_text("Go on.")).to_be_visible()
    await expect(notices(page)).to_have_count(0)
    call.send(failed)
    await says(page, "keeps failing")
    call.send(finished)
    await expect(notices(page)).to_have_count(0)
    call.send(failed.model_copy(update={"reason": "store_full"}))  # not the extractor's fault
    await says(page, "memory file")


async def test_a_bad_key_is_reported_for_as_long_as_it_is_bad(tab, site):
    site.service.chat = Backend(kind="gemini", model="big", host="x", problem="Bad key.")
    await tab.goto(site.url)
    await says(tab, "Bad key.")
    await typing_works(tab)
    await says(tab, "Bad key.")
    site.service.chat = Backend(kind="gemini", model="big", host="x")
    await expect(notices(tab)).to_have_count(0)


@pytest_asyncio.fixture(loop_scope="module")
async def agent(site):
    """The real agent in place of the scripted one."""
    site.extract = RuleExtractor().extract
    async with scripted_calls(site.memory) as site.service:
        await site.start()
        yield site.service
        await site.stop()


async def test_a_load_that_fails_in_any_way_says_so_and_can_be_tried_again(tab, site, agent):
    agent.loader.faults.append(RuntimeError("out of memory"))
    await tab.goto(site.url)
    await says(tab, "out of memory")
    await expect(tab.get_by_role("progressbar")).to_be_hidden()
    await button(tab, "Try again").click()
    await typing_works(tab)
    await expect(notices(tab)).to_have_count(0)


async def test_a_reply_that_a_filter_refuses_costs_only_that_turn(tab, site, agent):
    await agent.prepare("en")
    await tab.goto(site.url)
    await send(tab, "Tell me something forbidden.")
    await says(tab, "content filter")
    await expect(tab.get_by_text("I can't answer that one")).to_be_visible()
    await send(tab, "How was your day?")
    await expect(tab.get_by_text("Do go on.")).to_be_visible()
    await expect(notices(tab)).to_have_count(0)


async def test_a_save_that_fails_leaves_the_card(page, site, tmp_path):
    await site.propose("I love jazz", "jazz")
    with closing(sqlite3.connect(tmp_path / "memory.sqlite3")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        await button(page, "Save").click()
        await says(page, "no other program has locked the file")
    await button(page, "Save").click()
    await expect(page.locator(".kept")).to_be_visible()
    await expect(notices(page)).to_have_count(0)


async def test_a_call_outlasts_a_missing_memory_file_and_its_notice_does_not(
    page, site, call, tmp_path
):
    db, away = tmp_path / "memory.sqlite3", tmp_path / "away"
    await site.save("I love jazz", "jazz")
    await expect(page.locator(".kept")).to_be_visible()
    db.rename(away)
    async with page.expect_response(lambda reply: "status" in reply.url and reply.status == 503):
        await button(page, "Export as JSON").click()
    await says(page, "memory file")
    away.rename(db)
    await expect(notices(page)).to_have_count(0)
    await typing_works(page)
    assert not call.over


async def test_busy(tab, site):
    await site.start(max_calls=1)
    other = await tab.context.new_page()
    for page in (other, tab):
        await page.goto(site.url)
        await button(page, "Start talking").click()
        await site.call()
    await says(tab, "Try again in a little while")
    await expect(other.locator("#state")).to_have_text("Listening")
