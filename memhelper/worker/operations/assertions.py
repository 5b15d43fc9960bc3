"""Applies `assert`, which stores one change to a value as an entry that never changes."""

import math
from datetime import timedelta

from memhelper.model import dates, policy
from memhelper.model import operations as ops
from memhelper.model.entry import Assertion, Entry, fingerprint
from memhelper.model.state import after_future_changes, number, state_key
from memhelper.store.layout import slugify
from memhelper.text import one_line
from memhelper.worker.operations.context import Context, refuse_if
from memhelper.worker.operations.entries import checked_content, checked_time, create
from memhelper.worker.operations.links import link_target
from memhelper.worker.write.changes import Refusal


def assert_value(context: Context, op: ops.Assert) -> Entry:
    """Add an assertion, unless the very same one is there."""
    _check_value(op)
    catalog = context.changes.catalog
    corrected = [link_target(context, "supersedes", slug) for slug in op.supersedes]
    earlier = catalog.assertions(context.scope, state_key(op.subject, op.attribute))
    said = Assertion(op.subject, op.attribute, op.value, op.mode, op.unit, _time(context, op, corrected))
    if not op.at and not corrected:
        said = after_future_changes(said, earlier, context.position)
    refuse_if(policy.why_not_assert(context.requester, catalog, earlier))

    body = op.content or _as_sentence(op)
    slug = op.slug
    if not slug:
        slug = _slug_for(said, body, op.supersedes)
        same = context.changes.named(context.scope, slug)
        if same:
            context.notes.append("This was already asserted.")
            return same
    description = one_line(f"{op.attribute} of {op.subject}")
    fields = {"assertion": said, "links": {"supersedes": [entry.slug for entry in corrected]}}
    return create(context, slug, description, checked_content(body), fields)


def _check_value(op: ops.Assert) -> None:
    is_infinite = isinstance(op.value, float) and not math.isfinite(op.value)
    adds_text = op.mode == "add" and number(op.value) is None
    if is_infinite or adds_text:
        raise Refusal(f"'{op.value}' is no number. Put a unit into the field 'unit'.")


def _time(context: Context, op: ops.Assert, corrected: list[Entry]) -> str:
    """Date the assertion. A correction stands where the mistake stood, and a request's operations follow each other."""
    if op.at:
        return checked_time("at", op.at).isoformat()
    times = [entry.assertion.at or entry.updated for entry in corrected if entry.assertion]
    if len(times) == 1:
        return times[0]
    return (dates.read_time(context.request.at) + timedelta(microseconds=context.position)).isoformat()


def _as_sentence(op: ops.Assert) -> str:
    amount = f"{op.value} {op.unit or ''}".strip()
    verb = "is" if op.mode == "set" else "changes by"
    return f"{op.subject}: {op.attribute} {verb} {amount}."


def _slug_for(said: Assertion, body: str, supersedes: tuple[str, ...]) -> str:
    """Make a slug that is the same whenever the same thing is asserted for the same time."""
    name = slugify(f"{said.subject} {said.attribute}"[:60])
    digest = fingerprint(repr((said, body, supersedes)))
    return f"{name}-{digest[:8]}"
