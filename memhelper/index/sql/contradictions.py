"""Keeps the table of entries that contradict each other by their wording. `analysis/claims.py` says which do."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from memhelper.database.connection import Numbers
from memhelper.index.analysis.claims import claim_of, contradict, keys_of
from memhelper.index.sql.storage import Row, Storage, in_batches
from memhelper.index.sql.values import unpack
from memhelper.model.entry import Entry

_MAX_COMPARED = 12  # entries with one key
_MAX_SIDES = 4  # more entries that differ only in a number are a series, such as readings or orders
_KEYS_AT_ONCE = 500
_OWN_FILE = -1  # the key of an entry that is paired with itself

_COLUMNS = "key, id, other, scope"
_SHARED_KEYS = f"""
SELECT value FROM json_each(?)
WHERE (SELECT count(*) FROM (SELECT 1 FROM claims WHERE key = value LIMIT {_MAX_COMPARED + 1}) AS few)
    BETWEEN 2 AND {_MAX_COMPARED}
"""
_CLAIMING = "SELECT key, id, (SELECT entry FROM entries WHERE id = claims.id) FROM claims WHERE key = ?"


class ContradictionWriter:
    """Collects the changes of one transaction. Call `finish` once all its entries are written."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._changed_keys: set[int] = set()

    def add(self, entries: Sequence[tuple[int, Entry]]) -> None:
        self._storage.insert("claims", "key, id", self._changed_claims(entries))
        divided = [(entry_id, entry.scope or "") for entry_id, entry in entries if entry.conflicting_texts]
        rows = [(_OWN_FILE, entry_id, entry_id, scope) for entry_id, scope in divided]
        self._storage.insert("contradictions", _COLUMNS, rows)

    def remove(self, entries: Sequence[tuple[int, Entry]]) -> None:
        self._storage.delete("claims", "key = ? AND id = ?", self._changed_claims(entries))
        divided = [(entry_id,) for entry_id, entry in entries if entry.conflicting_texts]
        self._storage.delete("contradictions", "id = ?1 AND other = ?1", divided)

    def finish(self) -> None:
        """Compare the entries again that share a key with a changed one."""
        keys = sorted(self._changed_keys)
        if not keys:
            return
        self._storage.delete("contradictions", "key = ?", zip(keys))
        shared_keys = self._storage.db.execute(_SHARED_KEYS, (Numbers(keys),)).fetchall()
        for batch in in_batches(shared_keys, _KEYS_AT_ONCE):
            claiming: defaultdict[int, dict[int, Entry]] = defaultdict(dict)
            for key, entry_id, packed in sorted(self._storage.select(_CLAIMING, batch)):
                claiming[key][entry_id] = unpack(packed)
            rows = [row for key, entries in claiming.items() for row in _contradictions(key, entries)]
            self._storage.insert("contradictions", _COLUMNS, rows)

    def _changed_claims(self, entries: Sequence[tuple[int, Entry]]) -> list[tuple[int, int]]:
        """Return the entries' rows of `claims`, and note their keys for `finish`."""
        rows = [(key, entry_id) for entry_id, entry in entries for key in _keys(entry)]
        self._changed_keys.update(key for key, _ in rows)
        return rows


def _contradictions(key: int, entries: dict[int, Entry]) -> list[Row]:
    """Return the rows for those of the entries with one key that contradict each other."""
    claimed = []
    for entry_id, entry in entries.items():
        claim = claim_of(entry)
        assert claim
        claimed.append((entry_id, entry, claim))
    rows: list[Row] = []
    for (first_id, first, first_claim), (second_id, second, second_claim) in combinations(claimed, 2):
        if contradict(first, first_claim, second, second_claim):
            scope = first.scope or ""
            rows += [(key, first_id, second_id, scope), (key, second_id, first_id, scope)]
    if len({entry_id for _, entry_id, _, _ in rows}) > _MAX_SIDES:
        return []
    return rows


def _keys(entry: Entry) -> set[int]:
    claim = claim_of(entry)
    if claim is None:
        return set()
    return keys_of(claim, entry.scope)
