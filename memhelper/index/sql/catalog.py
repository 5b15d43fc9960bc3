"""Answers the catalog's look-ups with SQL. `index/catalog.py` says what each one means."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import cast

from memhelper.config import Config
from memhelper.index.catalog import AmbiguousLink, BrokenLink, Catalog, Identity, LookupKind, Neighbour, Tally, View
from memhelper.index.names import NamedEntry, best_match, name_key, rivals
from memhelper.index.rating_files import RatingFiles
from memhelper.index.sql.cache import RowCache
from memhelper.index.sql.retriever import SqliteRetriever
from memhelper.index.sql.source_passages import SqlitePassageLookups
from memhelper.index.sql.values import as_json, unpack
from memhelper.index.sql.versions import SqliteVersionLookups
from memhelper.model.entry import Entry, Evidence, Freshness, Link, fingerprint
from memhelper.model.links import target_of
from memhelper.text import normalize

_MAX_CACHED_SCOPES = 1000
_MAX_CACHED_BYTES = 8_000_000
_ENTRY_OVERHEAD = 1500  # bytes that a loaded entry takes besides its body
_IN_CONFLICT = """
SELECT id FROM links INDEXED BY links_conflicting WHERE scope = ?1 AND type = 'conflicts'
UNION ALL SELECT id FROM contradictions WHERE scope = ?1
"""
_DOUBTED_QUOTES = """
SELECT quotes.state, quotes.quote FROM quotes
JOIN lookup_keys ON lookup_keys.kind = 'source' AND lookup_keys.value = quotes.source
JOIN entries ON entries.id = lookup_keys.id
WHERE quotes.state != 'fresh' AND entries.scope = ?
"""


class SqliteCatalog(Catalog):
    """The look-ups on one connection.

    The tables spell the global scope as ''. Where a query says `+scope`, the plus keeps SQLite from walking the whole
    scope by its index when the other condition is far narrower.
    """

    def __init__(self, db: sqlite3.Connection, config: Config) -> None:
        self.db = db
        self.config = config
        self.retriever = SqliteRetriever(db, config)
        self.passages = SqlitePassageLookups(db)
        self.archived: SqliteVersionLookups = SqliteVersionLookups(db)
        self.ratings = RatingFiles(config.folder)
        self._loaded = RowCache(self._load, lambda entry: len(entry.body) + _ENTRY_OVERHEAD, _MAX_CACHED_BYTES)
        self._data_version: int | None = None
        self._has_conflicts: dict[str | None, bool] = {}  # by scope; each search asks, so snapshots share the answer
        self._checksums: dict[str | None, int] = {}  # by scope; an open explorer asks every few seconds
        self._checksums_as_of: tuple[int | None, int] | None = None

    def begin_snapshot(self) -> None:
        """Read from one state of the index, until a rollback. Use this only on a connection that never writes."""
        self.db.execute("BEGIN")
        (version,) = self.db.execute("PRAGMA data_version").fetchone()
        if version != self._data_version:
            self._data_version = version
            self._has_conflicts = {}
            self._loaded.restart()
            self.retriever.restart()

    def is_whole(self) -> bool:
        """Whether the first full scan has been committed."""
        return self._exists("SELECT 1 FROM meta WHERE key = 'whole'")

    def signatures(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT path, signature FROM signatures"))

    # Entries.

    def find(self, scope: str | None, name: str, origin: str = "") -> Entry | None:
        name = normalize(name)
        for spelling in dict.fromkeys((name, target_of(name))):
            entry_id = resolve_name(self.db, scope or "", spelling, origin)
            if entry_id is not None:
                return self.by_id(entry_id)
        return None

    def at_path(self, path: str) -> Entry | None:
        return next(self._entries("WHERE path = ?", path), None)

    def by_id(self, entry_id: int) -> Entry:
        (packed,) = self.db.execute("SELECT entry FROM entries WHERE id = ?", (entry_id,)).fetchone()
        return unpack(packed)

    def by_ids(self, ids: Iterable[int]) -> dict[int, Entry]:
        ids = list(ids)
        loaded = self._loaded.holding(ids)
        return {entry_id: loaded[entry_id] for entry_id in ids if entry_id in loaded}

    def _load(self, ids: list[int]) -> dict[int, Entry]:
        sql = "SELECT entries.id, entry FROM json_each(?) CROSS JOIN entries ON entries.id = value"
        return {entry_id: unpack(packed) for entry_id, packed in self.db.execute(sql, (as_json(ids),))}

    def identities(self, ids: Iterable[int]) -> dict[int, Identity]:
        query = "SELECT e.id, slug, fingerprint, pinned FROM json_each(?) CROSS JOIN entries AS e ON e.id = value"
        rows = self.db.execute(query, (as_json(ids),))
        return {entry_id: Identity(slug, body_hash, pinned) for entry_id, slug, body_hash, pinned in rows}

    def id_of(self, entry: Entry) -> int:
        (entry_id,) = self.db.execute("SELECT id FROM entries WHERE path = ?", (entry.path,)).fetchone()
        return int(entry_id)

    def newest(self, scope: str | None, kind: str | None = None) -> Iterator[Entry]:
        if kind is None:
            return self._entries("WHERE scope = ? ORDER BY updated DESC, id DESC", scope or "")
        return self._entries("WHERE scope = ? AND kind = ? ORDER BY updated DESC, id DESC", scope or "", kind)

    def in_slug_order(self, view: View, status: str | None, trust: str | None, after: str) -> Iterator[Entry]:
        where = """
            INDEXED BY entries_by_slug WHERE scope = ?1 AND slug > ?2
            AND (?3 IS NULL OR kind = ?3) AND (?4 IS NULL OR status = ?4) AND (?5 IS NULL OR trust = ?5) ORDER BY slug
        """
        return self._entries(where, view.scope or "", after, view.kind, status, trust)

    def pinned(self, scope: str | None) -> list[Entry]:
        where = "INDEXED BY entries_pinned WHERE scope = ? AND pinned = 1 ORDER BY slug"
        return list(self._entries(where, scope or ""))

    def look_up(self, scope: str | None, kind: LookupKind, value: str = "") -> list[Entry]:
        if kind == "profile":
            value = fingerprint(scope or "")
        where = "WHERE id IN (SELECT id FROM lookup_keys WHERE kind = ? AND value = ?) AND +scope = ? ORDER BY id"
        return list(self._entries(where, kind, value, scope or ""))

    def with_any(self, kind: LookupKind) -> Iterator[Entry]:
        return self._entries("WHERE id IN (SELECT id FROM lookup_keys WHERE kind = ?)", kind)

    def with_body(self, body: str) -> list[Entry]:
        return list(self._entries("WHERE fingerprint = ? AND scope IS NOT NULL ORDER BY id", fingerprint(body)))

    def assertions(self, scope: str | None, key: str | None = None) -> list[Entry]:
        if key:
            return list(self._entries("WHERE scope = ? AND state_key = ? ORDER BY slug", scope or "", key))
        return list(self._entries("WHERE scope = ? AND state_key IS NOT NULL ORDER BY slug", scope or ""))

    def related(self, scope: str | None, passage: str, limit: int) -> list[Entry]:
        return [self.by_id(entry_id) for entry_id in self.retriever.related_ids(scope, passage, limit)]

    def expired(self) -> list[Entry]:
        return list(self._entries("WHERE valid_until < ?", date.today().isoformat()))

    def flawed(self) -> list[Entry]:
        return list(self._entries("WHERE flawed = 1 ORDER BY path"))

    def just_vanished(self) -> list[Entry]:
        return [unpack(packed) for (packed,) in self.db.execute("SELECT entry FROM vanished")]

    def vanished_data(self, path: str) -> bytes:
        (data,) = self.db.execute("SELECT data FROM vanished WHERE path = ?", (path,)).fetchone()
        return bytes(data)

    # Links.

    def follow(self, entry: Entry, link: Link) -> Entry | None:
        for name in link.names:
            entry_id = resolve_name(self.db, entry.scope or "", name, entry.path)
            if entry_id is not None:
                return self.by_id(entry_id)
        return None

    def neighbours(self, entry: Entry, types: Sequence[str] = (), limit: int = 200) -> list[Neighbour]:
        of_these_types = ""
        if types:
            placeholders = ", ".join("?" for _ in types)
            of_these_types = f"AND type IN ({placeholders})"
        found = []
        for near, far, outgoing in (("id", "target", True), ("target", "id", False)):
            sql = f"""
                SELECT other.entry, type FROM entries AS this
                JOIN links ON links.{near} = this.id
                JOIN entries AS other ON other.id = links.{far}
                WHERE this.path = ? AND other.id != this.id {of_these_types} LIMIT ?
            """
            for packed, link_type in self.db.execute(sql, (entry.path, *types, limit)):
                found.append(Neighbour(unpack(packed), link_type, outgoing))
        return found

    def neighbour_ids(self, entry_id: int, limit: int) -> list[int]:
        sql = """
            SELECT * FROM (SELECT target FROM links WHERE id = ?1 AND target != id LIMIT ?2)
            UNION SELECT * FROM (SELECT id FROM links WHERE target = ?1 AND target != id LIMIT ?2)
        """
        return [other for (other,) in self.db.execute(sql, (entry_id, limit))]

    def claimants(self, entry: Entry) -> list[Entry]:
        target = "SELECT id FROM entries WHERE path = ?"
        where = f"WHERE id IN (SELECT id FROM links WHERE target = ({target}) AND type = 'supersedes')"
        return list(self._entries(where, entry.path))

    def has_conflicts(self, scope: str | None) -> bool:
        is_writers_catalog = self._data_version is None  # it takes no snapshots, and so cannot keep an answer
        if len(self._has_conflicts) > _MAX_CACHED_SCOPES:
            self._has_conflicts = {}
        if is_writers_catalog or scope not in self._has_conflicts:
            self._has_conflicts[scope] = self._exists(f"{_IN_CONFLICT} LIMIT 1", scope or "")
        return self._has_conflicts[scope]

    def in_conflict(self, scope: str | None) -> list[Entry]:
        return list(self._entries(f"WHERE id IN ({_IN_CONFLICT})", scope or ""))

    def contradicting(self, entry: Entry) -> list[Entry]:
        others = "SELECT other FROM entries JOIN contradictions USING (id) WHERE path = ? AND other != id"
        return list(self._entries(f"WHERE id IN ({others}) ORDER BY path", entry.path))

    def broken_links(self) -> list[BrokenLink]:
        sql = "SELECT path, name FROM links JOIN entries USING (id) WHERE target IS NULL ORDER BY path, name"
        return [BrokenLink(path, name) for path, name in self.db.execute(sql)]

    def ambiguous_links(self) -> list[AmbiguousLink]:
        sql = """
            SELECT path, links.scope, name, choices FROM links JOIN entries USING (id)
            WHERE target IS NOT NULL ORDER BY path, name
        """
        links = []
        for path, scope, target, choices in self.db.execute(sql).fetchall():
            name = target
            if choices:
                name = next(each for each in json.loads(choices) if resolve_name(self.db, scope, each, path))
            fitting = rivals(_named(self.db, scope, name), name, path)
            if fitting:
                links.append(AmbiguousLink(path, target, [self.by_id(each.id) for each in fitting]))
        return links

    # Evidence.

    def citing(self, source: str) -> list[Entry]:
        where = "WHERE id IN (SELECT id FROM lookup_keys WHERE kind = 'source' AND value = ?)"
        return list(self._entries(where, source))

    def last_citing(self, scope: str | None, source_prefix: str) -> Entry | None:
        citing = "SELECT id FROM lookup_keys WHERE kind = 'source' AND value >= ?1 AND value < ?1 || x'ff'"
        where = f"WHERE id IN ({citing}) AND +scope = ?2 ORDER BY updated DESC, id DESC LIMIT 1"
        return next(self._entries(where, source_prefix, scope or ""), None)

    def quote_state(self, evidence: Evidence) -> Freshness:
        sql = "SELECT state FROM quotes WHERE source = ? AND quote = ? AND state IS NOT NULL"
        row = self.db.execute(sql, (evidence.source, evidence.quote)).fetchone()
        if row is None:
            return "unknown"
        (state,) = row
        return cast(Freshness, state)

    def nearest_words(self, evidence: Evidence) -> str | None:
        sql = "SELECT nearest FROM quotes WHERE source = ? AND quote = ? AND state = 'stale'"
        return next((nearest for (nearest,) in self.db.execute(sql, (evidence.source, evidence.quote))), None)

    def quotes_from(self, source: str) -> list[Evidence]:
        rows = self.db.execute("SELECT quote FROM quotes WHERE source = ?", (source,))
        return [Evidence(source, quote) for (quote,) in rows]

    def missing_quotes_from(self, source: str) -> list[Evidence]:
        rows = self.db.execute("SELECT quote FROM quotes WHERE source = ? AND state != 'fresh'", (source,))
        return [Evidence(source, quote) for (quote,) in rows]

    def misquoted_sources(self) -> set[str]:
        return {source for (source,) in self.db.execute("SELECT source FROM quotes WHERE state = 'stale'")}

    def unchecked_sources(self) -> set[str]:
        return {source for (source,) in self.db.execute("SELECT source FROM quotes WHERE state IS NULL")}

    # The inventory.

    def is_empty(self) -> bool:
        return not self._exists("SELECT 1 FROM entries LIMIT 1")

    def scopes(self) -> set[str]:
        sql = "SELECT DISTINCT scope FROM {} WHERE scope > ''"
        return {scope for table in ("entries", "source_passages") for (scope,) in self.db.execute(sql.format(table))}

    def scope_sizes(self) -> dict[str | None, int]:
        sql = "SELECT scope, COUNT(*) FROM entries WHERE scope IS NOT NULL GROUP BY scope"
        return {scope or None: count for scope, count in self.db.execute(sql)}

    def candidate_counts(self) -> dict[str | None, int]:
        sql = "SELECT scope, COUNT(*) FROM entries WHERE trust = 'candidate' AND scope IS NOT NULL GROUP BY scope"
        return {scope or None: count for scope, count in self.db.execute(sql)}

    def tallies(self, scope: str | None) -> list[Tally]:
        sql = "SELECT kind, trust, COUNT(*) FROM entries WHERE scope = ? GROUP BY kind, trust"
        return [Tally(kind, trust, count) for kind, trust, count in self.db.execute(sql, (scope or "",))]

    def checksum(self, scope: str | None) -> int:
        # The first number tells of other connections' writes, and the second of this one's.
        as_of = (self._data_version, self.db.total_changes)
        if as_of != self._checksums_as_of or len(self._checksums) > _MAX_CACHED_SCOPES:
            self._checksums = {}
            self._checksums_as_of = as_of
        if scope not in self._checksums:
            self._checksums[scope] = self._add_up(scope or "")
        return self._checksums[scope]

    def _add_up(self, scope: str) -> int:
        total = 0
        for (packed,) in self.db.execute("SELECT entry FROM entries WHERE scope = ?", (scope,)):
            total += zlib.crc32(packed)
        for state, quote in self.db.execute(_DOUBTED_QUOTES, (scope,)):
            total += zlib.crc32(f"{state} {quote}".encode())
        (passages,) = self.db.execute("SELECT COUNT(*) FROM source_passages WHERE scope = ?", (scope,)).fetchone()
        return total + int(passages)

    def boards(self) -> list[str]:
        # The semicolon is the character after the colon, so this is a search by prefix that can use the index.
        sql = "SELECT DISTINCT scope FROM entries WHERE scope >= 'board:' AND scope < 'board;'"
        return [scope for (scope,) in self.db.execute(sql)]

    def fingerprints(self, scope: str | None) -> dict[str, str]:
        return dict(self.db.execute("SELECT path, fingerprint FROM entries WHERE scope = ?", (scope or "",)))

    def paths(self, limit: int) -> set[str]:
        return {path for (path,) in self.db.execute("SELECT path FROM signatures LIMIT ?", (limit,))}

    def oldest_paths(self, limit: int) -> list[str]:
        return [path for (path,) in self.db.execute("SELECT path FROM entries ORDER BY id LIMIT ?", (limit,))]

    def _entries(self, clause: str, *values: object) -> Iterator[Entry]:
        rows = self.db.execute(f"SELECT entry FROM entries {clause}", values)
        return (unpack(packed) for (packed,) in rows)

    def _exists(self, sql: str, *values: object) -> bool:
        return self.db.execute(sql, values).fetchone() is not None


def resolve_name(db: sqlite3.Connection, scope: str, name: str, origin: str) -> int | None:
    """Find the id of the entry that a link in the file `origin` means."""
    match = best_match(_named(db, scope, name), name, origin)
    if match is None:
        return None
    return match.id


def _named(db: sqlite3.Connection, scope: str, name: str) -> list[NamedEntry]:
    sql = "SELECT id, rank, name, slug, path FROM names JOIN entries USING (id) WHERE names.scope = ? AND key = ?"
    return [NamedEntry(*row) for row in db.execute(sql, (scope, name_key(name)))]
