"""The nginx on PATH, on loopback, with all its files in one folder."""

import socket
import ssl
import subprocess
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass

import aiohttp

from tests.support.data import TESTS
from tests.support.echo_service import until
from tests.support.namespaces import require

DEPLOYED = TESTS.parent / "deploy/nginx.conf"
FRAME = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log warn;
events {{}}
http {{
    access_log off;
    client_body_temp_path tmp;
    proxy_temp_path tmp;
    fastcgi_temp_path tmp;
    uwsgi_temp_path tmp;
    scgi_temp_path tmp;
    {site}
}}
"""
MAKE_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=oboete"
    " -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem"
)


def spare_ports(count):
    with ExitStack() as stack:
        spares = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [spare.getsockname()[1] for spare in spares]


@asynccontextmanager
async def nginx(folder, site):
    """`site` goes into the `http` block."""
    require("nginx")
    config = folder / "nginx.conf"
    config.write_text(FRAME.format(site=site))
    with subprocess.Popen(["nginx", "-p", folder, "-c", config, "-e", "stderr"]) as process:
        try:
            await until((folder / "nginx.pid").exists)  # written once it listens
            yield
        finally:
            process.terminate()


@dataclass(frozen=True)
class Front:
    url: str
    ports: dict[str, int]  # at which nginx looks for each server, by its id
    http: aiohttp.ClientSession  # trusts the certificate, and keeps no cookies


@asynccontextmanager
async def deployed_nginx(folder):
    """deploy/nginx.conf, with nothing changed but addresses and paths. No server is started."""
    require("openssl")
    subprocess.run(MAKE_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    own, a, b = spare_ports(3)
    site = DEPLOYED.read_text()
    for theirs, ours in {
        "10.0.0.11:8765": f"127.0.0.1:{a}",
        "10.0.0.12:8765": f"127.0.0.1:{b}",
        "listen 443": f"listen 127.0.0.1:{own}",
        "/etc/oboete": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    connector = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=folder / "cert.pem"))
    async with (
        aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar()) as http,
        nginx(folder, site),
    ):
        yield Front(f"https://localhost:{own}", {"a": a, "b": b}, http)
