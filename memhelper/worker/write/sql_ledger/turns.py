"""The order of the turns of each conversation, without their text. `TurnLog` in `ledger.py` describes it."""

import math
from collections.abc import Iterable

from memhelper.model import dates
from memhelper.worker.write.ledger import PartName, PendingPart, is_turn_key
from memhelper.worker.write.sql_ledger.tables import Tables

_ADD = """
INSERT INTO turns (source, key, scope, conversation, moment, position, speaker_length) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT DO NOTHING
"""
_PLACE = "SELECT conversation, scope, moment, position, number FROM turns WHERE source = ? AND key = ?"
# The last two values leave out the copies of a turn that other exports of its chat hold.
_BEFORE = """
SELECT source, key FROM turns
WHERE conversation = ? AND scope = ? AND (moment, position, number) < (?, ?, ?) AND (key != ? OR source = ?)
ORDER BY moment DESC, position DESC, number DESC LIMIT ?
"""
_TURNS_OF_OTHER_EXPORTS = 20  # that may stand between a turn and the one before it
_JULIAN_MS_AT_1970 = 210_866_760_000_000
_MS_PER_DAY = 86_400_000


class TurnTables(Tables):
    """Where each turn of the sources stands. One without a time of its own comes after those that have one."""

    def turn_before(self, turn: PartName) -> PartName | None:
        with self._guard():
            places = self._rows(_PLACE, turn)
            if not places:
                return None
            if is_turn_key(turn.key):
                rows = self._rows(_BEFORE, (*places[0], turn.key, turn.source, _TURNS_OF_OTHER_EXPORTS))
            else:
                rows = self._rows(_BEFORE, (*places[0], "", turn.source, 1))
        earlier = [PartName(*row) for row in rows]
        # Another export may be of another branch of the chat, so a turn of the same source is preferred.
        own = [each for each in earlier if each.source == turn.source]
        return next(iter(own or earlier), None)

    def _add_turns(self, parts: Iterable[PendingPart]) -> None:
        for part in parts:
            if part.conversation:
                place = (part.scope or "", part.conversation, _moment_of(part), part.order)
                self._run(_ADD, (part.source, part.key, *place, len(part.speaker)))

    def _drop_turns(self, source: str) -> None:
        self._run("DELETE FROM turns WHERE source = ?", (source,))


def _moment_of(part: PendingPart) -> float:
    """Return the turn's time as the stored format has it, which is as SQLite's `julianday` gives it."""
    seconds = dates.seconds(part.time)
    if seconds is None or not part.has_own_time:
        return math.inf
    return (round(seconds * 1000) + _JULIAN_MS_AT_1970) / _MS_PER_DAY
