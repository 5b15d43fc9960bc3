"""Turns plain functions into endpoints that take and give JSON."""

from collections.abc import Awaitable, Callable
from typing import Any

import anyio.to_thread
import msgspec
from anyio import CapacityLimiter
from fastapi import Request, Response

from memhelper.client.connection import ERROR_HEADER, error_name
from memhelper.errors import AccessError, MemhelperError, NotFoundError, StoreError, UsageError
from memhelper.log import Log
from memhelper.server.access import Access, MissingRightError
from memhelper.server.failures import masked
from memhelper.server.gate import insufficient_scope, json_response

Answer = Callable[[dict[str, Any], Access], Any]

_STATUSES = {AccessError: 403, NotFoundError: 404, StoreError: 503}


def json_endpoint(
    answer: Answer, log: Log, threads: CapacityLimiter | None = None
) -> Callable[[Request], Awaitable[Response]]:
    """For a POST whose body is one object of arguments. Queries stay out of URLs, and so out of a proxy's log.

    The body is JSON whatever its Content-Type says, so that `curl -d` works.
    """

    async def endpoint(request: Request) -> Response:
        try:
            if request.query_params:  # ignoring ?scope=… would answer from another scope
                raise UsageError("Arguments belong in the body, as JSON, and not in the URL.")
            arguments = _arguments(await request.body())
            result = await anyio.to_thread.run_sync(answer, arguments, request.state.access, limiter=threads)
            return json_response(result)
        except MemhelperError as error:
            if isinstance(error, MissingRightError) and request.state.issuer:
                return insufficient_scope(request.state.issuer, error.right)
            status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)
            return json_response({"error": str(error)}, status, {ERROR_HEADER: error_name(error)})
        except Exception as error:
            return json_response({"error": masked(error, log)}, 500)

    return endpoint


def _arguments(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise UsageError('The body must be a JSON object of arguments, such as {"query": "deploys"}.') from None
