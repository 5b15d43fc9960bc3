"""Tells an MCP client that its OAuth token is too weak for a call, with the 403 that the specification asks for."""

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memhelper.server.gate import insufficient_scope


class StepUp:
    """Stands before the MCP server, and stops a call of `propose` with an OAuth token that may not write."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if request.state.issuer is None or request.state.access.may_propose:
            await self._app(scope, receive, send)
            return
        if await _calls_propose(request):
            await insufficient_scope(request.state.issuer, "write")(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": await request.body(), "more_body": False}]

        async def receive_again() -> Message:
            if unread:
                return unread.pop()
            return await receive()

        await self._app(scope, receive_again, send)


async def _calls_propose(request: Request) -> bool:
    try:
        message = await request.json()
        return bool(message["method"] == "tools/call" and message["params"]["name"] == "propose")
    except (ValueError, TypeError, LookupError, RecursionError):  # the MCP server says what is wrong with it
        return False
