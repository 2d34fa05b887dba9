"""The network between a client and a server on loopback, with the faults that a test asks for."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Relay:
    def __init__(self, server_port):
        self.port = None
        self.refusing = False  # Each new connection is closed at once.
        self.silent = False  # Whatever is sent is lost.
        self.cut_at = None  # When a client sends these bytes, its end is closed. They are `held`.
        self.held = None
        self._server_port = server_port
        self._writers, self._tasks = set(), set()

    @classmethod
    @asynccontextmanager
    async def open(cls, server_port):
        relay = cls(server_port)
        async with await asyncio.start_server(relay._serve, "127.0.0.1", 0) as server:
            relay.port = server.sockets[0].getsockname()[1]
            try:
                yield relay
            finally:
                relay.cut()
                await asyncio.gather(*relay._tasks)

    def cut(self):
        while self._writers:
            self._writers.pop().close()

    def deliver_held(self):
        writer, data = self.held
        writer.write(data)

    async def _serve(self, client_reader, client):
        self._tasks.add(asyncio.current_task())
        if self.refusing:
            client.close()
            return
        server_reader, server = await asyncio.open_connection("127.0.0.1", self._server_port)
        self._writers |= {client, server}
        await asyncio.gather(
            self._carry(client_reader, server, client), self._carry(server_reader, client)
        )

    async def _carry(self, reader, writer, client=None):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                if client and self.cut_at and self.cut_at in data:
                    self.cut_at, self.held = None, (writer, data)
                    client.close()
                    return
                if not self.silent:
                    writer.write(data)
        writer.close()
