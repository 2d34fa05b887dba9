"""How a request is read, and how it is refused."""

import asyncio
from typing import Literal, TypeVar

from aiohttp import web
from pydantic import BaseModel, ValidationError

from web import limits
from web.protocol.api import DisplacementProblem, Problem, SavedView

Reason = Literal[
    "bad_request",
    "bad_offer",
    "signed_out",
    "bad_link",
    "foreign",
    "owner_only",
    "not_found",
    "wrong_method",
    "too_slow",
    "other_user",
    "already_saved",
    "would_displace",
    "too_large",
    "empty",
    "too_long",
    "not_plain_text",
    "sensitive",
    "date_unclear",
    "wrong_for_kind",
    "too_fast",
    "internal",
    "busy",
    "not_ready",
    "no_calls",
    "closing",
    "store",
]

STATUSES: dict[Reason, int] = {
    "bad_request": 400,
    "bad_offer": 400,
    "signed_out": 401,
    "bad_link": 401,
    "foreign": 403,
    "owner_only": 403,
    "not_found": 404,
    "wrong_method": 405,
    "too_slow": 408,
    "other_user": 409,
    "already_saved": 409,
    "would_displace": 409,
    "too_large": 413,
    "empty": 422,
    "too_long": 422,
    "not_plain_text": 422,
    "sensitive": 422,
    "date_unclear": 422,
    "wrong_for_kind": 422,
    "too_fast": 429,
    "internal": 500,
    "busy": 503,
    "not_ready": 503,
    "no_calls": 503,
    "closing": 503,
    "store": 503,
}

Body = TypeVar("Body", bound=BaseModel)


class Refusal(Exception):
    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    def response(self) -> web.Response:
        return reply(Problem(reason=self.reason, message=str(self)), STATUSES[self.reason])


class WouldDisplace(Refusal):
    def __init__(self, displaces: list[SavedView]) -> None:
        super().__init__("would_displace", "That would erase something that is saved.")
        self._displaces = displaces

    def response(self) -> web.Response:
        body = DisplacementProblem(reason=self.reason, message=str(self), displaces=self._displaces)
        return reply(body, STATUSES[self.reason])


def reply(body: BaseModel, status: int = 200) -> web.Response:
    return web.json_response(text=body.model_dump_json(), status=status)


async def read_body(request: web.Request, model: type[Body]) -> Body:
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            raw = await request.clone(client_max_size=limits.MAX_BODY_BYTES).read()
        return model.model_validate_json(raw)
    except TimeoutError:
        raise Refusal("too_slow", "The request's body did not arrive in time.") from None
    except web.HTTPRequestEntityTooLarge:
        raise Refusal("too_large", f"A body may have {limits.MAX_BODY_BYTES} bytes.") from None
    except web.RequestPayloadError:
        raise Refusal("bad_request", "The request's body is broken.") from None
    except ValidationError as error:
        raise _invalid(error) from None


def read_query(request: web.Request, model: type[Body]) -> Body:
    try:
        return model.model_validate(dict(request.query))
    except ValidationError as error:
        raise _invalid(error) from None


def _invalid(error: ValidationError) -> Refusal:
    first = error.errors()[0]
    return Refusal("bad_request", f"{first['loc'][0] if first['loc'] else 'body'}: {first['msg']}.")
