"""Turns ratings into a small factor on a score: up for what has helped, and down for what has long gone unused."""

import time

from memhelper.index.catalog import Catalog
from memhelper.index.retriever import RankFeatures
from memhelper.model.clock import DAY
from memhelper.model.entry import Entry
from memhelper.recall.question import Weights
from memhelper.store.ratings import Rated, Ratings

_SINKS_FROM_DAYS = 90
_SUNK_AT_DAYS = 365


def use_factors(catalog: Catalog, ratings: Ratings, entries: list[RankFeatures], weights: Weights) -> list[float]:
    """Return each entry's factor, in the same order."""
    # Only the time in which ratings were given says anything about use.
    observed_until = min(ratings.latest, time.time())
    identities = catalog.identities([features.id for features in entries])
    may_be_rated = [row for row, each in identities.items() if ratings.may_cover(each.slug, each.body_hash)]
    loaded = catalog.by_ids(may_be_rated)
    factors = []
    for features in entries:
        identity = identities[features.id]
        factor = 1.0
        last_used = max(ratings.since, features.updated)
        entry = loaded.get(features.id)
        if entry:
            rated = ratings.of(entry)
            if rated:
                factor += weights.helped * _helpfulness(rated, entry)
                last_used = max(last_used, rated.last_used)
        if not identity.pinned and not features.promoted:
            factor *= 1 - weights.unused * _disuse((observed_until - last_used) // DAY)
        factors.append(factor)
    return factors


def _helpfulness(rated: Rated, entry: Entry) -> float:
    """Return a half for one rater, and nearly 1 for many. Each one whom the entry misled cancels one."""
    misled = {complaint.by for complaint in rated.open_complaints(entry)}
    votes = max(len(rated.helped) - len(misled), 0)
    return votes / (votes + 1)


def _disuse(idle_days: float) -> float:
    """Return 0 for the first months, and then more, up to 1."""
    share = (idle_days - _SINKS_FROM_DAYS) / (_SUNK_AT_DAYS - _SINKS_FROM_DAYS)
    return min(max(share, 0), 1)
