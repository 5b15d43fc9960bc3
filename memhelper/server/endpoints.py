"""Turns plain functions into JSON routes."""

from collections.abc import Callable
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memhelper.errors import MemhelperError, NotFoundError, StoreError, UsageError
from memhelper.log import Log
from memhelper.server.access import Access, AccessError
from memhelper.server.failures import masked
from memhelper.server.gate import json_response

_STATUSES = {AccessError: 403, NotFoundError: 404, StoreError: 503}


def json_route(path: str, answer: Callable[[dict[str, Any], Access], Any], log: Log) -> Route:
    """A POST whose body is one object of arguments. Queries stay out of URLs, and so out of a proxy's log."""

    async def endpoint(request: Request) -> Response:
        try:
            if request.query_params:  # ignoring ?scope=… would answer from another scope
                raise UsageError("Arguments belong in the body, as JSON, and not in the URL.")
            arguments = _arguments(await request.body())
            return json_response(await run_in_threadpool(answer, arguments, request.state.access))
        except MemhelperError as error:
            status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
            return json_response({"error": str(error)}, status)
        except Exception as error:
            return json_response({"error": masked(error, log)}, 500)

    return Route(path, endpoint, methods=["POST"])


def _arguments(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise UsageError('The body must be a JSON object of arguments, such as {"query": "deploys"}.') from None
