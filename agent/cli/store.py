"""What the commands that work on memory have in common."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import wraps
from typing import ParamSpec

from agent.cli.options import fail
from agent.paths import memory_location
from oboete_memory.policy import DEFAULT, Policy
from oboete_memory.preferences import OWNER
from oboete_memory.store import Store, StoreError, UserError
from oboete_memory.store.accounts import names_like
from oboete_memory.store.database import LOCK_WAIT
from oboete_memory.store.transactions import SqlStore

P = ParamSpec("P")


def blocking(command: Callable[P, Coroutine[None, None, None]]) -> Callable[P, None]:
    @wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        with asyncio.Runner() as runner:
            # Runner.run would hold back Ctrl-C until the next await: past a prompt or a download.
            runner.get_loop().run_until_complete(command(*args, **kwargs))

    return run


@asynccontextmanager
async def open_store(
    db: str | None, user: str = OWNER, policy: Policy = DEFAULT, *, create: bool = False
) -> AsyncIterator[Store]:
    """Ends the command with a message if the store is unusable, or the user unknown."""
    try:
        async with SqlStore.open(memory_location(db), create=create, policy=policy) as store:
            alike = names_like(user, await store.users(like=user))
            if user not in alike and not create:
                hints = (f"Did you mean {name!r}?" for name in alike)
                fail(f"there is no user {user!r}. {next(hints, 'See `oboete user list`.')}")
            yield store
    except UserError as error:
        fail(error, status=2)
    except StoreError as error:
        fail(error)


async def finish_erasing(store: Store) -> None:
    if not await store.scrub(patience=LOCK_WAIT):
        fail(
            "the words are still in the file's bytes: another program is reading it, or the disk"
            " is full. A running Oboete erases them as soon as it can; so does the next"
            " `oboete memory list`."
        )
