"""Lists, for an agent, the current entries of a scope that are suspect, in conflict or open."""

from collections.abc import Iterator
from typing import NotRequired, TypedDict

from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import opponents
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current
from memhelper.model.work import CLOSED, WORK_KINDS
from memhelper.recall.facts import fact_of, is_suspect, standing
from memhelper.text import one_line

NEEDS = ("suspect", "conflicts", "open")
_MAX_SUMMARY = 200
_MAX_WARNING = 300
_MAX_WARNINGS = 3


class Listed(TypedDict):
    """An entry in brief. `show` has the rest."""

    slug: str
    kind: str | None
    status: str | None
    summary: str
    warnings: list[str]
    personal: NotRequired[bool]  # as in a Fact


def needing_attention(catalog: Catalog, need: str, scope: str | None) -> list[Listed]:
    """List the entries with one of the NEEDS, in the order of their slugs."""
    by_path = {entry.path: entry for entry in _found(catalog, need, scope) if is_current(catalog, entry)}
    return [_listed(catalog, entry) for entry in sorted(by_path.values(), key=lambda entry: entry.slug)]


def _found(catalog: Catalog, need: str, scope: str | None) -> Iterator[Entry]:
    if need == "suspect":
        yield from (entry for entry in catalog.newest(scope) if is_suspect(catalog, entry))
    elif need == "open":
        for kind in WORK_KINDS:
            yield from filter(_is_open, catalog.newest(scope, kind))
    else:
        for entry in catalog.in_conflict(scope):
            others = opponents(catalog, entry)
            if others and is_current(catalog, entry):
                yield entry
                yield from others


def _is_open(entry: Entry) -> bool:
    """A todo is open until it is closed. Other work without a status, such as a report, is only a record."""
    return entry.status not in CLOSED and (entry.kind == "todo" or entry.status is not None)


def _listed(catalog: Catalog, entry: Entry) -> Listed:
    warnings = fact_of(catalog, entry)["warnings"] + standing(catalog, entry)
    return Listed(
        slug=entry.slug,
        kind=entry.kind,
        status=entry.status,
        summary=one_line(entry.description or entry.body, _MAX_SUMMARY),
        warnings=[one_line(warning, _MAX_WARNING) for warning in warnings[:_MAX_WARNINGS]],
    )
