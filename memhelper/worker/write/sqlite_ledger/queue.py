"""The ledger's queue of parts. `PartQueue` in `ledger.py` says what each method does."""

import json
import sqlite3
import time
from collections.abc import Iterable, Sequence

from memhelper.model import clock
from memhelper.worker.write.erasure import PLACEHOLDER, Erasure
from memhelper.worker.write.ledger import (
    PARKED_AFTER,
    Backlog,
    DueSource,
    HeldPart,
    PartFailure,
    PendingPart,
    SettledPart,
    digest_of,
    is_turn_key,
)
from memhelper.worker.write.sqlite_ledger.tables import Tables

# A failed part waits an hour at most, and a parked one for a day or for ever (9e999). Any other wait was set by a
# clock that ran ahead.
_IS_DUE = f"(due <= :now OR (due < 9e999 AND due > :now + iif(attempts < {PARKED_AFTER}, 3600, 86460)))"
_PARTS = "pending LEFT JOIN turns USING (source, key, scope)"
_PART_COLUMNS = """
source, key, scope, headings, text, time, has_own_time, attempts, id, conversation, position, speaker_length
"""
_WAS_DISTILLED_ELSEWHERE = """EXISTS (
    SELECT 1 FROM distilled_turns AS done
    WHERE done.scope = pending.scope AND done.key = pending.key AND done.source != pending.source
)"""
# A part that is no turn counts as a conversation of its own. A time far in the future says nothing, so such a part
# goes before those that were queued after it. Of a turn that waits in two exports, only the first copy is due.
_DUE_IN_ORDER = f"""
WITH waiting AS (
    SELECT id, conversation, position, number, has_own_time, {_IS_DUE} AS is_due,
        iif(julianday(time) <= julianday(:horizon, 'unixepoch'), julianday(time), NULL) AS credible,
        row_number() OVER (PARTITION BY iif(instr(key, '+t'), key, id) ORDER BY id) AS copy
    FROM {_PARTS} WHERE scope = :scope AND id > :after AND NOT {_WAS_DISTILLED_ELSEWHERE}
), dated AS (
    SELECT *, coalesce(credible, min(credible) OVER (PARTITION BY conversation ORDER BY id DESC), 9e999) AS said
    FROM waiting WHERE is_due AND copy = 1
)
SELECT id FROM dated
WINDOW together AS (PARTITION BY coalesce(conversation, id))
ORDER BY min(said) OVER together, min(id) OVER together, iif(has_own_time, said, 9e999), position, number
"""
_DUE_SOURCES = f"""
SELECT source, json_group_array(pending.id) AS ids, (max(julianday(time)) - julianday(0, 'unixepoch')) * 86400 AS said
FROM pending CROSS JOIN sources ON sources.id = source
WHERE pending.scope = :scope AND {_IS_DUE} AND input IN (SELECT value FROM json_each(:inputs))
GROUP BY source ORDER BY said DESC
"""
# A deferred part has a time at which it is due, and has not failed.
_IS_DEFERRED = "attempts = 0 AND due > 0 AND due < 9e999"
_GATHERING = f"""
SELECT id, length(CAST(text AS BLOB)) AS size FROM {_PARTS}
WHERE scope = ? AND conversation = ? AND due > ? AND {_IS_DEFERRED}
"""
_CONVERSATIONS_OF = "SELECT DISTINCT scope, conversation FROM turns WHERE source IN (SELECT value FROM json_each(?))"
_AWAITED = -1  # in place of the time at which a part is due


def _part_of(row: sqlite3.Row) -> PendingPart:
    return PendingPart(
        source=row["source"],
        key=row["key"],
        scope=row["scope"] or None,
        headings=tuple(heading for heading in row["headings"].split("\n") if heading),
        text=row["text"],
        time=row["time"],
        has_own_time=bool(row["has_own_time"]),
        attempts=row["attempts"],
        id=row["id"],
        conversation=row["conversation"] or "",
        speaker=_speaker_of(row),
        order=row["position"] or 0,
    )


def _speaker_of(row: sqlite3.Row) -> str:
    """Take the speaker from the start of the text, unless a purge has cut there."""
    length = row["speaker_length"] or 0
    text: str = row["text"]
    if text[length:].startswith(": "):
        return text[:length]
    return ""


