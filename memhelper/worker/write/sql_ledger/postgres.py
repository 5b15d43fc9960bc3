"""Keeps the ledger in PostgreSQL, where `database/schema.py` makes its tables."""

from collections.abc import Iterator
from contextlib import contextmanager

from memhelper.database.postgres import PostgresConnection
from memhelper.worker.write.ledger import Ledger
from memhelper.worker.write.sql_ledger.sources import SourceTables
from memhelper.worker.write.sql_ledger.tables import Guard


class PostgresLedger(SourceTables, Ledger):
    """A ledger on the connection that holds the worker's lock. That connection stays its owner's."""

    _TEXT_BYTES = "octet_length(text)"

    def __init__(self, connection: PostgresConnection, guard: Guard) -> None:
        super().__init__(connection, guard)
        self._connection = connection
        self._is_pipelined = False

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with super().transaction():
            if self._is_pipelined:  # an inner pipeline would wait for the server at its start and its end
                yield
                return
            self._is_pipelined = True
            try:
                with self._connection.pipeline():
                    yield
            finally:
                self._is_pipelined = False

    def wipe(self) -> bool:
        return True  # what the server keeps of deleted rows is beyond a client's reach

    def was_replaced(self) -> bool:
        return False

    def is_corrupt(self) -> bool:
        return False

    def close(self, is_sound: bool = True) -> None:
        pass
