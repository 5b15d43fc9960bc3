"""Stages changes to a scope's ratings, which are written in the same journal as the rest of a plan."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from memhelper.model.entry import Entry, fingerprint
from memhelper.store import modes
from memhelper.store.atomic import read_if_there
from memhelper.store.ratings import Rated, Ratings, decode_ratings, ratings_path
from memhelper.worker.write.changes import Changes


def staged_ratings(changes: Changes, scope: str | None) -> Ratings:
    """Return the scope's ratings as they are by now."""
    path = ratings_path(scope)
    if path in changes.files:
        return decode_ratings(changes.files[path].data)
    return decode_ratings(read_if_there(changes.folder / path))


def stage_rated(changes: Changes, ratings: Ratings, entry: Entry, rated: Rated) -> None:
    """Make these the entry's ratings, under the slug and the body that it has now."""
    rated = replace(rated, slug=entry.slug, body_hash=fingerprint(entry.body), created=entry.created)
    earlier = ratings.of(entry)
    others = [each for each in ratings.entries if each is not earlier]
    limit = modes.EVERYONE
    if rated.complaints:  # a reason may quote the entry
        limit = entry.mode_limit
    _stage(changes, entry.scope, Ratings([*others, rated], ratings.since or rated.last_used), limit)


def dismiss_complaints(changes: Changes, entry: Entry) -> bool:
    """Drop the complaints about an entry, and tell whether any was open."""
    ratings = staged_ratings(changes, entry.scope)
    rated = ratings.of(entry)
    if rated is None or not rated.complaints:
        return False
    stage_rated(changes, ratings, entry, replace(rated, complaints=()))
    return bool(rated.open_complaints(entry))


def follow_renames(changes: Changes, renames: list[tuple[Entry, Entry]]) -> None:
    """Move ratings from each old entry to the one that it became, so that a later edit or purge finds them."""
    for scope in {old.scope for old, _ in renames}:
        ratings = staged_ratings(changes, scope)
        moved = {}
        for old, new in renames:
            rated = ratings.of(old)
            if rated and old.scope == scope:
                moved[rated] = replace(rated, slug=new.slug, body_hash=fingerprint(new.body))
        if moved:
            _stage(changes, scope, Ratings([moved.get(each, each) for each in ratings.entries], ratings.since))


def purge_ratings(
    changes: Changes, scope: str | None, slugs: Collection[str], versions: list[Entry], clean: Callable[[str], str]
) -> None:
    """Drop a purged entry's ratings, and take its words out of the reasons that were given for others."""
    ratings = staged_ratings(changes, scope)
    bodies = {fingerprint(version.body) for version in versions}
    kept = []
    for rated in ratings.entries:
        if rated.slug not in slugs and rated.body_hash not in bodies:
            complaints = tuple(replace(each, reason=clean(each.reason)) for each in rated.complaints)
            kept.append(replace(rated, complaints=complaints))
    if (changes.folder / ratings_path(scope)).exists():
        _stage(changes, scope, Ratings(kept, ratings.since))


def _stage(changes: Changes, scope: str | None, ratings: Ratings, limit: int = modes.EVERYONE) -> None:
    path = ratings_path(scope)
    if path in changes.files:
        limit &= changes.files[path].mode_limit
    changes.put(path, ratings.encoded(), mode_limit=limit)
