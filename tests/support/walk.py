"""Trying every route of the server that needs a sign-in."""

import sqlite3
from contextlib import closing

from web.config import ServerConfig
from web.http.server import build_app

PUBLIC_ROUTES = {("POST", "/api/session")} | {
    (method, path)
    for method in ("GET", "HEAD")
    for path in ("/", "/page", "/page/lang/index.js", "/healthz")
}


def dump(db):
    with closing(sqlite3.connect(db)) as connection:
        return list(connection.iterdump())


async def walk(server, who, ids, **options):
    """Each route's path, status and body, aimed at each of these ids."""
    app = build_app(ServerConfig(), server.service, server.memory)
    body = {"paused": True, "lang": "ja", "type": "offer", "sdp": "v=0"}
    body |= {"key": "favorite_topic", "value": "kites"}
    answers = []
    for route in app.router.routes():
        if (route.method, route.resource.canonical) in PUBLIC_ROUTES:
            continue
        for path in {route.resource.canonical.replace("{id}", id) for id in ids}:
            async with server.request(route.method, path, who, json=body, **options) as reply:
                answers.append((path, reply.status, await reply.content.readany()))
    assert len(answers) > 15
    return answers
