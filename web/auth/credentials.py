"""Whom a token or a session signs in, and for how long."""

import asyncio
import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal

from oboete_memory.service import Memory, StoreError

WATCH_SECONDS = 0.2  # between tries, while the store cannot tell whether one is revoked
LAPSE_SECONDS = 3600  # how soon the end of a session's lifetime, which nobody announces, is noticed
LOOKUP_SECONDS = 5  # after which a store counts as away
RECHECK_SECONDS = 0.25  # for which one that is away still holds up each message of a live call


@dataclass(frozen=True)
class Credential:
    kind: Literal["token", "session"]
    secret: str = field(repr=False)


class Credentials:
    """The stored tokens and sessions, and the owner's launch token, which is only in RAM."""

    def __init__(self, memory: Memory, launch_token: str | None) -> None:
        self._memory = memory
        self._accounts = memory.accounts
        self._launch_token = launch_token
        self._launch_session = ""
        self._store_is_away = False  # by the last look-up to end

    @asynccontextmanager
    async def launched(self) -> AsyncIterator[None]:
        """Tie the launch token to a stored session, so that revoking the owner ends it too.

        Nobody is ever given that session's secret.
        """
        self._launch_session = await self._accounts.sign_in_owner()
        try:
            yield
        finally:
            with suppress(StoreError):
                await self._accounts.sign_out(self._launch_session)

    async def user_for(self, credential: Credential) -> str | None:
        return await self._look_up(credential, LOOKUP_SECONDS)

    async def check_store(self) -> None:
        """Raises StoreError unless someone who came now could be looked up."""
        await self.user_for(Credential("session", ""))

    async def sign_in(self, token: str) -> str | None:
        """A new session's secret, or None if the token is dead."""
        if not self._is_launch_token(token):
            return await self._accounts.sign_in(token)
        secret = await self._accounts.sign_in_owner()
        # Asked afterwards, so that a revocation cannot fall between the check and the write.
        return secret if await self._accounts.user_for_session(self._launch_session) else None

    async def sign_out(self, session: Credential) -> None:
        await self._accounts.sign_out(session.secret)

    async def is_revoked(self, credential: Credential) -> bool:
        """For someone who is already in, whom a store that cannot answer must not throw out."""
        seconds = RECHECK_SECONDS if self._store_is_away else LOOKUP_SECONDS
        try:
            return not await self._look_up(credential, seconds)
        except StoreError:
            return False

    async def until_revoked(self, credential: Credential) -> None:
        """Outlasts any trouble with the store."""
        while True:
            with suppress(StoreError):
                return await self.while_vouched_for(credential)
            await asyncio.sleep(WATCH_SECONDS)

    async def while_vouched_for(self, credential: Credential) -> None:
        """Returns once it is revoked. Raises StoreError as soon as the store cannot tell."""
        if not (user := await self.user_for(credential)):
            return
        with self._memory.watching(user) as woken:
            while await self.user_for(credential):
                with suppress(TimeoutError):
                    async with asyncio.timeout(LAPSE_SECONDS):
                        await woken.wait()
                woken.clear()

    async def _look_up(self, credential: Credential, seconds: float) -> str | None:
        try:
            async with asyncio.timeout(seconds):
                user_id = await self._holder_of(credential)
        except (StoreError, TimeoutError) as error:
            self._store_is_away = True
            if isinstance(error, StoreError):
                raise
            raise StoreError("away", "The store did not answer in time.") from None
        self._store_is_away = False
        return user_id

    async def _holder_of(self, credential: Credential) -> str | None:
        if credential.kind == "session":
            return await self._accounts.user_for_session(credential.secret)
        if self._is_launch_token(credential.secret):
            return await self._accounts.user_for_session(self._launch_session)
        return await self._accounts.user_for_token(credential.secret)

    def _is_launch_token(self, token: str) -> bool:
        if not self._launch_token:
            return False
        return hmac.compare_digest(token.encode(errors="replace"), self._launch_token.encode())
