"""The current value of a subject's attribute, folded from its assertions."""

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
    at: float
    slug: str
    assertion: Assertion


class Value(NamedTuple):
    value: str | int | float
    unit: str | None
    slugs: list[str]  # the base first, then what was added to it


class Abstention(NamedTuple):
    reason: str


def state_key(subject: str, attribute: str) -> str:
    return f"{loose_key(subject.strip())}\n{loose_key(attribute.strip())}"


def fold(entries: Iterable[Entry]) -> Value | Abstention:
    """The latest `set` plus the later `add`s. The order of the entries never matters."""
    changes = []
    for entry in sorted(entries, key=lambda entry: entry.slug):
        if entry.assertion:
            at = _time_of(entry)
            if at is None:
                return Abstention(f"the time of {entry.slug} is unreadable")
            changes.append(ValueChange(at, entry.slug, entry.assertion))
    changes.sort(key=lambda change: change[:2])
    sets = [change for change in changes if change.assertion.op == "set"]
    if not sets:
        return Abstention("there is no base: nothing sets the value that is added to")
    base = sets[-1]
    for other in changes:
        if other.at == base.at and _meaning(other.assertion) != _meaning(base.assertion):
            return Abstention(f"{other.slug} and {base.slug} tie: they have the same time")
    return _sum(base, [change for change in changes if change.at > base.at])


def after_future_changes(said: Assertion, earlier: Iterable[Entry], place: int = 0) -> Assertion:
    """The new assertion, dated just after any earlier one whose time in the future would otherwise override it.

    `place` keeps the assertions of one request in their order.
    """
    key = state_key(said.subject, said.attribute)
    rivals = (e for e in earlier if e.assertion and state_key(e.assertion.subject, e.assertion.attribute) == key)
    at = seconds(said.at) or 0
    times = (_time_of(entry) or 0 for entry in rivals)
    ahead = [time for time in times if clock.is_future(time) and time >= at and not clock.is_before(at, time)]
    if not ahead:
        return said
    moment = min(max(ahead), _LAST_MOMENT) + (place + 1) / 1000
    return structs.replace(said, at=datetime.fromtimestamp(moment, UTC).isoformat())


def _time_of(entry: Entry) -> float | None:
    own = entry.assertion.at if entry.assertion else None
    return seconds(own or entry.observed or entry.updated)


def number(value: str | int | float) -> Decimal | None:
    text = str(value).strip()
    return Decimal(text) if re.fullmatch(r"[+-]?\d{1,25}(\.\d{1,25})?(e[+-]?\d\d?)?", text) else None


def _sum(base: ValueChange, additions: list[ValueChange]) -> Value | Abstention:
    value, unit, total = base.assertion.value, base.assertion.unit, number(base.assertion.value)
    # Without a unit or a sum, 1.10 may be a version and 007 a name.
    if not additions and (total is None or (not unit and str(_plain(total)) != str(value))):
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
    amount = number(assertion.value)
    return assertion.op, assertion.value if amount is None else amount, _unit(assertion)


def _unit(assertion: Assertion) -> str:
    return (assertion.unit or "").strip().casefold()


def _plain(amount: Decimal) -> int | float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)
