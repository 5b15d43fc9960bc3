"""Applies `rate`. It leaves the entry's file alone, so neither review nor a lease nor promotion stands in its way."""

from msgspec.structs import replace

from memhelper.model import dates
from memhelper.model import operations as ops
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.source_passage import SLUG_PREFIX
from memhelper.store.ratings import Complaint, Rated, claim_of
from memhelper.text import one_line
from memhelper.worker.operations.context import Context
from memhelper.worker.write.changes import Refusal
from memhelper.worker.write.ratings import stage_rated, staged_ratings

_MAX_RATERS = 20
_MAX_COMPLAINTS = 20
_MAX_COMPLAINTS_OF_ONE = 3


def rate(context: Context, op: ops.Rate) -> Entry:
    """Record that the entry helped or misled. Each requester counts once, however often they say it."""
    if op.slug.startswith(SLUG_PREFIX) and not context.changes.named(context.scope, op.slug):
        raise Refusal("That is a passage of a source, and only an entry can be rated. Remember a correction instead.")
    entry = context.as_read(op.slug, op.revision)
    ratings = staged_ratings(context.changes, entry.scope)
    now = dates.now().timestamp()
    rated = ratings.of(entry) or Rated(entry.slug, fingerprint(entry.body), now)
    rater = _rater(context)
    helped = [other for other in rated.helped if other != rater]
    complaints = rated.open_complaints(entry)
    if op.helped:
        helped.append(rater)
    else:
        complaint = Complaint(rater, context.request.at, one_line(op.reason, 1000), claim_of(entry))
        complaints = _with_complaint(complaints, complaint)
        context.notes.append("It will come up in 'memhelper review'.")
    rated = replace(rated, last_used=now, helped=tuple(helped[-_MAX_RATERS:]), complaints=tuple(complaints))
    stage_rated(context.changes, ratings, entry, rated)
    return entry


def _rater(context: Context) -> str:
    """Name the requester. An agent chooses its own name, and must not pass for a person."""
    if context.request.holder and context.requester.is_agent:
        return f"agent {one_line(context.who, 100)}"
    return one_line(context.who, 100)


def _with_complaint(complaints: list[Complaint], new: Complaint) -> list[Complaint]:
    """Add a complaint. One who keeps complaining displaces only their own earlier reasons."""
    of_others = [each for each in complaints if each.by != new.by]
    own = [each for each in complaints if each.by == new.by and each.reason not in ("", new.reason)]
    if new.reason or not own:
        own.append(new)
    return (of_others + own[-_MAX_COMPLAINTS_OF_ONE:])[-_MAX_COMPLAINTS:]
