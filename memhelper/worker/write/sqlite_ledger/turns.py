"""The order of the turns of each conversation, without their text. `TurnLog` in `ledger.py` describes it."""

from collections.abc import Iterable

from memhelper.worker.write.ledger import PartName, PendingPart, is_turn_key
from memhelper.worker.write.sqlite_ledger.tables import Tables

_ADD = """
INSERT OR IGNORE INTO turns (source, key, scope, conversation, moment, position, speaker_length)
VALUES (?, ?, ?, ?, ifnull(julianday(?), 9e999), ?, ?)
"""
# ?3 says that the chat was read whole. Other exports may then hold copies of it, even of another branch, so a turn of
# the same source is preferred.
# Without the plus signs, SQLite seeks by `moment` alone, and then reads all the turns that share one.
_BEFORE = """
SELECT earlier.source, earlier.key FROM turns AS this CROSS JOIN turns AS earlier ON earlier.number IN (
    SELECT number FROM turns
    WHERE conversation = this.conversation AND scope = this.scope
        AND (source = this.source OR key != this.key OR NOT ?3)
        AND (moment, position, number) < (+this.moment, +this.position, +this.number)
    ORDER BY moment DESC, position DESC, number DESC LIMIT 20
)
WHERE this.source = ?1 AND this.key = ?2
ORDER BY earlier.source = this.source AND ?3 DESC, earlier.moment DESC, earlier.position DESC, earlier.number DESC
LIMIT 1
"""


class TurnTables(Tables):
    """Where each turn of the sources stands. One without a time of its own comes after those that have one."""

    def turn_before(self, turn: PartName) -> PartName | None:
        rows = self._run(_BEFORE, (turn.source, turn.key, is_turn_key(turn.key)))
        if not rows:
            return None
        return PartName(rows[0]["source"], rows[0]["key"])

    def _add_turns(self, parts: Iterable[PendingPart]) -> None:
        for part in parts:
            if part.conversation:
                time = part.time if part.has_own_time else None
                place = (part.scope or "", part.conversation, time, part.order)
                self._run(_ADD, (part.source, part.key, *place, len(part.speaker)))

    def _drop_turns(self, source: str) -> None:
        self._run("DELETE FROM turns WHERE source = ?", (source,))
