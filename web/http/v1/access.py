"""What every request under /v1 passes: the bots' own token, the rate, and whose memory it is."""

import asyncio
import hmac
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from oboete_memory.scribe import MAX_ID
from oboete_memory.service import StoreError
from oboete_memory.store.tables import MAX_USER_ID
from web import limits
from web.protocol.api import TIME_ZONES
from web.protocol.bots import STATUSES, Code, Error, Failure
from web.protocol.problems import reply

BURST_SECONDS = 4  # So many seconds' worth of requests may come at once.

Model = TypeVar("Model", bound=BaseModel)


class Refusal(Exception):
    """An error for the bot's developer. The message holds nobody's words."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code: Code = code

    def response(self) -> web.Response:
        status = STATUSES[self.code]
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return reply(Failure(error=Error(message=str(self), type=kind, code=self.code)), status)


@dataclass(frozen=True)
class User:
    id: str  # as it is stored
    region: str | None = None  # for helplines
    time_zone: str | None = None


def guarded(routes: Iterable[web.RouteDef], token: str, per_second: int) -> list[web.RouteDef]:
    """The same routes behind the token, and one rate for them all."""
    rate = limits.Rate(per_second, per_second * BURST_SECONDS)

    def guard(handler: Handler) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            try:
                _authorise(request, token)
                if not rate.allows():
                    raise Refusal("too_fast", "Too many requests. Slow down.")
                return await handler(request)
            except Refusal as refusal:
                return refusal.response()
            except StoreError as error:  # Its own message says where the store is.
                return Refusal("store", f"The store can't be used ({error.reason}).").response()

        return handle

    return [web.route(each.method, each.path, guard(each.handler)) for each in routes]


def identify(request: web.Request, named_in_body: str | None = None) -> User:
    app, user = id_in(request, "X-Sdk-App-Id"), id_in(request, "X-User-Id")
    if not (user := user or checked_id(named_in_body or "")):
        raise Refusal("no_user", "Say whose memory to use, in X-User-Id.")
    region = request.headers.get("X-Region", "").strip().upper()
    if not re.fullmatch("([A-Z]{2})?", region):
        raise Refusal("bad_request", "X-Region is a country's two letters, such as JP or GB.")
    time_zone = request.headers.get("X-Time-Zone", "").strip() or None
    if time_zone and time_zone not in TIME_ZONES:
        raise Refusal("bad_request", "X-Time-Zone is a zone's name, such as Asia/Tokyo.")
    # No name that can sign in has a colon, so the two kinds of user never meet.
    user_id = "gateway:" + "/".join(quote(each, safe="@") for each in (app, user) if each)
    if len(user_id) > MAX_USER_ID:
        raise Refusal("bad_id", f"A user's id is up to {MAX_USER_ID} characters, percent-encoded.")
    return User(user_id, "GB" if region == "UK" else region or None, time_zone)


def id_in(request: web.Request, header: str) -> str:
    """Empty if there is none. Of two, a proxy might route by one and the server use the other."""
    given, *more = dict.fromkeys(request.headers.getall(header, [""]))
    if more:
        raise Refusal("bad_id", f"{header} was given twice.")
    return checked_id(given)


async def read_body(request: web.Request, model: type[Model]) -> Model:
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            return model.model_validate_json(await request.read())
    except web.HTTPRequestEntityTooLarge:
        raise Refusal("too_large", "The body is over 1 MiB. Send no history.") from None
    except TimeoutError:
        raise Refusal("too_slow", "The body did not arrive in time.") from None
    except web.RequestPayloadError:
        raise Refusal("bad_request", "The body is broken.") from None
    except ValidationError as error:
        raise _invalid(error) from None


def read_query(request: web.Request, model: type[Model]) -> Model:
    try:
        return model.model_validate(dict(request.query))
    except ValidationError as error:
        raise _invalid(error) from None


def _authorise(request: web.Request, token: str) -> None:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    same = hmac.compare_digest(given.encode(errors="replace"), token.encode())
    if scheme.lower() != "bearer" or not same:
        raise Refusal("invalid_api_key", "Give OBOETE_GATEWAY_TOKEN as the API key.")


def checked_id(identifier: str) -> str:
    if len(identifier) > MAX_ID or not identifier.isprintable():
        raise Refusal("bad_id", f"An id is up to {MAX_ID} printable characters.")
    return identifier


def _invalid(error: ValidationError) -> Refusal:
    fault = error.errors()[0]
    where = ".".join(map(str, fault["loc"])) or "body"
    too_large = (where, fault["type"]) == ("text", "string_too_long")
    return Refusal("too_large" if too_large else "bad_request", f"{where}: {fault['msg']}")
