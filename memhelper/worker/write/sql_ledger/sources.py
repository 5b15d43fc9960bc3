"""The ledger's record of sources. `SourceLog` and `Checkpoints` in `ledger.py` say what each method does."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from memhelper.model.entry import Entry
from memhelper.worker.write.erasure import COMMIT_NOTE, ERASE_NOTE, Erasure, ScopeErasure
from memhelper.worker.write.ledger import PendingPart, digest_of, is_turn_key, reading_key
from memhelper.worker.write.sql_ledger.queue import QueueTables
from memhelper.worker.write.sql_ledger.turns import TurnTables
from memhelper.worker.write.sql_ledger.work import WorkTables

_NO_LIMIT = 2**62
_SOURCES = "sources LEFT JOIN checkpoints USING (id, signature)"
_COLUMNS_AHEAD = ("signature", "scope", "parts", "position")
_AHEAD = f"SELECT id, {', '.join(_COLUMNS_AHEAD)} FROM {_SOURCES}"
_RECORD = """
INSERT INTO sources (id, input, signature, scope, parts) VALUES (?, ?, ?, ?, ?) ON CONFLICT (id)
DO UPDATE SET input = excluded.input, signature = excluded.signature, scope = excluded.scope, parts = excluded.parts
"""
_RECORD_CHECKPOINT = """
INSERT INTO checkpoints (id, signature, position, appended_at) VALUES (?, ?, ?, ?) ON CONFLICT (id)
DO UPDATE SET signature = excluded.signature, position = excluded.position, appended_at = CASE
    WHEN excluded.appended_at IS NOT NULL THEN coalesce(checkpoints.appended_at, excluded.appended_at)
