"""The list of memories, and the entry beside it."""

from typing import Annotated, Any

from msgspec import Meta

from memhelper.console import Console
from memhelper.errors import NotFoundError
from memhelper.model.entry import Trust
from memhelper.model.source_passage import SLUG_PREFIX
from memhelper.recall.browsing import Doubt, Filters, Standing
from memhelper.server.access import Access
from memhelper.server.explorer.markdown import outline
from memhelper.server.explorer.views.shared import ScopeArguments, summary
from memhelper.text import one_line

_MAX_LISTED = 10_000


class SearchArguments(ScopeArguments):
    query: str
    limit: Annotated[int, Meta(ge=1, le=_MAX_LISTED)]
    tags: list[str]
    kind: str | None = None
    trust: Trust | None = None
    standing: Standing | None = None
    doubt: Doubt | None = None


class EntryArguments(ScopeArguments):
    slug: str
    archived: bool = False  # the archived entry comes first, even if its slug now leads to the one that replaced it


def search(memory: Console, asked: SearchArguments, access: Access) -> list[dict[str, Any]]:
    filters = Filters(asked.kind, tuple(asked.tags), asked.trust, asked.standing, asked.doubt)
    rows = memory.browse(asked.query, asked.limit, asked.scope, filters, access.is_person)
    return [summary(row) for row in rows]


def entry(memory: Console, asked: EntryArguments, access: Access) -> dict[str, Any]:
    """Show an entry of the folder, or else the one that went to the archive under this slug."""

    def departed() -> dict[str, Any] | None:
        return memory.departed_page(asked.slug, asked.scope, outline, access.is_person)

    if asked.archived and (page := departed()):
        return page
    try:
        return memory.show_page(asked.slug, asked.scope, outline)
    except NotFoundError:
        if page := departed():
            return page
        if asked.slug.startswith(SLUG_PREFIX):
            raise
        name = one_line(asked.slug, 100)
        raise NotFoundError(f"No entry '{name}' is in this scope. Its file may have been deleted or renamed.") from None
