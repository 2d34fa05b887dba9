import asyncio
from datetime import UTC, date, datetime

import pytest

from agent.cli.checkup import checkup
from agent.settings import Settings
from oboete_memory.kinds import PLAN
from oboete_memory.preferences import OWNER
from oboete_memory.store.transactions import SqlStore
from tests.support.commands import json_lines, oboete
from tests.support.postgres import PASSWORD, emptied_database, shared_cluster
from tests.support.stores import kept, pend, save, typed

pytestmark = pytest.mark.slow


async def run(*arguments):
    result = await asyncio.to_thread(oboete, *arguments)
    assert PASSWORD not in result.output
    return result


@pytest.fixture
def url():
    return emptied_database()


@pytest.fixture
async def file(tmp_path):
    async with SqlStore.open(tmp_path / "memory.sqlite3") as store:
        await save(store, "jazz")
        await save(store, "tea")
    return tmp_path / "memory.sqlite3"


async def everything(store):
    users = await store.users()
    return [(u, await store.snapshot(u.user_id), await store.events(u.user_id)) for u in users]


async def test_the_commands_take_a_url(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OBOETE_DB", url.replace("postgresql:", "postgres:"))
    [link] = json_lines((await run("user", "add", "Dee", "--json")).stdout)
    async with SqlStore.open(url) as store:
        assert await store.user_for_token(link["token"]) == "Dee"
        jazz = (await save(store, "jazz", user="Dee")).preference
    assert "Did you mean 'Dee'" in (await run("memory", "list", "--user", "dee")).stderr
    assert (await run("memory", "forget", jazz.id, "--user", "Dee", "--db", url)).exit_code == 0
    assert b"jazz" not in kept(url)
    assert (await run("memory", "path", "--db", url)).stdout == url.replace(
        f":{PASSWORD}", ""
    ) + "\n"
    backup = await run("memory", "backup", "copy.sqlite3")
    assert backup.exit_code == 1 and "pg_dump" in backup.stderr
    finding = await anext(checkup(Settings(), lambda *_: None))
    assert finding.ok and PASSWORD not in finding.detail + repr(Settings())
    assert list(tmp_path.iterdir()) == []


async def test_a_file_moves_whole(file, url, monkeypatch):
    monkeypatch.setattr("oboete_memory.store.postgres.move.BATCH", 3)
    async with SqlStore.open(file) as store:
        token = await store.add_user("ゲスト")
        session = await store.sign_in(token)
        plan = await store.add("ゲスト", typed(PLAN, "I fly on Monday", date(2999, 1, 7)))
        await store.note_followed_up("ゲスト", plan.preference.id)
        await store.reject(OWNER, (await pend(store, "golf")).candidate_id)
        await store.forget_talk(OWNER)
        waiting = await pend(store, "chess")
        await store.set_paused("ゲスト", True)
        before = await everything(store)
    async with SqlStore.open(url) as store:
        await store.sign_out(await store.sign_in_owner())  # as a server that was only tried out
        [report] = json_lines((await run("memory", "move", file, "--db", url, "--json")).stdout)
        assert (report["moved"], report["users"], report["accepted_preferences"]) == (True, 2, 3)
        assert await everything(store) == before
        assert (
            await store.user_for_token(token) == await store.user_for_session(session) == "ゲスト"
        )
        assert await store.accept(OWNER, waiting.candidate_id)
        assert (await store.events(OWNER))[-1].event == "candidate_accepted"


async def test_moving_again_brings_back_nothing_forgotten(file, url):
    await run("memory", "move", file, "--db", url)
    await run("memory", "forget", "--all", "--yes", "--db", url)
    async with SqlStore.open(file, clock=lambda: datetime(2999, 1, 1, tzinfo=UTC)):
        pass  # Its events are dropped.
    again = await run("memory", "move", file, "--db", url)
    assert again.exit_code == 0 and "already" in again.stdout
    assert b"jazz" not in kept(url)


@pytest.mark.parametrize("use", ["link", "session", "candidate"])
async def test_a_database_in_use_is_refused(file, url, use):
    async with SqlStore.open(url) as store:
        await {
            "link": lambda: store.add_user(OWNER),
            "session": store.sign_in_owner,
            "candidate": lambda: pend(store, "chess"),
        }[use]()
    before = kept(url)
    result = await run("memory", "move", file, "--db", url)
    assert result.exit_code == 1 and "in use" in result.stderr
    assert kept(url) == before


async def test_a_move_that_does_not_check_out_leaves_nothing(file):
    async with SqlStore.open(url := shared_cluster().database()):
        shared_cluster().sql(
            url,
            "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql"
            " AS $$ BEGIN NEW.key = 'spoilt'; RETURN NEW; END $$;"
            "CREATE TRIGGER spoil BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION spoil()",
        )
    result = await run("memory", "move", file, "--db", url)
    assert result.exit_code == 1 and "nothing was moved" in result.stderr
    assert kept(url) == b""


async def test_a_move_needs_a_file_and_a_url(file, url):
    assert (await run("memory", "move", url, "--db", file)).exit_code == 2
    assert "no memory file" in (await run("memory", "move", f"{file}x", "--db", url)).stderr
