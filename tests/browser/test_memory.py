"""Cards and saved preferences, against the real memory."""

import json
from datetime import timedelta

import pytest

from oboete_memory.preferences import OWNER
from tests.support.browser import button, expect
from tests.support.echo_service import until
from web.protocol.call import Backend, Read
from web.protocol.events import Caption, Failure, Transcript

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_card_shows_all_that_a_decision_needs_and_save_saves_it(page, site):
    await site.save("I want detailed answers", "detailed", "response_style")
    await site.propose("keep it short from now on", "short", "response_style")
    card = page.locator(".card")
    await expect(card.get_by_role("heading")).to_have_text("You prefer short answers")
    await expect(card.locator("q")).to_have_text(
        ["keep it short from now on", "save this preference", "yes, save it", "don't remember that"]
    )
    await expect(card).to_contain_text("This would replace “You prefer detailed answers”")
    await expect(page.get_by_role("status")).to_contain_text("You prefer short answers")
    assert await site.saved() == ["detailed"]

    await button(card, "Save").click()
    await expect(card).to_have_count(0)
    await expect(page.locator(".kept q")).to_have_text(["keep it short from now on"])
    await expect(page.locator(".kept time")).to_contain_text(str(site.now().astimezone().year))
    assert await site.saved() == ["short"]


async def test_dont_save_drops_the_candidate(page, site):
    await site.propose("I love jazz", "jazz")
    await button(page, "Don’t save").click()
    await expect(page.get_by_text("Nothing yet")).to_be_visible()
    snapshot = await site.memory.snapshot(OWNER)
    assert snapshot.pending == snapshot.saved == ()


async def test_a_double_click_does_not_save_the_card_that_moves_up(page, site):
    await site.propose("I love jazz", "jazz")
    await site.propose("I love chess", "chess")
    await button(page, "Save").first.click()
    await expect(page.locator(".card h3")).to_have_text(["You like chess"])
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    await button(page, "Don’t save").click()
    await expect(page.locator(".card")).to_have_count(0)
    assert await site.saved() == ["jazz"]


async def test_a_card_counts_down_and_goes_when_it_expires(page, site):
    await page.clock.install()
    await site.propose("I love jazz", "jazz")
    await expect(page.get_by_role("timer")).to_contain_text("9:")
    await page.clock.fast_forward("04:00")
    await expect(page.get_by_role("timer")).to_contain_text("5:")
    site.time_skipped = timedelta(minutes=10)
    await expect(page.locator(".card")).to_have_count(0)
    assert await site.saved() == []


async def test_read_it_to_me_calls_if_it_must(page, site):
    candidate_id = await site.propose("I love jazz", "jazz")
    await button(page, "Read it to me").click()
    call = await site.call()
    await until(lambda: Read(candidate_id=candidate_id) in call.messages)


async def test_a_new_card_is_seen_on_a_small_phone_with_the_call_still_in_reach(page, site, call):
    await page.set_viewport_size({"width": 320, "height": 568})
    await site.propose("I love jazz", "jazz")
    await expect(page.locator(".card")).to_be_in_viewport(ratio=1)
    await expect(button(page, "End")).to_be_in_viewport(ratio=1)
    assert await page.evaluate("document.documentElement.scrollWidth") == 320

    for source in ("chat", "hearing", "speech", "memory"):
        call.send(Failure(source=source, reason="failed", message="It failed."))
    await expect(page.locator(".notice")).to_have_count(4)
    await expect(page.locator(".notice").last).to_be_in_viewport()
    await expect(button(page, "End")).to_be_in_viewport(ratio=1)


async def test_forget_and_forget_everything(page, site):
    for topic in ("jazz", "chess", "tea"):
        await site.save(f"I love {topic}", topic)
    await button(page.locator(".kept", has_text="chess"), "Forget").click()
    await expect(page.locator(".kept h3")).to_have_text(["You like tea", "You like jazz"])

    await button(page, "Forget everything").click()
    await expect(button(page, "Cancel")).to_be_focused()
    await page.keyboard.press("Enter")
    assert await site.saved() == ["tea", "jazz"]

    await button(page, "Forget everything").click()
    await button(page.get_by_role("alertdialog"), "Forget everything").click()
    await expect(page.get_by_text("Nothing yet")).to_be_visible()
    assert await site.saved() == []


async def test_export_in_a_call_leaves_the_call_alone(page, site, call):
    async def export(format):
        async with page.expect_download() as download:
            await button(page, f"Export as {format}").click()
        return (await (await download.value).path()).read_text("utf-8-sig")

    await site.save("I love jazz", "jazz")
    assert [item["value"] for item in json.loads(await export("JSON"))] == ["jazz"]
    assert "I love jazz" in await export("CSV")
    await site.propose("I love chess", "chess")
    await expect(page.locator(".card")).to_be_visible()
    assert not call.over


async def test_two_tabs_stay_in_step(page, site):
    other = await page.context.new_page()
    await other.goto(site.url)
    await site.propose("I love jazz", "jazz")
    await expect(page.locator(".card")).to_be_visible()
    await button(other, "Save").click()
    await expect(page.locator(".kept h3")).to_have_text("You like jazz")

    await page.get_by_role("switch", name="Pause asking").check()
    await expect(other.get_by_role("switch", name="Pause asking")).to_be_checked()
    await expect(other.get_by_text("Paused.")).to_be_visible()
    assert (await site.memory.snapshot(OWNER)).paused


async def test_markup_in_anyones_words_stays_text(page, site, call):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    call.send(Transcript(event="transcript_final", turn_id='"]', text=markup))
    call.send(Caption(text=markup))
    await site.save(f"I love jazz {markup}", "jazz")
    await site.propose(f"I love chess {markup}", "chess")
    await expect(page.get_by_text(markup)).to_have_count(4)
    await expect(page.locator("main b, img[src=x]")).to_have_count(0)


async def test_the_page_states_what_is_kept_and_that_words_stay(page):
    await expect(page.get_by_text("Your words stay on the machine")).to_be_visible()
    await button(page, "What is kept").click()
    table = page.get_by_role("table").last
    await expect(table.get_by_role("cell")).to_contain_text(
        ["never on disk", "10 minutes", "Until it is forgotten", "7 days after its day", "30 days"]
    )
    await button(page, "Close").click()

    await expect(page.get_by_text("Chat model: Small-Model")).to_be_visible()
    await button(page, "Get a better one").click()
    await expect(page.get_by_role("dialog").locator("pre")).to_contain_text(
        ["--chat-model", "OBOETE_LLM_URL", "GEMINI_API_KEY"]
    )


async def test_the_page_names_each_host_that_words_go_to(tab, site):
    site.service.chat = Backend(kind="gemini", model="big", host="gemini.example")
    site.service.extractor = Backend(kind="openai", model="small", host="llm.example")
    await tab.goto(site.url)
    await expect(tab.locator("#destination")).to_contain_text("gemini.example and llm.example")
    await button(tab, "Privacy").click()
    await expect(tab.locator("#chat-route")).to_contain_text("saved go to gemini.example")
    await expect(tab.locator("#extractor-route")).to_contain_text("goes to llm.example")
    await expect(tab.get_by_text("On Gemini’s free tier")).to_be_visible()
