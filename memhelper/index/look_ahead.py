"""Lets a read say what it is about to look up, so that an index across a network can fetch it in few round trips.

Hints never change an answer: what was not expected is fetched when it is asked for. Pass a generator where the
argument takes work to make, since an index on the same machine never looks at it.
"""

from collections.abc import Iterable

from memhelper.index.retriever import Matches, RankFeatures, TextSearch
from memhelper.model.entry import Entry


class LookAhead:
    """Takes the hints, in the order in which a read gives them. This class ignores them."""

    def expect_standing(self, scopes: Iterable[str | None], profile: bool) -> None:
        """Expect the scopes' pinned entries to be asked for, and their profiles."""

    def expect_files(self, scope: str | None, paths: Iterable[str]) -> None:
        """Expect the entries that are anchored to these files."""

    def expect_searches(self, searches: Iterable[TextSearch], described: str) -> None:
        """Expect these searches, and the statistics of the words in `described`."""

    def expect_related(self, scope: str | None, passages: Iterable[str], limit: int) -> None:
        """Expect the entries that are related to each of these passages."""

    def expect_ranking(self, scope: str | None, best: list[int], seeds: int) -> None:
        """Expect the features of the best matches, and the neighbours and sources of the first `seeds`."""

    def expect_choice(self, scope: str | None, matches: Matches, ranked: Iterable[RankFeatures], limit: int) -> None:
        """Expect the first `limit` of these entries to be loaded, and as many that are one link from them."""

    def expect_histories(self, scope: str | None, slugs: Iterable[str]) -> None:
        """Expect the histories of these slugs, and of the entries that stand in their place at other times."""

    def expect_passages(
        self, scope: str | None, matches: Matches, entries: Iterable[Entry], pool: int, seeds: int
    ) -> None:
        """Expect the `pool` best passages, those that the entries were made from, and the neighbours of `seeds`."""

    def expect_passage_rows(self, scope: str | None, ids: list[int]) -> None:
        """Expect these passages to be loaded and judged."""

    def expect_around(self, scope: str | None, seeds: list[int]) -> None:
        """Expect the same of the passages that are up to two places from these."""

    def expect_rows(self, texts: Iterable[int] = (), places: Iterable[int] = ()) -> None:
        """Expect the terms of some rows, and the places of some passages."""

    def expect_links(self, entries: Iterable[Entry]) -> None:
        """Expect all the neighbours of each of these entries."""

    def meet(self, entries: Iterable[Entry]) -> None:
        """Expect these entries to be presented, with their successors, values, conflicts and quotes."""
