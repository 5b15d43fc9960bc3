"""The routes of `memhelper serve`."""

from collections.abc import Collection
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import ASGIApp

from memhelper.console import Console
from memhelper.server.explorer.routes import data_routes, page_routes
from memhelper.server.gate import Gate, Keys, json_response
from memhelper.server.json_api import ROUTES, JsonApi
from memhelper.server.mcp import build_server
from memhelper.server.metrics import MeasuredRequests, MeasuredTools, Metrics
from memhelper.server.oauth import METADATA_PATH, Issuer
from memhelper.server.openapi import result_schemas
from memhelper.server.step_up import StepUp
from memhelper.server.visit import visit_route

MAX_REQUEST_BYTES = 4 * 1024 * 1024


def build_app(memory: Console, keys: Keys, hosts: Collection[str], scope: str | None, allow_propose: bool) -> ASGIApp:
    """Put the MCP server, the JSON routes and the explorer behind the gate. `scope` is for calls that name none."""
    log = memory.config.log
    metrics = Metrics(memory)
    tools = MeasuredTools(memory, scope, allow_propose, metrics)
    # Without sessions every request stands on its own token, so revoking one takes effect at once.
    sessions = StreamableHTTPSessionManager(
        build_server(tools, lambda context: context.request.state.access, log),
        json_response=True,
        stateless=True,
        max_request_body_size=MAX_REQUEST_BYTES,
    )

    app = FastAPI(
        title="memhelper",
        version=version("memhelper"),
        lifespan=lambda _: sessions.run(),
        exception_handlers={HTTPException: _no_route},
        docs_url=None,  # these two pages would load scripts from another site
        redoc_url=None,
    )
    mcp: ASGIApp = StreamableHTTPASGIApp(sessions)
    if allow_propose:
        mcp = StepUp(mcp)
    app.router.routes.append(Route("/mcp", mcp))

    guarded = [JsonApi(memory, tools, scope).router(), data_routes(memory, scope, keys.visit), metrics.router()]
    public = [_probes(memory, keys), page_routes(), visit_route(keys.visit)]
    issuer = None
    if memory.config.oauth:
        issuer = Issuer(memory.config.oauth, allow_propose, log)
        public.append(_oauth_metadata(issuer))
    for router in (*guarded, *public):
        app.include_router(router)
    app.openapi()["components"]["schemas"] = result_schemas(route.result for route in ROUTES.values())

    public_paths = {"/openapi.json", *_paths(public)}
    gate = Gate(RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES), keys, issuer, hosts, public_paths)
    return MeasuredRequests(gate, metrics, {"/mcp", *_paths(guarded), *public_paths})


def _paths(routers: list[APIRouter]) -> list[str]:
    return [route.path for router in routers for route in router.routes if isinstance(route, Route)]


def _probes(memory: Console, keys: Keys) -> APIRouter:
    """The routes that tell a supervisor or a load balancer how the server is."""
    router = APIRouter(include_in_schema=False)
    logged_cause = None

    def log_once(error: Exception) -> None:
        """The answer is public, so only the log says why the server is not ready."""
        nonlocal logged_cause
        if str(error) != logged_cause:
            memory.config.log.warning(f"The server is not ready. {error}")
        logged_cause = str(error)

    @router.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> Response:
        return json_response({"status": "ok"})

    @router.api_route("/ready", methods=["GET", "HEAD"])
    def ready() -> Response:
        nonlocal logged_cause
        try:
            keys.tokens()
            memory.grab("", 0)
        except Exception as error:
            log_once(error)
            return json_response({"status": "unavailable"}, 503)
        logged_cause = None
        return json_response({"status": "ready"})

    return router


def _oauth_metadata(issuer: Issuer) -> APIRouter:
    """The two places in which clients look for the way to a token."""

    async def metadata() -> Response:
        return json_response(issuer.metadata())

    router = APIRouter(include_in_schema=False)
    for path in (issuer.metadata_path, METADATA_PATH):
        router.add_api_route(path, metadata)
    return router


async def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    headers = dict(error.headers or {})
    advice = "There are /mcp, /api/grab and the other routes that /openapi.json lists."
    if "Allow" in headers:
        advice = f"Use {headers['Allow']}."
    return json_response({"error": f"{error.detail}. {advice}"}, error.status_code, headers)
