from pathlib import Path

import pytest

from oboete_memory.store import StoreError
from oboete_memory.store.location import locate
from oboete_memory.store.transactions import SqlStore


@pytest.mark.parametrize("path", ["memory.db", "C:/memory.db", "postgresql/memory.db", "a:b"])
def test_a_path_is_a_file(path):
    assert locate(path) == Path(path)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("postgres://dee:zebra@db/oboete", "postgres://dee@db/oboete"),
        (" PostgreSQL://dee:ze:bra@[::1]:5433/x\n", "PostgreSQL://dee@[::1]:5433/x"),
        ("postgresql://a:5432,b:5432/x?password=zebra", "postgresql://a:5432,b:5432/x"),
        ("postgresql:///oboete?host=/run/postgresql", "postgresql:///oboete"),
    ],
)
def test_a_url_prints_without_its_password(url, shown):
    assert f"{locate(url)}" == repr(locate(url)) == shown


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://dee:zebra@finch@127.0.0.1/x",
        "postgresql://dee:zebra/finch@127.0.0.1/x",
        "postgresql://dee:1?zebra@127.0.0.1/x",
        "postgresql://dee:zebra#finch@127.0.0.1/x",
        "postgresql://dee:zebra",
        "postgresql://127.0.0.1/x?password=finch&zebra",
        "postgresql+asyncpg://dee:zebra@127.0.0.1/x",
        '"postgresql://dee:zebra@127.0.0.1/x"',
        "jdbc:postgresql://127.0.0.1/x?password=zebra",
        "host=127.0.0.1 password=zebra",
        Path("postgresql://dee:zebra@127.0.0.1/x"),
    ],
)
async def test_a_bad_url_is_neither_quoted_nor_taken_for_a_file(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError, match="URL") as refusal:
        await SqlStore.open(url).__aenter__()
    assert "zebra" not in str(refusal.value) and "finch" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []
