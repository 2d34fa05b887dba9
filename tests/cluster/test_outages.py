"""A server dies, and the database restarts, under calls and the memory routes' load."""

import asyncio
from contextlib import AsyncExitStack

import pytest
import pytest_asyncio

from tests.cluster.fleet import MAX_CALLS, open_fleet
from tests.cluster.load import under_load
from tests.support.browser import button, chromium, expect, notices, profile, says, send
from tests.support.caller import Refused
from tests.support.postgres import PASSWORD

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="module")]

PATIENCE = 150  # seconds, for a whole test


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def _fleet(tmp_path_factory):
    async with open_fleet(tmp_path_factory.mktemp("fleet")) as fleet:
        yield fleet


@pytest_asyncio.fixture(loop_scope="module")
async def fleet(_fleet):
    await _fleet.start()
    yield _fleet
    for log in map(_fleet.log, "ab"):
        assert not any(bad in log for bad in ('"fault"', "Traceback", PASSWORD)), log


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    async with profile(browser, ignore_https_errors=True) as context:
        yield await context.new_page()


async def typed(page, text):
    """The agent's spoken answer."""
    since = await page.evaluate("events.length")
    await send(page, text)
    found = await page.wait_for_function(
        "since => events.slice(since).find(({ event }) => event === 'reply_finished')", arg=since
    )
    return (await found.json_value())["text"]


async def started(page, number):
    found = await page.wait_for_function(
        "n => events.filter(({ event }) => event === 'call_started')[n - 1]", arg=number
    )
    return await found.json_value()


async def answer(phone, text):
    phone.send(type="say", text=text)
    return (await asyncio.wait_for(phone.event("reply_finished"), 30))["text"]


async def hear_a_confirmation(phone):
    await answer(phone, "I love sailing.")
    await phone.event("confirmation_finished")


async def fail_to_save(phone):
    assert "nothing was stored" in await answer(phone, "Save this preference.")
    assert await answer(phone, "The train was late today.") == "Do go on."


async def save(phone):
    """The talk has moved on, so the agent names the candidate once more."""
    assert "sailing" in await answer(phone, "Save this preference.")
    assert (await answer(phone, "Save this preference.")).startswith("Saved")


async def test_calls_go_on_while_postgresql_restarts_and_nothing_is_lost(fleet, page):
    tokens = {server: await fleet.add_user(f"caller-{server}") for server in "ab"}
    async with asyncio.timeout(PATIENCE), under_load(fleet, "restart"), AsyncExitStack() as stack:
        async with page.expect_request("**/api/session?server=b"):
            await page.goto(fleet.launch_link("b"))
        await typed(page, "I love jazz.")
        await button(page.locator(".card"), "Save").click()
        await typed(page, "I love chess.")
        await expect(page.locator(".card h3")).to_have_text(["You like chess"])
        phones = [await stack.enter_async_context(fleet.dial(tokens[s], server=s)) for s in "ab"]
        await asyncio.gather(*map(hear_a_confirmation, phones))

        async with fleet.database_crashed():
            await says(page, "Memory can’t be used just now.")
            assert await fleet.health() == 503
            with pytest.raises(Refused, match='"store"'):
                await stack.enter_async_context(fleet.dial(tokens["a"]))
            async with page.expect_response(lambda reply: "/accept" in reply.url) as pressed:
                await button(page.locator(".card"), "Save").click()
            assert (await pressed.value).status == 503
            assert await typed(page, "The train was late today.") == "Do go on."
            await asyncio.gather(*map(fail_to_save, phones))
            await expect(page.locator(".kept h3")).to_have_text(["You like jazz"])

        await expect(notices(page)).to_have_count(0)
        await button(page.locator(".card"), "Save").click()
        await expect(page.locator(".kept h3")).to_have_text(["You like chess", "You like jazz"])
        await asyncio.gather(*map(save, phones))
        assert await page.evaluate("peers.length") == 1
        assert await fleet.health() == 200

        for name in ("caller-a", "caller-b", "owner"):
            await fleet.revoke(name)
        for phone in phones:
            assert (await phone.event("error"))["reason"] == "signed_out"
        await expect(page.locator("#sign-in")).to_be_visible()
    assert fleet.saved("caller-%") == [("caller-a", "sailing"), ("caller-b", "sailing")]
    assert fleet.saved("owner") == [("owner", "chess"), ("owner", "jazz")]


async def test_a_call_stays_on_its_server_until_that_dies_and_then_redials_the_other(fleet, page):
    token = await fleet.add_user("ann")
    async with asyncio.timeout(PATIENCE), under_load(fleet, "kill"), AsyncExitStack() as stack:
        # Ann's own server is full, so that nothing but the page's request can lead to the other.
        leaving, staying = [
            await stack.enter_async_context(fleet.dial(token, user="ann")) for _ in range(MAX_CALLS)
        ]
        home = (await staying.event("call_started"))["server"]
        await page.goto(f"{fleet.url}/#token={token}")
        await typed(page, "I love chess.")
        away = (await started(page, 1))["server"]
        assert away != home
        leaving.send(type="hang_up")

        # Only the server that took the press knows what "undo" means.
        await button(page.locator(".card"), "Save").click()
        await expect(page.locator(".kept")).to_have_count(1)
        assert "forgotten" in await typed(page, "Undo.")

        await page.evaluate("peers[0].channel.close()")
        again = await started(page, 2)
        assert (again["server"], again["resumed"]) == (away, True)
        await typed(page, "I love jazz.")
        await button(page.locator(".card"), "Save").click()
        await typed(page, "I love sailing.")
        await expect(page.locator(".card h3")).to_have_text(["You like sailing"])

        fleet.kill(away)
        assert (await started(page, 3))["server"] == home
        await expect(notices(page)).to_contain_text(["starting afresh"])
        await expect(notices(page)).to_have_count(1)
        assert "jazz" in await typed(page, "What do you remember about me?")
        await expect(page.locator(".kept h3")).to_have_text(["You like jazz"])
        await expect(page.locator(".card h3")).to_have_text(["You like sailing"])
        assert await answer(staying, "The train was late today.") == "Do go on."
    assert fleet.saved("ann") == [("ann", "jazz")]
