import pytest

from memory.rules import RuleExtractor
from tests.support.browser import button, expect, profile
from tests.support.echo_switchboard import until
from web.line import HangUp, Readiness

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_language_comes_from_the_address_the_last_choice_or_the_browser(browser, site):
    async with profile(browser, locale="ja-JP") as context:
        page = await context.new_page()
        await page.goto(site.url)
        await expect(button(page, "話しかける")).to_be_visible()
        await button(page, "English").click()
        await page.reload()
        await expect(button(page, "Start talking")).to_be_visible()
        await page.goto(f"{site.url}/?lang=ja")
        await expect(page.locator("html")).to_have_attribute("lang", "ja")


async def test_a_switch_shows_the_download_and_carries_the_call_over(page, site, call):
    await site.propose("映画が好きなんだ", "映画")
    site.switchboard.readiness["ja"] = Readiness(
        state="downloading", detail="whisper-small", done_bytes=250e6, total_bytes=1000e6
    )
    await button(page, "日本語").click()
    await expect(page.locator(".card h3")).to_have_text("映画が好き")
    await expect(page.locator(".card")).to_contain_text("この設定で保存して")
    await expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    await expect(page.locator("#readiness")).to_contain_text("250 / 1,000 MB")
    await until(lambda: HangUp() in call.messages and "ja" in site.switchboard.prepared)

    site.switchboard.readiness["ja"] = Readiness(state="ready")
    await expect(page.locator("#state")).to_have_text("聞いています")
    await expect(page.get_by_role("progressbar")).to_be_hidden()
    assert (await site.call(2)).caller.lang == "ja"


async def test_both_languages_have_every_string(page):
    english, japanese, used = await page.evaluate(
        """async () => {
          const paths = (entry, path) => typeof entry === "object"
            ? Object.entries(entry).flatMap(([key, inner]) => paths(inner, `${path}/${key}`))
            : [path];
          const load = async (code) =>
            paths((await import(`/page/scripts/strings/${code}.js`)).default, "");
          const html = document.body.innerHTML;
          const names = html.matchAll(/data-(?:text|label|placeholder)="(.+?)"/g);
          return [await load("en"), await load("ja"), [...names].map((match) => `/${match[1]}`)];
        }"""
    )
    assert english == japanese
    assert used and set(used) <= set(english)


@pytest.mark.parametrize("lang", ["en", "ja"])
async def test_what_the_empty_page_suggests_saying_does_raise_a_card(tab, site, lang):
    await tab.goto(f"{site.url}/?lang={lang}")
    await expect(tab.locator("#blank")).to_be_visible()
    examples = await tab.locator("#blank q").all_text_contents()
    found = [await RuleExtractor().extract(example, lang) for example in examples]
    keys = [item.key for extraction in found for item in extraction.items]
    assert keys == ["favorite_topic", "response_style", "preferred_call_time"]
