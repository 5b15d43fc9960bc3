"""Follows the links around an entry, as far as readers may see them."""

from typing import NamedTuple

from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current, is_visible
from memhelper.model.rivals import holder_path, holder_slug, rivals_in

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
        catalog.look_ahead.expect_links(each.entry for each in entries if each.distance == distance)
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
    path = holder_path(entry)
    if path:
        holder = catalog.at_path(path)
        if holder is None or not is_current(catalog, holder):
            return []
        return [side for side in (holder, *rivals_in(holder)) if side.path != entry.path]
    linked = [each.entry for each in catalog.neighbours(entry, ["conflicts"])]
    others = {other.path: other for other in (*linked, *_contradicting(catalog, entry), *rivals_in(entry))}
    if not others or not is_current(catalog, entry):
        return []
    return [other for other in others.values() if is_current(catalog, other)]


def find_rival(catalog: Catalog, scope: str | None, slug: str) -> Entry | None:
    """Find the conflicting text that a slug such as `retry~2` names, unless an entry has that slug."""
    name = holder_slug(slug)
    holder = catalog.find(scope, name) if name else None
    if holder is None or catalog.find(scope, slug):
        return None
    return next((rival for rival in rivals_in(holder) if rival.slug == slug), None)


def _contradicting(catalog: Catalog, entry: Entry) -> list[Entry]:
    """Return the entries that contradict this one by their wording, less those that a person has kept beside it."""
    others = catalog.contradicting(entry)
    if not others:
        return []
    kept = {each.entry.path for each in catalog.neighbours(entry, ["compatible"])}
    return [other for other in others if other.path not in kept]
