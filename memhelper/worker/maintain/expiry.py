"""Moves expired entries and idle boards to the archive."""

from contextlib import suppress

from memhelper.index.catalog import Catalog
from memhelper.model import clock
from memhelper.model.entry import Entry
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.checkout import may_tidy
from memhelper.worker.write.workspace import Workspace

_COUNTED = "expired"  # in the ledger: the revisions that a report has counted while their files wait


def expire(workspace: Workspace, progress: TickProgress) -> None:
    """Archive what has expired, unless that would dirty a clean checkout. Readers do not see it either way."""
    expired = workspace.read(_expired)
    if not expired:
        return
    if may_tidy(workspace.config):
        archive_expired(workspace, progress)
        return
    counted = workspace.ledger.get(_COUNTED, [])
    new = [entry.revision for entry in expired if entry.revision not in counted]
    if new:
        progress.count("expired", len(new))
        workspace.ledger.put(_COUNTED, counted + new)


def archive_expired(workspace: Workspace, progress: TickProgress) -> None:
    """Archive the entries whose `valid_until` has passed."""
    counted = workspace.ledger.get(_COUNTED, [])

    def plan(changes: Changes) -> None:
        for entry in _expired(changes.catalog):
            with suppress(Refusal), changes.undone_on_refusal():  # one in a read-only folder just stays hidden
                stage_expiry(changes, entry)
                if entry.revision not in counted:
                    changes.counts["expired"] += 1

    workspace.change(plan, progress)
    if counted:
        workspace.ledger.put(_COUNTED, [])


def stage_expiry(changes: Changes, entry: Entry) -> None:
    changes.remove(entry, "expired", f"it was valid until {entry.valid_until}")


def _expired(catalog: Catalog) -> list[Entry]:
    return [entry for entry in catalog.expired() if not entry.damaged]


def archive_idle_boards(changes: Changes) -> None:
    """Archive each board that has had no write for `board_idle_days`, unless something on it is reserved."""
    days = changes.config.board_idle_days
    for board in changes.catalog.boards():
        entries = list(changes.catalog.newest(board))
        files = {changes.folder / entry.path for entry in entries}
        folders = {file.parent for file in files} - {changes.folder}  # a folder's time tells of removals
        idle_seconds = min(clock.age_of(path) for path in files | folders)
        if idle_seconds > days * clock.DAY and not any(lease.scope == board for lease in changes.leases):
            for entry in entries:
                changes.remove(entry, "expired", f"the board had no writes for {days:g} days")
            changes.counts["expired"] += len(entries)