class QueueTables(Tables):
    """The parts that wait for the model, and the digests of those that are done."""

    def _enqueue(self, parts: Iterable[PendingPart]) -> None:
        for part in parts:
            headings = "\n".join(part.headings)
            self._run(
                "INSERT OR IGNORE INTO pending (source, key, scope, headings, text, time, has_own_time)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                (part.source, part.key, part.scope or "", headings, part.text, part.time, part.has_own_time),
            )

    def _dequeue(self, source: str, key: str) -> None:
        self._run("DELETE FROM pending WHERE source = ? AND key = ?", (source, key))

    def due_scopes(self, now: float) -> list[str | None]:
        sql = f"SELECT scope FROM pending WHERE {_IS_DUE} GROUP BY scope ORDER BY MIN(due) > {_AWAITED}, MIN(id)"
        rows = self._run(sql, {"now": now})
        return [row["scope"] or None for row in rows]

    def due(self, scope: str | None, now: float, after: int) -> list[int]:
        values = {"scope": scope or "", "after": after, "now": now, "horizon": now + clock.DAY}
        return [row["id"] for row in self._run(_DUE_IN_ORDER, values)]

    def due_sources(self, scope: str | None, now: float, input_names: Sequence[str]) -> list[DueSource]:
        if not input_names:
            return []
        rows = self._run(_DUE_SOURCES, {"scope": scope or "", "now": now, "inputs": json.dumps(input_names)})
        return [DueSource(row["source"], sorted(json.loads(row["ids"])), row["said"] or now) for row in rows]

    def parts(self, ids: Sequence[int]) -> list[PendingPart]:
        sql = f"SELECT {_PART_COLUMNS} FROM {_PARTS} WHERE id IN (SELECT value FROM json_each(?))"
        found = {row["id"]: _part_of(row) for row in self._run(sql, (json.dumps(list(ids)),))}
        return [found[each] for each in ids if each in found]

    def distilled_elsewhere(self, scope: str | None) -> list[int]:
        sql = f"SELECT id FROM pending WHERE scope = ? AND {_WAS_DISTILLED_ELSEWHERE} ORDER BY id"
        return [row["id"] for row in self._run(sql, (scope or "",))]

    def waiting_keys(self, source: str) -> set[str]:
        return {row["key"] for row in self._run("SELECT key FROM pending WHERE source = ?", (source,))}

    def last_error(self, source: str) -> str | None:
        error: str | None = self._value("SELECT max(error) FROM pending WHERE source = ?", (source,))
        return error

    def held_scopes(self) -> list[str | None]:
        rows = self._run("SELECT DISTINCT scope FROM held CROSS JOIN pending ON id = part")
        return [row["scope"] or None for row in rows]

    def next_held(self, scope: str | None, after: int) -> HeldPart | None:
        rows = self._run(
            f"SELECT actions, {_PART_COLUMNS} FROM held CROSS JOIN pending ON id = part"
            " LEFT JOIN turns USING (source, key, scope) WHERE scope = ? AND part > ? ORDER BY part LIMIT 1",
            (scope or "", after),
        )
        if not rows:
            return None
        return HeldPart(_part_of(rows[0]), rows[0]["actions"])

    def settle(self, parts: Iterable[SettledPart]) -> None:
        with self.transaction():
            for part in parts:
                if part.held:
                    self._hold(part)
                else:
                    self._record_distilled(part)

    def _hold(self, part: SettledPart) -> None:
        self._run(
            "INSERT OR REPLACE INTO held (part, actions) SELECT id, ? FROM pending WHERE source = ? AND key = ?",
            (part.held, part.source, part.key),
        )
        self._run("UPDATE pending SET attempts = 0, due = 9e999 WHERE source = ? AND key = ?", (part.source, part.key))

    def _record_distilled(self, part: SettledPart) -> None:
        self._dequeue(part.source, part.key)
        self._run(
            "INSERT INTO distilled (scope, digest, had_facts) VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET had_facts = had_facts OR excluded.had_facts",
            (part.scope or "", digest_of(part.key), part.had_facts),
        )
        if is_turn_key(part.key):
            self._record_distilled_turn(part.scope, part.key, part.source)

    def _record_distilled_turn(self, scope: str | None, key: str, source: str) -> None:
        sql = "INSERT OR IGNORE INTO distilled_turns (scope, key, source) VALUES (?, ?, ?)"
        self._run(sql, (scope or "", key, source))

    def had_facts(self, part: PendingPart) -> bool | None:
        found = self._value(
            "SELECT had_facts FROM distilled WHERE scope = ? AND digest = ?", (part.scope or "", part.digest)
        )
        if found is None:
            return None
        return bool(found)

    def postpone(self, parts: Iterable[PendingPart], due: float, error: str, attempts: int = 1) -> None:
        sql = "UPDATE pending SET attempts = attempts + ?, due = ?, error = ? WHERE id = ?"
        with self.transaction():
            for part in parts:
                self._run(sql, (attempts, due, error, part.id))

    def defer(self, turn: PendingPart, until: float, enough_parts: int, enough_bytes: int) -> None:
        with self.transaction():
            self._run("UPDATE pending SET due = ? WHERE source = ?", (until, turn.source))
            rows = self._run(_GATHERING, (turn.scope or "", turn.conversation, time.time()))
            if len(rows) >= enough_parts or sum(row["size"] for row in rows) >= enough_bytes:
                until = 0
            ids = json.dumps([row["id"] for row in rows])
            self._run("UPDATE pending SET due = ? WHERE id IN (SELECT value FROM json_each(?))", (until, ids))

    def end_deferrals(self, sources: Sequence[str] | None = None) -> None:
        if sources is None:
            self._run(f"UPDATE pending SET due = 0 WHERE {_IS_DEFERRED}")
            return
        waiting = f"SELECT id FROM {_PARTS} WHERE scope = ? AND conversation = ? AND attempts = 0 AND due < 9e999"
        with self.transaction():
            for row in self._run(_CONVERSATIONS_OF, (json.dumps(list(sources)),)):
                self._run(f"UPDATE pending SET due = {_AWAITED} WHERE id IN ({waiting})", tuple(row))

    def retry(self) -> None:
        self._run("UPDATE pending SET attempts = 0, due = 0, error = NULL WHERE attempts > 0")

    def backlog(self) -> Backlog:
        with self._guard():
            # "attempts > 0" lets SQLite use the partial index, here and below.
            parked = self._value("SELECT COUNT(*) FROM pending WHERE attempts > 0 AND attempts >= ?", (PARKED_AFTER,))
            total = self._value("SELECT COUNT(*) FROM pending")
        return Backlog(waiting=total - parked, parked=parked)

    def postponed(self, limit: int) -> list[PartFailure]:
        rows = self._run(
            "SELECT source, error, MIN(id) AS first_id FROM pending WHERE attempts > 0 AND attempts < ?"
            " GROUP BY error ORDER BY first_id LIMIT ?",
            (PARKED_AFTER, limit),
        )
        return [PartFailure(row["source"], row["error"]) for row in rows]

    def parked(self, limit: int) -> list[PartFailure]:
        sql = "SELECT DISTINCT source, error FROM pending WHERE attempts > 0 AND attempts >= ? LIMIT ?"
        return [PartFailure(row["source"], row["error"]) for row in self._run(sql, (PARKED_AFTER, limit))]

    def _erase_from_queue(self, erasure: Erasure) -> None:
        scope = erasure.scope or ""
        self._forget_held(scope)
        for row in self._run("SELECT id, key, headings, text, error FROM pending WHERE scope = ?", (scope,)):
            self._erase_from_part(row, erasure)

    def _forget_held(self, scope: str) -> None:
        """Have the model asked again for the parts with held actions, whose text may name what is being purged."""
        held = "SELECT part FROM held CROSS JOIN pending ON id = part WHERE scope = ?"
        self._run(f"UPDATE pending SET due = 0, error = NULL WHERE id IN ({held})", (scope,))
        self._run(f"DELETE FROM held WHERE part IN ({held})", (scope,))

    def _erase_from_part(self, row: sqlite3.Row, erasure: Erasure) -> None:
        text = erasure.cut_from(row["text"])
        if text.strip() == PLACEHOLDER or digest_of(row["key"]) in erasure.digests:
            self._run("DELETE FROM pending WHERE id = ?", (row["id"],))
            return
        headings = erasure.cut_from(row["headings"])
        error = row["error"]
        if error:
            error = erasure.cut_from(error)  # it may quote the model's reply
        if text != row["text"] or headings != row["headings"] or error != row["error"]:
            sql = "UPDATE pending SET headings = ?, text = ?, error = ? WHERE id = ?"
            self._run(sql, (headings, text, error, row["id"]))
