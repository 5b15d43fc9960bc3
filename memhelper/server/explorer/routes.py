"""The page's files, and its routes under /internal, which may change in any release."""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.resources import files
from typing import Any, TypeVar

import msgspec
from fastapi import APIRouter, Response

from memhelper.config import explain
from memhelper.console import Console
from memhelper.errors import UsageError
from memhelper.server.access import Access
from memhelper.server.endpoints import Answer, json_endpoint
from memhelper.server.explorer.views import agent, memories, review, scopes, status, timeline
from memhelper.server.explorer.views.shared import ScopeArguments
from memhelper.server.visit import Visit

T = TypeVar("T")
Asked = TypeVar("Asked", bound=ScopeArguments)
View = Callable[[Console, Asked, Access], Any]

# Not `mimetypes`: on Windows the registry may call a script text/plain, which a browser will not run.
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def page_routes() -> APIRouter:
    """Serve the page's files. They are the same for every store, so they need no token."""
    router = APIRouter(include_in_schema=False)
    for file in files(__package__).joinpath("static").iterdir():
        extension = file.name.rpartition(".")[2]
        if extension in _MEDIA_TYPES:
            path = f"/static/{file.name}"
            if file.name == "index.html":
                path = "/"
            endpoint = _file_endpoint(file.read_bytes(), _MEDIA_TYPES[extension])
            router.add_api_route(path, endpoint, methods=["GET", "HEAD"])
    return router


def data_routes(memory: Console, default_scope: str | None, visit: Visit | None) -> APIRouter:
    """Serve what the page shows, as far as the caller's token reaches."""

    def scoped(kind: type[Asked], view: View[Asked], *, with_personal: bool = False) -> Answer:
        def answer(arguments: dict[str, Any], access: Access) -> Any:
            asked = _converted(arguments, kind)
            asked.scope = access.admitted(asked.scope)
            if with_personal and visit and access is visit.access:
                return view(visit.memory, asked, access)
            return view(memory, asked, access)

        return answer

    def find_scopes(arguments: dict[str, Any], access: Access) -> Any:
        return scopes.scopes(memory, _converted(arguments, scopes.PickerArguments), access, default_scope)

    answers: dict[str, Answer] = {
        "search": scoped(memories.SearchArguments, memories.search),
        "entry": scoped(memories.EntryArguments, memories.entry),
        "review": scoped(review.ReviewArguments, review.review, with_personal=True),
        "waiting": scoped(ScopeArguments, review.waiting, with_personal=True),
        "choices": scoped(review.ChoicesArguments, review.choices, with_personal=True),
        "decide": scoped(review.DecisionArguments, review.decide, with_personal=True),
        "block": scoped(agent.BlockArguments, agent.block),
        "timeline": scoped(timeline.TimelineArguments, timeline.timeline),
        "scopes": find_scopes,
        "contents": scoped(ScopeArguments, partial(scopes.contents, default_scope=default_scope)),
        "checksum": scoped(ScopeArguments, scopes.checksum),
        "status": lambda _, access: status.status(memory, access),
    }
    router = APIRouter(prefix="/internal", include_in_schema=False)
    for name, answer in answers.items():
        router.add_api_route(f"/{name}", json_endpoint(answer, memory.config.log), methods=["POST"])
    return router


def _converted(arguments: dict[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(arguments, kind)
    except msgspec.ValidationError as error:
        raise UsageError(f"{explain(error)}.") from None


def _file_endpoint(content: bytes, media_type: str) -> Callable[[], Awaitable[Response]]:
    async def endpoint() -> Response:
        return Response(content, media_type=media_type)

    return endpoint
