"""What every request passes through on its way in, and every response on its way out."""

import logging
from collections.abc import Container

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from oboete_memory.preferences import OWNER
from oboete_memory.service import StoreError
from web.auth.access import VISITOR, Authenticator
from web.protocol.problems import Refusal
from web.telemetry import Telemetry

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; media-src 'self'; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cache-Control": "no-store",  # what is forgotten must not survive in a browser's cache
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",  # with no-referrer, our own page may send `Origin: null`
    "X-Content-Type-Options": "nosniff",
    "Server": "Oboete",
}


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)


def guard(
    authenticator: Authenticator, telemetry: Telemetry, public: Container[web.AbstractRoute]
) -> Middleware:
    """Every route that is not among the `public` ones needs a sign-in."""

    async def admit(request: web.Request) -> None:
        authenticator.refuse_foreign(request)
        # By the route that matched, since one path has many spellings.
        route = request.match_info.route
        if route in public or not route.resource:  # with no resource, all it does is refuse
            return
        visitor = request[VISITOR] = await authenticator.admit(request)
        if route.resource.canonical == "/metrics" and visitor.user_id != OWNER:
            raise Refusal("owner_only", "Only the owner may read the metrics.")

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            await admit(request)
            return await handler(request)
        except Refusal as error:
            refusal = error
        except StoreError as error:  # its own message names a path on the server
            refusal = Refusal("store", f"The store cannot be used ({error.reason}).")
        except web.HTTPNotFound:
            refusal = Refusal("not_found", "There is nothing at this path.")
        except web.HTTPMethodNotAllowed:
            refusal = Refusal("wrong_method", "This path takes another method.")
        except (web.HTTPException, ConnectionError):
            raise
        except Exception as error:
            telemetry.fault(error)
            refusal = Refusal("internal", "Something failed on the server.")
        telemetry.refused(refusal.reason)
        return refusal.response()

    return middleware


def protocol_logger() -> logging.Logger:
    """A logger for aiohttp, whose reports quote a malformed request, cookie and all."""
    logger = logging.getLogger("oboete.http")
    logger.addFilter(_without_exception)
    return logger


def _without_exception(record: logging.LogRecord) -> bool:
    record.exc_info = None
    return True
