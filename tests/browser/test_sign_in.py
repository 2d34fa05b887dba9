import pytest
import pytest_asyncio

from tests.support.browser import button, expect
from web.events import Caption

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def link(site):
    """A guest's sign-in link, on a server that requires one."""
    await site.start(public_url=site.url)
    token = await site.memory.add_user("guest")
    await site.save("I love chess", "chess")
    await site.save("I love jazz", "jazz", user="guest")
    return f"{site.url}/#token={token}"


async def test_a_link_signs_in_and_leaves_its_token_nowhere_a_script_can_read(tab, site, link):
    await tab.goto(link)
    await expect(tab.locator(".kept h3")).to_have_text(["You like jazz"])
    assert tab.url == f"{site.url}/"
    assert await tab.evaluate("document.cookie + JSON.stringify(localStorage)") == "{}"

    await button(tab, "Settings").click()
    await expect(tab.get_by_text("Signed in as guest")).to_be_visible()
    await button(tab, "Sign out").click()
    await expect(tab.get_by_role("heading", name="You’re signed out")).to_be_visible()
    assert await tab.context.cookies() == []


async def test_a_link_can_be_pasted_and_a_wrong_one_is_refused(tab, site, link):
    await tab.goto(site.url)
    await tab.get_by_label("Your sign-in link").fill(link + "x")
    await button(tab, "Sign in").click()
    await expect(tab.get_by_role("alert")).to_contain_text("Ask for a new one")
    await tab.get_by_label("Your sign-in link").fill(link)
    await button(tab, "Sign in").click()
    await expect(tab.locator(".kept h3")).to_have_text(["You like jazz"])


async def test_revoking_ends_the_call_and_clears_the_page(tab, site, link):
    await tab.goto(link)
    await button(tab, "Start talking").click()
    (await site.call()).send(Caption(text="Back for more jazz?"))
    await expect(tab.get_by_text("Back for more jazz?")).to_be_visible()

    await site.memory.revoke("guest")
    await expect(tab.get_by_role("heading", name="You’re signed out")).to_be_visible()
    assert "jazz" not in await tab.content()
    assert await tab.evaluate("peers.length") == 1
