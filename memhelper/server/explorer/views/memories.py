"""The list of memories, and the entry beside it."""

from typing import Any

from memhelper.console import Console
from memhelper.server.explorer.markdown import outline
from memhelper.server.explorer.views.shared import ScopeArguments, summary


class SearchArguments(ScopeArguments):
    query: str
    limit: int
    tags: list[str]


class EntryArguments(ScopeArguments):
    slug: str


def search(memory: Console, asked: SearchArguments) -> list[dict[str, Any]]:
    facts = memory.grab_explained(asked.query, asked.limit, scope=asked.scope, tags=asked.tags)
    return [summary(fact) for fact in facts]


def entry(memory: Console, asked: EntryArguments) -> dict[str, Any]:
    return memory.show_page(asked.slug, asked.scope, outline)
