"""Looks the passages of sources up. `index/source_passages.py` says what each look-up means."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import msgspec

from memhelper.database.connection import Connection, Numbers, PerValue, Texts
from memhelper.index.removed_words import RemovedWords
from memhelper.index.source_passages import Adjacent, ArchivedText, Place, texts_of_removed
from memhelper.index.sql.values import unpack
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.model.source_passage import SourcePassage

MAX_PER_PART = 30  # a short turn may stand in a scope a thousand times
_MAX_CACHED_SCOPES = 100


def neighbour_statement(*, is_before: bool, limit: int = 1) -> str:
    """Select the passages next to one that is called `this`. Another export of a chat has a copy, which is none."""
    comparison = "<" if is_before else ">"
    order = "DESC" if is_before else "ASC"
    # Without the plus signs, SQLite seeks by `moment` alone, and then reads all the passages that share one.
    return f"""
        SELECT id FROM source_passages
        WHERE scope = this.scope AND origin = this.origin
            AND (moment, turn_order, source_number, position)
                {comparison} (+this.moment, +this.turn_order, +this.source_number, +this.position)
            AND (source_number = this.source_number OR (digest, moment) != (this.digest, this.moment))
        ORDER BY moment {order}, turn_order {order}, source_number {order}, position {order} LIMIT {limit}
    """


ADJACENT = PerValue(f"""
SELECT this.id, ({neighbour_statement(is_before=True)}), ({neighbour_statement(is_before=False)})
FROM json_each(?1) CROSS JOIN source_passages AS this ON this.id = value
""")
HAS_PASSAGES = "SELECT 1 FROM source_passages WHERE scope = ?1 LIMIT 1"
PASSAGES = PerValue("SELECT p.id, passage FROM json_each(?1) CROSS JOIN source_passages AS p ON p.id = value")
PLACES = PerValue("""
SELECT slug, origin, moment, turn_order, source_number, position
FROM json_each(?1) CROSS JOIN source_passages AS p ON p.id = value
""")
OF_PARTS = PerValue(f"""
SELECT id FROM (
    SELECT p.id, row_number() OVER (PARTITION BY digest ORDER BY p.id) AS place
    FROM json_each(?1) CROSS JOIN source_passages AS p ON digest = value AND scope = ?2
) AS numbered WHERE place <= {MAX_PER_PART}
""")
_AT_ONE_END = """
SELECT position, id FROM source_passages
WHERE +scope = ? AND source_number = (SELECT number FROM source_texts WHERE source = ?) ORDER BY position {0} LIMIT ?
"""
QUOTES = PerValue("SELECT source, quote FROM json_each(?1) CROSS JOIN quotes ON source = value")
ENTRIES_BY_KEY = PerValue("""
SELECT lookup_keys.value, entries.id, entry FROM json_each(?1)
CROSS JOIN lookup_keys ON lookup_keys.kind = ?3 AND lookup_keys.value = json_each.value
CROSS JOIN entries ON entries.id = lookup_keys.id AND +entries.scope = ?2
""")
_IS_UNRESTORED = """NOT EXISTS (
    SELECT 1 FROM archive_events INDEXED BY archive_restorations
    WHERE folder = this.folder AND event = 'restored' AND at >= this.at
)"""
REMOVED_TEXTS = f"""
SELECT fate, source, text FROM archive_texts CROSS JOIN archive_events AS this USING (id)
WHERE archive_texts.scope = ?1 AND fate = 'removed' AND {_IS_UNRESTORED}
"""
UNSETTLED_ENTRIES = """
SELECT entry FROM entries INDEXED BY entries_candidates WHERE trust = 'candidate' AND scope = ?1
UNION ALL SELECT entry FROM vanished
"""
EARLIER_TEXTS = PerValue(f"""
SELECT fate, source, text FROM json_each(?1)
CROSS JOIN archive_texts ON archive_texts.scope = ?2 AND fate IN ('ended', 'rewritten') AND source = value
CROSS JOIN archive_events AS this ON this.id = archive_texts.id
WHERE fate = 'rewritten' OR {_IS_UNRESTORED}
""")

unpack_passage = msgspec.msgpack.Decoder(SourcePassage).decode


class SqlPassageLookups:
    """The look-ups on one connection. The tables spell the global scope as ''."""

    def __init__(self, db: Connection, state: Callable[[], object]) -> None:
        """What `state` returns changes whenever the index does."""
        self._db = db
        self._present_state = state
        self._state: object = None
        self._removed: dict[str | None, RemovedWords] = {}  # by scope, for that state of the index

    def has_any(self, scope: str | None) -> bool:
        return self._db.execute(HAS_PASSAGES, (scope or "",)).fetchone() is not None

    def counts(self) -> dict[str | None, int]:
        rows = self._db.execute("SELECT scope, count(*) FROM source_passages GROUP BY scope ORDER BY scope")
        return {scope or None: count for scope, count in rows}

    def by_ids(self, ids: Iterable[int]) -> dict[int, SourcePassage]:
        listed = Numbers(ids)
        packed = dict(self._db.execute(PASSAGES, (listed,)))
        return {row_id: unpack_passage(packed[row_id]) for row_id in listed.values if row_id in packed}

    def id_of(self, scope: str | None, slug: str) -> int | None:
        sql = "SELECT id FROM source_passages WHERE slug = ? AND +scope = ? ORDER BY id"
        row = self._db.execute(sql, (slug, scope or "")).fetchone()
        if row is None:
            return None
        return int(row[0])

    def adjacent(self, ids: Iterable[int]) -> dict[int, Adjacent]:
        rows = self._db.execute(ADJACENT, (Numbers(ids),))
        return {row_id: Adjacent(before, after) for row_id, before, after in rows}

    def places(self, ids: Iterable[int]) -> dict[str, Place]:
        return {slug: Place(*place) for slug, *place in self._db.execute(PLACES, (Numbers(ids),))}

    def signatures(self, sources: Iterable[str]) -> dict[str, str]:
        sql = "SELECT source, signature FROM json_each(?) CROSS JOIN source_texts ON source = value"
        return dict(self._db.execute(sql, (Texts(sources),)))

    def at_both_ends(self, scope: str | None, source: str, count: int) -> list[int]:
        values = (scope or "", source, count)
        rows = {row for order in ("ASC", "DESC") for row in self._db.execute(_AT_ONE_END.format(order), values)}
        return [row_id for _, row_id in sorted(rows)]

    def of_parts(self, scope: str | None, digests: Iterable[str]) -> list[int]:
        return sorted(row_id for (row_id,) in self._db.execute(OF_PARTS, (Texts(digests), scope or "")))

    def entries_from(self, scope: str | None, passages: dict[int, SourcePassage]) -> dict[int, list[Entry]]:
        # An edit elsewhere in a part changes its digest, and then only the quote leads to the entry.
        quoted = self.quote_keys(passages)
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
        state = self._present_state()
        if state != self._state or len(self._removed) > _MAX_CACHED_SCOPES:
            self._state = state
            self._removed = {}
        if scope not in self._removed:
            self._removed[scope] = RemovedWords((each.source, each.text) for each in self._removed_texts(scope))
        return self._removed[scope]

    def earlier_texts(self, scope: str | None, sources: Iterable[str]) -> list[ArchivedText]:
        return sorted(ArchivedText(*row) for row in self._db.execute(EARLIER_TEXTS, (Texts(sources), scope or "")))

    def _removed_texts(self, scope: str | None) -> list[ArchivedText]:
        texts = [ArchivedText(*row) for row in self._db.execute(REMOVED_TEXTS, (scope or "",))]
        for (packed,) in self._db.execute(UNSETTLED_ENTRIES, (scope or "",)):
            entry = unpack(packed)
            if entry.scope == scope:
                texts += texts_of_removed(entry)
        return texts

    def quote_keys(self, passages: dict[int, SourcePassage]) -> dict[int, list[str]]:
        """Return the look-up keys of the quotes that stand in each passage as they are spelled."""
        quotes_by_source = defaultdict(list)
        for source, quote in self._db.execute(QUOTES, (Texts({each.source for each in passages.values()}),)):
            quotes_by_source[source].append(quote)
        keys = {}
        for row_id, passage in passages.items():
            quotes = quotes_by_source.get(passage.source)
            if quotes:
                text = " ".join(passage.text.split())
                in_text = sorted([quote for quote in quotes if quote in text])
                keys[row_id] = [quote_key(Evidence(passage.source, quote)) for quote in in_text]
        return keys

    def _entries_by_key(self, scope: str | None, kind: str, values: set[str]) -> dict[str, list[Entry]]:
        found = defaultdict(list)
        for value, _, packed in sorted(self._db.execute(ENTRIES_BY_KEY, (Texts(values), scope or "", kind))):
            found[value].append(unpack(packed))
        return found


def quote_key(evidence: Evidence) -> str:
    """Return the value by which `lookup_keys` leads from a quote to its entries."""
    return fingerprint(evidence.source + evidence.quote)
