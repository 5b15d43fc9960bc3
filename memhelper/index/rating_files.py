"""Keeps the ratings at hand for searches. They are no part of the index, which may be deleted."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from memhelper.disk.stamps import has_settled, state_of
from memhelper.store.atomic import read_if_there
from memhelper.store.files import StoredFiles
from memhelper.store.ratings import RATINGS, Ratings, decode_ratings, ratings_path

_CACHED_SCOPES = 16


class RatingLookups(Protocol):
    def of_scope(self, scope: str | None) -> Ratings | None:
        """Return None if nothing in the scope is rated."""


class StoredRatings(RatingLookups):
    """The ratings in one snapshot of a database."""

    def __init__(self, files: StoredFiles) -> None:
        self._files = files
        self._decoded: dict[str | None, Ratings | None] = {}

    def of_scope(self, scope: str | None) -> Ratings | None:
        if scope not in self._decoded:
            self._decoded[scope] = _if_any(self._files.read(ratings_path(scope)))
        return self._decoded[scope]


class RatingFiles(RatingLookups):
    """Gives a reader each scope's ratings, and decodes a file again only when it has changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._ratings_folder = os.path.join(folder, RATINGS)
        self._cached = lru_cache(_CACHED_SCOPES)(self._read)

    def of_scope(self, scope: str | None) -> Ratings | None:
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
        return _if_any(read_if_there(self._folder / ratings_path(scope)))


def _if_any(data: bytes | None) -> Ratings | None:
    ratings = decode_ratings(data)
    if not ratings.entries:
        return None
    return ratings
