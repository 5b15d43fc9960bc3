"""The token that `serve --open` makes for the person who ran it.

It exists only in the server's memory, so it ends with the server, and callers that needed no token still need none.
The browser's address, which a history or a list of processes may show, holds only a code that is exchanged for it once.
"""

import hmac
import secrets
import threading
import time

from fastapi import APIRouter, Request, Response

from memhelper.console import Console
from memhelper.server.access import Access
from memhelper.server.tokens import SECRET_PREFIX

_CODE_MINUTES = 10


class Visit:
    """`memory` is what the person's own commands see, which includes their personal store."""

    def __init__(self, memory: Console) -> None:
        self.memory = memory
        self.access = Access(name="this visit", may_propose=False, limits=None, may_review=True)
        self._code = secrets.token_urlsafe(32)
        self._secret = SECRET_PREFIX + secrets.token_urlsafe(32)
        self._code_ends = time.monotonic() + 60 * _CODE_MINUTES
        self._is_exchanged = threading.Lock()  # taken once, and never released

    def link(self, server_url: str) -> str:
        """The code stands after the #, which a browser sends to no server and in no referrer."""
        local_url = server_url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
        return f"{local_url}/#/review?visit={self._code}"

    def exchange(self, code: bytes) -> str | None:
        """Return the token to the first caller who brings the code in time."""
        is_valid = hmac.compare_digest(code, self._code.encode()) and time.monotonic() < self._code_ends
        if is_valid and self._is_exchanged.acquire(blocking=False):
            return self._secret
        return None

    def has_token(self, secret: str) -> bool:
        return hmac.compare_digest(secret.encode(), self._secret.encode())


def visit_route(visit: Visit | None) -> APIRouter:
    """The route that takes the code as its body, and answers with the token. It needs no token itself."""
    router = APIRouter(include_in_schema=False)

    @router.post("/internal/visit")
    async def exchange(request: Request) -> Response:
        secret = visit.exchange(await request.body()) if visit else None
        if secret is None:
            return Response("This link has been used, or is too old. Run 'memhelper serve --open' again.", 403)
        return Response(secret, media_type="text/plain")

    return router
