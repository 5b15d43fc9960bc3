"""The reading side of the index, as every back end offers it."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol, TypeVar

from memhelper.config import Config
from memhelper.index.catalog import Catalog

T = TypeVar("T")


class IndexHealth(NamedTuple):
    """The state of the stored index. The counts are known only for a sound one."""

    state: Literal["missing", "unusable", "sound"]
    location: str
    entries: int = 0
    files_behind: int = 0
    flawed_files: int = 0


class Reader(Protocol):
    """Answers questions from the index and never writes to it. It is safe across threads."""

    config: Config

    def read(self, question: Callable[[Catalog], T]) -> T:
        """Answer from one consistent snapshot. `question` may be asked again, so it must change nothing."""

    def read_afresh(self, question: Callable[[Catalog], T]) -> T:
        """Answer from a private copy of the index that has caught up with every edit in the folder."""

    def checksum(self, scope: str | None) -> int:
        """Give the catalog's checksum of a scope, after a closer look for edits than a read has time for."""

    def health(self) -> IndexHealth:
        """Check the whole stored index, and compare it with the folder."""

    def close(self) -> None:
        """Let go of the index. A later read opens it again."""


def read_latest(reader: Reader, question: Callable[[Catalog], T]) -> T:
    """Answer with every edit in this host's memory folder, or from the database if the host has none."""
    if reader.config.has_folder:
        return reader.read_afresh(question)
    return reader.read(question)
