"""What a vendor's API must provide, and what the vendors have in common."""

import re
from collections.abc import AsyncGenerator, Sequence
from typing import Any, NamedTuple, Protocol

import httpx2

from agent.chat.model import Reason, Utterance

Options = dict[str, Any]


class Wish(NamedTuple):
    """Something to ask for that a server may refuse."""

    named: str  # a pattern for a complaint about it, which seldom has the field's own name
    choices: tuple[Options, ...]  # the request fields that ask for it, from best to worst


class Failure(Exception):
    """A request failed. The complaint may quote the user or the key, so it is never shown."""

    def __init__(self, reason: Reason, status: int | None = None, complaint: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status
        self.complaint = complaint.lower()


class Vendor(Protocol):
    """One API, with no deadlines and no retries. Every method fails by raising Failure."""

    model: str
    host: str
    key_variable: str
    model_variable: str
    hosted: bool  # A service has a quota, keeps its models loaded, and answers in parallel.
    wishes: tuple[Wish, ...]

    def stream(
        self, system: str, turns: Sequence[Utterance], options: Options
    ) -> AsyncGenerator[str, None]:
        """Yield the reply's text, and "" only for a thought. Cancelling a read disconnects."""

    async def ask_json(
        self, system: str, text: str, schema: dict[str, Any], options: Options
    ) -> str: ...

    async def vouches(self) -> bool:
        """Whether the key and the model are known to be good without generating anything."""

    async def close(self) -> None: ...


_STATUSES: dict[int, Reason] = {
    401: "bad_key",
    402: "rate_limited",
    403: "bad_key",
    404: "bad_model",
    408: "timeout",
    429: "rate_limited",
    504: "timeout",
}
# Some servers answer a plain 400 to all of these.
_COMPLAINTS: dict[Reason, re.Pattern[str]] = {
    "bad_key": re.compile(r"api_key_invalid|api key (not valid|expired)|(valid|incorrect) api key"),
    "bad_model": re.compile(r"model_not_found|(invalid|unknown|not a valid|unexpected) model"),
    "blocked": re.compile(r"content_filter|content_policy"),
}


def refusal(status: int, complaint: str) -> Failure:
    """The meaning of an HTTP error."""
    if status in _STATUSES or status >= 500:
        return Failure(_STATUSES.get(status, "unavailable"), status)
    named = (reason for reason, words in _COMPLAINTS.items() if words.search(complaint.lower()))
    return Failure(next(named, "bad_request"), status, complaint)


def host_of(url: str) -> str:
    return httpx2.URL(url).netloc.decode()


def http_client(url: str) -> httpx2.AsyncClient:
    """A client that follows no redirect, and keeps its connection warm between turns."""
    local = httpx2.URL(url).host in ("localhost", "127.0.0.1", "::1")
    return httpx2.AsyncClient(
        timeout=None,
        limits=httpx2.Limits(max_connections=200, keepalive_expiry=120),
        trust_env=not local,  # words for this machine must not travel through a proxy
    )
