"""Puts the entries that a person deleted into the archive, which keeps them from coming back.

If the checkout is clean by then, the new archive files are hidden from git until the memory folder next has changes.
"""

from pathlib import Path

from memhelper.disk.repository import Repository
from memhelper.index.catalog import Catalog
from memhelper.index.writer import Vanished
from memhelper.model import clock
from memhelper.model.entry import Entry
from memhelper.store.archive import history
from memhelper.store.atomic import read_if_there
from memhelper.store.layout import ARCHIVE
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.checkout import may_tidy
from memhelper.worker.write.ratings import follow_renames
from memhelper.worker.write.workspace import Workspace

_HIDING_FILE = f"{ARCHIVE}/.gitignore"
_HIDING = b"# memhelper: these files join the next change to the memories.\n/.gitignore\n"


def archive_deleted(workspace: Workspace, progress: TickProgress, quiet_seconds: float) -> None:
    """Archive the entries whose files a person has removed, and record renames.

    It waits for `quiet_seconds` without another loss, which gives a save, a move or a checkout time to finish.
    """
    with workspace.locked():
        vanished = workspace.index.vanished()
        if not vanished or not all(clock.has_elapsed(quiet_seconds, each.noticed) for each in vanished):
            return
        missing = [each for each in vanished if not _lives_on(workspace.catalog, each)]
        deleted = missing
        if len(missing) > 1 and workspace.catalog.is_empty():
            advice = "That counts as no deletion, and 'memhelper sync --retry' makes those with a source anew."
            progress.problem(f"All {len(missing)} entries left {workspace.folder} at once. {advice}")
            deleted = []
        repository = Repository.around(workspace.folder) if deleted else None
        if repository:
            repository.require_no_old_lock()
            if repository.is_busy():
                return
            by_git = repository.removed_by_git({each.entry.path for each in missing})
            deleted = [each for each in missing if each.entry.path not in by_git]
        deleted_paths = {each.entry.path for each in deleted}
        workspace.ledger.record_lost(each.entry for each in missing if each.entry.path not in deleted_paths)
        workspace.change(lambda changes: _archive(changes, deleted, vanished), progress)


def renamed_to(catalog: Catalog, gone: Entry) -> Entry | None:
    """Return the entry that a vanished file became, if it was only renamed or moved."""
    for other in catalog.with_body(gone.body):
        if other.revision == gone.revision:
            return other
    citing = catalog.look_up(gone.scope, "source", gone.evidence[0].source) if gone.evidence else []
    for other in citing:
        if other.name == gone.name and other.evidence == gone.evidence:
            return other
    return None


def _lives_on(catalog: Catalog, vanished: Vanished) -> bool:
    """Tell whether the file is back, or has only been renamed."""
    return bool(catalog.at_path(vanished.entry.path) or renamed_to(catalog, vanished.entry))


def _archive(changes: Changes, deleted: list[Vanished], vanished: list[Vanished]) -> None:
    changes.explained += [each.entry.path for each in vanished]
    for each in deleted:
        changes.archive(each.entry, each.data, "deleted", "a person removed its file")
    renames = _renames(changes.catalog, vanished)
    for old, new in renames:
        _record_rename(changes, old, new)
    if changes.files and not changes.config.git.commit and not may_tidy(changes.config):
        _hide_from_git(changes)
    follow_renames(changes, renames)


def _hide_from_git(changes: Changes) -> None:
    """Have git ignore the staged archive files. Their hashes name them, so that a purge finds no slug here."""
    text = read_if_there(changes.folder / _HIDING_FILE) or _HIDING
    if not text.startswith(_HIDING):  # it is a person's own
        return
    for path in changes.files:
        name = path.rpartition("/")[2]
        if name.endswith(".json"):
            text += f"{name}\n".encode()
        elif name.endswith(".md"):
            revision = name.split(".")[-2]
            text += f"*.{revision}.md\n".encode()
    changes.put(_HIDING_FILE, text)


def has_hidden_archive(folder: Path) -> bool:
    return (read_if_there(folder / _HIDING_FILE) or b"").startswith(_HIDING)


def stage_showing_archive(changes: Changes) -> None:
    """Let git see the archive files that were hidden from it."""
    if has_hidden_archive(changes.folder):
        changes.put(_HIDING_FILE, None)


def _renames(catalog: Catalog, vanished: list[Vanished]) -> list[tuple[Entry, Entry]]:
    """Pair each entry that got another slug in its scope with what it became."""
    renames = []
    for each in vanished:
        old = each.entry
        there = catalog.at_path(old.path)
        if there and there.revision == old.revision:
            continue
        new = renamed_to(catalog, old)
        if new and new.scope == old.scope and new.slug != old.slug:
            renames.append((old, new))
    return renames


def _record_rename(changes: Changes, old: Entry, new: Entry) -> None:
    """Record a rename in the new slug's history. The versions stay under the old one, where a purge must find them."""
    if not history(changes.folder, old.scope, old.slug):
        return
    if all(
        event.former != old.slug for event in history(changes.folder, new.scope, new.slug)
    ):  # else a clone has recorded it
        changes.record(new.scope, new.slug, "renamed", f"from {old.slug}", former=old.slug)
