"""Looks up archived versions, whose words are a corpus of each scope. `index/archived.py` says what each means."""

from collections.abc import Callable, Collection, Iterable

from memhelper.database.connection import Connection, Numbers, PerValue, Texts
from memhelper.index.analysis.documents import archive_corpus_of
from memhelper.index.archived import ENTRY_START, SUCCESSOR_START, VERSION_START, ArchivedVersion, Mark, Renaming
from memhelper.index.keys import bounded

LATEST = "SELECT id FROM archive_versions WHERE corpus = ?1 ORDER BY at DESC, id DESC LIMIT ?2"
VERSIONS = PerValue(
    "SELECT v.id, slug, at, revision FROM json_each(?1) CROSS JOIN archive_versions AS v ON v.id = value"
)
RENAMING = """
SELECT slug, at FROM archive_renamings WHERE corpus = ?1 AND former = ?2 ORDER BY at DESC, event_id DESC LIMIT 1
"""
_MARKS = f"""
SELECT moment, slug, key, sort FROM (
    SELECT created AS moment, slug, path AS key, CASE
        WHEN EXISTS (SELECT 1 FROM links WHERE links.id = entries.id AND type = 'supersedes') THEN '{SUCCESSOR_START}'
        ELSE '{ENTRY_START}'
    END AS sort FROM entries WHERE scope = ?1
    UNION ALL SELECT created, slug, at, '{VERSION_START}' FROM archive_events WHERE scope = ?1
    UNION ALL SELECT moment, slug, at, event FROM archive_events WHERE scope = ?1
) AS marks
WHERE moment <= ?2 AND (moment, slug, key, sort) < (?2, ?3, ?4, ?5) AND sort IN (SELECT value FROM json_each(?6))
ORDER BY moment DESC, slug DESC, key DESC, sort DESC LIMIT ?7
"""


class SqlVersionLookups:
    """The `VersionLookups` on one connection."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        # A reader's own index reads a scope's archive only when it is asked about the past.
        self.catch_up: Callable[[str | None], None] | None = None

    def has_versions(self, scope: str | None) -> bool:
        if self.catch_up:
            self.catch_up(scope)
        return bool(self.latest(scope, 1))

    def latest(self, scope: str | None, limit: int) -> list[int]:
        return [row for (row,) in self._db.execute(LATEST, (archive_corpus_of(scope), limit))]

    def versions(self, ids: Iterable[int]) -> dict[int, ArchivedVersion]:
        return {row: ArchivedVersion(*version) for row, *version in self._db.execute(VERSIONS, (Numbers(ids),))}

    def renaming(self, scope: str | None, former: str) -> Renaming | None:
        row = self._db.execute(RENAMING, (archive_corpus_of(scope), bounded(former))).fetchone()
        return Renaming(*row) if row else None

    def marks(self, scope: str | None, sorts: Collection[str], before: Mark, limit: int) -> list[Mark]:
        if self.catch_up:
            self.catch_up(scope)
        return [Mark(*row) for row in self._db.execute(_MARKS, (scope or "", *before, Texts(sorts), limit))]
