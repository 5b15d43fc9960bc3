"""Keeps the ratings at hand for searches. They are no part of the index, which may be deleted."""

import os
from functools import lru_cache
from pathlib import Path

from memhelper.disk.stamps import has_settled, state_of
from memhelper.store.atomic import read_if_there
from memhelper.store.ratings import RATINGS, Ratings, decode_ratings, ratings_path

_CACHED_SCOPES = 16


class RatingFiles:
    """Gives a reader each scope's ratings, and decodes a file again only when it has changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._ratings_folder = os.path.join(folder, RATINGS)
        self._cached = lru_cache(_CACHED_SCOPES)(self._read)

    def of_scope(self, scope: str | None) -> Ratings | None:
        """Return None if nothing in the scope is rated."""
        if not os.access(self._ratings_folder, os.X_OK):
            return None
        try:
            status = os.stat(self._folder / ratings_path(scope))
            if has_settled(status):
                return self._cached(scope, state_of(status))
            return self._read(scope)
        except OSError:  # a search does not depend on them
            return None

    def _read(self, scope: str | None, _state: object = None) -> Ratings | None:
        ratings = decode_ratings(read_if_there(self._folder / ratings_path(scope)))
        if not ratings.entries:
            return None
        return ratings
