"""How the server is set up, and what follows from that."""

import os
import ssl
from pathlib import Path

from pydantic import BaseModel, ConfigDict, SecretStr

from oboete_memory.lang import Lang
from web.addresses import is_loopback, is_origin, is_own_address

CALLS_PER_CORE = 2


class CannotServe(Exception):
    """The server did not start. The message is one sentence for its user."""


class ServerConfig(BaseModel):
    model_config = ConfigDict(frozen=True)

    lang: Lang = "en"
    host: str = "127.0.0.1"
    port: int = 8765
    ice_address: str | None = None
    public_url: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    stun_url: str | None = None
    turn_url: str | None = None
    turn_secret: SecretStr | None = None
    max_calls: int | None = None
    server_id: str | None = None  # given only to one of several servers behind a proxy

    @property
    def private(self) -> bool:
        """Whether the server is meant for this machine alone."""
        return is_loopback(self.host) and not self.public_url

    @property
    def call_limit(self) -> int:
        return self.max_calls or CALLS_PER_CORE * (os.cpu_count() or 1)

    def check(self) -> None:
        """Find now the mistakes that would otherwise show as calls that never connect."""
        if self.public_url and not is_origin(self.public_url):
            raise CannotServe("--public-url must be like https://oboete.example, with no path.")
        if self.stun_url and _ice_scheme(self.stun_url) != "stun":
            raise CannotServe("--stun-url must be like stun:turn.example:3478.")
        if self.turn_url and _ice_scheme(self.turn_url) not in ("turn", "turns"):
            raise CannotServe("--turn-url must be like turn:turn.example:3478.")
        if bool(self.turn_url) != bool(self.turn_secret):
            raise CannotServe("--turn-url and OBOETE_TURN_SECRET must be given together.")
        if self.ice_address and not is_own_address(self.ice_address):
            raise CannotServe(f"--ice-address {self.ice_address} is no IP address of this machine.")

    def tls(self) -> ssl.SSLContext | None:
        if not self.tls_cert and not self.tls_key:
            return None
        if not self.tls_cert or not self.tls_key:
            raise CannotServe("--tls-cert and --tls-key must be given together.")
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.tls_cert, self.tls_key, password="")  # never prompt
        except OSError as error:
            raise CannotServe(
                f"Cannot use {self.tls_cert} and {self.tls_key} as a PEM certificate"
                f" and its unencrypted key: {error.strerror}."
            ) from error
        return context


def _ice_scheme(url: str) -> str | None:
    from aiortc.rtcicetransport import parse_stun_turn_uri  # slow to import, and seldom needed

    try:
        return str(parse_stun_turn_uri(url)["scheme"])
    except ValueError:
        return None
