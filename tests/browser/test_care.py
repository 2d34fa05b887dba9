"""What the page shows someone who may be in danger."""

import pytest

from tests.browser.test_accessibility import DESKTOP, MISFITS, PHONE, audit
from tests.support.browser import button, expect, notices, profile, says
from web.protocol.events import Caption, Failure, Help, Helpline

pytestmark = pytest.mark.asyncio(loop_scope="module")

DIRECTORY = "https://helplines.example/"
LIFELINE = Helpline(name="988 Lifeline", number="988", takes_texts=True, region="US")
SAMARITANS = Helpline(name="Samaritans", number="116 123", takes_texts=False, region="GB")
YORISOI = Helpline(
    name="よりそいホットライン", number="0120-279-338", takes_texts=False, region="JP"
)
IN_THE_US = Help(helplines=[LIFELINE], emergency="911", directory=DIRECTORY)
ANYWHERE = Help(helplines=[YORISOI, LIFELINE, SAMARITANS], emergency=None, directory=DIRECTORY)


async def show(page, call, event=IN_THE_US):
    call.send(event)
    card = page.locator("#help")
    await expect(card).to_be_visible()
    return card


async def links(card):
    return await card.get_by_role("link").evaluate_all("all => all.map(({ href }) => href)")


async def test_the_numbers_and_the_directory_are_links(page, call):
    card = await show(page, call)
    assert await links(card) == ["tel:988", "sms:988", "tel:911", DIRECTORY]
    await expect(card.get_by_role("link", name="Call 911")).to_be_visible()
    await expect(card).not_to_contain_text("United States")

    await page.context.route(DIRECTORY, lambda route: route.fulfill(body="Helplines"))
    async with page.context.expect_page() as opening:
        await card.get_by_role("link", name="helplines.example (opens in a new tab)").click()
    directory = await opening.value
    await expect(directory.get_by_text("Helplines")).to_be_visible()
    assert await directory.evaluate("[document.referrer, opener]") == ["", None]


async def test_with_no_region_each_line_names_its_country(page, call):
    card = await show(page, call, ANYWHERE)
    assert await links(card) == ["tel:0120279338", "tel:988", "sms:988", "tel:116123", DIRECTORY]
    await expect(card.locator(".country")).to_have_text(
        ["Japan", "United States", "United Kingdom"]
    )
    await expect(card).to_contain_text("call your local emergency number")
    await button(page, "日本語").click()
    await expect(card.locator(".country")).to_have_text(["日本", "アメリカ合衆国", "イギリス"])
    await expect(card).to_contain_text("緊急通報番号")


async def test_with_no_helplines_the_directory_is_still_there(page, call):
    card = await show(page, call, Help(helplines=[], emergency=None, directory=DIRECTORY))
    assert await links(card) == [DIRECTORY]


@pytest.mark.parametrize("directory", ["javascript:void 0", "http://helplines.example", "/help"])
async def test_what_an_operator_wrote_stays_text(page, call, directory):
    odd = Helpline(name="<b>Line</b>", number="988, then 1", takes_texts=True, region="<i>")
    short = Helpline(name="Short", number="＃７１１９", takes_texts=False, region="jp")
    card = await show(page, call, Help(helplines=[odd, short], emergency=None, directory=directory))
    assert await links(card) == ["tel:%237119"]
    for text in ("<b>Line</b>", "988, then 1", "<i>", "Japan", directory):
        await expect(card).to_contain_text(text)


async def test_the_card_stays_until_dismissed_and_is_never_stored(page, site, call):
    card = await show(page, call)
    await button(page, "End").click()
    await expect(card).to_be_visible()
    await button(page, "Start talking").click()
    second = await site.call(2)
    await expect(page.locator("#state")).to_have_text("Listening")
    await expect(card).to_be_visible()
    assert await page.evaluate("localStorage.length + sessionStorage.length") == 0

    await button(page, "Close the helplines").press("Enter")
    await expect(card).to_be_hidden()
    await expect(page.locator("#state")).to_be_focused()
    assert "Lifeline" not in await page.content()
    await show(page, second)


@pytest.mark.parametrize("change", ["revoked", "displaced"])
async def test_the_card_goes_with_its_user(tab, site, change):
    await site.sign_in(tab.context, "guest")
    await tab.goto(site.url)
    await button(tab, "Start talking").click()
    await show(tab, await site.call())
    if change == "revoked":
        await site.memory.accounts.revoke("guest")
    else:
        await (await tab.context.new_page()).goto(await site.link())
    await expect(tab.locator("#sign-in")).to_be_visible()
    await expect(tab.locator("#help")).to_have_attribute("hidden", "")
    await expect(tab.locator("#announcer")).to_be_empty()
    assert "Lifeline" not in await tab.content()


