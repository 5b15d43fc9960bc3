"""Reads turns again from their sources, since the ledger keeps no text once it is distilled.

So a turn that was deleted, edited or moved to another scope since is not found.
"""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from memhelper.model import dates
from memhelper.sources.model import Content, Input, InputAwayError, ReadableFromEnd, Rereadable, SourceError
from memhelper.worker.ingest.source_changes import pending_parts
from memhelper.worker.write.ledger import Ledger, PartName, PendingPart, digest_of

_REMEMBERED = 1000  # parts


class EarlierTurns:
    """Finds the text of one scope's turns, for one tick."""

    def __init__(self, inputs: list[Input], ledger: Ledger, scope: str | None) -> None:
        self._inputs = inputs
        self._ledger = ledger
        self._scope = scope
        # These two save reading a large file again for each batch.
        self._just_sent = deque[PendingPart](maxlen=_REMEMBERED)
        self._last_read: dict[PartName, PendingPart] = {}

    def remember(self, parts: Iterable[PendingPart]) -> None:
        """Keep whole parts that have just been taken from the queue."""
        self._just_sent.extend(parts)

    def read(self, names: Collection[PartName]) -> dict[PartName, PendingPart]:
        """Return those of the turns that their sources still have."""
        wanted = set(map(_by_digest, names))
        found: dict[PartName, PendingPart] = {}
        for source_input in self._inputs:
            sources = self._ledger.signatures(source_input.name, list({name.source for name in wanted}))
            with suppress(InputAwayError):
                if sources and isinstance(source_input, Rereadable):
                    found |= _by_name(self._reread(source_input, sources))
                elif isinstance(source_input, ReadableFromEnd):
                    for source in sources:
                        found |= self._from_file(source_input, source, {n for n in wanted if n.source == source})
        return {name: found[_by_digest(name)] for name in names if _by_digest(name) in found}

    def _reread(self, source_input: Rereadable, sources: Collection[str]) -> Iterator[PendingPart]:
        for source in source_input.reread(sources, trusts_last_pass=False).present:
            with suppress(SourceError):
                content = source.read()
                if content.scope == self._scope:
                    yield from pending_parts(source.id, content, dates.stamp())

    def _from_file(self, files: ReadableFromEnd, source: str, wanted: set[PartName]) -> dict[PartName, PendingPart]:
        at_hand = _by_name(part for part in self._just_sent if part.source == source)
        if all(name in at_hand or name in self._last_read for name in wanted):
            return {name: at_hand.get(name) or self._last_read[name] for name in wanted}
        with suppress(SourceError):
            for parts in files.endings(source):
                self._last_read = _by_name(pending_parts(source, Content(self._scope, parts), dates.stamp()))
                if wanted <= self._last_read.keys():
                    break
        return {name: self._last_read[name] for name in wanted if name in self._last_read}


def _by_digest(name: PartName) -> PartName:
    """Leave out the number of a repeated text, which a reading of only a file's end cannot know."""
    return PartName(name.source, digest_of(name.key))


def _by_name(parts: Iterable[PendingPart]) -> dict[PartName, PendingPart]:
    return {PartName(part.source, part.digest): part for part in parts}
