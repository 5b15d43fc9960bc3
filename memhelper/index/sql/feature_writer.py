"""Stores each entry's `RankFeatures` in one small row, so that ranking need not load the entries themselves."""

import sqlite3
from collections.abc import Iterable

from memhelper.index.retriever import MAX_NEIGHBOURS
from memhelper.index.sql.values import as_json

_NO_CANDIDATE = "NOT EXISTS (SELECT 1 FROM entries INDEXED BY entries_candidates WHERE id = {} AND trust = 'candidate')"
_NEIGHBOURS = f"""
SELECT * FROM (
    SELECT target AS other FROM links
    WHERE id = this.id AND target != id AND {_NO_CANDIDATE.format("links.target")}
    LIMIT {MAX_NEIGHBOURS}
) UNION SELECT * FROM (
    SELECT id FROM links
    WHERE target = this.id AND target != id AND {_NO_CANDIDATE.format("links.id")}
    LIMIT {MAX_NEIGHBOURS}
)
"""
# The array has the fields of RankFeatures, in their order.
_WRITE = f"""
INSERT INTO rank_features (id, features)
SELECT id, json_array(
    id,
    source,
    CAST(ifnull(updated, 0) AS INTEGER),
    valid_until,
    trust = 'promoted',
    EXISTS (SELECT 1 FROM links WHERE target = this.id AND type = 'supersedes'),
    json((SELECT json_group_array(other) FROM ({_NEIGHBOURS})))
)
FROM entries AS this WHERE id IN (SELECT value FROM json_each(?)) AND scope IS NOT NULL
"""


def write_features(db: sqlite3.Connection, ids: Iterable[int]) -> None:
    """Bring these entries' features up to date with the tables of entries and links."""
    listed = as_json(ids)
    db.execute("DELETE FROM rank_features WHERE id IN (SELECT value FROM json_each(?))", (listed,))
    db.execute(_WRITE, (listed,))
