"""A bounded map of the links around an entry."""

from typing import NamedTuple

from memhelper.index.catalog import Catalog, is_live
from memhelper.model.entry import Entry

MAX_ENTRIES = 50


class Neighbourhood(NamedTuple):
    entries: list[tuple[Entry, int]]  # with the number of links from the middle, which comes first
    links: list[tuple[str, str, str]]  # from, type, to
    truncated: bool


def neighbourhood(catalog: Catalog, middle: Entry, depth: int) -> Neighbourhood:
    """Typed links are followed first, so that they survive the bound. Hidden entries are never entered."""
    entries, known, links, truncated = [(middle, 0)], {middle.path}, dict[tuple[str, str, str], None](), False
    for entry, distance in entries:
        if distance == depth:
            break
        for other, link_type, outgoing in sorted(catalog.neighbours(entry), key=lambda each: not each.type):
            if other.path not in known:
                if not is_live(other):
                    continue
                if len(entries) == MAX_ENTRIES:
                    truncated = True
                    continue
                known.add(other.path)
                entries.append((other, distance + 1))
            start, end = (entry, other) if outgoing else (other, entry)
            links[start.slug, link_type or "link", end.slug] = None
    return Neighbourhood(entries, list(links), truncated)


def opponents(catalog: Catalog, entry: Entry) -> list[Entry]:
    """The other sides of the entry's open conflicts. One closes when either side is hidden or superseded."""
    if not catalog.has_conflicts(entry.scope):
        return []
    others = {each.entry.path: each.entry for each in catalog.neighbours(entry, ["conflicts"])}
    if not others or not is_live(entry) or catalog.successors(entry):
        return []
    return [other for other in others.values() if is_live(other) and not catalog.successors(other)]
