"""Reads the turns that applications have passed to `add`. Each turn is a source, as a row of a table is."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from memhelper.config import Config
from memhelper.errors import StoreError
from memhelper.sources.added.turn_store import StoredTurn, TurnStore
from memhelper.sources.model import Content, InputAwayError, Reread, Scan, Source, Turn
from memhelper.sources.parts import PartMaker
from memhelper.store.layout import TURNS

NAME = "added turns"
_PAGE = 500


class AddedInput:
    """The input that every store has. Its cursor is the source id of the last turn that was read."""

    name = NAME

    def __init__(self, config: Config, maker: PartMaker, store: TurnStore) -> None:
        self.store = store
        self.has_passages = config.passages
        self._file = None if config.database else config.folder / TURNS
        self._maker = maker

    def file_of(self, source_id: str) -> Path | None:
        return self._file

    def owns(self, source_id: str) -> bool:
        try:
            return self.store.owns(source_id)
        except StoreError:  # the pass over this input reports it
            return False

    def pauses_compaction(self) -> bool:
        return False

    def sources(self, scan: Scan) -> Iterator[Source]:
        try:
            newest = self.store.newest()
            after = scan.cursor
            if after and not _has_reached(newest, after):  # the store was replaced, or restored from a backup
                after = None
            scan.complete = after is None
            while after != newest and (turns := self.store.after(after, _PAGE)):
                yield from map(self._source_of, turns)
                after = turns[-1].source
                if len(turns) < _PAGE:
                    break
        except StoreError as error:
            raise InputAwayError(str(error)) from None
        scan.cursor = newest
        if after and not _has_reached(newest, after):  # more were added during the pass
            scan.cursor = after

    def reread(self, ids: Collection[str], trusts_last_pass: bool = True) -> Reread:
        try:
            turns = self.store.get(ids)
        except StoreError as error:
            raise InputAwayError(str(error)) from None
        present = {turn.source for turn in turns}
        gone = [source for source in ids if source not in present]
        reread = Reread(gone=gone, deleted=set(filter(self.owns, gone)))
        if trusts_last_pass:
            reread.trusted = present
        else:
            reread.present = [self._source_of(turn) for turn in turns]
        return reread

    def _source_of(self, turn: StoredTurn) -> Source:
        return Source(turn.source, turn.digest, partial(self._read, turn), modified_at=turn.added_at)

    def _read(self, turn: StoredTurn) -> Content:
        said = Turn(turn.speaker, turn.text, turn.time, turn.conversation, order=turn.number)
        return Content(turn.scope, tuple(self._maker.turn(said)))


def _has_reached(newest: str | None, source: str) -> bool:
    """Whether a store with this newest turn has already given out that id."""
    if newest is None:
        return False
    store, _, last_number = newest.rpartition(":")
    its_store, _, number = source.rpartition(":")
    return its_store == store and int(number) <= int(last_number)
