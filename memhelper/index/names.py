"""Gives entries their slugs, and decides which entry a link means. It is pure, so that back ends share it."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from memhelper.index.keys import bounded
from memhelper.model.entry import Entry
from memhelper.model.links import link_key, loose_key
from memhelper.store.layout import scope_folder_of, stem_of
from memhelper.text import normalize

# The ranks of an entry's names. When entries share a name, the lowest rank wins.
_FILE_NAME = 0
_FORMER_SLUG = 1
_DECODED_FILE_NAME = 2
_HEADER_NAME = 3
_ALIAS = 4


class EntryName(NamedTuple):
    """One of the names by which a link may call an entry."""

    rank: int
    text: str


class NamedEntry(NamedTuple):
    """An indexed entry under one of its names."""

    id: int
    rank: int
    name: str
    slug: str
    path: str


def names_of(entry: Entry) -> Iterator[EntryName]:
    """Give each name that leads to the entry."""
    stem = stem_of(entry.path)
    yield EntryName(_FILE_NAME, stem)
    if "%" in stem or "___" in stem:  # as Logseq spells the signs that a file's name cannot hold
        yield EntryName(_DECODED_FILE_NAME, normalize(unquote(stem.replace("___", "/"))))
    for slug in entry.former_slugs:
        yield EntryName(_FORMER_SLUG, slug)
    for name in (entry.name, entry.title):
        if name:
            yield EntryName(_HEADER_NAME, name)
    for alias in entry.aliases:
        yield EntryName(_ALIAS, alias)


def name_key(name: str) -> str:
    """Make the key under which a name is indexed. A path goes by its last part."""
    return bounded(loose_key(posixpath.basename(name)))


def slugs_for(paths: list[str]) -> dict[str, str]:
    """Give slugs to files of one scope that share a name. The shallowest keeps it, and the others go by their paths."""

    def precedence(path: str) -> tuple[int, bool, str]:
        depth = _name_in_scope(path).count("/")
        is_outside_scope_folder = not scope_folder_of(path)
        return depth, is_outside_scope_folder, path

    slugs: dict[str, str] = {}
    for path in sorted(paths, key=precedence):
        choices = (stem_of(path), _name_in_scope(path), normalize(_without_extension(path)), normalize(path))
        free = (slug for slug in choices if slug not in slugs.values())
        slugs[path] = next(free, f"./{path}")
    return slugs


def best_match(named: list[NamedEntry], name: str, origin: str) -> NamedEntry | None:
    """Choose which of the entries under a name's key a link in the file `origin` means.

    The exact slug wins, then the closest spelling, then the best rank, then the shallowest file.
    """
    matches = _matching(named, name, origin)
    if len(matches) == 1:
        return matches[0]

    def precedence(each: NamedEntry) -> tuple[bool, bool, int, int, str]:
        has_other_slug = each.slug != name
        has_other_spelling = link_key(each.name) != link_key(name)
        return has_other_slug, has_other_spelling, each.rank, each.path.count("/"), each.path

    return min(matches, key=precedence, default=None)


def rivals(named: list[NamedEntry], name: str, origin: str) -> list[NamedEntry]:
    """Return the entries that a name fits equally well, with the chosen one first. Return none if it is clear.

    A file beside the linking one is what every tool would choose, so a link that leads there is clear.
    """
    best = best_match(named, name, origin)
    if best is None:
        return []

    def fit(each: NamedEntry) -> tuple[bool, int]:
        return link_key(each.name) == link_key(name), each.rank

    def is_beside(each: NamedEntry) -> bool:
        return each.rank == _FILE_NAME and posixpath.dirname(each.path) == posixpath.dirname(origin)

    others = {each for each in _matching(named, name, origin) if each.id != best.id and fit(each) == fit(best)}
    is_clear = is_beside(best) and (best.name == name or not any(map(is_beside, others)))
    if not others or is_clear:
        return []
    return [best, *sorted(others, key=lambda each: each.path)]


def _matching(named: list[NamedEntry], name: str, origin: str) -> list[NamedEntry]:
    if "/" in name:
        return _matching_path(named, name, origin)
    return [each for each in named if "/" not in each.name]


def _matching_path(named: list[NamedEntry], name: str, origin: str) -> list[NamedEntry]:
    """Read a name with a slash as it is spelled, else as a relative path, else as a path's end, else loosely."""
    exact = [each for each in named if name in (each.name, each.slug)]
    if exact:
        return exact

    files = {each: link_key(_without_extension(each.path)) for each in named if each.rank == _FILE_NAME}
    relative = link_key(posixpath.normpath(posixpath.join(posixpath.dirname(origin), name)))
    beside_origin = [each for each, path in files.items() if path == relative]
    if beside_origin:
        return beside_origin

    from_top = [each for each in files if link_key(f"/{_name_in_scope(each.path)}") == link_key(name)]
    if from_top:
        return from_top

    ending = "/" + link_key(name).lstrip("./")
    ending_alike = [each for each, path in files.items() if f"/{path}".endswith(ending)]
    if ending_alike:
        return ending_alike

    return [each for each in named if loose_key(each.name) == loose_key(name)]


def _name_in_scope(path: str) -> str:
    return normalize(_without_extension(path.removeprefix(scope_folder_of(path))))


def _without_extension(path: str) -> str:
    return path.rpartition(".")[0]
