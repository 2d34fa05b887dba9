import pytest

from oboete_memory.consent.phrases import consent_of
from oboete_memory.extract.rules.extractor import RuleExtractor
from oboete_memory.kinds import BUILT_IN
from oboete_memory.reading import Reading
from tests.support.browser import button, expect, is_live, profile, says, send
from tests.support.echo_service import until
from web.protocol.call import HangUp, Readiness
from web.protocol.events import Caption

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_language_comes_from_the_address_the_last_choice_or_the_browser(browser, site):
    async with profile(browser, locale="ja-JP") as context:
        await site.sign_in(context)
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
    call.send(Caption(text="Hello."))
    await button(page, "Mute").click()
    microphone = await page.evaluate("peers[0].getSenders()[0].track.id")
    site.service.readiness["ja"] = Readiness(
        state="downloading", detail="whisper-small", done_bytes=250e6, total_bytes=1000e6
    )
    await button(page, "日本語").click()
    await expect(page.locator(".card h3")).to_have_text("映画が好き")
    await expect(page.locator(".card")).to_contain_text("この設定で保存して")
    await expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    await expect(page.locator("#readiness")).to_contain_text("250 / 1,000 MB")
    await until(lambda: "ja" in site.service.prepared)
    assert not call.over

    site.service.readiness["ja"] = Readiness(state="ready")
    second = await site.call(2)
    assert (second.caller.lang, second.caller.conversation_id) == ("ja", None)
    assert call.messages[-1] == HangUp()
    second.send(Caption(text="こんにちは。"))
    await expect(page.locator("#captions > *")).to_contain_text(
        ["Hello.", "ここからは日本語", "こんにちは。"]
    )
    await expect(page.locator("#state")).to_have_text("ミュート中")
    await expect(page.get_by_role("progressbar")).to_be_hidden()
    assert await page.evaluate("peers[1].getSenders()[0].track.id") == microphone
    assert not await is_live(page)


async def test_a_switch_to_a_language_that_cannot_load_keeps_the_line(page, site, call):
    site.service.readiness["ja"] = Readiness(state="failed", detail="The disk is full.")
    await button(page, "日本語").click()
    await says(page, "The disk is full.")
    await button(page, "English").click()
    await expect(page.locator(".notice")).to_have_count(0)
    await send(page, "Still there?")
    await until(lambda: call.typed)


async def test_both_languages_have_every_string(page):
    english, japanese, used = await page.evaluate(
        """async () => {
          const paths = (entry, path) => typeof entry === "object"
            ? Object.entries(entry).flatMap(([key, inner]) => paths(inner, `${path}/${key}`))
            : [path];
          const load = async (code) =>
            paths((await import(`/page/lang/${code}/strings.js`)).default, "");
          const html = document.body.innerHTML;
          const names = html.matchAll(/data-(?:text|label|placeholder)="(.+?)"/g);
          return [await load("en"), await load("ja"), [...names].map((match) => `/${match[1]}`)];
        }"""
    )
    assert english == japanese
    assert used and set(used) <= set(english)
    assert {f"/kinds/{key}" for key in BUILT_IN} <= set(english)


@pytest.mark.parametrize("lang", ["en", "ja"])
async def test_what_the_empty_page_suggests_saying_does_raise_a_card(tab, site, lang):
    await tab.goto(f"{site.url}/?lang={lang}")
    await expect(tab.locator("#blank")).to_be_visible()
    examples = await tab.locator("#blank q").all_text_contents()
    found = [await RuleExtractor().extract(Reading(example, lang)) for example in examples]
    keys = [item.key for extraction in found for item in extraction.items]
    assert keys == ["preferred_name", "favorite_topic", "response_style", "preferred_call_time"]

    await site.propose("I love jazz", "jazz")
    await expect(tab.locator(".card")).to_be_visible()
    phrases = await tab.locator(".card .phrases q").all_text_contents()
    assert [consent_of(phrase, lang) for phrase in phrases] == ["accept", "accept", "reject"]
