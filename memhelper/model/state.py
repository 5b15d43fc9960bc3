"""Works out the current value of a subject's attribute from its assertions."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from msgspec import structs

from memhelper.model import clock
from memhelper.model.dates import seconds
from memhelper.model.entry import Assertion, Entry
from memhelper.model.links import loose_key

_LAST_MOMENT = datetime(9999, 12, 31, tzinfo=UTC).timestamp()


class ValueChange(NamedTuple):
    """An assertion with its time and its entry's slug."""

    at: float
    slug: str
    assertion: Assertion


class Value(NamedTuple):
    """A current value, and the entries that it comes from."""

    value: str | int | float
    unit: str | None
    slugs: list[str]  # the base first, then what was added to it


class Abstention(NamedTuple):
    """Why the assertions give no value."""

    reason: str


def state_key(subject: str, attribute: str) -> str:
    """Return what all assertions about one value share, however they spell its names."""
    return f"{loose_key(subject.strip())}\n{loose_key(attribute.strip())}"


def fold(entries: Iterable[Entry]) -> Value | Abstention:
    """Return the latest `set` plus the later `add`s. The order of the entries never matters."""
    changes = []
    for entry in sorted(entries, key=lambda entry: entry.slug):
        if entry.assertion:
            at = _time_of(entry)
            if at is None:
                return Abstention(f"the time of {entry.slug} is unreadable")
            changes.append(ValueChange(at, entry.slug, entry.assertion))
    changes.sort(key=lambda change: (change.at, change.slug))
    sets = [change for change in changes if change.assertion.op == "set"]
    if not sets:
        return Abstention("there is no base: nothing sets the value that is added to")
    base = sets[-1]
    for other in changes:
        if other.at == base.at and _meaning(other.assertion) != _meaning(base.assertion):
            return Abstention(f"{other.slug} and {base.slug} tie: they have the same time")
    return _sum(base, [change for change in changes if change.at > base.at])


def after_future_changes(said: Assertion, earlier: Iterable[Entry], position: int = 0) -> Assertion:
    """Date the new assertion just after any earlier one whose time in the future would otherwise override it.

    `position` keeps the assertions of one request in their order.
    """
    key = state_key(said.subject, said.attribute)
    said_at = seconds(said.at) or 0
    overriding = []
    for entry in earlier:
        if entry.assertion and state_key(entry.assertion.subject, entry.assertion.attribute) == key:
            at = _time_of(entry) or 0
            if clock.is_future(at) and at >= said_at and not clock.is_before(said_at, at):
                overriding.append(at)
    if not overriding:
        return said
    moment = min(max(overriding), _LAST_MOMENT) + (position + 1) / 1000
    return structs.replace(said, at=datetime.fromtimestamp(moment, UTC).isoformat())


def number(value: str | int | float) -> Decimal | None:
    """Return the value as an exact number, or None if it is text."""
    text = str(value).strip()
    if re.fullmatch(r"[+-]?\d{1,25}(\.\d{1,25})?(e[+-]?\d\d?)?", text):
        return Decimal(text)
    return None


def _time_of(entry: Entry) -> float | None:
    if entry.assertion and entry.assertion.at:
        return seconds(entry.assertion.at)
    return seconds(entry.observed or entry.updated)


def _sum(base: ValueChange, additions: list[ValueChange]) -> Value | Abstention:
    """Add the later changes to the value that was set."""
    value = base.assertion.value
    unit = base.assertion.unit
    total = number(value)
    # Without a unit or a sum, 1.10 may be a version and 007 a name.
    is_text = total is None or (not unit and str(_plain(total)) != str(value))
    if is_text and not additions:
        return Value(value, unit, [base.slug])
    for change in additions:
        amount = number(change.assertion.value)
        if _unit(change.assertion) != _unit(base.assertion):
            return Abstention(f"mixed units: {unit or 'none'} and {change.assertion.unit or 'none'}")
        if total is None or amount is None:
            return Abstention(f"{change.slug} adds to {base.slug}, but they are not both numbers")
        total += amount
    assert total is not None
    return Value(_plain(total), unit, [change.slug for change in (base, *additions)])


def _meaning(assertion: Assertion) -> tuple[object, ...]:
    """Return what two assertions share if they say the same."""
    amount = number(assertion.value)
    value = assertion.value if amount is None else amount
    return assertion.op, value, _unit(assertion)


def _unit(assertion: Assertion) -> str:
    return (assertion.unit or "").strip().casefold()


def _plain(amount: Decimal) -> int | float:
    if amount == amount.to_integral_value():
        return int(amount)
    return float(amount)
