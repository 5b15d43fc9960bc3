"""Answers the catalog's look-ups with SQL. `index/catalog.py` says what each one means."""

import json
import zlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import cast

from memhelper.config import Config
from memhelper.database.connection import Connection, Numbers
from memhelper.index.catalog import (
    MAX_LINKS,
    AmbiguousLink,
    BrokenLink,
    Catalog,
    Identity,
    LookupKind,
    Neighbour,
    Tally,
    View,
)
from memhelper.index.keys import bounded, key_prefix
from memhelper.index.look_ahead import LookAhead
from memhelper.index.names import NamedEntry, best_match, name_key, rivals
from memhelper.index.sql.cache import RowCache
from memhelper.index.sql.entries import (
    ASSERTIONS,
    AT_PATH,
    CLAIMANTS,
    CONTRADICTING,
    ENTRIES,
    ENTRY,
    EXPIRED,
    HAS_CONFLICTS,
    ID_AT_PATH,
    IDENTITIES,
    IN_CONFLICT,
    LOOK_UP,
    NAMED,
    NEIGHBOUR_IDS,
    NEIGHBOURS,
    NEIGHBOURS_BY_TYPE,
    PINNED,
    QUOTE_STATE,
    lookup_values,
)
from memhelper.index.sql.postings import LAST_CHARACTER
from memhelper.index.sql.retriever import SqlRetriever
from memhelper.index.sql.source_passages import SqlPassageLookups
from memhelper.index.sql.values import unpack
from memhelper.index.sql.versions import SqlVersionLookups
from memhelper.model.entry import Entry, Evidence, Freshness, Link, fingerprint
from memhelper.model.links import target_of
from memhelper.text import normalize

_MAX_CACHED_BYTES = 8_000_000
_ENTRY_OVERHEAD = 1500  # bytes that a loaded entry takes besides its body

_DOUBTED_QUOTES = """
SELECT quotes.state, quotes.quote FROM quotes
JOIN lookup_keys ON lookup_keys.kind = 'source' AND lookup_keys.value = quotes.source
JOIN entries ON entries.id = lookup_keys.id
WHERE quotes.state != 'fresh' AND entries.scope = ?
"""


