"""Makes one worker of several hosts the writer, by an advisory lock in PostgreSQL.

The lock belongs to the one connection through which the worker writes. So a worker that has lost the lock has lost the
means to write as well, whatever it believes.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import psycopg

from memhelper.config import Config
from memhelper.database import pools, schema
from memhelper.database.connection import Connection
from memhelper.database.postgres import PostgresConnection, connect, explained, is_pooled, place_of
from memhelper.errors import ConfigError, NoStoreError, StoreError, WorkerRunningError
from memhelper.store.lock import FolderLock, WorkerLock

SILENCE_SECONDS = 7  # after this long without a word from the worker, the server ends its session and frees the lock

_PING_SECONDS = 1.0
_RETRY_SECONDS = 0.1
_FOLDER_PATIENCE = 5.0  # a waiting worker on the same host may be writing to the folder
_TIMEOUTS = f"""
SET idle_session_timeout = '{SILENCE_SECONDS}s';
SET idle_in_transaction_session_timeout = '{SILENCE_SECONDS}s';
SET tcp_user_timeout = '{SILENCE_SECONDS}s';
SET tcp_keepalives_idle = 2;
SET tcp_keepalives_interval = 1;
SET tcp_keepalives_count = 5;
SET statement_timeout = 0
"""
_IS_TAKEN = """
SELECT pg_is_in_recovery(), EXISTS (
    SELECT 1 FROM pg_catalog.pg_locks
    WHERE locktype = 'advisory' AND granted AND classid::bigint = ? AND objid::bigint = ? AND objsubid = 2
    AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
)
"""


class DatabaseLock(WorkerLock):
    """The lock in the database. Its holder also holds the lock of its own folder."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.folder_lock: FolderLock | None = None
        self.connection: PostgresConnection | None = None
        self.wake = threading.Event()

    @contextmanager
    def hold(self, patience: float) -> Iterator[None]:
        self.folder_lock = FolderLock(self._config.folder)
        if not patience and self.is_taken():  # a waiting worker asks often, and a new connection costs more
            raise self._taken()
        with closing(connect(self._config)) as db:
            self._acquire(db, patience)
            try:
                with self._kept_alive(db), self.folder_lock.hold(_FOLDER_PATIENCE):
                    self.connection = db
                    yield
            finally:
                self.connection = None
                # Closing frees it too, but only a moment after the caller has gone on.
                with suppress(StoreError, psycopg.Error):
                    db.execute(f"SELECT pg_advisory_unlock{schema.WORKER_LOCK}")

    def is_lost(self) -> bool:
        if self.connection is None or self.folder_lock is None:
            return True
        return self.connection.session.closed or self.folder_lock.is_lost()

    def is_taken(self, patience: float = 0) -> bool | None:
        try:
            with pools.reading(self._config) as db:
                is_taken = _is_taken(db)
        except NoStoreError:
            return False
        if is_taken is None:
            with suppress(StoreError), pools.writing(self._config) as db:  # the URL may name the primary too
                is_taken = _is_taken(db)
        return is_taken

    def _acquire(self, db: PostgresConnection, patience: float) -> None:
        with explained(db.place):
            if is_pooled(db.session):
                raise ConfigError(
                    f"A pooler such as PgBouncer stands before the database {db.place}, and cannot keep a worker's "
                    "lock. Give the worker the URL of PostgreSQL itself."
                )
        if db.session.info.server_version < 14_00_00:
            raise ConfigError(f"The database {db.place} runs on a PostgreSQL older than 14. Upgrade it.")
        db.run_script(_TIMEOUTS)
        deadline = time.monotonic() + patience
        while db.execute(f"SELECT pg_try_advisory_lock{schema.WORKER_LOCK}").fetchone() != (True,):
            if time.monotonic() >= deadline:
                raise self._taken()
            time.sleep(_RETRY_SECONDS)
        schema.create_if_missing(db)

    @contextmanager
    def _kept_alive(self, db: PostgresConnection) -> Iterator[None]:
        """Keep speaking to the server while the worker is busy, and pass on the notices of new requests."""
        done = threading.Event()
        threading.Thread(target=self._listen, args=(done,), daemon=True).start()
        pinging = threading.Thread(target=self._ping, args=(db, done), daemon=True)
        pinging.start()
        try:
            yield
        finally:
            done.set()
            pinging.join(timeout=SILENCE_SECONDS)

    def _ping(self, db: PostgresConnection, done: threading.Event) -> None:
        try:
            while not done.wait(_PING_SECONDS):
                db.ping()
        except psycopg.Error:
            self.wake.set()

    def _listen(self, done: threading.Event) -> None:
        # A notice only spares a request the wait for the worker's next look, so a failure here is no loss.
        while not done.is_set():
            with suppress(StoreError, psycopg.Error), closing(connect(self._config)) as db:
                db.execute(f"LISTEN {schema.WAKE_CHANNEL}")
                while not done.is_set():
                    for _ in db.session.notifies(timeout=_PING_SECONDS):
                        self.wake.set()
            done.wait(_PING_SECONDS)

    def _taken(self) -> WorkerRunningError:
        place = place_of(self._config)
        return WorkerRunningError(f"Another worker is active on the database {place}. Leave the work to it.")


def _is_taken(db: Connection) -> bool | None:
    """Returns None on a standby, which does not know the primary's locks."""
    is_standby, is_taken = db.execute(_IS_TAKEN, schema.WORKER_LOCK).fetchone()
    if is_standby:
        return None
    return bool(is_taken)