END
"""


def _places(values: Sequence[object]) -> str:
    """Return a parameter for each value. SQLite's `json_each` would cut a row's id short at a NUL."""
    return ", ".join("?" for _ in values) or "NULL"


class SourceTables(QueueTables, TurnTables, WorkTables):
    """Each source as it was last read. Recording a source queues its new parts."""

    @contextmanager
    def look_ahead(self, ids: Sequence[str]) -> Iterator[None]:
        if not ids:
            yield
            return
        keys = [reading_key(source) for source in ids]
        with self._guard():
            rows = self._rows(f"{_AHEAD} WHERE id IN ({_places(ids)})", ids)
            values = self._rows(f"SELECT key, value FROM settings WHERE key IN ({_places(keys)})", keys)
            self._values_ahead.update(dict.fromkeys(keys) | dict(values))
            self._sources_ahead.update({source: {} for source in ids})
            for source, *columns in rows:
                self._sources_ahead[source] = dict(zip(_COLUMNS_AHEAD, columns, strict=True))
        try:
            yield
        finally:
            for source, key in zip(ids, keys, strict=True):
                self._sources_ahead.pop(source, None)
                self._values_ahead.pop(key, None)

    def _recorded(self, source: str, column: str) -> Any:
        """Return one column of a source, or None if the source is new."""
        with self._guard():
            ahead = self._sources_ahead.get(source)
            if ahead is not None:
                return ahead.get(column)
            return self._value(f"SELECT {column} FROM {_SOURCES} WHERE id = ?", (source,))

    def _change(self, source: str, sql: str, values: Sequence[object]) -> None:
        """Run a statement that changes a source's row or its checkpoint."""
        with self._guard():
            self._sources_ahead.pop(source, None)
            self._run(sql, values)

    def signatures(self, input_name: str, ids: Sequence[str]) -> dict[str, str]:
        sql = f"SELECT id, signature FROM sources WHERE id IN ({_places(ids)}) AND input = ?"
        return dict(self._rows(sql, (*ids, input_name)))

    def signature_of(self, source: str) -> str | None:
        signature: str | None = self._recorded(source, "signature")
        return signature

    def present_sources(self, input_name: str, after: str = "", limit: int | None = None) -> list[str]:
        sql = "SELECT id FROM sources WHERE id > ? AND input = ? AND signature IS NOT NULL ORDER BY id LIMIT ?"
        return self._column(sql, (after, input_name, limit or _NO_LIMIT))

    def sources_of(self, scope: str) -> list[str]:
        return self._column("SELECT id FROM sources WHERE scope = ? ORDER BY id", (scope,))

    def keys_of(self, source: str) -> str:
        return self._recorded(source, "parts") or ""

    def replace_keys(self, source: str, keys: Iterable[str]) -> None:
        sql = "INSERT INTO sources (id, parts) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET parts = excluded.parts"
        self._change(source, sql, (source, " ".join(keys)))

    def scope_changed(self, source: str, scope: str | None) -> list[str | None]:
        earlier = self._recorded(source, "scope")
        if earlier is None or earlier == (scope or ""):
            return []
        return [earlier or None]

    def record(self, input_name: str, source: str, signature: str, scope: str | None, parts: list[PendingPart]) -> None:
        keys = [part.key for part in parts]
        with self.transaction():
            earlier = set(self.keys_of(source).split())
            known = earlier.intersection(keys)
            if known and self.scope_changed(source, scope):
                known = set()
            for key in earlier - known:
                self._dequeue(source, key)
            known_turns = set(filter(is_turn_key, known))
            if known_turns:
                for key in known_turns - self.waiting_keys(source):  # an older reader's work counts too
                    self._record_distilled_turn(scope, key, source)
            self._enqueue(part for part in parts if part.key not in known)
            self._drop_turns(source)
            self._add_turns(parts)
            self._change(source, _RECORD, (source, input_name, signature, scope or "", " ".join(keys)))

    def record_appended(self, source: str, signature: str, parts: list[PendingPart]) -> None:
        keys = "".join(f" {part.key}" for part in parts)
        with self.transaction():
            self._enqueue(parts)
            self._add_turns(parts)
            sql = "UPDATE sources SET signature = ?, parts = parts || ? WHERE id = ?"
            self._change(source, sql, (signature, keys, source))

    def record_gone(self, source: str) -> None:
        with self.transaction():
            waiting = self.waiting_keys(source)
            distilled = " ".join(key for key in self.keys_of(source).split() if key not in waiting)
            self._run("DELETE FROM pending WHERE source = ?", (source,))
            self._change(source, "UPDATE sources SET signature = NULL, parts = ? WHERE id = ?", (distilled, source))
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
            lost = self.get("lost", {})
            for source, digests in lost.items():
                kept = " ".join(key for key in self.keys_of(source).split() if digest_of(key) not in digests)
                self._change(source, "UPDATE sources SET signature = '', parts = ? WHERE id = ?", (kept, source))
            if lost:
                self._run("DELETE FROM settings WHERE key LIKE 'cursor %'")
            self.put("lost", {})

    # Checkpoints

    def checkpoint(self, source: str) -> str | None:
        position: str | None = self._recorded(source, "position")
        return position

    def record_checkpoint(self, source: str, signature: str, position: str, appended_at: float | None) -> None:
        self._change(source, _RECORD_CHECKPOINT, (source, signature, position, appended_at))

    def drop_checkpoint(self, source: str) -> None:
        self._change(source, "DELETE FROM checkpoints WHERE id = ?", (source,))

    def appended_since(self) -> dict[str, float]:
        return dict(self._rows("SELECT id, appended_at FROM checkpoints WHERE appended_at IS NOT NULL"))

    # Purging and erasing

    def erase(self, erasure: Erasure, will_commit: bool) -> None:
        with self.transaction():
            self._erase_from_queue(erasure)
            self._forget_compacted(erasure.scope, erasure.paths)
            self._unname(erasure.paths, COMMIT_NOTE, will_commit)

    def erase_scope(self, erasure: ScopeErasure, will_commit: bool) -> None:
        with self.transaction():
            lost = self.get("lost", {})
            for source in self.sources_of(erasure.scope):
                lost.pop(source, None)
                self.drop_checkpoint(source)
                self._drop_value(reading_key(source))
            self.put("lost", lost)
            for table in ("sources", "pending", "turns", "distilled", "distilled_turns", "compacted"):
                self._run(f"DELETE FROM {table} WHERE scope = ?", (erasure.scope,))
            self._unname(erasure.paths, ERASE_NOTE, will_commit)
