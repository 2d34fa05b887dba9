"""Who a window belongs to, in a browser whose windows share one cookie."""

import pytest
import pytest_asyncio

from tests.support.browser import button, expect, notices, says
from tests.support.echo_service import until
from web.protocol.events import Caption

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def link(tab, site):
    """A guest's sign-in link, for a browser where nobody is signed in."""
    await tab.context.clear_cookies()
    await site.save("I love chess", "chess")
    await site.save("I love jazz", "jazz", user="guest")
    return await site.link("guest")


def heading(page, name):
    return page.get_by_role("heading", name=name)


async def test_a_link_leaves_no_token_behind_and_signing_out_clears_every_tab(tab, site, link):
    await tab.goto(link)
    await expect(tab.locator(".kept h3")).to_have_text(["You like jazz"])
    assert tab.url == f"{site.url}/"
    assert await tab.evaluate("document.cookie + JSON.stringify(localStorage)") == "{}"

    other = await tab.context.new_page()
    await other.goto(site.url)
    await button(other, "Start talking").click()
    call = await site.call()

    await button(tab, "Settings").click()
    await expect(tab.get_by_text("Signed in as guest")).to_be_visible()
    await button(tab, "Sign out").click()
    for page in (tab, other):
        await expect(heading(page, "You’re signed out")).to_be_visible()
        assert "jazz" not in await page.content()
    await until(lambda: call.over)
    assert await tab.context.cookies() == []


async def test_a_link_can_be_pasted_and_a_wrong_one_is_refused(tab, site, link):
    await tab.goto(site.url)
    await expect(tab.get_by_text("oboete serve", exact=True)).to_be_visible()
    await tab.get_by_label("Your sign-in link").fill(link + "x")
    await button(tab, "Sign in").click()
    await expect(tab.get_by_role("alert")).to_contain_text("Use a newer one")
    await tab.get_by_label("Your sign-in link").fill(link)
    await button(tab, "Sign in").click()
    await expect(tab.locator(".kept h3")).to_have_text(["You like jazz"])


async def test_revoking_ends_the_call_and_clears_the_page(tab, site, link):
    await tab.goto(link)
    await button(tab, "Start talking").click()
    (await site.call()).send(Caption(text="Back for more jazz?"))
    await expect(tab.get_by_text("Back for more jazz?")).to_be_visible()

    await site.memory.accounts.revoke("guest")
    await expect(heading(tab, "You’re signed out")).to_be_visible()
    assert "jazz" not in await tab.content()
    assert await tab.evaluate("peers.length") == 1


async def test_a_dead_link_or_an_old_bookmark_signs_nobody_out(tab, site):
    await tab.goto(f"{site.url}/#token=of-the-last-start")
    await says(tab, "You are still signed in as owner.")
    await button(tab, "Start talking").click()
    await expect(tab.locator("#state")).to_have_text("Listening")

    await tab.goto(f"{site.url}/#token={'x' * 300}")
    await says(tab, "That link no longer works.")
    await expect(tab.locator("#state")).to_have_text("Listening")


async def test_a_link_that_could_not_be_checked_is_kept_and_shows_nobody_elses_page(tab, site):
    await tab.route("**/api/session", lambda route: route.abort(), times=1)
    await tab.goto(await site.link("guest"))
    await expect(tab.get_by_role("alert")).to_contain_text("isn’t answering")
    await expect(tab.locator("#home")).to_be_hidden()
    await button(tab, "Sign in").click()
    await expect(tab.locator("#user")).to_have_text("Signed in as guest")


async def test_a_window_is_cleared_when_someone_else_signs_in(tab, site, link):
    await tab.goto(link)
    await site.propose("I love jazz piano", "piano", user="guest")
    await button(tab, "Start talking").click()
    call = await site.call()
    call.send(Caption(text="Back for more jazz?"))
    await tab.get_by_label("Message").fill("Yes, jazz")
    await button(tab, "Forget everything").click()

    other = await tab.context.new_page()
    await other.goto(await site.link())
    await expect(heading(tab, "Someone else has signed in")).to_be_focused()
    await until(lambda: call.over)
    shown = await tab.content() + await tab.locator("#message").input_value()
    assert not [word for word in ("jazz", "piano", "chess", "as guest") if word in shown]
    await expect(tab.locator("dialog[open]")).to_have_count(0)

    await other.goto(link)
    await expect(tab.locator(".kept h3")).to_have_text(["You like jazz"])
    await expect(tab.get_by_label("Message")).to_have_value("Yes, jazz")
    await expect(notices(tab)).to_have_count(0)
    assert len(site.service.calls) == 1


async def test_a_window_that_missed_the_change_acts_for_nobody(tab, site, link):
    downloads = []
    tab.on("download", lambda download: downloads.append(download))
    await tab.add_init_script("Object.defineProperty(EventSource.prototype, 'onerror', {})")
    await tab.goto(link)
    await expect(tab.locator(".kept")).to_be_visible()

    for buttons in (
        ["[data-format=json]"],
        ["#forget-all", "#forget-all-confirm"],
        ["#start"],
        ["[data-opens=settings]", "#sign-out"],
    ):
        await site.sign_in(tab.context, "guest")
        async with tab.expect_response("**/memory/stream?*"):
            await tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        await expect(tab.locator(".kept h3")).to_have_text(["You like jazz"])
        await site.sign_in(tab.context)
        for selector in buttons:
            await tab.locator(selector).click()
        await expect(heading(tab, "Someone else has signed in")).to_be_visible()

    await button(tab, "Continue as that user").click()
    await expect(tab.locator(".kept h3")).to_have_text(["You like chess"])
    assert await site.saved("guest") == ["jazz"]
    assert not downloads and not site.service.calls


async def test_a_refusal_that_crossed_with_the_same_users_sign_in_does_not_last(page):
    refusal = {"status": 401, "json": {"reason": "signed_out", "message": ""}}
    await page.route("**/paused?*", lambda route: route.fulfill(**refusal))
    async with page.expect_request("**/status?*"):
        await page.get_by_role("switch", name="Pause asking").click()
    await expect(page.get_by_text("Nothing yet")).to_be_visible()
