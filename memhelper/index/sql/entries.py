"""The catalog's statements that a look-ahead may send before they are needed."""

from memhelper.database.connection import PerValue
from memhelper.index.catalog import LookupKind
from memhelper.index.keys import bounded
from memhelper.model.entry import fingerprint

ENTRY = "SELECT entry FROM entries"
_NEIGHBOURS = """
SELECT other.entry, type FROM entries AS this
JOIN links ON links.{near} = this.id
JOIN entries AS other ON other.id = links.{far}
WHERE this.path = ?1 AND other.id != this.id {condition} ORDER BY type, links.{order} LIMIT CAST(?2 AS bigint)
"""
_DIRECTIONS = {
    True: {"near": "id", "far": "target", "order": "name"},
    False: {"near": "target", "far": "id", "order": "id"},
}

ENTRIES = PerValue("SELECT entries.id, entry FROM json_each(?1) CROSS JOIN entries ON entries.id = value")
IDENTITIES = PerValue(
    "SELECT e.id, slug, fingerprint, pinned FROM json_each(?1) CROSS JOIN entries AS e ON e.id = value"
)
AT_PATH = f"{ENTRY} WHERE path = ?1"
ID_AT_PATH = "SELECT id FROM entries WHERE path = ?1"
PINNED = f"{ENTRY} INDEXED BY entries_pinned WHERE scope = ?1 AND pinned = 1 ORDER BY slug"
LOOK_UP = f"""
{ENTRY} WHERE id IN (SELECT id FROM lookup_keys WHERE kind = ?2 AND value = ?3) AND +scope = ?1 ORDER BY id
"""
EXPIRED = f"{ENTRY} WHERE valid_until < ?1 ORDER BY valid_until, id"
ASSERTIONS = f"{ENTRY} WHERE scope = ?1 AND state_key = ?2 ORDER BY slug"
CLAIMANTS = f"""
{ENTRY} WHERE id IN (SELECT id FROM links WHERE target = ({ID_AT_PATH}) AND type = 'supersedes') ORDER BY id
"""
CONTRADICTING = f"""
{ENTRY} WHERE id IN (SELECT other FROM contradictions WHERE id = ({ID_AT_PATH}) AND other != id) ORDER BY path
"""
# By whether the links are outgoing.
NEIGHBOURS = {outgoing: _NEIGHBOURS.format(condition="", **names) for outgoing, names in _DIRECTIONS.items()}
# Without the casts, SQLite would compile this anew for each call, to fit its plan to the values.
NEIGHBOURS_BY_TYPE = {
    outgoing: _NEIGHBOURS.format(condition="AND type = CAST(?3 AS text)", **names)
    for outgoing, names in _DIRECTIONS.items()
}
NEIGHBOUR_IDS = """
SELECT * FROM (SELECT target FROM links WHERE id = ?1 AND target != id ORDER BY type, name LIMIT ?2) AS outgoing
UNION SELECT * FROM (SELECT id FROM links WHERE target = ?1 AND target != id ORDER BY type, id LIMIT ?2) AS incoming
ORDER BY 1
"""
IN_CONFLICT = """
SELECT id FROM links INDEXED BY links_conflicting WHERE scope = ?1 AND type = 'conflicts'
UNION ALL SELECT id FROM contradictions WHERE scope = ?1
"""
HAS_CONFLICTS = f"{IN_CONFLICT} LIMIT 1"
QUOTE_STATE = "SELECT state, nearest FROM quotes WHERE source = ?1 AND quote = ?2 AND state IS NOT NULL"
NAMED = """
SELECT id, rank, name, slug, path FROM names JOIN entries USING (id)
WHERE names.scope = ?1 AND key = ?2 ORDER BY rank, id
"""


def lookup_values(scope: str | None, kind: LookupKind, value: str = "") -> tuple[str, str, str]:
    """Return the values for LOOK_UP."""
    if kind == "profile":
        value = fingerprint(scope or "")
    return scope or "", kind, bounded(value)
