"""Stores each entry's `RankFeatures` in one small row, so that ranking need not load the entries themselves."""

from collections.abc import Iterable

import msgspec

from memhelper.index.retriever import MAX_NEIGHBOURS, RankFeatures
from memhelper.index.sql.storage import Storage, in_batches

_AT_ONCE = 5000

# PostgreSQL would plan NOT EXISTS as a join with all candidates. For `target =` it would expect a few links, and sort
# the thousands of a hub. For a range it takes the first ones in the index's order.
_NO_CANDIDATE = "(SELECT trust FROM entries WHERE id = {}) != 'candidate'"
_NEIGHBOURS = f"""
SELECT other FROM (
    SELECT target AS other FROM links
    WHERE id = this.id AND target != id AND {_NO_CANDIDATE.format("links.target")}
    ORDER BY type, name LIMIT {MAX_NEIGHBOURS}
) AS outgoing UNION SELECT id FROM (
    SELECT id FROM links
    WHERE target BETWEEN this.id AND this.id AND target != id AND {_NO_CANDIDATE.format("links.id")}
    ORDER BY target, type, id LIMIT {MAX_NEIGHBOURS}
) AS incoming
"""
_FEATURES = f"""
SELECT id, source, updated, valid_until, trust,
    (SELECT 1 FROM links WHERE target = this.id AND type = 'supersedes' LIMIT 1),
    (SELECT {{joining_function}}(CAST(other AS TEXT), ' ') FROM ({_NEIGHBOURS}) AS neighbours)
FROM entries AS this WHERE id = ? AND scope IS NOT NULL
"""


def write_features(storage: Storage, ids: Iterable[int]) -> None:
    """Bring these entries' features up to date with the tables of entries and links."""
    sql = _FEATURES.format(joining_function=storage.joining_function)
    for batch in in_batches(zip(sorted(ids)), _AT_ONCE):
        rows = []
        for entry_id, source, updated, valid_until, trust, has_successor, neighbours in storage.select(sql, batch):
            features = RankFeatures(
                id=entry_id,
                source=source,
                updated=int(updated or 0),
                valid_until=valid_until,
                promoted=int(trust == "promoted"),
                may_be_superseded=has_successor or 0,
                neighbours=tuple(sorted(map(int, (neighbours or "").split()))),
            )
            rows.append((entry_id, msgspec.json.encode(features).decode()))
        storage.delete("rank_features", "id = ?", batch)
        storage.insert("rank_features", "id, features", rows)
