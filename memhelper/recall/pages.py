"""Puts together what the explorer shows of one entry: what `show` gives, its backlinks and its rendered body."""

from collections.abc import Callable
from typing import Any

from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry, Link
from memhelper.model.policy import is_visible
from memhelper.recall.departed import find_departed, show_departed
from memhelper.recall.show import find, show
from memhelper.text import one_line

# It gets the body, a function that tells which entry a link in it means, and whether Dendron wrote it.
Render = Callable[[str, Callable[[str], str | None], bool], Any]


def entry_page(catalog: Catalog, slug: str, scope: str | None, render: Render) -> dict[str, Any]:
    shown = show(catalog, slug, scope, depth=2)
    if shown["entry"]["via"] == "source":
        return {**shown, "markdown": render(shown["entry"]["body"], lambda _: None, False), "backlinks": []}
    entry = find(catalog, slug, scope)
    backlinks = [
        {"slug": other.slug, "type": link_type, "description": one_line(other.description or other.body)}
        for other, link_type, outgoing in catalog.neighbours(entry)
        if not outgoing and is_visible(other)
    ]
    return {**shown, "markdown": _rendered(catalog, entry, render), "backlinks": backlinks}


def departed_page(
    catalog: Catalog, slug: str, scope: str | None, render: Render, is_person: bool
) -> dict[str, Any] | None:
    departed = find_departed(catalog, slug, scope, is_person)
    if departed is None:
        return None
    return {**show_departed(catalog, departed), "markdown": _rendered(catalog, departed.entry, render), "backlinks": []}


def _rendered(catalog: Catalog, entry: Entry, render: Render) -> Any:
    def slug_of(name: str) -> str | None:
        target = catalog.follow(entry, Link(name))
        return target.slug if target else None

    return render(entry.body, slug_of, entry.is_dendron)
