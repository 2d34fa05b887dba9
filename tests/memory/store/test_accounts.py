import pytest

from oboete_memory.preferences import OWNER
from oboete_memory.store import UserError
from tests.support.stores import kept, save


async def holders(store, *sessions):
    return [await store.user_for_session(session) for session in sessions]


async def test_a_token_is_kept_as_a_hash_and_works_until_replaced_or_revoked(store, db):
    first, second = await store.add_user("ゲスト"), await store.add_user("ゲスト")
    await save(store, "jazz", user="ゲスト")
    assert second.encode() not in kept(db)
    assert [await store.user_for_token(t) for t in (first, second, "")] == [None, "ゲスト", None]
    assert await store.revoke("ゲスト")
    assert await store.user_for_token(second) is None
    assert (await store.snapshot("ゲスト")).saved


@pytest.mark.parametrize("name", ["", "a b", "gateway:a", "-a", "a\n", "a" * 33])
async def test_a_bad_name_is_refused(store, name):
    with pytest.raises(UserError):
        await store.add_user(name)


@pytest.mark.parametrize(("name", "known"), [("Owner", "owner"), ("ｄｅｅ", "Dee")])
async def test_a_name_in_another_case_or_width_makes_no_second_user(store, name, known):
    await store.add_user("Dee")
    with pytest.raises(UserError, match=known):
        await store.add_user(name)


async def test_each_sign_in_has_a_session_of_its_own(store, db, clock):
    token = await store.add_user("dee")
    phone, laptop = await store.sign_in(token), await store.sign_in(token)
    assert phone.encode() not in kept(db)
    assert (await store.sign_in(phone), await store.user_for_token(phone)) == (None, None)
    await store.sign_out(phone)
    assert await holders(store, phone, laptop, token) == [None, "dee", None]
    clock.advance(days=400)
    assert await holders(store, laptop) == [None]


async def test_a_new_link_ends_the_old_links_sessions_and_revoking_ends_all(store):
    by_link, here = await store.sign_in(await store.add_user(OWNER)), await store.sign_in_owner()
    await store.add_user(OWNER)
    assert await holders(store, by_link, here) == [None, OWNER]
    await store.revoke(OWNER)
    assert await holders(store, here) == [None]


async def test_sessions_are_bounded(store, monkeypatch):
    monkeypatch.setattr("oboete_memory.store.accounts.MAX_SESSIONS", 2)
    sessions = [await store.sign_in_owner() for _ in range(3)]
    assert await holders(store, *sessions) == [None, OWNER, OWNER]


async def test_a_removed_users_name_leaves_the_bytes(store, db):
    await store.sign_in(await store.add_user("zebrafinch"))
    await save(store, "jazz", user="zebrafinch")
    await store.remove_user("zebrafinch")
    await store.scrub(patience=0)
    assert b"zebrafinch" not in kept(db)
