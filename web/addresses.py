"""Questions about hosts and URLs."""

import ipaddress
import socket

from yarl import URL


def ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = ip_address(host)
    return address.is_loopback if address else host == "localhost"


def is_origin(text: str) -> bool:
    try:
        url = URL(text)
        return url.scheme in ("http", "https") and bool(url.host) and url.path_qs in ("", "/")
    except ValueError:
        return False


def is_own_address(host: str) -> bool:
    address = ip_address(host)
    if not address or address.is_unspecified:
        return False
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.bind((host, 0))
    except OSError:
        return False
    return True


def own_url(host: str, port: int, tls: bool) -> str:
    """Where a browser on this machine finds a server that listens there."""
    name = "localhost" if host in ("127.0.0.1", "0.0.0.0", "::") else host
    return str(URL.build(scheme="https" if tls else "http", host=name, port=port))


def sign_in_link(page: str, token: str, lang: str | None = None, server: str | None = None) -> str:
    """Browsers do not send a fragment, so the token reaches no access log, not even a proxy's.

    `server` is the only one among several that knows the token.
    """
    query = f"?lang={lang}" if lang else ""
    only_at = f"server={server}&" if server else ""
    return f"{page.rstrip('/')}/{query}#{only_at}token={token}"
