"""Puts the entries that a person deleted into the archive, which keeps them from coming back.

If the checkout is clean by then, the new archive files are hidden from git until the memory folder next has changes.
Those of an entry that was deleted before its first commit stay hidden, since its text was never meant for the team.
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
_HIDING = b"# memhelper: files with **/ stay in this clone. The others join the next change.\n/.gitignore\n"
_FOR_GOOD = "**/"  # before a name, this means nothing to git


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
        drafts: set[str] = set()
        if repository:
            repository.require_no_old_lock()
            if repository.is_busy():
                return
            by_git = repository.removed_by_git({each.entry.path for each in missing})
            deleted = [each for each in missing if each.entry.path not in by_git]
            if not workspace.config.git.commit and not workspace.config.is_personal:
                # What has a source must be known to every clone as deleted, or they would distill it again.
                drafts = {each.entry.path for each in deleted if not each.entry.sources} - repository.ever_committed()
        deleted_paths = {each.entry.path for each in deleted}
        workspace.ledger.record_lost(each.entry for each in missing if each.entry.path not in deleted_paths)
        workspace.change(lambda changes: _archive(changes, deleted, vanished, drafts), progress)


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


def _archive(changes: Changes, deleted: list[Vanished], vanished: list[Vanished], drafts: set[str]) -> None:
    """`drafts` has the paths of the deleted entries that were never committed."""
    changes.explained += [each.entry.path for each in vanished]
    of_drafts: set[str] = set()
    for each in deleted:
        before = set(changes.files)
        changes.archive(each.entry, each.data, "deleted", "a person removed its file")
        if each.entry.path in drafts:
            of_drafts |= changes.files.keys() - before
    renames = _renames(changes.catalog, vanished)
    for old, new in renames:
        _record_rename(changes, old, new)
    patterns = [_FOR_GOOD + pattern for pattern in _patterns_for(of_drafts)]
    if changes.files and not changes.config.git.commit and not may_tidy(changes.config):
        patterns += _patterns_for(changes.files.keys() - of_drafts)
    if patterns:
        _hide_from_git(changes, patterns)
    follow_renames(changes, renames)


def _patterns_for(paths: set[str]) -> list[str]:
    """Name archive files by their hashes, so that a purge finds no slug among the patterns."""
    patterns = []
    for path in sorted(paths):
        name = path.rpartition("/")[2]
        if name.endswith(".json"):
            patterns.append(name)
        elif name.endswith(".md"):
            revision = name.split(".")[-2]
            patterns.append(f"*.{revision}.md")
    return patterns


def _hide_from_git(changes: Changes, patterns: list[str]) -> None:
    text = read_if_there(changes.folder / _HIDING_FILE) or _HIDING
    if text.startswith(_HIDING):  # or it is a person's own
        changes.put(_HIDING_FILE, text + _as_lines(patterns))


def has_hidden_archive(folder: Path) -> bool:
    """Whether any archive files wait for the next change."""
    return any(not pattern.startswith(_FOR_GOOD) for pattern in _hidden(folder))


def stage_showing_archive(changes: Changes) -> None:
    """Let git see the archive files that were hidden from it for a while."""
    if not has_hidden_archive(changes.folder):
        return
    lasting = [pattern for pattern in _hidden(changes.folder) if pattern.startswith(_FOR_GOOD)]
    if lasting:
        changes.put(_HIDING_FILE, _HIDING + _as_lines(lasting))
    else:
        changes.put(_HIDING_FILE, None)


def _hidden(folder: Path) -> list[str]:
    text = read_if_there(folder / _HIDING_FILE) or b""
    if not text.startswith(_HIDING):
        return []
    return text.removeprefix(_HIDING).decode(errors="replace").splitlines()


def _as_lines(patterns: list[str]) -> bytes:
    return "".join(f"{pattern}\n" for pattern in patterns).encode()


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
    if not history(changes.catalog.files, old.scope, old.slug):
        return
    recorded = [event.former for event in history(changes.catalog.files, new.scope, new.slug)]
    if old.slug not in recorded:  # as another clone may have done
        changes.record(new.scope, new.slug, "renamed", f"from {old.slug}", former=old.slug)
