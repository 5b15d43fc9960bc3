"""Keeps the heartbeat as the one row of a table."""

from memhelper.database.postgres import SCHEMA
from memhelper.store.heartbeat import HeartbeatStore
from memhelper.store.postgres.table import Table


class PostgresHeartbeat(Table, HeartbeatStore):
    def read(self) -> bytes | None:
        rows = self._look_up(f"SELECT data FROM {SCHEMA}.heartbeat WHERE id = 1")
        if not rows:
            return None
        return bytes(rows[0][0])

    def write(self, data: bytes, *, flush: bool = True) -> None:
        sql = "INSERT INTO heartbeat (id, data) VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data"
        with self._writing() as db:
            db.execute(sql, (data,))
