"""Keeps the added turns in PostgreSQL, where any number of hosts add them.

A transaction that adds turns locks the one row of `added_store` until it ends. So turns are committed in the order of
their numbers, and each transaction sees all earlier ones when it looks for repeats. All times are the server's, as the
hosts' clocks may differ.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.database.limits import why_too_long
from memhelper.database.pools import reading, writing
from memhelper.database.schema import WAKE_CHANNEL
from memhelper.errors import DatabaseAwayError, NoStoreError, UsageError
from memhelper.model import source_id
from memhelper.sources.added.group_commit import GroupCommit
from memhelper.sources.added.sql import Numbering, SqlTurnStore
from memhelper.sources.added.turn_store import Added, Addition

# A host that is cut off while it holds the lock must lose it before the others give up waiting.
_LOCK = """
SET LOCAL idle_in_transaction_session_timeout = '3s';
SELECT id, last_number, CAST(extract(epoch FROM clock_timestamp()) AS double precision) FROM added_store FOR UPDATE
"""
_ANNOUNCE = f"UPDATE added_store SET last_number = ? RETURNING pg_notify('{WAKE_CHANNEL}', '')"
_UNSURE = "The turns may have been stored. Messages that have an 'id' can be sent again without being doubled."


class PostgresTurnStore(SqlTurnStore):
    """The worker gives its own connection, and any other process borrows one for each call."""

    _table = "added_turns"

    def __init__(self, config: Config, connection: Connection | None) -> None:
        self._config = config
        self._connection = connection
        self._commits = GroupCommit(self._insert_all)

    def add(self, addition: Addition) -> Added:
        problem = why_too_long(addition.scope)
        if problem:
            raise UsageError(problem)
        return self._commits.submit(addition)

    def newest(self) -> str | None:
        for store_id, last_number in self._read("SELECT id, last_number FROM added_store"):
            self._id = store_id
            if last_number:
                return source_id.of_added(store_id, last_number)
        return None

    def close(self) -> None:
        pass

    def _insert_all(self, additions: list[Addition]) -> list[Added]:
        committing = None
        try:
            with writing(self._config) as db:
                self._id, last_number, now = db.run_script(_LOCK).fetchone()
                numbering = Numbering(last_number, now)
                results = [self._insert(db, addition, numbering) for addition in additions]
                if numbering.last != last_number:
                    db.execute(_ANNOUNCE, (numbering.last,))
                    committing = numbering
        except DatabaseAwayError as error:
            if committing is None or not self._was_committed(committing, error):
                raise
        return results

    def _was_committed(self, numbering: Numbering, failure: DatabaseAwayError) -> bool:
        """Find out what became of a commit whose answer was lost, or raise an error which says that this is unknown."""
        sql = "SELECT 1 FROM added_turns WHERE number = ? AND added_at = ?"
        try:
            with writing(self._config) as db:
                db.run_script(_LOCK)  # it waits for the end of that transaction
                return db.execute(sql, (numbering.last, numbering.now)).fetchone() is not None
        except DatabaseAwayError:
            raise DatabaseAwayError(f"{failure} {_UNSURE}") from None

    def _store_id(self) -> str:
        if not self._id:
            self.newest()
        return self._id

    def _read(self, sql: str, *values: object) -> list[Any]:
        if self._connection:
            return self._connection.execute(sql, values).fetchall()
        with suppress(NoStoreError), reading(self._config) as db:
            return db.execute(sql, values).fetchall()
        return []

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        assert self._connection, "Only the worker changes turns."
        with self._connection.transaction():
            yield self._connection

    def _wipe(self) -> None:
        pass  # what the server keeps of old rows is beyond a client's reach
