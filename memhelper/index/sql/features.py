"""Reads the `RankFeatures` of entries, which `feature_writer.py` stores as JSON arrays."""

import sqlite3
from functools import partial

import msgspec

from memhelper.index.retriever import RankFeatures
from memhelper.index.sql.cache import RowCache
from memhelper.index.sql.values import as_json

_MAX_CACHED = 300_000  # neighbours, or about 12 MB
_OVERHEAD = 8  # a row takes about as much room as this many neighbours

_READ = "SELECT ifnull(group_concat(features), '') FROM json_each(?) CROSS JOIN rank_features AS f ON f.id = value"
_decode = msgspec.json.Decoder(list[RankFeatures]).decode


def features_cache(db: sqlite3.Connection) -> RowCache[RankFeatures]:
    """Make the cache through which features are read."""
    return RowCache(partial(_read, db), lambda each: _OVERHEAD + len(each.neighbours), _MAX_CACHED)


def _read(db: sqlite3.Connection, ids: list[int]) -> dict[int, RankFeatures]:
    (joined,) = db.execute(_READ, (as_json(ids),)).fetchone()
    return {each.id: each for each in _decode(f"[{joined}]")}
