"""Makes a folder ready to be the active one, after another worker has had the lock in PostgreSQL."""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.index.writer import IndexWriter
from memhelper.store import archive, folder_copy
from memhelper.store.folder_restore import Differences, FolderRestore
from memhelper.store.layout import is_entry_path, walk
from memhelper.worker.write.writer import Writer

_REASON = "a hand edit in another worker's folder came first"


def restore_folder(config: Config, db: Connection, check_stop: Callable[[], None]) -> Differences | None:
    """Bring the folder up to date. Returns None if it was the active one all along."""
    if folder_copy.is_in_step(db, config.folder) and not _was_emptied(db, config.folder):
        return None
    return FolderRestore(lambda: nullcontext(db), config.folder, check_stop).restore_all()


def settle(differences: Differences, config: Config, db: Connection, index: IndexWriter, writer: Writer) -> None:
    """Let what a person did in this folder count, and keep in the archive what it displaces."""
    unfinished = writer.unfinished_paths()  # the journal sees to these itself
    displaced = [path for path in differences.edited if is_entry_path(path) and path not in unfinished]
    for path in displaced:
        entry = index.catalog.at_path(path)
        row = db.execute("SELECT data FROM folder_files WHERE path = ? AND data IS NOT NULL", (path,)).fetchone()
        if entry is None or entry.withheld or row is None:
            continue
        config.log.warning(f"{path} was edited in this folder. That text stays, and the other is in the archive.")
        if not (config.folder / archive.version_path(entry.scope, entry.slug, entry.revision)).exists():
            writer.set_aside(path, entry.scope, row[0], _REASON, entry.mode_limit)
    writer.finish_interrupted()

    copy = folder_copy.FolderCopy(db, config.folder)
    with db.transaction():
        index.sync(differences.archived, own=True)
        copy.record([*differences.edited, *differences.unknown])
        copy.mark_in_step()


def _was_emptied(db: Connection, folder: Path) -> bool:
    """Tell whether all entries have left the folder at once, which is no person's decision about any of them."""
    if list(islice(walk(folder, []), 1)):
        return False
    paths = db.execute("SELECT path FROM folder_files WHERE data IS NOT NULL AND path NOT LIKE '.%' LIMIT 1000")
    return sum(is_entry_path(path) for (path,) in paths) > 1
