import pytest
from axe_playwright_python.async_playwright import Axe

from oboete_memory.preferences import OWNER
from tests.support.browser import button, expect, profile, says
from web.http.server import PAGE
from web.protocol.events import Caption, Failure, ReplyFinished, Transcript

pytestmark = pytest.mark.asyncio(loop_scope="module")

PHONE = {"width": 375, "height": 700}
DESKTOP = {"width": 1280, "height": 800}


async def audit(page):
    # Sending axe to the page takes longer than running it.
    axe = Axe(axe_script="") if await page.evaluate("'axe' in window") else Axe()
    results = await axe.run(page)
    assert results.violations_count == 0, results.generate_report()


@pytest.mark.parametrize(
    ("locale", "scheme", "viewport"), [("en", "light", DESKTOP), ("ja", "dark", PHONE)]
)
async def test_axe_finds_no_violation_in_any_view(browser, site, locale, scheme, viewport):
    async with profile(browser, locale=locale, color_scheme=scheme, viewport=viewport) as context:
        await site.sign_in(context)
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
        await page.locator("#push-to-talk").dispatch_event("click")
        await expect(page.locator(".card, .notice, #hold:visible")).to_have_count(3)
        await audit(page)

        await page.locator("#end").click()
        await site.propose("I have a beagle", "I have a beagle", "about_me")
        await page.locator(".edit").click()
        await page.locator("#add").click()
        await page.locator("#adding .approve").click()
        await expect(page.locator(".overheard, [aria-invalid]")).to_have_count(2)
        await audit(page)
        for dialog in ("settings", "privacy", "models", "forget-all-dialog"):
            await page.locator(f"[data-opens={dialog}]").first.click()
            await audit(page)
            await page.keyboard.press("Escape")

        await context.clear_cookies()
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


async def test_the_focus_is_never_lost_with_what_held_it(page, site, call):
    heading = page.get_by_role("heading", name="What I remember")
    candidate_id = await site.propose("I love jazz", "jazz")
    await button(page, "Don’t save").focus()
    await site.memory.accept(OWNER, candidate_id)  # as a spoken phrase does
    await expect(heading).to_be_focused()

    await button(page, "Settings").click()
    await page.mouse.click(1, 1)
    await expect(button(page, "Settings")).to_be_focused()

    await button(page, "Forget everything").click()
    await site.memory.forget_all(OWNER)  # and with it goes the button that opened the dialog
    await expect(page.locator("#tools")).to_be_hidden()
    await page.keyboard.press("Escape")
    await expect(heading).to_be_focused()

    call.send(Failure(source="chat", reason="timeout", message="No answer."))
    await says(page, "No answer.")
    await button(page, "Dismiss").press("Enter")
    await expect(page.locator("#state")).to_be_focused()


# What sticks out of the screen, lies on something else, or has a word or a label broken in two.
MISFITS = """() => {
  const parts = ".masthead > *, .masthead h1 > *, .stage > .moon, .state p, main button";
  const nodes = [...document.querySelectorAll(parts)].filter((node) => node.checkVisibility());
  const box = (node) => node.getBoundingClientRect();
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const wraps = (node) => {
    const range = new Range();
    range.selectNodeContents(node.querySelector("span") ?? node);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
  };
  const apart = (a, b) => !a.contains(b) && !b.contains(a);
  scrollTo(0, 0);
  return nodes
    .filter((node) =>
      box(node).left < 0 || box(node).right > innerWidth ||
      (node.matches(".state p, button:not(.link)") && wraps(node)) ||
      nodes.some((other) => apart(node, other) && overlap(box(node), box(other))))
    .map((node) => node.outerHTML.slice(0, 80));
}"""


@pytest.mark.parametrize("lang", ["en", "ja"])
async def test_a_small_screen_and_large_text_break_nothing(tab, site, lang):
    devtools = await tab.context.new_cdp_session(tab)

    async def check():
        for width, text in [(320, 16), (320, 24), (390, 24), (1400, 24)]:
            await tab.set_viewport_size({"width": width, "height": 900})
            await devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text}})
            await expect(tab.locator("html")).to_have_css("font-size", f"{text}px")
            assert await tab.evaluate(MISFITS) == [], (width, text)
            assert await tab.evaluate("document.documentElement.scrollWidth") == width

    await site.save("I love chess", "chess")
    await site.propose("I love jazz", "jazz")
    await tab.goto(f"{site.url}/?lang={lang}")
    await tab.locator("#start").click()
    (await site.call()).send(Caption(text="Hello."))
    await expect(tab.locator(".line")).to_be_visible()
    await check()
    await tab.locator("#end").click()
    await tab.locator("#add").click()
    await check()


async def test_the_page_asks_no_more_of_a_browser_than_it_says_and_tells_an_older_one(tab, site):
    async def without_has(route):
        css = await (await route.fetch()).text()
        await route.fulfill(body=css.replace(":has(", ":unknown("), content_type="text/css")

    # Safari 16.5 has neither.
    assert not any("light-dark(" in sheet.read_text() for sheet in PAGE.glob("styles/*.css"))
    await tab.add_init_script("delete Promise.withResolvers")
    await tab.goto(site.url)
    await button(tab, "Start talking").click()
    await expect(tab.locator("#state")).to_have_text("Listening")
    await expect(tab.get_by_text("too old")).to_be_hidden()

    await tab.route("**/base.css", without_has)
    await tab.reload()
    await expect(tab.get_by_text("Safari 16.5, or later")).to_be_visible()
