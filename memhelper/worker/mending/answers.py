"""Remembers in the ledger what became of each change, so that the model is not asked about it twice.

It stores hashes and no text, so a purge finds nothing here.
"""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from memhelper.model.entry import fingerprint
from memhelper.worker.ingest import upgrade
from memhelper.worker.write.ledger import PARKED_AFTER, Ledger

# "earlier" is a change that was there before the ledger had any answers, as after an upgrade or in a new clone.
Outcome = Literal["holds", "corrected", "wrong", "unsure", "earlier"]

_LEDGER_KEY = "mending"
_MAX_OLD_KEYS = 5000  # kept beside those in use, for changes that come back with a branch


class _Stored(Struct):
    outcomes: dict[str, Outcome] = {}  # by the key of a case
    attempts: dict[str, int] = {}  # of the cases that have failed so far
    readings: dict[str, str] = {}  # the case that a reading of a source gave
    unread: list[str] = []  # the quoted sources that no tick has reached since the record began
    reader_version: int | None = None  # None after `sync --retry`, which wants old changes sent


class Answers:
    """The ledger's record of mending. Nothing is written before `save`."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        stored = ledger.get(_LEDGER_KEY)
        self.is_new = stored is None
        self._stored = msgspec.convert(stored or {}, _Stored)
        # Other readers give other text for the same source, which makes an old change look like a new one.
        self._has_new_readers = self._stored.reader_version not in (None, upgrade.READER_VERSION)
        self._stored.reader_version = upgrade.READER_VERSION
        self._unread = set(self._stored.unread)
        self._in_use: set[str] = set()

    def is_first_look(self, source: str | None) -> bool:
        """Whether a change that is found now, in this source or else in code, may be older than the record."""
        if self.is_new:
            return True
        return source is not None and (self._has_new_readers or fingerprint(source) in self._unread)

    def note_unread(self, sources: Iterable[str]) -> None:
        """Keep the first look open for the sources whose quotes have not been checked yet."""
        self._stored.unread = sorted(fingerprint(source) for source in sources if self.is_first_look(source))

    def outcome(self, key: str) -> Outcome | None:
        self._in_use.add(key)
        return self._stored.outcomes.get(key)

    def attempts(self, key: str) -> int:
        return self._stored.attempts.get(key, 0)

    def is_parked(self, key: str) -> bool:
        return self.attempts(key) >= PARKED_AFTER

    def is_settled_reading(self, reading_key: str) -> bool:
        key = self._stored.readings.get(reading_key)
        self._in_use.add(reading_key)
        return key is not None and self.outcome(key) is not None

    def note_reading(self, reading_key: str, key: str) -> None:
        self._stored.readings[reading_key] = key

    def settle(self, key: str, outcome: Outcome) -> None:
        self._in_use.add(key)
        self._stored.outcomes[key] = outcome
        self._stored.attempts.pop(key, None)

    def note_failure(self, key: str) -> None:
        self._stored.attempts[key] = self.attempts(key) + 1

    def drop_oldest(self) -> None:
        """Keep the record bounded. Call this only after a look at all memories."""
        for by_key in (self._stored.outcomes, self._stored.attempts, self._stored.readings):
            unused = [key for key in by_key if key not in self._in_use]
            for key in unused[:-_MAX_OLD_KEYS]:
                del by_key[key]

    def save(self) -> None:
        self._ledger.put(_LEDGER_KEY, msgspec.to_builtins(self._stored))


def retry_mending(ledger: Ledger, *, with_earlier: bool) -> None:
    """Make the changes that have failed due again and, if asked, those from before the first answer."""
    record = ledger.get(_LEDGER_KEY)
    if record is None and not with_earlier:
        return
    stored = msgspec.convert(record or {}, _Stored)
    stored.attempts = {}
    if with_earlier:
        stored.unread = []
        stored.reader_version = None
        stored.outcomes = {key: outcome for key, outcome in stored.outcomes.items() if outcome != "earlier"}
    ledger.put(_LEDGER_KEY, msgspec.to_builtins(stored))
