import pytest
from axe_playwright_python.async_playwright import Axe

from tests.support.browser import button, expect, profile
from web.events import Caption, Failure, ReplyFinished, Transcript

pytestmark = pytest.mark.asyncio(loop_scope="module")

PHONE = {"width": 375, "height": 700}
DESKTOP = {"width": 1280, "height": 800}


async def audit(page):
    results = await Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


@pytest.mark.parametrize(
    ("locale", "scheme", "viewport"), [("en", "light", DESKTOP), ("ja", "dark", PHONE)]
)
async def test_axe_finds_no_violation_in_any_view(browser, site, locale, scheme, viewport):
    async with profile(browser, locale=locale, color_scheme=scheme, viewport=viewport) as context:
        page = await context.new_page()
        await page.goto(site.url)
        await expect(page.locator("#blank")).to_be_visible()
        await audit(page)

        await page.locator("#start").click()
        call = await site.call()
        await site.save("I want detailed answers", "detailed", "response_style")
        await site.propose("keep it short from now on", "short", "response_style")
        call.send(Transcript(event="transcript_final", turn_id="1", text="Hello"))
        call.send(Caption(text="Hello there."))
        call.send(ReplyFinished(turn_id="1", text="Hello", interrupted=True))
        call.send(Transcript(event="transcript_partial", turn_id="2", text="Wait"))
        call.send(Failure(source="chat", reason="timeout", message="No answer."))
        await expect(page.locator(".card, .notice")).to_have_count(2)
        await audit(page)

        await page.locator("#end").click()
        for dialog in ("settings", "privacy", "models", "forget-all-dialog"):
            await page.locator(f"[data-opens={dialog}]").first.click()
            await audit(page)
            await page.keyboard.press("Escape")

        await page.goto(f"{site.url}/#token=wrong")
        await expect(page.locator("#sign-in-refusal")).to_be_visible()
        await audit(page)


async def test_a_keyboard_alone_can_call_save_forget_and_hang_up(page, site):
    async def press(name, key="Tab"):
        target = await button(page, name).element_handle()
        for _ in range(20):
            if await target.evaluate("node => node === document.activeElement"):
                return await page.keyboard.press("Enter")
            await page.keyboard.press(key)
        pytest.fail(f"{key} never reached {name}")

    await press("Start talking")
    await expect(button(page, "End")).to_be_focused()
    await expect(page.get_by_role("status")).to_have_text("Connected")
    await site.propose("I love jazz", "jazz")
    await press("Save")
    await expect(page.get_by_role("status")).to_have_text("Saved")
    await expect(page.get_by_role("heading", name="What I remember")).to_be_focused()
    await press("Forget")
    await expect(page.get_by_role("status")).to_have_text("Forgotten")
    await press("End", key="Shift+Tab")
    await expect(page.get_by_role("status")).to_have_text("Call ended")
