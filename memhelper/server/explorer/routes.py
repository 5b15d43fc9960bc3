"""The page's files, and its routes under /internal, which may change in any release."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memhelper.config import explain
from memhelper.console import Console
from memhelper.errors import UsageError
from memhelper.server.access import Access
from memhelper.server.endpoints import json_route
from memhelper.server.explorer import views

Asked = TypeVar("Asked", bound=views.ScopeArguments)

# Not `mimetypes`: on Windows the registry may call a script text/plain, which a browser will not run.
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def page_routes() -> list[Route]:
    """Serve the page's files. They are the same for every store, so they need no token."""
    routes = []
    for file in files(__package__).joinpath("static").iterdir():
        extension = file.name.rpartition(".")[2]
        if extension in _MEDIA_TYPES:
            path = f"/static/{file.name}"
            if file.name == "index.html":
                path = "/"
            routes.append(_file_route(path, file.read_bytes(), _MEDIA_TYPES[extension]))
    return routes


def data_routes(memory: Console, default_scope: str | None) -> list[Route]:
    """Serve what the page shows, as far as the caller's token reaches."""
    log = memory.config.log

    def scoped_route(path: str, kind: type[Asked], view: Callable[[Console, Asked], Any]) -> Route:
        def answer(arguments: dict[str, Any], access: Access) -> Any:
            try:
                asked = msgspec.convert(arguments, kind)
            except msgspec.ValidationError as error:
                raise UsageError(f"{explain(error)}.") from None
            asked.scope = access.admitted(asked.scope)
            return view(memory, asked)

        return json_route(path, answer, log)

    return [
        scoped_route("/internal/search", views.SearchArguments, views.search),
        scoped_route("/internal/entry", views.EntryArguments, views.entry),
        scoped_route("/internal/review", views.ScopeArguments, views.review),
        json_route("/internal/scopes", lambda _, access: views.scopes(memory, access, default_scope), log),
        json_route("/internal/status", lambda _, access: views.status(memory, access), log),
    ]


def _file_route(path: str, content: bytes, media_type: str) -> Route:
    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=media_type)

    return Route(path, endpoint)
