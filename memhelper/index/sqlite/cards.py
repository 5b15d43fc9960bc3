"""A small card for each entry, with all that ranking needs to know besides its text."""

import sqlite3
from collections.abc import Iterable

import msgspec
from msgspec import Struct

from memhelper.index.sqlite.text.shelf import as_json

MAX_NEIGHBOURS = 24  # in each direction; it bounds what a hub costs to edit and to rank


class Card(Struct, frozen=True, array_like=True, gc=False):
    id: int
    source: int  # a hash of its first source, or 0
    updated: int
    valid_until: str | None
    promoted: int
    may_be_superseded: int
    neighbours: tuple[int, ...]  # in either direction, without candidates


_NO_CANDIDATE = "NOT EXISTS (SELECT 1 FROM entries INDEXED BY entries_candidates WHERE id = {} AND trust = 'candidate')"
_WRITE = f"""
INSERT INTO cards SELECT id, json_array(
    id, source, CAST(ifnull(updated, 0) AS INTEGER), valid_until, trust = 'promoted',
    EXISTS (SELECT 1 FROM links WHERE target = this.id AND type = 'supersedes'),
    json((SELECT json_group_array(other) FROM (
        SELECT * FROM (
            SELECT target AS other FROM links WHERE id = this.id AND target != id
            AND {_NO_CANDIDATE.format("links.target")} LIMIT {MAX_NEIGHBOURS}
        ) UNION SELECT * FROM (
            SELECT id FROM links WHERE target = this.id AND target != id
            AND {_NO_CANDIDATE.format("links.id")} LIMIT {MAX_NEIGHBOURS}
        )
    )))
) FROM entries AS this WHERE id IN (SELECT value FROM json_each(?)) AND scope IS NOT NULL
"""
_decode = msgspec.json.Decoder(list[Card]).decode


def write_cards(db: sqlite3.Connection, ids: Iterable[int]) -> None:
    """Bring these entries' cards up to date with the entries and links tables."""
    listed = as_json(ids)
    db.execute("DELETE FROM cards WHERE id IN (SELECT value FROM json_each(?))", (listed,))
    db.execute(_WRITE, (listed,))


def read_cards(db: sqlite3.Connection, ids: list[int]) -> list[Card]:
    if not ids:
        return []
    sql = "SELECT group_concat(card) FROM json_each(?) CROSS JOIN cards ON cards.id = value"
    return _decode(f"[{db.execute(sql, (as_json(ids),)).fetchone()[0] or ''}]")
