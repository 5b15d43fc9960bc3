"""Calls through the openai package, bounded in time and size. Importing this takes most of a second."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import Future, wait
from threading import Event, Thread
from typing import Any, TypeVar

import httpx2
import openai

from memhelper.llm.deadline import POLL_SECONDS, Deadline
from memhelper.llm.endpoint import Endpoint
from memhelper.llm.failures import quoted
from memhelper.llm.model import ModelUnavailableError
from memhelper.llm.rejections import rejection
from memhelper.llm.replies import MAX_REPLY_BYTES, too_large

T = TypeVar("T")
Headers = dict[str, str | openai.Omit]

_PLAIN_HEADERS = {"accept", "content-type", "user-agent"}


def complete(endpoint: Endpoint, messages: list[Any], options: dict[str, Any], deadline: Deadline) -> str:
    """The body of a chat completion. It is left as text, because compatible servers stray from OpenAI's shape."""

    async def create(client: openai.AsyncOpenAI) -> str:
        response = await client.chat.completions.with_raw_response.create(
            model=endpoint.model, messages=messages, extra_body=options, extra_headers=_headers(client, endpoint)
        )
        return response.text

    return _within(deadline, _call(endpoint, create))


def list_models(endpoint: Endpoint, deadline: Deadline) -> str:
    """The body of the server's list of models."""

    async def get(client: openai.AsyncOpenAI) -> str:
        response = await client.models.with_raw_response.list(extra_headers=_headers(client, endpoint))
        return response.text

    return _within(deadline, _call(endpoint, get))


async def _call(endpoint: Endpoint, send: Callable[[openai.AsyncOpenAI], Awaitable[str]]) -> str:
    """Make one request, and turn the client's exceptions into ours."""

    async def key() -> str:
        # Given as a function, the key may be empty, as it is for a local server.
        return endpoint.key

    client = openai.AsyncOpenAI(
        api_key=key,
        base_url=endpoint.url,
        default_query=endpoint.query,
        max_retries=0,
        timeout=None,
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, event_hooks={"response": [_limit_size]}),
    )
    try:
        async with client:
            return await send(client)
    except openai.APIStatusError as error:
        raise rejection(endpoint, error.status_code, error.response.text, error.response.headers) from None
    except (openai.APIConnectionError, httpx2.HTTPError) as error:
        cause = quoted(str(error.__cause__ or error) or type(error).__name__, endpoint.secrets).rstrip(".")
        fix = "Check that the server is up and that ai.base_url is right."
        raise ModelUnavailableError(f"No answer from {endpoint.host}: {cause}. {fix}") from None


def _headers(client: openai.AsyncOpenAI, endpoint: Endpoint) -> Headers:
    """The key and the user's headers, less those that the client took from variables meant for another address."""
    headers: Headers = {"accept-encoding": "identity"}  # so that the size limit counts the real size
    if not endpoint.is_openai:
        for name in map(str.lower, client.default_headers):
            if name not in _PLAIN_HEADERS and not name.startswith("x-stainless-"):  # the client's notes to itself
                headers[name] = openai.omit
    if endpoint.key:
        headers["authorization"] = f"Bearer {endpoint.key}"
    elif "authorization" not in map(str.lower, client.default_headers):
        headers["authorization"] = openai.omit
    return {**headers, **endpoint.headers}


class _LimitedStream(httpx2.AsyncByteStream):
    """A response's body that fails once it is too large. The client itself would read without end."""

    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise too_large()
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _limit_size(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _LimitedStream(response.stream)


def _within(deadline: Deadline, call: Coroutine[Any, Any, T]) -> T:
    """Run the call in a loop of its own, since only there can it be cancelled while a server trickles bytes."""
    outcome = Future[T]()
    abandoned = Event()

    async def supervise() -> None:
        task = asyncio.create_task(call)
        while not task.done() and not abandoned.is_set():
            await asyncio.wait([task], timeout=POLL_SECONDS)
        if not task.done():
            return  # asyncio.run cancels it
        error = task.exception()
        if error:
            outcome.set_exception(error)
        else:
            outcome.set_result(task.result())

    Thread(target=asyncio.run, args=(supervise(),), name="memhelper-call", daemon=True).start()
    try:
        while not wait([outcome], POLL_SECONDS).done:
            deadline.check()
        return outcome.result()
    finally:
        abandoned.set()
