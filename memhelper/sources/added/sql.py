"""What the stores of added turns in SQLite and in PostgreSQL share. `turn_store.py` says what each method does.

The global scope is stored as an empty text.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memhelper.database.connection import Connection, Numbers, Texts
from memhelper.model import dates, source_id
from memhelper.sources.added.repeats import RecentTurn, known_turns, turns_to_compare
from memhelper.sources.added.turn_store import Added, Addition, StoredTurn, TurnStore

COLUMNS = "number, scope, conversation, id_hash, follows, digest, speaker, text, time, added_at"

# In these statements, {turns} is the table's name.
RECENT = """
SELECT number, follows, digest, time FROM {turns} WHERE scope = ? AND conversation = ? ORDER BY number DESC LIMIT ?
"""
_TURNS = "SELECT number, scope, conversation, speaker, text, time, added_at, digest FROM {turns}"
_BY_ID = """
SELECT id_hash, number FROM {turns} INDEXED BY turns_by_id
WHERE scope = ? AND conversation = ? AND id_hash IN (SELECT value FROM json_each(?)) AND id_hash IS NOT NULL
"""
# It jumps from each scope to the next, and does not read the turns between.
_SCOPES = """
WITH RECURSIVE found (scope) AS (
    SELECT min(scope) FROM {turns} WHERE scope > ''
    UNION ALL
    SELECT (SELECT min(scope) FROM {turns} WHERE scope > found.scope) FROM found WHERE found.scope IS NOT NULL
)
SELECT scope FROM found WHERE scope IS NOT NULL
"""


@dataclass
class Numbering:
    """Gives out the numbers of one transaction's turns. No other transaction may add any meanwhile."""

    last: int
    now: float

    def take(self) -> int:
        """Numbers follow the clock, so that a store which is restored from a backup gives none out a second time."""
        self.last = max(self.last + 1, int(self.now * 1000))
        return self.last


class SqlTurnStore(TurnStore):
    """A subclass connects, and commits what `_insert` adds."""

    _table: str
    _id = ""  # the store's, as the last reading or writing found it

    def after(self, source: str | None, limit: int) -> list[StoredTurn]:
        number = source_id.added_number(source or "", self._store_id()) or 0
        return self._turns("number > ? ORDER BY number LIMIT ?", number, limit)

    def get(self, sources: Collection[str]) -> list[StoredTurn]:
        store_id = self._store_id()
        numbers = [source_id.added_number(source, store_id) for source in sources]
        return self._turns("number IN (SELECT value FROM json_each(?)) ORDER BY number", Numbers(filter(None, numbers)))

    def owns(self, source: str) -> bool:
        return source_id.is_added(source) and source_id.added_number(source, self._store_id()) is not None

    def scopes(self) -> set[str]:
        return {scope for (scope,) in self._read(_SCOPES.format(turns=self._table))}

    def sources_of(self, scope: str | None) -> list[str]:
        store_id = self._store_id()
        rows = self._read(f"SELECT number FROM {self._table} WHERE scope = ? ORDER BY number", scope or "")
        return [source_id.of_added(store_id, number) for (number,) in rows]

    def rewrite(self, scope: str | None, edit: Callable[[StoredTurn], str]) -> None:
        if not self._store_id():
            return
        with self.transaction() as db:
            edited = []
            for turn in self._turns("scope = ?", scope or ""):
                text = edit(turn)
                if text != turn.text:
                    edited.append((text, turn.number))
            db.executemany(f"UPDATE {self._table} SET text = ? WHERE number = ?", edited)
        self._wipe()

    def erase(self, scope: str | None) -> int:
        if not self._store_id():
            return 0
        with self.transaction() as db:
            erased = db.execute(f"DELETE FROM {self._table} WHERE scope = ? RETURNING 1", (scope or "",)).fetchall()
        self._wipe()
        return len(erased)

    def _insert(self, db: Connection, addition: Addition, numbering: Numbering) -> Added:
        messages = addition.messages
        place = (addition.scope or "", addition.conversation)
        recent = sorted(RecentTurn(*row) for row in self._recent(db, (*place, turns_to_compare(messages))))
        id_hashes = [message.id_hash for message in messages if message.id_hash]
        by_id = {}
        if id_hashes:
            by_id = dict(db.execute(_BY_ID.format(turns=self._table), (*place, Texts(id_hashes))).fetchall())

        last = recent[-1].number if recent else None
        said = dates.stamp(datetime.fromtimestamp(numbering.now).astimezone())
        numbers = []
        new = []
        for message, number in zip(messages, known_turns(messages, recent, by_id, numbering.now), strict=True):
            number = number or by_id.get(message.id_hash)  # an id may come twice in one call
            if number is None:
                number = numbering.take()
                said = message.time or said
                content = (message.digest, message.speaker, message.text, said, numbering.now)
                new.append((number, *place, message.id_hash, last, *content))
            if message.id_hash:
                by_id[message.id_hash] = number
            numbers.append(number)
            last = number
        db.executemany(f"INSERT INTO {self._table} ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", new)
        sources = [source_id.of_added(self._id, number) for number in numbers or filter(None, [last])]
        return Added(sources, len(new))

    def _recent(self, db: Connection, values: tuple[str, str, int]) -> list[Any]:
        return db.execute(RECENT.format(turns=self._table), values).fetchall()

    def _turns(self, condition: str, *values: object) -> list[StoredTurn]:
        turns = []
        for number, scope, *others in self._read(f"{_TURNS.format(turns=self._table)} WHERE {condition}", *values):
            turns.append(StoredTurn(source_id.of_added(self._id, number), number, scope or None, *others))
        return turns

    @abstractmethod
    def _store_id(self) -> str:
        """Return the id that the store's source ids hold, or an empty text if nothing was ever stored."""

    @abstractmethod
    def _read(self, sql: str, *values: object) -> list[Any]:
        """Return the rows of a query, or none if nothing was ever stored."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def _wipe(self) -> None:
        """Leave no old text in storage."""
