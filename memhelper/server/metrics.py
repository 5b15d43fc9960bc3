"""Prometheus metrics of one server and of its store.

Every label's value is a name from this program, never a caller's text. That bounds the number of series, and keeps
scopes, slugs and queries out of the monitoring system.
"""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memhelper.client.vitals import Vitals, vitals
from memhelper.console import Console
from memhelper.errors import MemhelperError, StoreError
from memhelper.server.access import Access
from memhelper.server.gate import METRICS_PATH, json_response
from memhelper.server.tools import TOOLS, Tools

_OTHER = "other"
_OUTCOMES = ("answered", "refused", "failed")
# A read takes milliseconds, and a call that waits for the worker or a model takes up to minutes.
_BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    """The registry of one app, and the route that shows it."""

    def __init__(self, memory: Console) -> None:
        registry = self._registry = CollectorRegistry()
        self._requests = Counter(
            "memhelper_http_requests", "Requests that this server answered.", ["route", "status"], registry=registry
        )
        self._request_seconds = Histogram(
            "memhelper_http_request_seconds",
            "Time to answer a request.",
            ["route"],
            buckets=_BUCKETS,
            registry=registry,
        )
        self._tool_calls = Counter(
            "memhelper_mcp_tool_calls", "Calls of MCP tools on this server.", ["tool", "outcome"], registry=registry
        )
        self._tool_seconds = Histogram(
            "memhelper_mcp_tool_seconds", "Time to run an MCP tool.", ["tool"], buckets=_BUCKETS, registry=registry
        )
        for tool in TOOLS:
            for outcome in _OUTCOMES:
                self._tool_calls.labels(tool, outcome)  # from zero, or rate() would miss the first failure
        registry.register(_StoreCollector(memory))
        ProcessCollector(registry=registry)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._request_seconds.labels(route).observe(seconds)

    def count_tool_call(self, tool: str, outcome: str, seconds: float) -> None:
        self._tool_calls.labels(tool, outcome).inc()
        self._tool_seconds.labels(tool).observe(seconds)

    def router(self) -> APIRouter:
        router = APIRouter(include_in_schema=False)
        router.add_api_route(METRICS_PATH, self._page)
        return router

    def _page(self, request: Request) -> Response:
        if request.state.access.limits is not None:
            error = "The metrics are sums over every scope, so they need a token that reaches everything."
            return json_response({"error": f"{error} 'memhelper token add NAME' makes one."}, 403)
        encode, content_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(self._registry), headers={"Content-Type": content_type})


class MeasuredRequests:
    """Stands before the gate, so that refused requests are counted too."""

    def __init__(self, app: ASGIApp, metrics: Metrics, routes: Collection[str]) -> None:
        self._app = app
        self._metrics = metrics
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        route = scope["path"] if scope["path"] in self._routes else _OTHER
        status = 500  # what uvicorn answers if the app does not

        async def send_and_note_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        start = time.perf_counter()
        try:
            await self._app(scope, receive, send_and_note_status)
        finally:
            self._metrics.count_request(route, status, time.perf_counter() - start)


class MeasuredTools(Tools):
    """Counts the calls that come through MCP, where even a failure is answered with status 200."""

    def __init__(self, memory: Console, default_scope: str | None, allow_propose: bool, metrics: Metrics) -> None:
        super().__init__(memory, default_scope, allow_propose)
        self._metrics = metrics

    def call_for_model(self, name: str, given: dict[str, Any], access: Access) -> dict[str, Any]:
        tool = name if name in TOOLS else _OTHER
        outcome = "failed"
        start = time.perf_counter()
        try:
            result = super().call_for_model(name, given, access)
            outcome = "answered"
            return result
        except MemhelperError as error:
            if not isinstance(error, StoreError):
                outcome = "refused"
            raise
        finally:
            self._metrics.count_tool_call(tool, outcome, time.perf_counter() - start)


class _StoreCollector(Collector):
    """Asks the store at each scrape. A figure that cannot be had is left out, as a zero would look healthy."""

    def __init__(self, memory: Console) -> None:
        self._memory = memory

    def collect(self) -> list[GaugeMetricFamily]:
        gauges: list[GaugeMetricFamily] = []
        is_up = False
        with suppress(MemhelperError, OSError):
            gauges.extend(_gauges(vitals(self._memory.config)))
            self._memory.grab("", 0)
            is_up = True
        return [GaugeMetricFamily("memhelper_store_up", "Whether this server can read the store.", is_up), *gauges]


def _gauges(now: Vitals) -> Iterator[GaugeMetricFamily]:
    # Model use is no counter: a call is booked by estimate and corrected later, and a drop would count as a restart.
    figures = [
        ("worker_active", "Whether a worker holds the lock.", now.is_worker_active),
        ("worker_heartbeat_age_seconds", "Time since a worker last reported.", now.seconds_since_heartbeat),
        ("worker_tick_age_seconds", "Time since a worker last finished a tick.", now.seconds_since_tick),
        ("worker_problems", "Problems in the last tick, such as a failed model call or input.", now.problems),
        ("inbox_requests", "Requests that wait for the worker.", now.inbox),
        ("pending_parts", "Parts of sources that wait for the model.", now.pending),
        ("parked_parts", "Parts that were set aside after they failed.", now.parked),
        ("model_failures_in_a_row", "How many of the worker's last model calls failed.", now.model_failures),
        ("model_calls_today", "Model calls of the worker and the judge today.", now.today.calls),
        ("model_tokens_today", "Tokens of those calls today.", now.today.tokens),
        ("model_calls", "Model calls of the worker and the judge in all.", now.total.calls),
        ("model_tokens", "Tokens of those calls in all.", now.total.tokens),
    ]
    for name, meaning, value in figures:
        if value is not None:
            yield GaugeMetricFamily(f"memhelper_{name}", meaning, value)
