"""Cuts what an input's sources say into passages, and hands them to the index.

The index keeps its own signature of each source. So a source is read again whenever the index lacks it, as after the
index was deleted. The ledger knows its parts already, and queues none of them for the model.
"""

import math
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from memhelper.index.source_passages import SourceText
from memhelper.model import dates, source_id
from memhelper.model.source_passage import SourcePassage
from memhelper.sources.model import Input, Source
from memhelper.sources.split import split
from memhelper.store import modes
from memhelper.worker.ingest.reading import Reading
from memhelper.worker.ingest.source_changes import is_extractive
from memhelper.worker.ingest.upgrade import ledger_signature
from memhelper.worker.write.ledger import PendingPart
from memhelper.worker.write.workspace import Workspace

PASSAGE_BYTES = 900
_CHUNK = 500


class PassageSink:
    """Keeps one input's passages in step with its sources. It does nothing for an input that has none."""

    def __init__(self, workspace: Workspace, source_input: Input) -> None:
        self._workspace = workspace
        self._input = source_input
        self._is_on = source_input.has_passages
        self._stored = workspace.index.passages
        self._mode_limit = lru_cache(maxsize=1)(self._find_mode_limit)  # all rows of a database are in one file

    def lacks_sources(self) -> bool:
        """Whether the input must list all its sources, and not only those that changed since its last pass."""
        with self._workspace.locked():
            return self._is_on and not self._stored.is_complete(self._input.name)

    def mark_complete(self) -> None:
        if self.lacks_sources():
            with self._workspace.locked():
                self._stored.mark_complete(self._input.name)

    def outdated(self, sources: list[Source]) -> set[str]:
        """Return the ids of the sources that the index does not have as they are now."""
        if not self._is_on:
            return set()
        known = self._signatures(sources)
        return {source.id for source in sources if known.get(source.id) != self._signature(source)}

    def may_append(self, source: Source, last_signature: str | None) -> bool:
        """Whether the index has the source just as far as the ledger does."""
        return not self._is_on or self._signatures([source]).get(source.id) == last_signature

    def write(self, batch: list[Reading]) -> None:
        if not self._is_on:
            return
        texts = [self._text_of(reading) for reading in batch]
        with self._workspace.locked():
            self._stored.write(texts)

    def remove(self, source: Source) -> None:
        with self._workspace.locked():
            self._stored.remove([source.id])

    def drop_unseen(self, unseen: Callable[[list[str]], list[str]]) -> None:
        """Drop the sources that a complete pass did not see. A ledger that was lost could not tell of them."""
        after = ""
        while self._is_on:
            with self._workspace.locked():
                sources = self._stored.present_sources(self._input.name, after, _CHUNK)
                if not sources:
                    return
                self._stored.remove(unseen(sources))
            after = sources[-1]

    def _signatures(self, sources: list[Source]) -> dict[str, str]:
        with self._workspace.locked():
            return self._stored.signatures(self._input.name, [source.id for source in sources])

    def _signature(self, source: Source) -> str:
        return ledger_signature(source, is_extractive(self._workspace.config))

    def _text_of(self, reading: Reading) -> SourceText:
        return SourceText(
            source=reading.source.id,
            input_name=self._input.name,
            scope=reading.content.scope,
            signature=self._signature(reading.source),
            mode_limit=self._mode_limit(self._input.file_of(reading.source.id)),
            passages=[passage for part in reading.parts for passage in _passages_of(part)],
            is_appended=reading.is_appended,
        )

    def _find_mode_limit(self, file: Path | None) -> int:
        if file is None:
            return modes.EVERYONE
        return modes.source_limit(self._workspace.folder, file)


def drop_unwanted_passages(workspace: Workspace, inputs: list[Input]) -> float:
    """Leave no trace of the passages of an input that no longer has any, or of what another clone has purged.

    Returns the processor time that it took to look for them.
    """
    started = time.thread_time()
    wanted = {source_input.name for source_input in inputs if source_input.has_passages}
    with workspace.locked():
        stored = workspace.index.passages
        for name in set(stored.inputs()) - wanted:
            stored.discard(name)
        stored.follow_archive()
        needs_rebuild = stored.needs_rebuild()
        seconds = time.thread_time() - started
        if needs_rebuild:
            workspace.index.rebuild()
    return seconds


def _passages_of(part: PendingPart) -> Iterator[SourcePassage]:
    moment = _moment_of(part)
    for number, text in enumerate(split(part.said, PASSAGE_BYTES)):
        yield SourcePassage(
            source=part.source,
            scope=part.scope,
            part=part.key,
            number=number,
            headings=part.headings,
            speaker=part.speaker,
            text=text,
            time=part.time,
            conversation=part.conversation,
            moment=moment,
            order=part.order,
        )


def _moment_of(part: PendingPart) -> float:
    """Order turns and rows as the queue does: by their own times, and after those the ones that have none."""
    if not part.conversation and not source_id.is_row(part.source):
        return 0
    if part.has_own_time:
        return dates.seconds(part.time) or 0
    return math.inf
