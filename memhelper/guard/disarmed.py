"""Finds the promoted entries whose rules are off, because a change to their code has made them suspect."""

import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict

from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current, is_promoted
from memhelper.text import one_line

if TYPE_CHECKING:
    from memhelper.code.doubt.changes import Change


class Disarmed(TypedDict):
    """An entry whose rules only advise."""

    slug: str
    scope: str | None
    reason: str
    fix: str


def binding_rules(catalog: Catalog, entries: Iterable[Entry]) -> list[Entry]:
    """Keep the entries whose rules block unless they are suspect."""
    return [entry for entry in entries if is_promoted(entry) and is_current(catalog, entry)]


def disarmed_now(catalog: Catalog) -> list[Disarmed]:
    """List the entries of every scope whose rules are off in the live files."""
    anchored = [entry for entry in binding_rules(catalog, catalog.with_any("rules")) if entry.anchors]
    if not anchored:
        return []
    from memhelper.code.doubt.changes import changes_of  # the code parsers are slow to import

    found = []
    for entry in anchored:
        suspect = [change for change in changes_of(catalog.config, entry) if change.suspect]
        if suspect:
            found.append(disarmed_by(entry, suspect[0]))
    return found


def disarmed_by(entry: Entry, change: "Change") -> Disarmed:
    """Describe the change that turns an entry's rules off, and the command that turns them on again."""
    arguments = ["memhelper", "confirm", entry.slug]
    if entry.scope:
        arguments += ["--scope", entry.scope]
    fix = shlex.join(arguments)
    if change.after is None:
        fix += " --file PATH[::SYMBOL]"
    reason = one_line(f"{change.anchor.symbol or change.anchor.path}: {change.doubt}")
    return Disarmed(slug=entry.slug, scope=entry.scope, reason=reason, fix=fix)


def off_warning(disarmed: Disarmed) -> str:
    return (
        f"The guard is off for {disarmed['slug']}, which is suspect ({disarmed['reason']}). "
        f"If it still holds, run: {disarmed['fix']}"
    )
