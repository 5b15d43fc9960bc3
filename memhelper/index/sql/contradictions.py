"""Keeps the table of entries that contradict each other by their wording. `analysis/claims.py` says which do."""

import sqlite3
from collections.abc import Sequence
from itertools import combinations

from memhelper.index.analysis.claims import claim_of, contradict, keys_of
from memhelper.index.sql.values import as_json, unpack
from memhelper.model.entry import Entry

_MAX_COMPARED = 12  # entries with one key
_MAX_SIDES = 4  # more entries that differ only in a number are a series, such as readings or orders

_SHARED_KEYS = f"""
SELECT value FROM json_each(?)
WHERE (SELECT count(*) FROM (SELECT 1 FROM claims WHERE key = value LIMIT {_MAX_COMPARED + 1}))
    BETWEEN 2 AND {_MAX_COMPARED}
"""


class ContradictionWriter:
    """Collects the changes of one transaction. Call `finish` once all its entries are written."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._changed_keys: set[int] = set()

    def add(self, entries: Sequence[tuple[int, Entry]]) -> None:
        rows = [(key, entry_id) for entry_id, entry in entries for key in _keys(entry)]
        self._db.executemany("INSERT INTO claims (key, id) VALUES (?, ?)", rows)
        self._changed_keys.update(key for key, _ in rows)
        divided = [(entry_id, entry.scope or "") for entry_id, entry in entries if entry.conflicting_texts]
        self._db.executemany("INSERT INTO contradictions (id, other, key, scope) VALUES (?1, ?1, -1, ?2)", divided)

    def remove(self, entry_id: int, entry: Entry) -> None:
        keys = _keys(entry)
        self._db.executemany("DELETE FROM claims WHERE key = ? AND id = ?", [(key, entry_id) for key in keys])
        self._changed_keys |= keys
        if entry.conflicting_texts:
            self._db.execute("DELETE FROM contradictions WHERE id = ?1 AND other = ?1", (entry_id,))

    def finish(self) -> None:
        """Compare the entries again that share a key with a changed one."""
        keys = as_json(sorted(self._changed_keys))
        self._db.execute("DELETE FROM contradictions WHERE key IN (SELECT value FROM json_each(?))", (keys,))
        for (key,) in self._db.execute(_SHARED_KEYS, (keys,)).fetchall():
            self._compare(key)

    def _compare(self, key: int) -> None:
        claimed = []
        sql = "SELECT id, entry FROM claims JOIN entries USING (id) WHERE key = ?"
        for entry_id, packed in self._db.execute(sql, (key,)):
            entry = unpack(packed)
            claim = claim_of(entry)
            assert claim
            claimed.append((entry_id, entry, claim))
        rows = []
        for (first_id, first, first_claim), (second_id, second, second_claim) in combinations(claimed, 2):
            if contradict(first, first_claim, second, second_claim):
                scope = first.scope or ""
                rows += [(key, first_id, second_id, scope), (key, second_id, first_id, scope)]
        if len({entry_id for _, entry_id, _, _ in rows}) <= _MAX_SIDES:
            self._db.executemany("INSERT INTO contradictions (key, id, other, scope) VALUES (?, ?, ?, ?)", rows)


def _keys(entry: Entry) -> set[int]:
    claim = claim_of(entry)
    if claim is None:
        return set()
    return keys_of(claim, entry.scope)
