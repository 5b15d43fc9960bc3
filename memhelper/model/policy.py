"""Decides who may see an entry and who may change it.

Every function here is pure: it looks at entries and answers. Callers ask, and never restate a rule.
"""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Protocol

from memhelper.model.entry import Entry

# Who may see an entry.


class Succession(Protocol):
    """Knows which entries have taken the place of which, as the index's catalog does."""

    def successors(self, entry: Entry) -> list[Entry]: ...


def is_candidate(entry: Entry) -> bool:
    """Whether the entry still waits for a person to approve it."""
    return entry.trust == "candidate"


def is_promoted(entry: Entry) -> bool:
    """Whether a person has made the entry binding."""
    return entry.trust == "promoted"


def has_passed(valid_until: str | None) -> bool:
    """Whether this last day of validity, spelled YYYY-MM-DD, lies before today."""
    return valid_until is not None and valid_until < date.today().isoformat()


def is_expired(entry: Entry) -> bool:
    return has_passed(entry.valid_until)


def is_visible(entry: Entry) -> bool:
    """Whether a search may return the entry, be it as the present state or as history."""
    return not (is_candidate(entry) or entry.withheld or is_expired(entry))


def is_current(catalog: Succession, entry: Entry) -> bool:
    """Whether the entry is visible and no other has taken its place."""
    return is_visible(entry) and not catalog.successors(entry)


def is_listed(entry: Entry, trust: str | None) -> bool:
    """Whether a listing shows the entry. It shows candidates only when it is asked for that level of trust."""
    if is_expired(entry):
        return False
    if trust:
        return entry.trust == trust
    return not is_candidate(entry)


def may_supersede(newer: Entry, older: Entry) -> bool:
    """Whether a `supersedes` link from the newer entry counts. A promoted entry yields only to a promoted one."""
    if newer.path == older.path or not is_visible(newer):
        return False
    return is_promoted(newer) or not is_promoted(older)


def successors(entry: Entry, claimants: Callable[[Entry], Iterable[Entry]]) -> list[Entry]:
    """Return the entries that stand in this one's place today.

    `claimants` gives the entries that have a `supersedes` link to an entry. The result is empty if the entry is
    current, or if it is superseded only in a circle.
    """

    def superseding(older: Entry) -> list[Entry]:
        return [newer for newer in claimants(older) if may_supersede(newer, older)]

    seen = {entry.path}
    waiting = superseding(entry)
    current = []
    while waiting:
        successor = waiting.pop()
        if successor.path in seen:
            continue
        seen.add(successor.path)
        later = superseding(successor)
        waiting += later
        if not later:
            current.append(successor)
    return current
