"""Correcting, editing, adding and finding, against the real memory."""

import re
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from oboete_memory.preferences import OWNER
from tests.support.browser import button, expect, profile
from web.protocol.events import Confirmation

pytestmark = pytest.mark.asyncio(loop_scope="module")


def field(within):
    return within.locator(".editor").get_by_role("textbox")


async def test_save_on_a_card_being_corrected_keeps_only_the_correction(page, site):
    await site.save("call me Kate", "Kate", "preferred_name")
    await site.propose("I'm Catherine", "Catherine", "preferred_name")
    card = page.locator(".card")
    await button(card, "Edit").click()
    await expect(field(card)).to_be_focused()
    await page.keyboard.press("Escape")
    await expect(button(card, "Edit")).to_be_focused()

    await page.keyboard.press("Enter")
    await field(card).fill("<Katherine>")
    await button(card, "Save").click()  # the only one
    await expect(field(card)).to_have_accessible_description(re.compile("only plain words"))
    await expect(field(card)).to_have_value("<Katherine>")
    await expect(field(card)).to_be_focused()
    assert await site.saved() == ["Kate"]

    await field(card).fill("Katherine")
    await field(card).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    await expect(card.locator("[aria-busy]")).to_have_count(0)
    await button(card, "Save").click()
    await expect(card).to_have_count(0)
    assert await site.saved() == ["Katherine"]


async def test_typing_outlasts_updates_a_spoken_save_and_an_expiry(page, site):
    spoken = await site.propose("I love jars", "jars")
    await site.propose("I love chest", "chest")
    first, second = page.locator(".card").first, page.locator(".card").nth(1)
    for card, words in [(first, "jazz"), (second, "che")]:
        await button(card, "Edit").click()
        await field(card).fill(words)
    await site.memory.accept(OWNER, spoken, by_words=True)
    await expect(first).to_contain_text("without your correction")
    site.time_skipped = timedelta(minutes=11)
    await expect(second).to_contain_text("has expired")
    await expect(second.get_by_role("heading")).to_have_count(0)

    await page.keyboard.type("ss\n")
    await expect(page.locator(".kept")).to_have_count(2)
    await button(first, "Save").click()
    await expect(page.locator(".card")).to_have_count(0)
    assert sorted(await site.saved()) == ["chess", "jazz"]


async def test_adding_and_editing_say_why_not_and_ask_before_replacing(browser, site):
    zone = "Pacific/Kiritimati"
    await site.save("I love jazz", "jazz")
    async with profile(browser, timezone_id=zone) as context:
        await site.sign_in(context)
        page = await context.new_page()
        await page.goto(site.url)
        refusal = page.locator(".refusal")

        async def add(kind, words):
            await page.locator(".editor").get_by_label("Kind").select_option(label=kind)
            await field(page).fill(words)
            await field(page).press("Enter")

        await button(page, "Add something").click()
        for kind, words, why in [
            ("About you", "my email is dee@example.com", "private details"),
            ("Plans", "I will visit Oslo some day", "which day"),
            ("Likes", "a" * 81, "81 characters, and I can keep 80"),
            ("Likes", "Jazz", "already remember"),
            ("Subjects to avoid", "jazz", "would replace “You like jazz”"),
        ]:
            await add(kind, words)
            await expect(refusal).to_contain_text(why)
            await expect(field(page)).to_have_value(words)
        await expect(page.locator(".kept h3")).to_have_text("You like jazz")
        await button(page, "Replace").click()
        await expect(page.locator(".kept .kind")).to_have_text("Subjects to avoid")

        await button(page, "Add something").press("Enter")
        await add("Plans", "I run a race tomorrow")
        day = site.now().astimezone(ZoneInfo(zone)) + timedelta(days=1)
        await expect(page.locator(".kept h3").first).to_contain_text(f"{day:%A, %B} {day.day}")

        await site.save("keep it short", "short", "response_style")
        await button(page.locator(".kept", has_text="short"), "Edit").click()
        await page.get_by_role("combobox", name="How to answer").select_option(
            label="You prefer a polite tone"
        )
        await button(page, "Save").click()
        await expect(page.locator(".kept h3").first).to_have_text("You prefer a polite tone")

        await button(page.locator(".kept", has_text="jazz"), "Edit").press("Enter")
        await field(page).fill("free jazz")
        await page.keyboard.press("Enter")
        row = page.locator(".kept", has=page.get_by_role("heading", name="free jazz"))
        await expect(button(row, "Edit")).to_be_focused()  # though the row has moved up
        assert sorted(await site.saved()) == ["I run a race tomorrow", "free jazz", "polite"]


async def test_an_overheard_card_is_quiet_until_it_is_read_out(page, site, call):
    await page.set_viewport_size({"width": 320, "height": 400})
    candidate_id = await site.propose("I have a beagle", "I have a beagle", "about_me")
    card = page.locator(".card")
    await expect(card).to_contain_text("You mentioned this")
    await expect(card.get_by_text("yes, save it")).to_be_hidden()
    await expect(page.get_by_role("status")).to_have_text("Connected")
    await expect(card).not_to_be_in_viewport()

    call.send(Confirmation(event="confirmation_started", candidate_id=candidate_id, text=""))
    await expect(card.get_by_text("yes, save it")).to_be_visible()
    await expect(card).to_be_in_viewport()


async def test_a_long_list_is_drawn_in_parts_and_searched_whole(tab, site):
    await site.memory.add(OWNER, "avoided_topic", "ホラー", "ja")
    await site.memory.add(OWNER, "favorite_topic", "Pokémon", "en")
    for number in range(33):
        await site.memory.add(OWNER, "favorite_topic", f"sonata {number}", "en")
    await tab.goto(site.url)
    rows, search = tab.locator(".kept"), tab.get_by_role("searchbox")
    await expect(rows).to_have_count(30)
    await button(tab, "Show more (5 left)").click()
    await expect(button(rows.nth(30), "Edit")).to_be_focused()

    for typed, found in [("ＰＯＫＥ", "Pokémon"), ("ほらー", "ホラー"), ("32 sonata", "sonata 32")]:
        await search.fill(typed)
        await expect(rows.locator("h3")).to_contain_text([found])
        await expect(tab.locator("#tally")).to_have_text("1 of 35")
    await tab.get_by_label("Kind to show").select_option(label="Subjects to avoid (1)")
    await expect(tab.locator("#tally")).to_have_text("Nothing matches.")
    await search.clear()
    await expect(rows).to_have_count(1)

    await button(rows, "Edit").click()
    await field(rows).fill("ホラー映画")
    await search.fill("chess")  # which hides all but what is being edited
    await expect(field(rows)).to_have_value("ホラー映画")
    await button(tab, "Show all").click()
    await expect(rows).to_have_count(31)