async def test_the_card_is_announced_once_and_takes_no_focus(page, call):
    await page.get_by_label("Message").fill("I was")
    card = await show(page, call)
    await expect(page.get_by_role("status")).to_contain_text("someone who can help")
    await page.keyboard.type(" saying")
    await expect(page.get_by_label("Message")).to_have_value("I was saying")

    await page.get_by_role("status").evaluate("node => node.replaceChildren()")
    await card.get_by_role("link", name="Call 988").focus()
    call.send(IN_THE_US)
    call.send(Caption(text="I’m here."))
    await expect(page.get_by_text("I’m here.")).to_be_visible()
    await expect(page.get_by_role("status")).to_be_empty()
    await expect(card.get_by_role("link", name="Call 988")).to_be_focused()


@pytest.mark.parametrize(
    ("locale", "scheme", "viewport", "event"),
    [("en", "light", DESKTOP, IN_THE_US), ("ja", "dark", PHONE, ANYWHERE)],
)
async def test_axe_finds_no_violation_in_the_card(browser, site, locale, scheme, viewport, event):
    async with profile(browser, locale=locale, color_scheme=scheme, viewport=viewport) as context:
        await site.sign_in(context)
        page = await context.new_page()
        await page.goto(site.url)
        await page.locator("#start").click()
        await show(page, await site.call(), event)
        await audit(page)


UNCOVERED = """(node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  const at = (down) => document.elementFromPoint(x + width / 2, y + down);
  return node.contains(at(2)) && node.contains(at(height - 2));
}"""


@pytest.mark.parametrize("lang", ["en", "ja"])
@pytest.mark.parametrize(("width", "text"), [(320, 16), (320, 24), (1400, 24)])
async def test_the_card_fits_and_leaves_the_call_in_reach(tab, site, lang, width, text):
    await tab.set_viewport_size({"width": width, "height": 568})
    await tab.goto(f"{site.url}/?lang={lang}")
    devtools = await tab.context.new_cdp_session(tab)
    await devtools.send("Page.setFontSizes", {"fontSizes": {"standard": text}})
    await expect(tab.locator("html")).to_have_css("font-size", f"{text}px")
    await tab.locator("#start").click()
    call = await site.call()
    await expect(tab.locator("#mute")).to_be_visible()
    assert await tab.evaluate(MISFITS) == []
    await tab.locator("#message").focus()
    card = await show(tab, call, ANYWHERE)
    assert await tab.locator("#help-title").evaluate(UNCOVERED)
    assert await tab.evaluate("document.documentElement.scrollWidth") == width
    for number in await card.locator(".number:visible").all():
        assert (await number.bounding_box())["height"] < 2 * text  # on one line

    for target in await card.locator("button, a:visible").all():
        await target.evaluate("node => node.scrollIntoView({ block: 'end' })")
        box = await target.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        for each in (target, *map(tab.locator, ("#end", "#mute", ".disclosure"))):
            assert await each.evaluate(UNCOVERED), each


@pytest.mark.parametrize(("lang", "words"), [("en", "an AI, not a person"), ("ja", "人間ではなく")])
async def test_the_page_always_says_that_oboete_is_an_ai(tab, site, lang, words):
    await tab.goto(f"{site.url}/?lang={lang}")
    await expect(tab.get_by_text(words)).to_be_in_viewport()
    await tab.locator("#start").click()
    (await site.call()).send(Caption(text="Hello."))
    await expect(tab.locator(".line")).to_be_visible()
    await expect(tab.get_by_text(words)).to_be_in_viewport()
    await tab.locator("#end").click()
    await expect(tab.get_by_text(words)).to_be_in_viewport()


async def test_a_failed_judge_is_a_notice_until_the_next_call(page, call):
    call.send(Failure(source="care", reason="judge_failed", message="The judge failed."))
    await says(page, "simple rules only")
    await button(page, "End").click()
    await says(page, "oboete doctor")
    await button(page, "Start talking").click()
    await expect(notices(page)).to_have_count(0)


async def test_the_offer_carries_the_time_zone_and_the_page_says_why(browser, site):
    async with profile(browser, timezone_id="Pacific/Auckland") as context:
        await site.sign_in(context)
        page = await context.new_page()
        await page.goto(site.url)
        async with page.expect_request("**/api/offer?*") as offer:
            await button(page, "Start talking").click()
        assert (await offer.value).post_data_json["time_zone"] == "Pacific/Auckland"
        await expect(page.locator("#state")).to_have_text("Listening")
        await button(page, "Privacy").click()
        await expect(page.get_by_text("to choose helpline numbers")).to_be_visible()
