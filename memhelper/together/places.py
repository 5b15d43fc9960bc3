"""Names the places that hold the memories of one folder, and finds which of them a slug means."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from memhelper.config import Config
from memhelper.console import Console
from memhelper.index.backend import open_reader
from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.links import loose_key

# A slug means the first place that has it. With one of these before it, it means a later one.
PERSONAL = "personal:"  # the personal store: this repository's entry, or else the one for all projects
EVERYWHERE = "everywhere:"  # the personal entry for all projects

T = TypeVar("T")


class Store(Console):
    """One of the two stores, whose index this package may read."""

    def __init__(self, config: Config, folder: str) -> None:
        super().__init__(config, folder)
        if config.is_personal:  # which has no index until it has a memory, and that is no cause for a warning
            self._reader = open_reader(self._config, warns=False)

    def read(self, question: Callable[[Catalog], T]) -> T:
        return self._reader.read(question)

    def read_afresh(self, question: Callable[[Catalog], T]) -> T:
        return self._reader.read_afresh(question)


class Place(NamedTuple):
    """One scope of one store."""

    memory: Store
    scope: str | None
    prefix: str = ""  # empty for the team's

    @property
    def is_personal(self) -> bool:
        return bool(self.prefix)

    def named(self, slug: str) -> Entry | None:
        """Return the entry with this very slug. An alias is too vague for choosing a place."""
        entry = self.memory.find(slug, self.scope)
        if entry and loose_key(entry.slug) == loose_key(slug):
            return entry
        return None


def bare(name: str) -> str:
    """Return a slug as its store knows it."""
    return name.removeprefix(PERSONAL).removeprefix(EVERYWHERE)


def place_of(places: list[Place], name: str, revision: object = None) -> Place | None:
    """Find the place that has an entry. Among several, a revision decides, and else their order."""
    holders = []
    for place in _open_to(places, name):
        entry = place.named(bare(name))
        if entry and entry.revision == revision:
            return place
        if entry:
            holders.append(place)
    return next(iter(holders), None)


def likeliest_place(places: list[Place], name: str, revision: object = None) -> Place:
    """Find the place that knows a name as a slug, an alias or from its archive, or else the first that could."""
    holder = place_of(places, name, revision)
    if holder:
        return holder
    possible = _open_to(places, name)
    for place in possible:
        if place.memory.history(bare(name), place.scope):
            return place
    for place in possible:
        if place.memory.find(bare(name), place.scope):
            return place
    return possible[0]


def name_in(places: list[Place], place: Place, slug: str) -> str:
    """Return the shortest name that leads to an entry of this place."""
    hiding = [earlier for earlier in places[: places.index(place)] if earlier.named(slug)]
    if not hiding:
        return slug
    if any(earlier.is_personal for earlier in hiding):
        return EVERYWHERE + slug
    return PERSONAL + slug


def marked(places: list[Place], place: Place, fact: T) -> T:
    """Say of a personal fact that it is one, and give it the name that leads to it."""
    if not place.is_personal:
        return fact
    fields = cast(dict[str, Any], fact)
    return cast(T, fields | {"slug": name_in(places, place, fields["slug"]), "personal": True})


def all_marked(places: list[Place], place: Place, items: list[T]) -> list[T]:
    """Mark each fact in a list, and in the lists within it."""
    results: list[Any] = []
    for item in items:
        if isinstance(item, list):
            results.append(all_marked(places, place, item))
        else:
            results.append(marked(places, place, item))
    return results


def _open_to(places: list[Place], name: str) -> list[Place]:
    if name.startswith(EVERYWHERE):
        return [place for place in places if place.prefix == EVERYWHERE] or places
    if name.startswith(PERSONAL):
        return [place for place in places if place.is_personal] or places
    return places