class SqlCatalog(Catalog):
    """The look-ups on one connection. Each back end has a subclass.

    The tables spell the global scope as ''. Where a query says `+scope`, the plus keeps the database from walking the
    whole scope by its index when the other condition is far narrower.
    """

    def __init__(self, db: Connection, config: Config, retriever: SqlRetriever) -> None:
        self.db = db
        self.config = config
        self.retriever: SqlRetriever = retriever
        self.passages: SqlPassageLookups = SqlPassageLookups(db, self.state)
        self.archived: SqlVersionLookups = SqlVersionLookups(db)
        self.look_ahead = LookAhead()
        self._loaded = RowCache(self._load, lambda entry: len(entry.body) + _ENTRY_OVERHEAD, _MAX_CACHED_BYTES)

    @abstractmethod
    def state(self) -> object:
        """Return something that changes whenever the index does."""

    def restart_caches(self) -> None:
        """Keep loaded rows from now on, and forget those before. Only a catalog that reads snapshots may."""
        self._loaded.restart()
        self.retriever.loaded_features.restart()

    def is_whole(self) -> bool:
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
        return next(iter(self._entries(AT_PATH, path)), None)

    def by_id(self, entry_id: int) -> Entry:
        return self._loaded.holding([entry_id])[entry_id]

    def by_ids(self, ids: Iterable[int]) -> dict[int, Entry]:
        ids = list(ids)
        loaded = self._loaded.holding(ids)
        return {entry_id: loaded[entry_id] for entry_id in ids if entry_id in loaded}

    def _load(self, ids: list[int]) -> dict[int, Entry]:
        loaded = {entry_id: unpack(packed) for entry_id, packed in self.db.execute(ENTRIES, (Numbers(ids),))}
        self.look_ahead.meet(loaded.values())
        return loaded

    def identities(self, ids: Iterable[int]) -> dict[int, Identity]:
        rows = self.db.execute(IDENTITIES, (Numbers(ids),))
        return {entry_id: Identity(slug, body_hash, pinned) for entry_id, slug, body_hash, pinned in rows}

    def id_of(self, entry: Entry) -> int:
        (entry_id,) = self.db.execute(ID_AT_PATH, (entry.path,)).fetchone()
        return int(entry_id)

    def newest(self, scope: str | None, kind: str | None = None) -> Iterator[Entry]:
        order = "ORDER BY updated DESC, id DESC"
        if kind is None:
            return self._in_turn(f"{ENTRY} WHERE scope = ? {order}", scope or "")
        return self._in_turn(f"{ENTRY} WHERE scope = ? AND kind = ? {order}", scope or "", bounded(kind))

    def in_slug_order(self, view: View, status: str | None, trust: str | None, after: str) -> Iterator[Entry]:
        wanted = {"kind": view.kind, "status": status, "trust": trust}
        filters = {column: bounded(value) for column, value in wanted.items() if value is not None}
        conditions = "".join(f" AND {column} = ?" for column in filters)
        sql = f"{ENTRY} INDEXED BY entries_by_slug WHERE scope = ? AND slug > ?{conditions} ORDER BY slug"
        return self._in_turn(sql, view.scope or "", after, *filters.values())

    def pinned(self, scope: str | None) -> list[Entry]:
        return self._entries(PINNED, scope or "")

    def look_up(self, scope: str | None, kind: LookupKind, value: str = "") -> list[Entry]:
        return self._entries(LOOK_UP, *lookup_values(scope, kind, value))

    def with_any(self, kind: LookupKind) -> Iterator[Entry]:
        return self._in_turn(f"{ENTRY} WHERE id IN (SELECT id FROM lookup_keys WHERE kind = ?) ORDER BY id", kind)

    def with_body(self, body: str) -> list[Entry]:
        return self._entries(f"{ENTRY} WHERE fingerprint = ? AND scope IS NOT NULL ORDER BY id", fingerprint(body))

    def assertions(self, scope: str | None, key: str | None = None) -> list[Entry]:
        if key:
            return self._entries(ASSERTIONS, scope or "", bounded(key))
        return self._entries(f"{ENTRY} WHERE scope = ? AND state_key IS NOT NULL ORDER BY slug", scope or "")

    def related(self, scope: str | None, passage: str, limit: int) -> list[Entry]:
        return list(self.by_ids(self.retriever.related_ids(scope, passage, limit)).values())

    def expired(self) -> list[Entry]:
        return self._entries(EXPIRED, date.today().isoformat())

    def flawed(self) -> list[Entry]:
        return self._entries(f"{ENTRY} WHERE flawed = 1 ORDER BY path")

    def just_vanished(self) -> list[Entry]:
        return [unpack(packed) for (packed,) in self.db.execute("SELECT entry FROM vanished ORDER BY path")]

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

    def neighbours(self, entry: Entry, types: Sequence[str] = (), limit: int = MAX_LINKS) -> list[Neighbour]:
        found = []
        for outgoing in (True, False):
            rows = []
            for link_type in sorted(types):
                rows += self.db.execute(NEIGHBOURS_BY_TYPE[outgoing], (entry.path, limit, link_type)).fetchall()
            if not types:
                rows = self.db.execute(NEIGHBOURS[outgoing], (entry.path, limit)).fetchall()
            found += [Neighbour(unpack(packed), link_type, outgoing) for packed, link_type in rows[:limit]]
        self.look_ahead.meet(each.entry for each in found)
        return found

    def neighbour_ids(self, entry_id: int, limit: int) -> list[int]:
        return [other for (other,) in self.db.execute(NEIGHBOUR_IDS, (entry_id, limit))]

    def claimants(self, entry: Entry) -> list[Entry]:
        return self._entries(CLAIMANTS, entry.path)

    def has_conflicts(self, scope: str | None) -> bool:
        return self._exists(HAS_CONFLICTS, scope or "")

    def in_conflict(self, scope: str | None) -> list[Entry]:
        return self._entries(f"{ENTRY} WHERE id IN ({IN_CONFLICT}) ORDER BY id", scope or "")

    def contradicting(self, entry: Entry) -> list[Entry]:
        return self._entries(CONTRADICTING, entry.path)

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
        citing = "SELECT id FROM lookup_keys WHERE kind = 'source' AND value = ?"
        return self._entries(f"{ENTRY} WHERE id IN ({citing}) ORDER BY id", bounded(source))

    def last_citing(self, scope: str | None, source_prefix: str) -> Entry | None:
        citing = "SELECT id FROM lookup_keys WHERE kind = 'source' AND value >= ? AND value < ?"
        sql = f"SELECT id FROM entries WHERE id IN ({citing}) AND +scope = ? ORDER BY updated DESC, id DESC"
        start = key_prefix(source_prefix)
        for (entry_id,) in self.db.execute(sql, (start, start + LAST_CHARACTER, scope or "")).fetchall():
            entry = self.by_id(entry_id)
            if any(evidence.source.startswith(source_prefix) for evidence in entry.evidence):
                return entry
        return None

    def quote_state(self, evidence: Evidence) -> Freshness:
        for state, _ in self.db.execute(QUOTE_STATE, (evidence.source, evidence.quote)).fetchall():
            return cast(Freshness, state)
        return "unknown"

    def nearest_words(self, evidence: Evidence) -> str | None:
        rows = self.db.execute(QUOTE_STATE, (evidence.source, evidence.quote)).fetchall()
        return next((nearest for state, nearest in rows if state == "stale"), None)

    def quotes_from(self, source: str) -> list[Evidence]:
        rows = self.db.execute("SELECT quote FROM quotes WHERE source = ? ORDER BY quote", (source,))
        return [Evidence(source, quote) for (quote,) in rows]

    def missing_quotes_from(self, source: str) -> list[Evidence]:
        sql = "SELECT quote FROM quotes WHERE source = ? AND state != 'fresh' ORDER BY quote"
        return [Evidence(source, quote) for (quote,) in self.db.execute(sql, (source,))]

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
        sql = "SELECT scope, COUNT(*) FROM entries WHERE scope IS NOT NULL GROUP BY scope ORDER BY scope"
        return {scope or None: count for scope, count in self.db.execute(sql)}

    def candidate_counts(self) -> dict[str | None, int]:
        sql = """
            SELECT scope, COUNT(*) FROM entries WHERE trust = 'candidate' AND scope IS NOT NULL
            GROUP BY scope ORDER BY scope
        """
        return {scope or None: count for scope, count in self.db.execute(sql)}

    def tallies(self, scope: str | None) -> list[Tally]:
        sql = """
            SELECT kind, trust, COUNT(*) FROM entries WHERE scope = ?
            GROUP BY kind, trust ORDER BY kind NULLS FIRST, trust
        """
        return [Tally(kind, trust, count) for kind, trust, count in self.db.execute(sql, (scope or "",))]

    def checksum(self, scope: str | None) -> int:
        total = 0
        for (packed,) in self.db.execute("SELECT entry FROM entries WHERE scope = ?", (scope or "",)):
            total += zlib.crc32(packed)
        for state, quote in self.db.execute(_DOUBTED_QUOTES, (scope or "",)):
            total += zlib.crc32(f"{state} {quote}".encode())
        (passages,) = self.db.execute("SELECT COUNT(*) FROM source_passages WHERE scope = ?", (scope or "",)).fetchone()
        return total + int(passages)

    def boards(self) -> list[str]:
        # The semicolon is the character after the colon, so this is a search by prefix that can use the index.
        sql = "SELECT DISTINCT scope FROM entries WHERE scope >= 'board:' AND scope < 'board;' ORDER BY scope"
        return [scope for (scope,) in self.db.execute(sql)]

    def fingerprints(self, scope: str | None) -> dict[str, str]:
        return dict(sorted(self.db.execute("SELECT path, fingerprint FROM entries WHERE scope = ?", (scope or "",))))

    def paths(self, limit: int) -> set[str]:
        return {path for (path,) in self.db.execute("SELECT path FROM signatures LIMIT ?", (limit,))}

    def oldest_paths(self, limit: int) -> list[str]:
        return [path for (path,) in self.db.execute("SELECT path FROM entries ORDER BY id LIMIT ?", (limit,))]

    def _entries(self, sql: str, *values: object) -> list[Entry]:
        entries = [unpack(packed) for (packed,) in self.db.execute(sql, values)]
        self.look_ahead.meet(entries)
        return entries

    @abstractmethod
    def _in_turn(self, sql: str, *values: object) -> Iterator[Entry]:
        """Go through the entries of a statement that puts them in order, and load few more than are taken."""

    def _exists(self, sql: str, *values: object) -> bool:
        return self.db.execute(sql, values).fetchone() is not None


def resolve_name(db: Connection, scope: str, name: str, origin: str) -> int | None:
    """Find the id of the entry that a link in the file `origin` means."""
    match = best_match(_named(db, scope, name), name, origin)
    if match is None:
        return None
    return match.id


def _named(db: Connection, scope: str, name: str) -> list[NamedEntry]:
    return [NamedEntry(*row) for row in db.execute(NAMED, (scope, name_key(name)))]
