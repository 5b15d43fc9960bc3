"""The ledger's queue of parts. `PartQueue` in `ledger.py` says what each method does."""

import math
import time
from collections.abc import Iterable, Sequence
from typing import Any

from memhelper.database.connection import Numbers, Texts
from memhelper.model import clock, dates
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
from memhelper.worker.write.sql_ledger.order import Waiting, due_in_order
from memhelper.worker.write.sql_ledger.tables import Tables

_AWAITED = -1  # in place of the time at which a part is due
_NEVER = math.inf
_IS_EVER_DUE = "due < 1e300"  # PostgreSQL has no number that stands for infinity

# A failed part waits an hour at most, and a parked one for a day or for ever. Any other wait was set by a clock that
# ran ahead.
_LONGEST_WAIT = f"CASE WHEN attempts < {PARKED_AFTER} THEN 3600 ELSE 86460 END"
_IS_DUE = f"(due <= :now OR ({_IS_EVER_DUE} AND due > :now + {_LONGEST_WAIT}))"
# A deferred part has a time at which it is due, and has not failed.
_IS_DEFERRED = f"attempts = 0 AND due > 0 AND {_IS_EVER_DUE}"
_WAS_DISTILLED_ELSEWHERE = """EXISTS (
    SELECT 1 FROM distilled_turns AS done
    WHERE done.scope = pending.scope AND done.key = pending.key AND done.source != pending.source
)"""

_PARTS = "pending LEFT JOIN turns USING (source, key, scope)"
_PART_COLUMNS = """
source, key, scope, headings, text, time, has_own_time, attempts, id, conversation, position, speaker_length
"""
_WAITING = f"""
SELECT id, key, time, has_own_time, {_IS_DUE}, conversation, position, number
FROM {_PARTS} WHERE scope = :scope AND id > :after AND NOT {_WAS_DISTILLED_ELSEWHERE} ORDER BY id
"""
_DUE_OF_INPUTS = f"""
SELECT source, pending.id, time FROM pending CROSS JOIN sources ON sources.id = source
WHERE pending.scope = :scope AND {_IS_DUE} AND input IN (SELECT value FROM json_each(:inputs)) ORDER BY pending.id
"""
# As a join, PostgreSQL would read the whole conversation for each waiting part.
_CONVERSATION = "(SELECT conversation FROM turns WHERE turns.source = pending.source AND turns.key = pending.key)"
_CONVERSATIONS_OF = "SELECT DISTINCT scope, conversation FROM turns WHERE source IN (SELECT value FROM json_each(?))"
_AWAIT_CONVERSATION = f"""
UPDATE pending SET due = {_AWAITED} WHERE attempts = 0 AND {_IS_EVER_DUE} AND id IN (
    SELECT (SELECT id FROM pending WHERE pending.source = turns.source AND pending.key = turns.key)
    FROM turns WHERE scope = ? AND conversation = ?
)
"""


def _part_of(row: Sequence[Any]) -> PendingPart:
    source, key, scope, headings, text, said, has_own_time, attempts, number, conversation, order, speaker_length = row
    return PendingPart(
        source=source,
        key=key,
        scope=scope or None,
        headings=tuple(heading for heading in headings.split("\n") if heading),
        text=text,
        time=said,
        has_own_time=bool(has_own_time),
        attempts=attempts,
        id=number,
        conversation=conversation or "",
        speaker=_speaker_of(text, speaker_length or 0),
        order=order or 0,
    )


def _speaker_of(text: str, length: int) -> str:
    """Take the speaker from the start of the text, unless a purge has cut there."""
    if text[length:].startswith(": "):
        return text[:length]
    return ""


