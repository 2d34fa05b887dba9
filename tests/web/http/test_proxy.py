"""Real nginx, told nothing but where to pass requests, in front of a server with no settings."""

from dataclasses import replace

import pytest

from tests.support.echo_service import LAUNCH_TOKEN, NOBODY
from tests.support.nginx import nginx, spare_ports
from tests.support.walk import dump, walk

SITE = """
server {{
    listen 127.0.0.1:{port};
    location / {{
        proxy_pass {upstream};
        {directive}
    }}
}}
"""


# nginx spoke HTTP/1.0 to its upstream until 1.29.7, and has spoken 1.1 since.
@pytest.fixture(params=["", "proxy_http_version 1.1;"], ids=["bare", "HTTP/1.1"])
async def proxied(request, server, tmp_path):
    """The server, as it is seen through nginx."""
    (port,) = spare_ports(1)
    upstream = server.url.replace("localhost", "127.0.0.1")
    async with nginx(tmp_path, SITE.format(port=port, upstream=upstream, directive=request.param)):
        yield replace(server, url=f"http://127.0.0.1:{port}")


async def test_a_visitor_gets_nothing_until_they_sign_in(proxied, db):
    ids = [
        await proxied.save("owner", "I love zithers"),
        await proxied.propose("owner", "I love yaks"),
    ]
    before = dump(db)
    answers = await walk(proxied, NOBODY, ids)
    assert {status for _, status, _ in answers} == {401}
    assert not any(b"zithers" in body or b"yaks" in body for _, _, body in answers)
    assert dump(db) == before

    browser = await proxied.sign_in(LAUNCH_TOKEN)
    assert "zithers" in await (await proxied.ask("GET", "/api/memory", browser)).text()
