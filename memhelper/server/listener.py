"""Opens the server's socket, if it is safe to listen there."""

import ipaddress
import socket
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn
from starlette.types import ASGIApp

from memhelper.config import Config
from memhelper.errors import DatabaseAwayError, MemhelperError, NoStoreError, UsageError
from memhelper.server.gate import Keys, host_name
from memhelper.server.tokens import read_tokens

_GRACE_SECONDS = 5


class Listener(NamedTuple):
    socket: socket.socket
    keys: Keys
    hosts: frozenset[str]  # what Host and Origin may name besides loopback

    @property
    def url(self) -> str:
        address, port = self.socket.getsockname()[:2]
        if ":" in address:  # IPv6
            address = f"[{address}]"
        return f"http://{address}:{port}"

    def serve(self, app: ASGIApp) -> None:
        settings = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        uvicorn.Server(settings).run([self.socket])


def listen(config: Config, host: str, port: int, public_hosts: Sequence[str]) -> Listener:
    """Bind the address. Without tokens, only loopback is allowed."""
    hosts = {name for public in public_hosts for name in _names(public)}
    if config.oauth:
        hosts.update(_names(urlsplit(config.oauth.resource).netloc))
    family, address = _resolve(host, port)
    is_private = ipaddress.ip_address(address).is_loopback and not public_hosts
    tokens = None
    is_away = False
    try:
        tokens = read_tokens(config)
    except NoStoreError:  # a server may start before the first worker
        pass
    except DatabaseAwayError:  # or before the database. Each call reads the tokens, and is refused until that works.
        is_away = True
    if not (is_private or tokens or config.oauth or is_away):
        reached = public_hosts[0] if public_hosts else address
        raise UsageError(f"Other machines could reach {reached}, so it needs tokens. Run 'memhelper token add NAME'.")
    try:
        bound = socket.create_server((address, port), family=family)
    except OSError as error:
        raise MemhelperError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from None
    # Accepted sockets inherit it. Without it, each answer on a kept connection waits for a delayed acknowledgement.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if host_name(host) not in (None, "localhost", "127.0.0.1"):
        hosts.add(host.lower())
    needs_token = tokens is not None or config.oauth is not None or not is_private
    return Listener(bound, Keys(config, needs_token), frozenset(hosts))


def _names(public_host: str) -> tuple[str, str]:
    """The name for Host, and the name with its port for Origin."""
    name = host_name(public_host)
    if not name:
        raise UsageError(f"--public-host takes NAME or NAME:PORT, such as memory.example.com, not '{public_host}'.")
    return name, public_host.lower()


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, str]:
    if not 0 <= port <= 65535:
        raise UsageError(f"--port must be from 0 to 65535, not {port}.")
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UsageError(f"--host '{host}' is no address of this machine. Try 127.0.0.1, or 0.0.0.0 for all.") from None
    family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    return family, str(address[0])
