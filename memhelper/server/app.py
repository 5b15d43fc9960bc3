"""The routes of `memhelper serve`."""

from collections.abc import Collection
from functools import partial

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from memhelper.console import Console
from memhelper.server.endpoints import json_route
from memhelper.server.explorer.routes import data_routes, page_routes
from memhelper.server.gate import Gate, Keys, json_response
from memhelper.server.mcp import build_server
from memhelper.server.tools import Tools

MAX_REQUEST_BYTES = 4 * 1024 * 1024
JSON_TOOLS = ("grab", "inject", "show")


def build_app(memory: Console, keys: Keys, hosts: Collection[str], scope: str | None, allow_propose: bool) -> ASGIApp:
    """Put the MCP server, the JSON routes and the explorer behind the gate. `scope` is for calls that name none."""
    log = memory.config.log
    tools = Tools(memory, scope, allow_propose)
    # Without sessions every request stands on its own token, so revoking one takes effect at once.
    sessions = StreamableHTTPSessionManager(
        build_server(tools, lambda context: context.request.state.access, log),
        json_response=True,
        stateless=True,
        max_request_body_size=MAX_REQUEST_BYTES,
    )

    async def health(request: Request) -> Response:
        return json_response({"status": "ok"})

    def ready(request: Request) -> Response:
        try:
            keys.tokens()
            memory.grab("", 0)
        except Exception:
            return json_response({"status": "unavailable"}, 503)
        return json_response({"status": "ready"})

    public = [Route("/health", health), Route("/ready", ready), *page_routes()]
    guarded = [
        Route("/mcp", StreamableHTTPASGIApp(sessions)),
        *(json_route(f"/api/{name}", partial(tools.call, name), log) for name in JSON_TOOLS),
        *data_routes(memory, scope),
    ]
    app = Starlette(
        routes=[*public, *guarded], lifespan=lambda _: sessions.run(), exception_handlers={HTTPException: _no_route}
    )
    return Gate(RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES), keys, hosts, {route.path for route in public})


def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    headers = dict(error.headers or {})
    advice = "There are /mcp, /api/grab, /api/inject, /api/show."
    if "Allow" in headers:
        advice = f"Use {headers['Allow']}."
    return json_response({"error": f"{error.detail}. {advice}"}, error.status_code, headers)
