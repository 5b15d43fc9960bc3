"""Reads the `RankFeatures` of entries, which `feature_writer.py` stores as JSON arrays."""

from functools import partial

import msgspec

from memhelper.database.connection import Connection, Numbers, PerValue
from memhelper.index.retriever import RankFeatures
from memhelper.index.sql.cache import RowCache

_MAX_CACHED = 300_000  # neighbours, or about 12 MB
_OVERHEAD = 8  # a row takes about as much room as this many neighbours

FEATURES = PerValue("SELECT features FROM json_each(?1) CROSS JOIN rank_features AS f ON f.id = value")
_decode = msgspec.json.Decoder(list[RankFeatures]).decode


def features_cache(db: Connection) -> RowCache[RankFeatures]:
    """Make the cache through which features are read."""
    return RowCache(partial(_read, db), lambda each: _OVERHEAD + len(each.neighbours), _MAX_CACHED)


def _read(db: Connection, ids: list[int]) -> dict[int, RankFeatures]:
    joined = ",".join([features for (features,) in db.execute(FEATURES, (Numbers(ids),))])
    return {each.id: each for each in _decode(f"[{joined}]")}
