"""Runs the tests that use a `home` on PostgreSQL, when pytest is given `--backend postgres`."""

import threading
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache

import pytest

from memhelper.errors import StoreError, WorkerRunningError
from memhelper.index.files import changed_paths
from memhelper.index.postgres.reader import PostgresReader
from memhelper.index.sql.schema import TABLE_NAMES
from memhelper.store.layout import walk
from memhelper.store.lock import open_worker_lock
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.workspace import Workspace
from tests.databases import STORE_ROLE, Postgres, StoreDatabase
from tests.home import Home

_HOME_MAKERS = {"new_home", "new_module_home"}
_LEDGER_TABLES = (
    "settings sources checkpoints pending held turns distilled distilled_turns compacted usage uncommitted".split()
)


def pytest_addoption(parser):
    parser.addoption("--backend", choices=["sqlite", "postgres"], default="sqlite", help="where `home` keeps its store")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only(reason): it is about files that a store in PostgreSQL lacks")


def pytest_collection_modifyitems(config, items):
    """On PostgreSQL, leave out what is marked, and what has no home and would only run a second time."""
    if config.getoption("--backend") == "sqlite":
        return
    chosen = []
    left_out = []
    for item in items:
        if _HOME_MAKERS.intersection(item.fixturenames) and not item.get_closest_marker("sqlite_only"):
            chosen.append(item)
        else:
            left_out.append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = chosen


@pytest.fixture
def new_home(request):
    """Makes a home in the given folder, with a store of its own."""
    with _home_maker(request.config) as make:
        yield make


@pytest.fixture(scope="module")
def new_module_home(request):
    """The same, for a fixture that a module's tests share."""
    with _home_maker(request.config) as make:
        yield make


@contextmanager
def _home_maker(config):
    if config.getoption("--backend") == "sqlite":
        yield Home
        return
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(PostgresReader, "read", _read_after_indexing)
        yield lambda root: PostgresHome(root, stack)


class _QuickPostgres(Postgres):
    """It spares each test the hashing of a password for every connection, and writes little log."""

    def install(self):
        super().install()
        rules = self.folder / "data/pg_hba.conf"
        rules.write_text(f"host all {STORE_ROLE} 127.0.0.1/32 trust\n{rules.read_text()}")

    def command(self):
        return [*super().command(), "--wal_level=minimal", "--max_wal_senders=0", "--full_page_writes=off"]


_server = cache(_QuickPostgres)


class PostgresHome(Home):
    """A home whose store is in a database of its own, which lasts until `stack` is closed."""

    def __init__(self, root, stack):
        self._stack = stack
        self.database = stack.enter_context(closing(StoreDatabase(_server())))
        super().__init__(root)

    def configure(self, **settings):
        super().configure(**settings | {"database": self.database.url})
        self._stack.callback(self.memory.close)
        return self

    def tables_with(self, *words):
        return self.database.tables_with(*words)

    def ledger_sql(self, statement):
        return self.database.sql("SET search_path = memhelper", statement)

    def delete_index(self):
        self.ledger_sql(f"DROP TABLE {', '.join(TABLE_NAMES)} CASCADE")

    def delete_ledger(self):
        self.ledger_sql(f"TRUNCATE {', '.join(_LEDGER_TABLES)}")

    def clone(self, root):
        clone = super().clone(root)
        clone.git("update-index", "--skip-worktree", self.config.name)  # it names the clone's own database
        return clone

    def beside(self, root):
        return PostgresHome(root, self._stack)

    def index_edits(self):
        _index_edits(PostgresReader(self.memory._config))


_read = PostgresReader.read


def _read_after_indexing(reader, question):
    _index_edits(reader)
    return _read(reader, question)


def _index_edits(reader):
    """Index the folder as a running worker would have by now, and do nothing else of its work.

    Many tests write a note and read it with no worker. A reader of SQLite then catches up in memory, while one of
    PostgreSQL shows only what is indexed.
    """
    config = reader.config
    if not config.has_folder:
        return
    try:
        is_behind = any(changed_paths(config, reader._read_stored(lambda catalog: catalog.signatures())))
    except StoreError:  # there is no index yet
        is_behind = any(walk(config.folder, []))
    if not is_behind:
        return
    lock = open_worker_lock(config)
    with (
        suppress(WorkerRunningError),
        lock.hold(patience=0),
        closing(Workspace(config, lock, TickProgress(), threading.Event())) as workspace,
        workspace.locked(),
    ):
        workspace.index.scan()
