"""Looks the passages of sources up in SQLite. `index/source_passages.py` says what each look-up means."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from memhelper.index.removed_words import RemovedWords
from memhelper.index.source_passages import Adjacent, ArchivedText, Place, texts_of_removed
from memhelper.index.sql.values import as_json, unpack
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.model.source_passage import SourcePassage

_MAX_PER_PART = 30  # a short turn may stand in a scope a thousand times
_MAX_CACHED_SCOPES = 100

# Another export of a chat has a copy of the passage, which is no neighbour.
# Without the plus signs, SQLite seeks by `moment` alone, and then reads all the passages that share one.
_NEIGHBOUR = """
SELECT id FROM source_passages
WHERE scope = this.scope AND origin = this.origin
    AND (moment, turn_order, source_number, position)
        {0} (+this.moment, +this.turn_order, +this.source_number, +this.position)
    AND (source_number = this.source_number OR (digest, moment) != (this.digest, this.moment))
ORDER BY moment {1}, turn_order {1}, source_number {1}, position {1} LIMIT 1
"""
_ADJACENT = f"""
SELECT this.id, ({_NEIGHBOUR.format("<", "DESC")}), ({_NEIGHBOUR.format(">", "ASC")})
FROM json_each(?) CROSS JOIN source_passages AS this ON this.id = value
"""
_OF_PARTS = f"""
SELECT passage.id FROM json_each(?2) CROSS JOIN source_passages AS passage
ON passage.id IN (SELECT id FROM source_passages WHERE digest = value AND scope = ?1 LIMIT {_MAX_PER_PART})
"""
_AT_ONE_END = """
SELECT position, id FROM source_passages
WHERE +scope = ? AND source_number = (SELECT number FROM source_texts WHERE source = ?) ORDER BY position {0} LIMIT ?
"""
_ENTRIES_BY_KEY = """
SELECT lookup_keys.value, entry FROM json_each(?3) AS given
CROSS JOIN lookup_keys ON lookup_keys.kind = ?2 AND lookup_keys.value = given.value
CROSS JOIN entries ON entries.id = lookup_keys.id AND +entries.scope = ?1
"""
_IS_UNRESTORED = """NOT EXISTS (
    SELECT 1 FROM archive_events INDEXED BY archive_restorations
    WHERE folder = this.folder AND event = 'restored' AND at >= this.at
)"""
_REMOVED_TEXTS = f"""
SELECT fate, source, text FROM archive_texts CROSS JOIN archive_events AS this USING (id)
WHERE archive_texts.scope = ? AND fate = 'removed' AND {_IS_UNRESTORED}
"""
_EARLIER_TEXTS = f"""
SELECT fate, source, text FROM json_each(?2)
CROSS JOIN archive_texts ON archive_texts.scope = ?1 AND fate IN ('ended', 'rewritten') AND source = value
CROSS JOIN archive_events AS this ON this.id = archive_texts.id
WHERE fate = 'rewritten' OR {_IS_UNRESTORED}
"""

unpack_passage = msgspec.msgpack.Decoder(SourcePassage).decode


class SqlitePassageLookups:
    """The look-ups on one connection. The tables spell the global scope as ''."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._state: tuple[int, int] | None = None
        self._removed: dict[str | None, RemovedWords] = {}  # by scope, for that state of the index

    def has_any(self, scope: str | None) -> bool:
        found = self._db.execute("SELECT 1 FROM source_passages WHERE scope = ? LIMIT 1", (scope or "",))
        return found.fetchone() is not None

    def counts(self) -> dict[str | None, int]:
        rows = self._db.execute("SELECT scope, count(*) FROM source_passages GROUP BY scope")
        return {scope or None: count for scope, count in rows}

    def by_ids(self, ids: Iterable[int]) -> dict[int, SourcePassage]:
        sql = "SELECT p.id, passage FROM json_each(?) CROSS JOIN source_passages AS p ON p.id = value"
        return {row_id: unpack_passage(packed) for row_id, packed in self._db.execute(sql, (as_json(ids),))}

    def id_of(self, scope: str | None, slug: str) -> int | None:
        sql = "SELECT id FROM source_passages WHERE slug = ? AND +scope = ?"
        row = self._db.execute(sql, (slug, scope or "")).fetchone()
        if row is None:
            return None
        return int(row[0])

    def adjacent(self, ids: Iterable[int]) -> dict[int, Adjacent]:
        rows = self._db.execute(_ADJACENT, (as_json(ids),))
        return {row_id: Adjacent(before, after) for row_id, before, after in rows}

    def places(self, ids: Iterable[int]) -> dict[str, Place]:
        sql = """
            SELECT slug, origin, moment, turn_order, source_number, position
            FROM json_each(?) CROSS JOIN source_passages AS p ON p.id = value
        """
        return {slug: Place(*place) for slug, *place in self._db.execute(sql, (as_json(ids),))}

    def signatures(self, sources: Iterable[str]) -> dict[str, str]:
        sql = "SELECT source, signature FROM json_each(?) CROSS JOIN source_texts ON source = value"
        return dict(self._db.execute(sql, (as_json(sources),)))

    def at_both_ends(self, scope: str | None, source: str, count: int) -> list[int]:
        values = (scope or "", source, count)
        rows = {row for order in ("ASC", "DESC") for row in self._db.execute(_AT_ONE_END.format(order), values)}
        return [row_id for _, row_id in sorted(rows)]

    def of_parts(self, scope: str | None, digests: Iterable[str]) -> list[int]:
        return [row_id for (row_id,) in self._db.execute(_OF_PARTS, (scope or "", as_json(digests)))]

    def entries_from(self, scope: str | None, passages: dict[int, SourcePassage]) -> dict[int, list[Entry]]:
        # An edit elsewhere in a part changes its digest, and then only the quote leads to the entry.
        quoted = self._quotes_in(passages)
        by_quote = self._entries_by_key(scope, "quote", {key for keys in quoted.values() for key in keys})
        by_digest = self._entries_by_key(scope, "digest", {passage.digest for passage in passages.values()})
        found = {}
        for row_id, passage in passages.items():
            entries = list(by_digest.get(passage.digest, ()))
            for key in quoted.get(row_id, ()):
                entries += by_quote.get(key, ())
            if entries:
                found[row_id] = list({entry.path: entry for entry in entries}.values())
        return found

    def removed_words(self, scope: str | None) -> RemovedWords:
        # Each search asks, and a review queue can be long, so the answer is kept until anyone writes to the index.
        (version,) = self._db.execute("PRAGMA data_version").fetchone()
        state = (version, self._db.total_changes)
        if state != self._state or len(self._removed) > _MAX_CACHED_SCOPES:
            self._state = state
            self._removed = {}
        if scope not in self._removed:
            self._removed[scope] = RemovedWords((each.source, each.text) for each in self._removed_texts(scope))
        return self._removed[scope]

    def earlier_texts(self, scope: str | None, sources: Iterable[str]) -> list[ArchivedText]:
        return [ArchivedText(*row) for row in self._db.execute(_EARLIER_TEXTS, (scope or "", as_json(sources)))]

    def _removed_texts(self, scope: str | None) -> list[ArchivedText]:
        texts = [ArchivedText(*row) for row in self._db.execute(_REMOVED_TEXTS, (scope or "",))]
        sql = """
            SELECT entry FROM entries INDEXED BY entries_candidates WHERE trust = 'candidate' AND scope = ?
            UNION ALL SELECT entry FROM vanished
        """
        for (packed,) in self._db.execute(sql, (scope or "",)):
            entry = unpack(packed)
            if entry.scope == scope:
                texts += texts_of_removed(entry)
        return texts

    def _quotes_in(self, passages: dict[int, SourcePassage]) -> dict[int, list[str]]:
        """Return the look-up keys of the quotes that stand in each passage as they are spelled."""
        quotes_by_source = defaultdict(list)
        sql = "SELECT source, quote FROM json_each(?) CROSS JOIN quotes ON source = value"
        for source, quote in self._db.execute(sql, (as_json({each.source for each in passages.values()}),)):
            quotes_by_source[source].append(quote)
        keys = {}
        for row_id, passage in passages.items():
            quotes = quotes_by_source.get(passage.source)
            if quotes:
                text = " ".join(passage.text.split())
                keys[row_id] = [quote_key(Evidence(passage.source, quote)) for quote in quotes if quote in text]
        return keys

    def _entries_by_key(self, scope: str | None, kind: str, values: set[str]) -> dict[str, list[Entry]]:
        found = defaultdict(list)
        for value, packed in self._db.execute(_ENTRIES_BY_KEY, (scope or "", kind, as_json(values))):
            found[value].append(unpack(packed))
        return found


def quote_key(evidence: Evidence) -> str:
    """Return the value by which `lookup_keys` leads from a quote to its entries."""
    return fingerprint(evidence.source + evidence.quote)
