"""Checks the Host, the Origin and the bearer token of every HTTP request, before any route sees it."""

import json
import re
from collections.abc import Collection
from typing import Any

import anyio.to_thread
from anyio import CapacityLimiter
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memhelper.config import Config
from memhelper.errors import AccessError, DatabaseAwayError, NoStoreError, StoreError
from memhelper.server.access import FULL_ACCESS, Access, MissingRightError, Right
from memhelper.server.oauth import InvalidTokenError, Issuer, oauth_scope
from memhelper.server.tokens import SECRET_PREFIX, Token, access_of, read_tokens
from memhelper.server.visit import Visit
from memhelper.store.tokens import UnreadableTokensError

METRICS_PATH = "/metrics"

_ISSUER_THREADS = 8
_DATABASE_THREADS = 256  # so that no caller queues while each waits for a database that is away
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HOST = r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def json_response(content: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")


def insufficient_scope(issuer: Issuer, right: Right) -> Response:
    """Refuse an OAuth token in the way that has its client ask the issuer for more."""
    error = f"This token lacks the OAuth scope {oauth_scope(right)}. Ask the issuer for one that has it."
    return json_response({"error": error}, 403, {"WWW-Authenticate": issuer.challenge("insufficient_scope", right)})


def host_name(host: str) -> str | None:
    """The name or address in `name[:port]`, or None if it is anything else."""
    found = re.fullmatch(_HOST, host.lower())
    if not found:
        return None
    return found["ipv6"] or found["name"]


class Keys:
    """The tokens as they are now. Once a server has needed one, it needs one for as long as it runs."""

    def __init__(self, config: Config, required: bool) -> None:
        self.required = required
        self.visit: Visit | None = None
        self.are_remote = config.database is not None
        self._config = config
        self._complaint: str | None = None
        self._at_last_scrape: list[Token] | None = None

    def tokens(self, secret: str | None = None) -> list[Token]:
        """Read the tokens, or at least the one of this secret. Raises StoreError, and logs each new cause once."""
        try:
            tokens = read_tokens(self._config, secret)
        except StoreError as error:
            if isinstance(error, NoStoreError) and not self.required:
                return []
            if str(error) != self._complaint:
                self._config.log.warning(f"{error} Until then every call is refused.")
            if isinstance(error, UnreadableTokensError):
                self.required = True
            self._complaint = str(error)
            raise
        self._complaint = None
        if tokens is not None:
            self.required = True
        return tokens or []

    def access(self, secret: str | None) -> Access | None:
        """Find what the sender of this token, or of none, may reach. None means that they are refused."""
        if self.visit and secret and self.visit.has_token(secret):
            return self.visit.access
        return self._access_among(self.tokens(secret or ""), secret)

    def access_to_metrics(self, secret: str | None) -> Access | None:
        """Like `access`, but while the database is away, by the tokens as they were at the last scrape.

        The metrics hold no memory, and they are what tells an operator of the outage.
        """
        try:
            access = self.access(secret)
            if access is not None:
                self._at_last_scrape = self.tokens()
            return access
        except DatabaseAwayError:
            if self._at_last_scrape is None:
                raise
            return self._access_among(self._at_last_scrape, secret)

    def _access_among(self, tokens: list[Token], secret: str | None) -> Access | None:
        if secret is not None:
            # Even on an open server: whoever brings a token expects its limits, and must not get more.
            return access_of(secret, tokens)
        if self.required:
            return None
        return FULL_ACCESS


class Gate:
    """Leaves the caller's Access in `request.state.access`, except on the public paths, which hold no memory.

    `request.state.issuer` is the issuer if the token is one of its, and otherwise None.
    """

    def __init__(
        self, app: ASGIApp, keys: Keys, issuer: Issuer | None, hosts: Collection[str], public_paths: Collection[str]
    ) -> None:
        self._app = app
        self._keys = keys
        self._issuer = issuer
        self._issuer_threads = CapacityLimiter(_ISSUER_THREADS)  # a slow issuer must not hold up other callers
        self._database_threads = CapacityLimiter(_DATABASE_THREADS)
        self._hosts = hosts
        self._public_paths = public_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None
        if scope["type"] != "lifespan":
            refusal = self._check_sender(scope) or await self._check_token(scope)
        if refusal:
            await refusal(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check_sender(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = ",".join(headers.getlist("host")).lower()
        if host_name(host) not in (*_LOOPBACK_NAMES, *self._hosts, scope["server"][0]):
            return json_response({"error": "Unknown Host. Start the server with --public-host NAME."}, 421)
        for origin in headers.getlist("origin"):
            scheme, _, sender = origin.lower().partition("://")
            # A proxy may have replaced the Host. Another port of the same name is another site.
            if scheme not in ("http", "https") or not (sender == host or sender in self._hosts):
                return json_response({"error": "Pages of another Origin may not call this server."}, 403)
        return None

    async def _check_token(self, scope: Scope) -> Response | None:
        if scope["path"] in self._public_paths:
            return None
        secret = _bearer_token(Headers(scope=scope))
        if self._issuer and secret and not secret.startswith(SECRET_PREFIX):
            return await self._check_oauth_token(scope, self._issuer, secret)
        try:
            access = await self._access(scope["path"], secret)
        except DatabaseAwayError:  # its message names the database, and this caller is not known yet
            return json_response({"error": "The server cannot reach its database. Nothing was done. Try again."}, 503)
        except StoreError:
            return json_response({"error": "The server cannot read its tokens. Its log has the cause."}, 503)
        if access is None:
            error = "Send a valid token as 'Authorization: Bearer TOKEN'. 'memhelper token add' makes one."
            return self._unauthorized(error, has_token=secret is not None)
        scope["state"] = {**scope.get("state", {}), "access": access, "issuer": None}
        return None

    async def _access(self, path: str, secret: str | None) -> Access | None:
        find_access = self._keys.access
        if path == METRICS_PATH:
            find_access = self._keys.access_to_metrics
        if self._keys.are_remote:
            return await anyio.to_thread.run_sync(find_access, secret, limiter=self._database_threads)
        return find_access(secret)

    async def _check_oauth_token(self, scope: Scope, issuer: Issuer, token: str) -> Response | None:
        try:
            access = await anyio.to_thread.run_sync(issuer.access, token, limiter=self._issuer_threads)
        except InvalidTokenError as error:
            return self._unauthorized(str(error), has_token=True)
        except MissingRightError as error:
            return insufficient_scope(issuer, error.right)
        except AccessError as error:
            return json_response({"error": str(error)}, 403)
        except StoreError as error:
            return json_response({"error": str(error)}, 503)
        scope["state"] = {**scope.get("state", {}), "access": access, "issuer": issuer}
        return None

    def _unauthorized(self, error: str, has_token: bool) -> Response:
        challenge = 'Bearer realm="memhelper"'
        if self._issuer:
            challenge = self._issuer.challenge("invalid_token" if has_token else None)
        return json_response({"error": error}, 401, {"WWW-Authenticate": challenge})


def _bearer_token(headers: Headers) -> str | None:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    return secret.strip()
