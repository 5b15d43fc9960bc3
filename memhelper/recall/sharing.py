"""Looks up what moving an entry from one store to another has to know about each of them."""

from memhelper.index.catalog import Catalog
from memhelper.index.neighbourhood import opponents
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.work import CLOSED
from memhelper.recall.show import ShownEntry, shown_entry


def why_not_shareable(catalog: Catalog, entry: Entry) -> str | None:
    return policy.why_not_share(catalog, entry, has_conflict=bool(opponents(catalog, entry)))


def shareable(catalog: Catalog, scope: str | None) -> list[ShownEntry]:
    """List the entries that are worth offering to the team, the newest first. Those in doubt are not."""
    entries = [
        shown_entry(catalog, entry)
        for entry in catalog.newest(scope)
        if policy.is_visible(entry) and entry.status not in CLOSED and not why_not_shareable(catalog, entry)
    ]
    return [entry for entry in entries if not entry["suspect"]]


def with_text(catalog: Catalog, scope: str | None, text: str) -> Entry | None:
    """Find the entry that `remember` would take this text for a repeat of."""
    for entry in catalog.with_body(text):
        is_statement = not entry.assertion and entry.status not in CLOSED
        if entry.scope == scope and is_statement and policy.still_holds(catalog, entry):
            return entry
    return None


def replaced_by(catalog: Catalog, entry: Entry) -> list[Entry]:
    """Return the entries that this one supersedes, directly or through others."""
    found = {entry.path: entry}
    waiting = [entry]
    while waiting:
        newer = waiting.pop()
        for name in newer.linked("supersedes"):
            older = catalog.find(entry.scope, name, newer.path)
            if older and older.path not in found and policy.may_supersede(newer, older):
                found[older.path] = older
                waiting.append(older)
    del found[entry.path]
    return list(found.values())
