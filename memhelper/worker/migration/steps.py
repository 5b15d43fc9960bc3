"""The steps that a migration takes in either direction."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from memhelper.config import Config
from memhelper.database.postgres import PostgresConnection
from memhelper.errors import StoreError
from memhelper.store import inbox
from memhelper.store.atomic import flush_folder
from memhelper.store.database_lock import DatabaseLock
from memhelper.store.heartbeat import STATUS, open_heartbeat
from memhelper.store.judge_usage import open_judge_usage
from memhelper.store.layout import DATA, INBOX, INDEX, LEDGER, TOKENS, TURNS
from memhelper.store.lock import WorkerLock
from memhelper.store.tokens import open_tokens
from memhelper.worker.maintain.indexing import index_folder
from memhelper.worker.runtime.loop import PATIENCE_SECONDS
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.erasure import UNWIPED
from memhelper.worker.write.workspace import Interrupted, Workspace

Counts = dict[str, int]

# With their logs and locks, and with any copy that was set aside as damaged.
_FILES = (
    f"{LEDGER}*",
    f"{INDEX}*",
    f"{TURNS}*",
    f"{DATA}/closed",
    f"{DATA}/index-closed",
    f"{DATA}/journal.damaged",
    f"{INBOX}/*.rejected",
    f"{INBOX}/.*.tmp",  # what a killed write has left
    f"{DATA}/.*.tmp",
    f"{DATA}/turns.new",
    STATUS,
    TOKENS,
    UNWIPED,
)
_FOLDERS = (inbox.RECEIPTS, f"{DATA}/judge")
_COUNTS = {
    "sources": "SELECT count(*) FROM sources WHERE signature IS NOT NULL AND id NOT LIKE 'added:%'",
    "turns": "SELECT count(*) FROM added_turns",
    "requests": "SELECT count(*) FROM inbox WHERE request IS NOT NULL",
    "tokens": "SELECT count(*) FROM tokens",
}


@contextmanager
def locked(config: Config) -> Iterator[tuple[DatabaseLock, PostgresConnection]]:
    """Hold the locks of the database and of the folder."""
    lock = DatabaseLock(config)
    with lock.hold(PATIENCE_SECONDS):
        assert lock.connection
        yield lock, lock.connection


def bring_up_to_date(config: Config, lock: WorkerLock, progress: TickProgress) -> int:
    """Finish any journal and index the folder, and return the number of entries."""
    stop = threading.Event()
    try:
        with closing(Workspace(config, lock, progress, stop)) as workspace:
            index_folder(workspace, progress, stop)
            with workspace.locked():
                return len(workspace.index.signatures())
    except Interrupted:
        raise StoreError(f"The lock or the files of {config.folder} were lost meanwhile. Migrate again.") from None


def copy_small_state(source: Config, target: Config, db: PostgresConnection) -> None:
    """Add the receipts, the tokens and the judge's use to those of the target, and give it the last heartbeat."""
    inbox.open_inbox(target, db).answer(dict(inbox.open_inbox(source, db).stored_receipts()))

    tokens = open_tokens(source, db).read()
    if tokens is not None:  # even an empty list keeps the server closed
        with open_tokens(target, db).editing() as stored:
            stored += [token for token in tokens if token not in stored]

    usage = open_judge_usage(target, db)
    for day, used in open_judge_usage(source, db).by_day().items():
        usage.book(day, used)

    heartbeat = open_heartbeat(source, db).read()
    if heartbeat:
        open_heartbeat(target, db).write(heartbeat)


def count(db: PostgresConnection, entries: int) -> Counts:
    return {"entries": entries} | {name: db.execute(sql).fetchone()[0] for name, sql in _COUNTS.items()}


def remove_sqlite_state(folder: Path) -> None:
    """Remove what a store in PostgreSQL does not keep in its folder, but for waiting requests."""
    for pattern in _FILES:
        for file in folder.glob(pattern):
            file.unlink()
    for inner in _FOLDERS:
        if (folder / inner).exists():
            shutil.rmtree(folder / inner)
    flush_folder(folder / INBOX)
    flush_folder(folder / DATA)
