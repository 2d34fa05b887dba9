import asyncio
import traceback

import asyncpg
import pytest

from oboete_memory.preferences import OWNER, Proposal
from oboete_memory.store import StoreError
from oboete_memory.store.database import topic
from oboete_memory.store.transactions import SqlStore
from tests.support.postgres import PASSWORD
from tests.support.stores import admit, pend, save

pytestmark = pytest.mark.slow


async def refusal(url):
    with pytest.raises(StoreError) as refused:
        await SqlStore.open(url).__aenter__()
    assert PASSWORD not in "".join(traceback.format_exception(refused.value))
    return refused.value


async def test_servers_start_at_once_on_an_empty_database(cluster):
    async def start(number):
        async with SqlStore.open(url) as store:
            await save(store, f"topic{number}")

    url = cluster.database()
    await asyncio.gather(*map(start, range(4)))
    assert cluster.sql(url, "SELECT count(*) FROM accepted_preferences") == ["4"]


async def test_what_is_not_ours_to_write_is_refused_and_left_alone(cluster):
    url = cluster.database()
    cluster.sql(url, "CREATE TABLE users (name text); CREATE SCHEMA memory")
    assert (await refusal(url)).reason == "foreign"
    assert cluster.sql(url, "SELECT tablename FROM pg_tables WHERE tableowner = user") == ["users"]
    async with SqlStore.open(beside := f"{url}?search_path=memory") as store:
        await save(store, "jazz")
    cluster.sql(url, "DELETE FROM memory.accepted_preferences")  # Its triggers find their tables.
    cluster.sql(url, "DROP TABLE memory.sessions")
    assert (await refusal(beside)).reason == "damaged"
    cluster.sql(url, "UPDATE memory.oboete_format SET version = 99")
    assert (await refusal(beside)).reason == "newer"


async def test_a_database_that_cannot_be_used_says_why(cluster):
    assert '"nowhere" does not exist' in str(await refusal(cluster.url("nowhere")))
    create = "CREATE DATABASE latin OWNER oboete ENCODING LATIN1 TEMPLATE template0"
    cluster.sql(cluster.url("postgres", "postgres"), create)
    assert "UTF8" in str(await refusal(cluster.url("latin")))


async def test_no_word_reaches_an_error_the_servers_log_or_its_statistics(cluster):
    url = cluster.database()
    name = url.rpartition("/")[2]
    superuser = cluster.url(name, "postgres")
    cluster.sql(
        superuser,
        f"ALTER DATABASE {name} SET log_statement = 'all';"
        f"ALTER DATABASE {name} SET log_parameter_max_length_on_error = -1",
    )
    assert "ALTER ROLE oboete SET log_parameter_max_length = 0" in str(await refusal(url))
    async with SqlStore.open(superuser) as store:  # who can stop that by itself
        wish = Proposal("favorite_topic", "zebrafinch", "I love zebrafinch")
        await admit(store, wish, request_id="same")
        with pytest.raises(StoreError) as failure:  # The request's id is taken.
            await admit(store, wish, request_id="same", user="guest")
        for user in ("first", "second"):
            await save(store, "zebrafinch", user=user)
    assert "zebrafinch" not in "".join(traceback.format_exception(failure.value))
    log = cluster.log.read_text()
    assert "one_candidate_for_each_item" in log and "zebrafinch" not in log
    statistics = "".join(cluster.sql(superuser, "ANALYZE; TABLE pg_stats"))
    assert "favorite_topic" in statistics and "zebrafinch" not in statistics


async def test_a_notification_holds_neither_words_nor_a_name(store, db):
    listener, heard = await asyncpg.connect(db), []
    await listener.add_listener("oboete_public", lambda *said: heard.append(said[-1]))
    await save(store, "zebrafinch", user="quentin")
    await listener.execute("SELECT")
    await listener.close()
    assert heard and all(topic("quentin") in payload for payload in heard)
    assert not {"zebrafinch", "quentin"} & {part for each in heard for part in each.split(":")}


@pytest.mark.parametrize(
    "sql",
    [
        "TRUNCATE accepted_preferences",
        "UPDATE accepted_preferences SET user_id = 'guest'",
        "UPDATE accepted_preferences SET candidate_id ="
        " (SELECT candidate_id FROM preference_candidates WHERE status = 'pending')",
    ],
)
async def test_postgresqls_own_ways_round_the_triggers_are_closed(store, db, cluster, sql):
    await store.add_user("guest")
    await save(store, "jazz")
    await pend(store, "tea", user=OWNER)
    with pytest.raises(RuntimeError, match=r"needs an accepted|delete preferences"):
        cluster.sql(db, sql)
