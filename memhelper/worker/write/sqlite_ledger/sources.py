"""The ledger's record of sources. `SourceLog` and `Checkpoints` in `ledger.py` say what each method does."""

from collections.abc import Iterable, Sequence

from memhelper.model.entry import Entry
from memhelper.worker.write.ledger import PendingPart, digest_of, is_turn_key
from memhelper.worker.write.sqlite_ledger.queue import QueueTables
from memhelper.worker.write.sqlite_ledger.turns import TurnTables
from memhelper.worker.write.sqlite_ledger.work import WorkTables

_NO_LIMIT = -1


class SourceTables(QueueTables, TurnTables, WorkTables):
    """Each source as it was last read. Recording a source queues its new parts."""

    def signatures(self, input_name: str, ids: Sequence[str]) -> dict[str, str]:
        placeholders = ", ".join("?" for _ in ids)
        sql = f"SELECT id, signature FROM sources WHERE id IN ({placeholders}) AND input = ?"
        return {row["id"]: row["signature"] for row in self._run(sql, (*ids, input_name))}

    def signature_of(self, source: str) -> str | None:
        signature: str | None = self._value("SELECT signature FROM sources WHERE id = ?", (source,))
        return signature

    def present_sources(self, input_name: str, after: str = "", limit: int | None = None) -> list[str]:
        sql = "SELECT id FROM sources WHERE id > ? AND input = ? AND signature IS NOT NULL ORDER BY id LIMIT ?"
        return [row["id"] for row in self._run(sql, (after, input_name, limit or _NO_LIMIT))]

    def sources_of(self, scope: str) -> list[str]:
        return [row["id"] for row in self._run("SELECT id FROM sources WHERE scope = ?", (scope,))]

    def keys_of(self, source: str) -> str:
        return self._value("SELECT parts FROM sources WHERE id = ?", (source,)) or ""

    def replace_keys(self, source: str, keys: Iterable[str]) -> None:
        sql = "INSERT INTO sources (id, parts) VALUES (?, ?) ON CONFLICT DO UPDATE SET parts = excluded.parts"
        self._run(sql, (source, " ".join(keys)))

    def scope_changed(self, source: str, scope: str | None) -> list[str | None]:
        rows = self._run("SELECT scope FROM sources WHERE id = ? AND scope != ?", (source, scope or ""))
        return [row["scope"] or None for row in rows]

    def record(self, input_name: str, source: str, signature: str, scope: str | None, parts: list[PendingPart]) -> None:
        keys = [part.key for part in parts]
        with self.transaction():
            earlier = set(self.keys_of(source).split())
            known = earlier.intersection(keys)
            if known and self.scope_changed(source, scope):
                known = set()
            for key in earlier - known:
                self._dequeue(source, key)
            for key in filter(is_turn_key, known - self.waiting_keys(source)):  # an older reader's work counts too
                self._record_distilled_turn(scope, key, source)
            self._enqueue(part for part in parts if part.key not in known)
            self._drop_turns(source)
            self._add_turns(parts)
            self._run(
                "INSERT OR REPLACE INTO sources (id, input, signature, scope, parts) VALUES (?, ?, ?, ?, ?)",
                (source, input_name, signature, scope or "", " ".join(keys)),
            )

    def record_appended(self, source: str, signature: str, parts: list[PendingPart]) -> None:
        keys = "".join(f" {part.key}" for part in parts)
        with self.transaction():
            self._enqueue(parts)
            self._add_turns(parts)
            self._run("UPDATE sources SET signature = ?, parts = parts || ? WHERE id = ?", (signature, keys, source))

    def record_gone(self, source: str) -> None:
        with self.transaction():
            waiting = self.waiting_keys(source)
            distilled = " ".join(key for key in self.keys_of(source).split() if key not in waiting)
            self._run("DELETE FROM pending WHERE source = ?", (source,))
            self._run("UPDATE sources SET signature = NULL, parts = ? WHERE id = ?", (distilled, source))
            self._drop_turns(source)
            self.drop_checkpoint(source)

    def record_lost(self, entries: Iterable[Entry]) -> None:
        with self.transaction():
            lost = self.get("lost", {})
            for entry in entries:
                for evidence in entry.evidence:
                    earlier = lost.get(evidence.source, ())
                    lost[evidence.source] = sorted({*earlier, *entry.digests})
            self.put("lost", lost)

    def reopen_lost(self) -> None:
        with self.transaction():
            for source, digests in self.get("lost", {}).items():
                kept = " ".join(key for key in self.keys_of(source).split() if digest_of(key) not in digests)
                self._run("UPDATE sources SET signature = '', parts = ? WHERE id = ?", (kept, source))
                self._run("DELETE FROM settings WHERE key GLOB 'cursor *'")
            self.put("lost", {})

    # Checkpoints

    def checkpoint(self, source: str) -> str | None:
        sql = "SELECT position FROM checkpoints JOIN sources USING (id, signature) WHERE id = ?"
        position: str | None = self._value(sql, (source,))
        return position

    def record_checkpoint(self, source: str, signature: str, position: str, appended_at: float | None) -> None:
        self._run(
            "INSERT INTO checkpoints (id, signature, position, appended_at) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET signature = excluded.signature, position = excluded.position,"
            " appended_at = iif(excluded.appended_at IS NULL, NULL, coalesce(appended_at, excluded.appended_at))",
            (source, signature, position, appended_at),
        )

    def drop_checkpoint(self, source: str) -> None:
        self._run("DELETE FROM checkpoints WHERE id = ?", (source,))

    def appended_since(self) -> dict[str, float]:
        rows = self._run("SELECT id, appended_at FROM checkpoints WHERE appended_at IS NOT NULL")
        return {row["id"]: row["appended_at"] for row in rows}
