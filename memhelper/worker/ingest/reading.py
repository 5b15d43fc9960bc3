"""A source as it was just read, on its way into the ledger and the index."""

from collections.abc import Iterator
from typing import NamedTuple

from memhelper.sources.model import Content, Source
from memhelper.worker.ingest.source_changes import pending_parts
from memhelper.worker.ingest.upgrade import CarryOver
from memhelper.worker.write.ledger import PendingPart

_PARTS_PER_WRITE = 300


class Reading(NamedTuple):
    """A source that was just read, with its redacted parts as the ledger queues them."""

    source: Source
    content: Content
    parts: list[PendingPart]
    carry_over: CarryOver | None  # None if the content is only what follows the source's checkpoint

    @property
    def is_appended(self) -> bool:
        return self.carry_over is None

    def parts_as_first_read(self) -> list[PendingPart]:
        """Return the parts that the first release made of a row or a chat file. Any other file has none."""
        if self.content.first_reading is None:
            return []
        return pending_parts(self.source.id, Content(self.content.scope, self.content.first_reading()), time="")


def in_batches(readings: Iterator[Reading]) -> Iterator[list[Reading]]:
    """Group readings, so that many small sources share one write."""
    batch: list[Reading] = []
    parts = 0
    for reading in readings:
        batch.append(reading)
        parts += len(reading.parts)
        if parts >= _PARTS_PER_WRITE:
            yield batch
            batch = []
            parts = 0
    if batch:
        yield batch
