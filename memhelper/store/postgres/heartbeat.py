"""Keeps the heartbeat as the one row of a table."""

from memhelper.store.heartbeat import HeartbeatStore
from memhelper.store.postgres.table import Table


class PostgresHeartbeat(Table, HeartbeatStore):
    def read(self) -> bytes | None:
        with self._reading() as db:
            row = db.execute("SELECT data FROM heartbeat WHERE id = 1").fetchone()
        if row is None:
            return None
        return bytes(row[0])

    def write(self, data: bytes, *, flush: bool = True) -> None:
        sql = "INSERT INTO heartbeat (id, data) VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data"
        with self._writing() as db:
            db.execute(sql, (data,))
