"""Moves expired entries and idle boards to the archive."""

from contextlib import suppress

from memhelper.model import clock
from memhelper.worker.write.changes import Changes, Refusal


def archive_expired(changes: Changes) -> None:
    """Archive the entries whose `valid_until` has passed."""
    for entry in changes.catalog.expired():
        if not entry.damaged:
            with suppress(Refusal), changes.undone_on_refusal():  # one in a read-only folder just stays hidden
                changes.remove(entry, "expired", f"it was valid until {entry.valid_until}")
                changes.counts["expired"] += 1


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