class QueueTables(Tables):
    """The parts that wait for the model, and the digests of those that are done."""

    _TEXT_BYTES: str  # the SQL for the size of the column `text`

    def _enqueue(self, parts: Iterable[PendingPart]) -> None:
        for part in parts:
            headings = "\n".join(part.headings)
            self._run(
                "INSERT INTO pending (source, key, scope, headings, text, time, has_own_time)"
                " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                (part.source, part.key, part.scope or "", headings, part.text, part.time, part.has_own_time),
            )

    def _dequeue(self, source: str, key: str) -> None:
        self._run("DELETE FROM pending WHERE source = ? AND key = ?", (source, key))

    def due_scopes(self, now: float) -> list[str | None]:
        sql = f"SELECT scope FROM pending WHERE {_IS_DUE} GROUP BY scope ORDER BY min(due) > {_AWAITED}, min(id)"
        return [scope or None for scope in self._column(sql, {"now": now})]

    def due(self, scope: str | None, now: float, after: int) -> list[int]:
        rows = self._rows(_WAITING, {"scope": scope or "", "after": after, "now": now})
        return due_in_order([Waiting(*row) for row in rows], horizon=now + clock.DAY)

    def due_sources(self, scope: str | None, now: float, input_names: Sequence[str]) -> list[DueSource]:
        if not input_names:
            return []
        ids: dict[str, list[int]] = {}
        last_said: dict[str, float] = {}
        values = {"scope": scope or "", "now": now, "inputs": Texts(input_names)}
        for source, number, said in self._rows(_DUE_OF_INPUTS, values):
            ids.setdefault(source, []).append(number)
            last_said[source] = max(last_said.get(source, 0), dates.seconds(said) or 0)
        latest_first = sorted(ids, key=lambda source: (-last_said[source], source))
        return [DueSource(source, ids[source], last_said[source] or now) for source in latest_first]

    def parts(self, ids: Sequence[int]) -> list[PendingPart]:
        sql = f"SELECT {_PART_COLUMNS} FROM {_PARTS} WHERE id IN (SELECT value FROM json_each(?))"
        found = {part.id: part for part in map(_part_of, self._rows(sql, (Numbers(ids),)))}
        return [found[each] for each in ids if each in found]

    def distilled_elsewhere(self, scope: str | None) -> list[int]:
        sql = f"SELECT id FROM pending WHERE scope = ? AND {_WAS_DISTILLED_ELSEWHERE} ORDER BY id"
        return self._column(sql, (scope or "",))

    def waiting_keys(self, source: str) -> set[str]:
        return set(self._column("SELECT key FROM pending WHERE source = ?", (source,)))

    def last_error(self, source: str) -> str | None:
        error: str | None = self._value("SELECT max(error) FROM pending WHERE source = ?", (source,))
        return error

    def held_scopes(self) -> list[str | None]:
        sql = "SELECT scope FROM held CROSS JOIN pending ON id = part GROUP BY scope ORDER BY min(part)"
        return [scope or None for scope in self._column(sql)]

    def next_held(self, scope: str | None, after: int) -> HeldPart | None:
        rows = self._rows(
            f"SELECT actions, {_PART_COLUMNS} FROM held CROSS JOIN pending ON id = part"
            " LEFT JOIN turns USING (source, key, scope) WHERE scope = ? AND part > ? ORDER BY part LIMIT 1",
            (scope or "", after),
        )
        if not rows:
            return None
        actions, *part = rows[0]
        return HeldPart(_part_of(part), actions)

    def settle(self, parts: Iterable[SettledPart]) -> None:
        with self.transaction():
            for part in parts:
                if part.held:
                    self._hold(part)
                else:
                    self._record_distilled(part)

    def _hold(self, part: SettledPart) -> None:
        self._run(
            "INSERT INTO held (part, actions) SELECT id, ? FROM pending WHERE source = ? AND key = ?"
            " ON CONFLICT (part) DO UPDATE SET actions = excluded.actions",
            (part.held, part.source, part.key),
        )
        sql = "UPDATE pending SET attempts = 0, due = ? WHERE source = ? AND key = ?"
        self._run(sql, (_NEVER, part.source, part.key))

    def _record_distilled(self, part: SettledPart) -> None:
        self._dequeue(part.source, part.key)
        self._run(
            "INSERT INTO distilled (scope, digest, had_facts) VALUES (?, ?, ?)"
            " ON CONFLICT (scope, digest) DO UPDATE SET had_facts = distilled.had_facts | excluded.had_facts",
            (part.scope or "", digest_of(part.key), part.had_facts),
        )
        if is_turn_key(part.key):
            self._record_distilled_turn(part.scope, part.key, part.source)

    def _record_distilled_turn(self, scope: str | None, key: str, source: str) -> None:
        sql = "INSERT INTO distilled_turns (scope, key, source) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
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
        gathering = f"""
            SELECT id, {self._TEXT_BYTES} FROM pending
            WHERE scope = ? AND {_CONVERSATION} = ? AND due > ? AND {_IS_DEFERRED}
        """
        with self.transaction():
            self._run("UPDATE pending SET due = ? WHERE source = ?", (until, turn.source))
            sizes = dict(self._rows(gathering, (turn.scope or "", turn.conversation, time.time())))
            if len(sizes) >= enough_parts or sum(sizes.values()) >= enough_bytes:
                until = 0
            sql = "UPDATE pending SET due = ? WHERE id IN (SELECT value FROM json_each(?))"
            self._run(sql, (until, Numbers(sizes)))

    def end_deferrals(self, sources: Sequence[str] | None = None) -> None:
        if sources is None:
            self._run(f"UPDATE pending SET due = 0 WHERE {_IS_DEFERRED}")
            return
        with self.transaction():
            for conversation in self._rows(_CONVERSATIONS_OF, (Texts(sources),)):
                self._run(_AWAIT_CONVERSATION, conversation)

    def retry(self) -> None:
        self._run("UPDATE pending SET attempts = 0, due = 0, error = NULL WHERE attempts > 0")

    def backlog(self) -> Backlog:
        # "attempts > 0" lets the database use the partial index, here and below.
        parked_count = "SELECT count(*) FROM pending WHERE attempts > 0 AND attempts >= ?"
        parked, total = self._rows(f"SELECT ({parked_count}), (SELECT count(*) FROM pending)", (PARKED_AFTER,))[0]
        return Backlog(waiting=total - parked, parked=parked)

    def postponed(self, limit: int) -> list[PartFailure]:
        first_ids = "SELECT min(id) FROM pending WHERE attempts > 0 AND attempts < ? GROUP BY error"
        sql = f"SELECT source, error FROM pending WHERE id IN ({first_ids}) ORDER BY id LIMIT ?"
        return [PartFailure(*row) for row in self._rows(sql, (PARKED_AFTER, limit))]

    def parked(self, limit: int) -> list[PartFailure]:
        first_ids = "SELECT min(id) FROM pending WHERE attempts > 0 AND attempts >= ? GROUP BY error, source"
        sql = f"SELECT source, error FROM pending WHERE id IN ({first_ids}) ORDER BY id LIMIT ?"
        return [PartFailure(*row) for row in self._rows(sql, (PARKED_AFTER, limit))]

    def _erase_from_queue(self, erasure: Erasure) -> None:
        scope = erasure.scope or ""
        self._forget_held(scope)
        for row in self._rows("SELECT id, key, headings, text, error FROM pending WHERE scope = ?", (scope,)):
            self._erase_from_part(erasure, *row)

    def _forget_held(self, scope: str) -> None:
        """Have the model asked again for the parts with held actions, whose text may name what is being purged."""
        held = "SELECT part FROM held CROSS JOIN pending ON id = part WHERE scope = ?"
        self._run(f"UPDATE pending SET due = 0, error = NULL WHERE id IN ({held})", (scope,))
        self._run(f"DELETE FROM held WHERE part IN ({held})", (scope,))

    def _erase_from_part(
        self, erasure: Erasure, number: int, key: str, headings: str, text: str, error: str | None
    ) -> None:
        text_left = erasure.cut_from(text)
        if text_left.strip() == PLACEHOLDER or digest_of(key) in erasure.digests:
            self._run("DELETE FROM pending WHERE id = ?", (number,))
            return
        headings_left = erasure.cut_from(headings)
        error_left = error
        if error:
            error_left = erasure.cut_from(error)  # it may quote the model's reply
        if text_left != text or headings_left != headings or error_left != error:
            sql = "UPDATE pending SET headings = ?, text = ?, error = ? WHERE id = ?"
            self._run(sql, (headings_left, text_left, error_left, number))
