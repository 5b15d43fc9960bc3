"""The page's files, and its routes under /internal, which may change in any release."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memhelper.config import Config, explain
from memhelper.errors import UsageError
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog
from memhelper.server.access import Access
from memhelper.server.endpoints import json_route
from memhelper.server.explorer import views

Asked = TypeVar("Asked", bound=views.InScope)

# Not `mimetypes`: on Windows the registry may call a script text/plain, which a browser will not run.
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def page_routes() -> list[Route]:
    """They are the same for every store, so they need no token."""
    return [
        _file_route("/" if file.name == "index.html" else f"/static/{file.name}", file.read_bytes(), media_type)
        for file in files(__package__).joinpath("static").iterdir()
        if (media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]))
    ]


def data_routes(config: Config, default_scope: str | None) -> list[Route]:
    reader = open_reader(config)

    def in_scope(name: str, kind: type[Asked], view: Callable[[Catalog, Asked], Any]) -> Route:
        def answer(arguments: dict[str, Any], access: Access) -> Any:
            try:
                asked = msgspec.convert(arguments, kind)
            except msgspec.ValidationError as error:
                raise UsageError(f"{explain(error)}.") from None
            asked.scope = access.admitted(asked.scope)
            return reader.read(lambda catalog: view(catalog, asked))

        return json_route(f"/internal/{name}", answer, config.log)

    def overall(name: str, view: Callable[[Catalog, Access], Any]) -> Route:
        def answer(arguments: dict[str, Any], access: Access) -> Any:
            return reader.read(lambda catalog: view(catalog, access))

        return json_route(f"/internal/{name}", answer, config.log)

    return [
        in_scope("search", views.SearchResults, views.search),
        in_scope("entry", views.Slug, views.entry),
        in_scope("review", views.InScope, views.review),
        overall("scopes", lambda catalog, access: views.scopes(catalog, access, default_scope)),
        overall("status", views.status),
    ]


def _file_route(path: str, content: bytes, media_type: str) -> Route:
    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=media_type)

    return Route(path, endpoint)
