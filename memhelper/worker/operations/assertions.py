"""`assert`: one change to a value, as an entry that never changes."""

import math
from datetime import timedelta

from memhelper.model import dates
from memhelper.model import operations as ops
from memhelper.model.entry import Assertion, Entry, fingerprint
from memhelper.model.policy import promoted_assertion
from memhelper.model.state import after_future_changes, number, state_key
from memhelper.store.layout import slugify
from memhelper.text import one_line
from memhelper.worker.operations import fields
from memhelper.worker.operations.context import Context
from memhelper.worker.operations.entries import create
from memhelper.worker.operations.links import link_target
from memhelper.worker.write.changes import Refusal


def assert_value(context: Context, op: ops.Assert) -> Entry:
    if (isinstance(op.value, float) and not math.isfinite(op.value)) or (op.mode == "add" and number(op.value) is None):
        raise Refusal(f"'{op.value}' is no number. Put a unit into the field 'unit'.")
    corrected = [link_target(context, "supersedes", slug) for slug in op.supersedes]
    said = Assertion(op.subject, op.attribute, op.value, op.mode, op.unit, _time(context, op, corrected))
    if not op.at and not corrected:
        known = context.changes.catalog.assertions(context.scope, state_key(op.subject, op.attribute))
        said = after_future_changes(said, known, context.place)
    if context.is_agent and (
        promoted := promoted_assertion(
            context.changes.catalog,
            context.changes.catalog.assertions(context.scope, state_key(op.subject, op.attribute)),
        )
    ):
        raise Refusal(f"{promoted.slug} is promoted, so only a person can change this value.")
    amount = f"{op.value} {op.unit or ''}".strip()
    body = op.content or f"{op.subject}: {op.attribute} {'is' if op.mode == 'set' else 'changes by'} {amount}."
    usual = f"{slugify(f'{op.subject} {op.attribute}'[:60])}-{fingerprint(repr((said, body, op.supersedes)))[:8]}"
    if not op.slug and (same := context.changes.named(context.scope, usual)):
        context.notes.append("This was already asserted.")
        return same
    metadata = {"assertion": said, "links": {"supersedes": [entry.slug for entry in corrected]}}
    return create(
        context, op.slug or usual, one_line(f"{op.attribute} of {op.subject}"), fields.content(body), metadata
    )


def _time(context: Context, op: ops.Assert, corrected: list[Entry]) -> str:
    """A correction stands where the mistake stood. The operations of one request follow each other."""
    if op.at:
        return fields.time("at", op.at).isoformat()
    times = [entry.assertion.at or entry.updated for entry in corrected if entry.assertion]
    if len(times) == 1:
        return times[0]
    return (dates.read_time(context.request.at) + timedelta(microseconds=context.place)).isoformat()
