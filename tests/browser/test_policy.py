"""The page under a policy with kinds of its own."""

from dataclasses import replace

import pytest
import pytest_asyncio

from oboete_memory import Memory, OwnKind, Phrases, Policy, Retention
from oboete_memory.preferences import OWNER
from tests.support.browser import button, expect
from tests.support.policies import POLICY
from tests.support.scripted_site import scripted_site

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def site(tmp_path):
    db = tmp_path / "memory.sqlite3"
    async with Memory.open(db, policy=Policy({"hotel_room": OwnKind("their room")})) as earlier:
        await earlier.add(OWNER, "hotel_room", "a quiet one", "en")
    policy = replace(
        POLICY,
        built_in=["favorite_topic"],
        expiry_minutes=1,
        retention=Retention(event_days=3),
        phrases={"en": Phrases(["keep this choice"])},
    )
    async with scripted_site(db, policy) as site:
        yield site


async def test_a_kind_of_ones_own_is_shown_edited_and_found(tab, site):
    await tab.goto(site.url)
    await site.propose("I prefer the window", "window", "seat")
    await expect(tab.locator(".card")).to_contain_text("keep this choice")
    await button(tab.locator(".card"), "Save").click()
    seat = tab.locator(".kept", has_text="Seat")
    await button(seat, "Edit").click()
    await seat.get_by_role("combobox", name="Seat").select_option("You prefer the aisle seat")
    await button(seat, "Save").click()
    await expect(seat.locator(".description")).to_have_text("You prefer the aisle seat")

    await tab.locator("#kinds").select_option("Hotel room (1)")
    await expect(tab.locator(".kept .description")).to_have_text(["Your hotel room is a quiet one"])
    await expect(button(tab.locator(".kept"), "Edit")).to_have_count(0)
    await button(tab.locator(".kept"), "Forget").click()
    await expect(tab.locator("#kinds option:checked")).to_have_text("Hotel room (0)")
    await button(tab, "Show all").click()
    await expect(tab.locator(".kept .kind")).to_have_text(["Seat"])

    await button(tab, "日本語").click()
    await expect(tab.locator(".kept .kind")).to_have_text(["座席"])
    await expect(tab.locator(".kept .description")).to_have_text(["席は通路側がいい"])


async def test_the_page_promises_only_what_the_policy_keeps(tab, site):
    await site.memory.forget_all(OWNER)
    await tab.goto(site.url)
    await expect(tab.locator("#blank li:visible")).to_have_text(["I love hiking."])
    for promise in ("Seat · Coffee order · Topping · Cup size · Likes.", "1 minute;", "3 days."):
        await expect(tab.locator("#privacy")).to_contain_text(promise)
