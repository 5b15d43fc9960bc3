"""Slugs, and which entry a link means."""

import posixpath
import sqlite3
from collections.abc import Iterator

from memhelper.model.entry import Entry
from memhelper.model.links import link_key, loose_key
from memhelper.store.layout import scope_folder_of, stem_of
from memhelper.text import normalize

_FILE_NAME, _FORMER_SLUG, _NAME, _ALIAS = range(4)


def names_of(entry: Entry) -> Iterator[tuple[int, str]]:
    """Each name that resolves to the entry, with its rank."""
    yield _FILE_NAME, stem_of(entry.path)
    yield from ((_FORMER_SLUG, slug) for slug in entry.former_slugs)
    yield from ((_NAME, name) for name in (entry.name, entry.title) if name)
    yield from ((_ALIAS, alias) for alias in entry.aliases)


def name_key(name: str) -> str:
    """The key that files a name. Paths go by their last part."""
    return loose_key(name.rpartition("/")[2])


def slugs_for(paths: list[str]) -> dict[str, str]:
    """Slugs for files of one scope that share a name: the shallowest keeps it, the others go by their paths."""
    slugs: dict[str, str] = {}
    for path in sorted(paths, key=lambda path: (_inner(path).count("/"), not scope_folder_of(path), path)):
        choices = (stem_of(path), _inner(path), normalize(path.rpartition(".")[0]), normalize(path))
        slugs[path] = next((slug for slug in choices if slug not in slugs.values()), f"./{path}")
    return slugs


def resolve(db: sqlite3.Connection, scope: str, name: str, origin: str = "") -> int | None:
    """The id of the entry that a link in the file `origin` means. Exact spellings win, then shallow files."""
    rows = db.execute(
        "SELECT id, rank, name, slug, path FROM names JOIN entries USING (id) WHERE names.scope = ? AND key = ?",
        (scope, name_key(name)),
    ).fetchall()
    if "/" in name:
        beside = link_key(posixpath.normpath(posixpath.join(posixpath.dirname(origin), name)))
        ending = "/" + link_key(name).lstrip("./")
        files = [(row, link_key(row[4].rpartition(".")[0])) for row in rows if row[1] == _FILE_NAME]
        rows = (
            [row for row in rows if name in (row[2], row[3])]
            or [row for row, path in files if path == beside]
            or [row for row, path in files if f"/{path}".endswith(ending)]
            or [row for row in rows if loose_key(row[2]) == loose_key(name)]
        )
    else:
        rows = [row for row in rows if "/" not in row[2]]
    if len(rows) > 1:
        key = link_key(name)
        rows.sort(key=lambda row: (row[3] != name, link_key(row[2]) != key, row[1], row[4].count("/"), row[4]))
    return int(rows[0][0]) if rows else None


def _inner(path: str) -> str:
    return normalize(path[len(scope_folder_of(path)) :].rpartition(".")[0])
