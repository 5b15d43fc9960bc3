"""Follows the links around an entry, as far as readers may see them."""

from typing import NamedTuple

from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current, is_visible

MAX_ENTRIES = 50


class NearEntry(NamedTuple):
    """An entry, and how many links lie between it and the middle."""

    entry: Entry
    distance: int


class NearLink(NamedTuple):
    """A link between two entries, which are given by their slugs."""

    source: str
    type: str
    target: str


class Neighbourhood(NamedTuple):
    """A map of the links around an entry, which is the first of `entries`."""

    entries: list[NearEntry]
    links: list[NearLink]
    truncated: bool


def neighbourhood(catalog: Catalog, middle: Entry, depth: int) -> Neighbourhood:
    """Map up to MAX_ENTRIES entries within `depth` links of the middle. Hidden entries are never entered."""
    entries = [NearEntry(middle, 0)]
    known_paths = {middle.path}
    links = []
    truncated = False
    for entry, distance in entries:  # the list grows on the way, which makes the search breadth-first
        if distance == depth:
            break
        # Typed links are followed first, so that they survive the bound.
        for other, link_type, outgoing in sorted(catalog.neighbours(entry), key=lambda each: not each.type):
            if other.path not in known_paths:
                if not is_visible(other):
                    continue
                if len(entries) == MAX_ENTRIES:
                    truncated = True
                    continue
                known_paths.add(other.path)
                entries.append(NearEntry(other, distance + 1))
            if outgoing:
                links.append(NearLink(entry.slug, link_type or "link", other.slug))
            else:
                links.append(NearLink(other.slug, link_type or "link", entry.slug))
    return Neighbourhood(entries, list(dict.fromkeys(links)), truncated)


def opponents(catalog: Catalog, entry: Entry) -> list[Entry]:
    """Return the other sides of the entry's open conflicts. One closes when either side is hidden or superseded."""
    if not catalog.has_conflicts(entry.scope):
        return []
    others = {each.entry.path: each.entry for each in catalog.neighbours(entry, ["conflicts"])}
    if not others or not is_current(catalog, entry):
        return []
    return [other for other in others.values() if is_current(catalog, other)]
