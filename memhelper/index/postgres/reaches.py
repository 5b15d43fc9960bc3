"""Statements that find on the server what a read will ask for next, so that it comes in the same round trip.

Each selects the values for a statement of the catalog. They may find too much or too little, as they are only hints.
Lateral joins with an OFFSET keep the planner to one look-up in an index for each row.
"""

from memhelper.index.retriever import RankFeatures
from memhelper.index.sql.source_passages import MAX_PER_PART, neighbour_statement

_NEIGHBOURS_FIELD = RankFeatures.__struct_fields__.index("neighbours")
_PLACE = "id, scope, origin, moment, turn_order, source_number, position, digest"


def _each(rows: str, statement: str) -> str:
    """Run a statement for each of some rows, which it knows as `this`."""
    return f"SELECT next.* FROM ({rows}) AS this, LATERAL ({statement} OFFSET 0) AS next"


# Sets of ids to start from.
IDS = "SELECT value AS id FROM json_each(?1)"
AT_PATHS = _each("SELECT value FROM json_each(?1)", "SELECT id FROM entries WHERE path = this.value")
WITH_SLUGS = _each("SELECT value FROM json_each(?1)", "SELECT id FROM entries WHERE scope = ?2 AND slug = this.value")
WITH_KEYS = _each(
    "SELECT * FROM unnest(?1, ?2) AS keys (kind, value)",
    "SELECT id FROM lookup_keys WHERE kind = this.kind AND value = this.value",
)

RANKED_NEIGHBOURS = _each(
    IDS,
    f"""
    SELECT CAST(json_array_elements_text(CAST(features AS json) -> {_NEIGHBOURS_FIELD}) AS bigint)
    FROM rank_features WHERE id = this.id
    """,
)


def columns_of(ids: str, columns: str, condition: str = "true") -> str:
    """Select columns of those entries that meet a condition."""
    return _each(ids, f"SELECT {columns} FROM entries WHERE id = this.id AND {condition}")


def with_successors(ids: str, *, also_earlier: bool = False) -> str:
    """Add the other changes to the entries' values, and all that supersedes any of them or that they supersede."""
    values = f"SELECT DISTINCT * FROM ({columns_of('SELECT id FROM start', 'scope, state_key')}) AS asserted"
    changes = _each(values, "SELECT id FROM entries WHERE scope = this.scope AND state_key = this.state_key")
    step = "SELECT id FROM links WHERE target = this.id AND type = 'supersedes'"
    if also_earlier:
        step += " UNION ALL SELECT target FROM links WHERE id = this.id AND type = 'supersedes'"
    return f"""
        WITH RECURSIVE start AS ({ids}), related AS (
            SELECT id FROM start UNION {changes}
            UNION SELECT next.id FROM related AS this, LATERAL ({step} OFFSET 0) AS next
        ) SELECT id FROM related
    """


def passages_of(ids: str, digests: str, operator: str = "UNION") -> str:
    """Combine the passages with these ids and those of the parts with these digests, in the scope ?1."""
    # The sum keeps the planner from going through the whole table in the order of its ids.
    of_part = "SELECT id FROM source_passages WHERE digest = this.value AND scope = ?1 ORDER BY id + 0"
    of_parts = _each(f"SELECT value FROM json_each({digests})", f"{of_part} LIMIT {MAX_PER_PART}")
    return f"(SELECT value AS id FROM json_each({ids}) {operator} {of_parts})"


def around(passages: str, distance: int) -> str:
    """Add the passages that are up to this far from any of them."""
    middles = _each(passages, f"SELECT {_PLACE} FROM source_passages WHERE id = this.id")
    before = neighbour_statement(is_before=True, limit=distance)
    after = neighbour_statement(is_before=False, limit=distance)
    return _each(middles, f"SELECT this.id UNION ALL ({before}) UNION ALL ({after})")


def sources_of(passages: str) -> str:
    numbers = _each(passages, "SELECT source_number FROM source_passages WHERE id = this.id")
    distinct = f"SELECT DISTINCT * FROM ({numbers}) AS numbers"
    return _each(distinct, "SELECT source FROM source_texts WHERE number = this.source_number")
