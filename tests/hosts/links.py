"""Other ways to the test's database: a link that loses a commit's answer, and a standby."""

import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import quote

from tests.databases import PASSWORD, USER, Postgres


class LossyLink(socketserver.ThreadingTCPServer):
    """Relays to PostgreSQL. It lets the commit of the first request through, and then hangs up without the answer."""

    daemon_threads = True

    def __init__(self, database, *, stays_down):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target = ("127.0.0.1", database.server.port)
        self.url = database.url_at(*self.server_address)
        self.stays_down = stays_down
        self.before_hanging_up = lambda: None
        self.has_lost = False
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        link = self.server
        client = self.request
        has_inserted = False
        with suppress(OSError), socket.create_connection(link.target) as postgres:
            while not (link.has_lost and link.stays_down):
                [source, *_], _, _ = select.select([client, postgres], [], [])
                data = source.recv(65536)
                if not data:
                    return
                if source is postgres:
                    client.sendall(data)
                    continue
                postgres.sendall(data)
                has_inserted |= b"INSERT INTO inbox" in data
                if has_inserted and b"COMMIT\0" in data and not link.has_lost:
                    postgres.recv(65536)
                    link.before_hanging_up()
                    link.has_lost = True
                    return


class Standby(Postgres):
    """A server that follows another by streaming replication."""

    def __init__(self, primary):
        self.primary = primary
        self.programs = primary.programs
        super().__init__()
        self.start()

    def install(self):
        url = f"postgresql://{USER}:{quote(PASSWORD, safe='')}@127.0.0.1:{self.primary.port}"
        self.run(self.programs / "pg_basebackup", "-d", url, "-D", "data", "-R", "-c", "fast", "--no-sync")

    close = Postgres.remove
