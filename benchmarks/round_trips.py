"""A relay on loopback that counts how often clients wait for PostgreSQL."""

import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

_ASKS_FOR_ANSWER = b"QS"  # the protocol's messages Query and Sync, each of which a client waits on
_HEADER = 5  # bytes: a message's letter, and its length


class CountingRelay(socketserver.ThreadingTCPServer):
    """Give clients its `url` in place of the database's. That one must name a host and a port, and need no TLS."""

    daemon_threads = True

    def __init__(self, database_url: str) -> None:
        super().__init__(("127.0.0.1", 0), _Link)
        address = urlsplit(database_url)
        self.target = (address.hostname, address.port)
        login, _, _ = address.netloc.rpartition("@")
        own = address._replace(netloc=f"{login}@127.0.0.1:{self.server_address[1]}")
        self.url = own._replace(query="sslmode=disable&gssencmode=disable").geturl()
        self.round_trips = 0
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Link(socketserver.BaseRequestHandler):
    def handle(self) -> None:
        client = self.request
        unread = b"\0"  # the first message has no letter
        with suppress(OSError), socket.create_connection(self.server.target) as postgres:
            for side in (client, postgres):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                (source, *_), _, _ = select.select([client, postgres], [], [])
                data = source.recv(1 << 20)
                if not data:
                    return
                if source is client:
                    unread = self._count(unread + data)
                    postgres.sendall(data)
                else:
                    client.sendall(data)

    def _count(self, data: bytes) -> bytes:
        """Count among the whole messages, and return the rest."""
        while len(data) >= _HEADER and len(data) >= (size := 1 + int.from_bytes(data[1:_HEADER])):
            self.server.round_trips += data[0] in _ASKS_FOR_ANSWER
            data = data[size:]
        return data
