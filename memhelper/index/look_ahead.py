"""Lets a read say what it is about to look up, so that an index across a network can fetch it in few round trips."""

from collections.abc import Iterable

from memhelper.model.entry import Entry


class LookAhead:
    """Takes hints, which never change an answer. This class ignores them, as an index on the same machine does."""

    def meet(self, entries: Iterable[Entry]) -> None:
        """Expect questions about these entries: what supersedes them, what they conflict with, and their quotes."""
