"""Fetches what it takes to present an entry for all the entries that a read has met, and not for one at a time."""

from collections.abc import Iterable

from memhelper.database.connection import Texts
from memhelper.database.snapshot import Key, Reach, Snapshot
from memhelper.index.catalog import MAX_LINKS
from memhelper.index.keys import bounded
from memhelper.index.postgres import reaches
from memhelper.index.sql import entries as entry_sql
from memhelper.index.sql.values import unpack
from memhelper.model.entry import Entry
from memhelper.model.state import state_key
from memhelper.store.objections import objection_path
from memhelper.store.postgres import files


class MetEntries:
    """Collects entries between two round trips. Call `expect` before each."""

    def __init__(self, db: Snapshot) -> None:
        self._db = db
        self._seen: set[str] = set()  # paths
        self._new: list[Entry] = []
        self._undecided: list[Entry] = []  # it is not yet known whether their scopes have conflicts
        self._opponents: list[tuple[str, Key]] = []  # the statements that were last sent for some

    def add(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.path not in self._seen:
                self._seen.add(entry.path)
                self._new.append(entry)

    def expect(self) -> None:
        # An opponent is presented like a hit, but the read would meet them one by one.
        self.add(unpack(row[0]) for sql, key in self._opponents for row in self._db.known(sql).get(key, ()))
        entries = self._new
        self._new = []
        self._expect_successors(entries)
        quotes = [(evidence.source, evidence.quote) for entry in entries for evidence in entry.evidence]
        self._db.expect(entry_sql.QUOTE_STATE, quotes)
        may_have_changed = [entry for entry in entries if entry.anchors or entry.evidence]
        self._db.expect(files.AT_PATHS, zip(map(objection_path, may_have_changed)))
        self._expect_conflicts(self._undecided + entries)

    def _expect_successors(self, entries: list[Entry]) -> None:
        judged = self._db.known(entry_sql.CLAIMANTS)
        paths = [entry.path for entry in entries if (entry.path,) not in judged]
        if paths:
            self._db.expect(entry_sql.CLAIMANTS, zip(paths))  # an entry that is not indexed is never reached
            expect_values(self._db, reaches.AT_PATHS, Texts(paths))
        asserted = [(entry.scope or "", entry.assertion) for entry in entries if entry.assertion]
        keys = [(scope, bounded(state_key(each.subject, each.attribute))) for scope, each in asserted]
        self._db.expect(entry_sql.ASSERTIONS, keys)

    def _expect_conflicts(self, entries: list[Entry]) -> None:
        has_conflicts = self._db.known(entry_sql.HAS_CONFLICTS)
        self._undecided = [entry for entry in entries if (entry.scope or "",) not in has_conflicts]
        self._db.expect(entry_sql.HAS_CONFLICTS, [(entry.scope or "",) for entry in self._undecided])
        paths = [entry.path for entry in entries if has_conflicts.get((entry.scope or "",))]
        self._opponents = [(entry_sql.CONTRADICTING, (path,)) for path in paths]
        for sql in entry_sql.NEIGHBOURS_BY_TYPE.values():
            self._opponents += [(sql, (path, MAX_LINKS, "conflicts")) for path in paths]
            self._db.expect(sql, [(path, MAX_LINKS, "compatible") for path in paths])
        for sql, key in self._opponents:
            self._db.expect(sql, [key])


def expect_values(db: Snapshot, ids: str, *values: object) -> None:
    """Expect to be asked whether the entries that `ids` selects are current, and which values they assert."""
    asserted = reaches.columns_of(ids, "scope, state_key", "state_key IS NOT NULL")
    db.expect_reached(entry_sql.ASSERTIONS, Reach(asserted, values))
    paths = reaches.columns_of(reaches.with_successors(ids), "path")
    db.expect_reached(entry_sql.CLAIMANTS, Reach(paths, values))
