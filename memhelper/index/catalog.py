"""Look-ups in the index, for readers and the worker alike."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple, TypeVar, cast

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.index.names import resolve
from memhelper.index.sqlite.text.query import best_matches
from memhelper.index.sqlite.text.shelf import as_json
from memhelper.model.entry import Entry, Evidence, Freshness, fingerprint
from memhelper.model.links import target_of
from memhelper.text import normalize

Mark = Literal["source", "source_without_digest", "digest", "anchor", "rules"]

T = TypeVar("T")
_MAX_MEMOS = 12

unpack = msgspec.msgpack.Decoder(Entry).decode


class View(Struct, frozen=True):
    """Which entries a reader asks for."""

    scope: str | None = None
    kind: str | None = None
    tags: tuple[str, ...] = ()  # all of them, in lower case
    history: bool = False
    beside: tuple[str | None, ...] = ()  # scopes that are searched too: scores compare only if rarity is shared

    def admits(self, entry: Entry) -> bool:
        """Whether the entry itself qualifies. `Catalog.successors` says whether another supersedes it."""
        return self.fits_tags(entry) and self.kind in (None, entry.kind) and is_live(entry)

    def fits_tags(self, entry: Entry) -> bool:
        return not self.tags or set(self.tags).issubset(entry.all_tags)


class Neighbour(NamedTuple):
    entry: Entry
    type: str  # empty for a wiki-link
    outgoing: bool


def is_live(entry: Entry) -> bool:
    return entry.trust != "candidate" and not entry.withheld and not is_expired(entry)


def is_expired(entry: Entry) -> bool:
    return entry.valid_until is not None and entry.valid_until < date.today().isoformat()


class Catalog:
    """Methods return hidden entries too, unless they say otherwise; withheld ones belong to no scope."""

    def __init__(self, db: sqlite3.Connection, config: Config) -> None:
        self.db, self.config = db, config
        self.lasting: dict[object, Any] = {}  # for callers that keep up with changes themselves
        self._version: int | None = None
        self._memo: dict[object, Any] = {}

    def begin(self) -> None:
        """Start to read from one snapshot, on a connection that never writes."""
        self.db.execute("BEGIN")
        version = self.db.execute("PRAGMA data_version").fetchone()[0]
        if version != self._version or len(self._memo) > _MAX_MEMOS:
            self._version, self._memo = version, {}

    def memo(self, key: object, make: Callable[[], T]) -> T:
        """What `make` returns. After `begin` it is kept until the index changes."""
        if self._version is None or key not in self._memo:
            self._memo[key] = make()
        return cast(T, self._memo[key])

    def is_whole(self) -> bool:
        """False until the first full scan has been committed."""
        return self.db.execute("SELECT 1 FROM meta WHERE key = 'whole'").fetchone() is not None

    def find(self, scope: str | None, name: str, origin: str = "") -> Entry | None:
        """The entry that a slug, or else any name that a link may use, refers to."""
        name = normalize(name)
        for spelling in dict.fromkeys((name, target_of(name))):
            if (found := resolve(self.db, scope or "", spelling, origin)) is not None:
                return self.by_id(found)
        return None

    def by_id(self, entry_id: int) -> Entry:
        return unpack(self.db.execute("SELECT entry FROM entries WHERE id = ?", (entry_id,)).fetchone()[0])

    def by_ids(self, ids: Iterable[int]) -> dict[int, Entry]:
        sql = "SELECT entries.id, entry FROM json_each(?) CROSS JOIN entries ON entries.id = value"
        return {entry_id: unpack(packed) for entry_id, packed in self.db.execute(sql, (as_json(ids),))}

    def id_of(self, entry: Entry) -> int:
        return int(self.db.execute("SELECT id FROM entries WHERE path = ?", (entry.path,)).fetchone()[0])

    def at_path(self, path: str) -> Entry | None:
        return next(self._select("WHERE path = ?", path), None)

    def newest(self, scope: str | None, kind: str | None = None) -> Iterator[Entry]:
        where = "WHERE scope = ?1 AND (?2 IS NULL OR kind = ?2) ORDER BY updated DESC, id DESC"
        return self._select(where, scope or "", kind)

    def pinned(self, scope: str | None) -> list[Entry]:
        return list(self._select("INDEXED BY entries_pinned WHERE scope = ? AND pinned ORDER BY slug", scope or ""))

    def marked(self, scope: str | None, mark: Mark, value: str = "") -> list[Entry]:
        """Entries with this evidence source, digest or anchored path, or with any rules."""
        where = "WHERE id IN (SELECT id FROM marks WHERE kind = ? AND value = ?) AND +scope = ? ORDER BY id"
        return list(self._select(where, mark, value, scope or ""))

    def with_mark(self, mark: Mark) -> Iterator[Entry]:
        """Entries of every scope that have any such mark."""
        return self._select("WHERE id IN (SELECT id FROM marks WHERE kind = ?)", mark)

    def citing(self, source: str) -> list[Entry]:
        """Entries of every scope with evidence from this source."""
        return list(self._select("WHERE id IN (SELECT id FROM marks WHERE kind = 'source' AND value = ?)", source))

    def last_citing(self, scope: str | None, source_prefix: str) -> Entry | None:
        cited = "SELECT id FROM marks WHERE kind = 'source' AND value >= ?1 AND value < ?1 || x'ff'"
        where = f"WHERE id IN ({cited}) AND +scope = ?2 ORDER BY updated DESC, id DESC LIMIT 1"
        return next(self._select(where, source_prefix, scope or ""), None)

    def with_body(self, body: str) -> list[Entry]:
        """Entries of every scope that have this text."""
        return list(self._select("WHERE fingerprint = ? AND scope IS NOT NULL ORDER BY id", fingerprint(body)))

    def assertions(self, scope: str | None, key: str | None = None) -> list[Entry]:
        test, values = ("= ?", [key]) if key else ("IS NOT NULL", [])
        return list(self._select(f"WHERE scope = ? AND state_key {test} ORDER BY slug", scope or "", *values))

    def expired(self) -> list[Entry]:
        return list(self._select("WHERE valid_until < ?", date.today().isoformat()))

    def just_vanished(self) -> list[Entry]:
        """Entries whose files are gone, until the worker has worked out whether a person deleted them."""
        return [unpack(entry) for (entry,) in self.db.execute("SELECT entry FROM vanished")]

    def vanished_data(self, path: str) -> bytes:
        return bytes(self.db.execute("SELECT data FROM vanished WHERE path = ?", (path,)).fetchone()[0])

    def flawed(self) -> list[Entry]:
        """Entries that are withheld or have warnings about their file."""
        return list(self._select("WHERE flawed ORDER BY path"))

    def related(self, scope: str | None, passage: str, limit: int) -> list[Entry]:
        """The entries whose words best match a passage, which may be as long as a batch of sources."""
        return [self.by_id(entry_id) for entry_id in best_matches(self.db, scope, passage, limit)]

    def scope_sizes(self) -> dict[str | None, int]:
        rows = self.db.execute("SELECT scope, COUNT(*) FROM entries WHERE scope IS NOT NULL GROUP BY scope")
        return {scope or None: count for scope, count in rows}

    def candidate_counts(self) -> dict[str | None, int]:
        sql = "SELECT scope, COUNT(*) FROM entries WHERE trust = 'candidate' AND scope IS NOT NULL GROUP BY scope"
        return {scope or None: count for scope, count in self.db.execute(sql)}

    def boards(self) -> list[str]:
        rows = self.db.execute("SELECT DISTINCT scope FROM entries WHERE scope >= 'board:' AND scope < 'board;'")
        return [scope for (scope,) in rows]

    def fingerprints(self, scope: str | None) -> dict[str, str]:
        """Each entry's path with the fingerprint of its body."""
        return dict(self.db.execute("SELECT path, fingerprint FROM entries WHERE scope = ?", (scope or "",)))

    def oldest_paths(self, limit: int) -> list[str]:
        return [path for (path,) in self.db.execute("SELECT path FROM entries ORDER BY id LIMIT ?", (limit,))]

    def is_empty(self) -> bool:
        return self.db.execute("SELECT 1 FROM entries LIMIT 1").fetchone() is None

    def neighbours(self, entry: Entry, types: Sequence[str] = (), limit: int = 200) -> list[Neighbour]:
        """Entries one link away, in either direction; up to `limit` in each."""
        typed = f"AND type IN ({', '.join('?' * len(types))})" if types else ""
        found = []
        for near, far in (("id", "target"), ("target", "id")):
            rows = self.db.execute(
                f"SELECT other.entry, type FROM entries AS this JOIN links ON links.{near} = this.id"
                f" JOIN entries AS other ON other.id = links.{far}"
                f" WHERE this.path = ? AND other.id != this.id {typed} LIMIT ?",
                (entry.path, *types, limit),
            )
            found += [Neighbour(unpack(packed), link_type, near == "id") for packed, link_type in rows]
        return found

    def neighbour_ids(self, entry_id: int, limit: int) -> list[int]:
        """Up to `limit` in each direction."""
        one_way = "SELECT * FROM (SELECT {} FROM links WHERE {} = ?1 AND target != id LIMIT ?2)"
        sql = f"{one_way.format('target', 'id')} UNION {one_way.format('id', 'target')}"
        return [other for (other,) in self.db.execute(sql, (entry_id, limit))]

    def successors(self, entry: Entry) -> list[Entry]:
        """Today's entries in place of this one. None if it is current, or if it is superseded only in a circle."""
        seen, queue, current = {entry.path}, self._superseding(entry), []
        while queue:
            if (successor := queue.pop()).path not in seen:
                seen.add(successor.path)
                later = self._superseding(successor)
                queue += later
                current += [] if later else [successor]
        return current

    def has_conflicts(self, scope: str | None) -> bool:
        sql = "SELECT 1 FROM links INDEXED BY links_conflicting WHERE scope = ? AND type = 'conflicts' LIMIT 1"
        return self.memo(("conflicts", scope), lambda: bool(self.db.execute(sql, (scope or "",)).fetchone()))

    def in_conflict(self, scope: str | None) -> list[Entry]:
        """Entries that name a conflict."""
        return list(
            self._select("WHERE id IN (SELECT id FROM links WHERE scope = ? AND type = 'conflicts')", scope or "")
        )

    def broken_links(self) -> list[tuple[str, str]]:
        """The path of each file with a link that leads nowhere, and the link's target."""
        sql = "SELECT path, name FROM links JOIN entries USING (id) WHERE target IS NULL ORDER BY path, name"
        return self.db.execute(sql).fetchall()

    def quote_state(self, evidence: Evidence) -> Freshness:
        sql = "SELECT state FROM quotes WHERE source = ? AND quote = ?"
        row = self.db.execute(sql, (evidence.source, evidence.quote)).fetchone()
        return (row and row[0]) or "unknown"

    def quotes_from(self, source: str) -> list[Evidence]:
        return [
            Evidence(*row) for row in self.db.execute("SELECT source, quote FROM quotes WHERE source = ?", (source,))
        ]

    def missing_quotes_from(self, source: str) -> list[Evidence]:
        """The quotes that were not in the source when it was last read."""
        rows = self.db.execute("SELECT source, quote FROM quotes WHERE source = ? AND state != 'fresh'", (source,))
        return [Evidence(*row) for row in rows]

    def unchecked_sources(self) -> set[str]:
        return {source for (source,) in self.db.execute("SELECT source FROM quotes WHERE state IS NULL")}

    def _superseding(self, entry: Entry) -> list[Entry]:
        target = "SELECT id FROM entries WHERE path = ?"
        where = f"WHERE id IN (SELECT id FROM links WHERE target = ({target}) AND type = 'supersedes')"
        return [
            other
            for other in self._select(where, entry.path)
            if other.path != entry.path and is_live(other) and (other.trust == "promoted" or entry.trust != "promoted")
        ]

    def _select(self, clause: str, *values: Any) -> Iterator[Entry]:
        return (unpack(packed) for (packed,) in self.db.execute(f"SELECT entry FROM entries {clause}", values))
