"""Calls the JSON routes of `memhelper serve`, and raises the errors that the server met."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any
from uuid import UUID

import httpx2

from memhelper.errors import AccessError, ConfigError, MemhelperError, NotFoundError, StoreError, UsageError

ERROR_HEADER = "Memhelper-Error"  # names the class of an error

_ERRORS = {kind.__name__: kind for kind in (AccessError, ConfigError, NotFoundError, StoreError, UsageError)}
_GATE_ERRORS = {401: AccessError, 403: AccessError, 421: AccessError}
_MAX_NESTING = 30
_CONNECT_SECONDS = 5
_KEEP_ALIVE_SECONDS = 2  # well below the server's five, so that no request is sent on a connection that is closing


def error_name(error: MemhelperError) -> str:
    """Name the class that a client raises for this error."""
    return next((name for name, kind in _ERRORS.items() if isinstance(error, kind)), MemhelperError.__name__)


class Connection:
    """The way to one server. Safe across threads."""

    def __init__(self, url: str, token: str | None) -> None:
        address = _checked_url(url)
        self._url = str(address.copy_with(userinfo=b""))  # for messages
        headers = {"Content-Type": "application/json"}
        if token is not None:
            if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token.strip()):
                raise UsageError("token must be what 'memhelper token add' printed, or an OAuth access token.")
            headers["Authorization"] = f"Bearer {token.strip()}"
        # With a limit on connections, reads would queue behind calls that wait.
        limits = httpx2.Limits(max_connections=None, keepalive_expiry=_KEEP_ALIVE_SECONDS)
        self._client = httpx2.Client(base_url=address, headers=headers, limits=limits)

    def close(self) -> None:
        self._client.close()

    def call(self, name: str, arguments: Mapping[str, Any], seconds: float) -> Any:
        """Return a route's answer. A call is never repeated, since the server may have applied it."""
        body = json.dumps(_as_json(arguments), ensure_ascii=False).encode(errors="replace")
        timeout = httpx2.Timeout(seconds, connect=_CONNECT_SECONDS)
        try:
            response = self._client.post(f"api/{name}", content=body, timeout=timeout)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise StoreError(f"Cannot reach {self._url}: {error}. Check that 'memhelper serve' runs there.") from None
        except httpx2.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise StoreError(f"{self._url} did not answer {name}: {cause}. The call may have taken effect.") from None
        return self._answer_in(response, name)

    def _answer_in(self, response: httpx2.Response, name: str) -> Any:
        status = response.status_code
        if status == 413:
            raise UsageError(f"The arguments of {name} are larger than {self._url} takes. Split them.")
        try:
            answer = response.json()
        except ValueError:
            answer = None
        if isinstance(answer, dict) and status == 200:
            return answer
        if isinstance(answer, dict) and "error" in answer:
            if ERROR_HEADER in response.headers:
                raise _ERRORS.get(response.headers[ERROR_HEADER], MemhelperError)(answer["error"])
            if status in _GATE_ERRORS or status >= 500:
                raise _GATE_ERRORS.get(status, StoreError)(answer["error"])
        raise StoreError(
            f"{response.url.copy_with(userinfo=b'')} gave no answer to {name} (status {status}). "
            "Check that the URL is that of 'memhelper serve', without /mcp, and that the server is up to date."
        )


def _checked_url(url: str) -> httpx2.URL:
    advice = "url must be the address of 'memhelper serve', such as http://127.0.0.1:8765."
    try:
        address = httpx2.URL(url)
    except (httpx2.InvalidURL, TypeError):
        raise UsageError(advice) from None
    if address.scheme not in ("http", "https") or not address.host or address.query:
        raise UsageError(advice)
    return address


def _as_json(value: Any, depth: int = 0) -> Any:
    """Spell the paths, dates, sets and generators that Memhelper's methods take as JSON data."""
    if depth > _MAX_NESTING:
        raise UsageError(f"An argument is nested deeper than {_MAX_NESTING} levels.")
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return {str(key): _as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_as_json(item, depth + 1) for item in value]
    raise UsageError(f"A {type(value).__name__} cannot be sent to a server. Pass text, numbers, lists or mappings.")
