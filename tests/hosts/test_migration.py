"""`memhelper migrate`, from SQLite to PostgreSQL and back."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from memhelper import Memhelper
from memhelper.errors import StoreError
from memhelper.sources.added.sqlite import SqliteTurnStore
from memhelper.store.lock import FolderLock
from memhelper.worker.write.writer import Writer
from tests.curation.replies import add
from tests.databases import StoreDatabase
from tests.home import Home

PEANUTS = [{"role": "user", "content": "I am allergic to peanuts.", "id": "first"}]
TEA = [{"role": "user", "content": "I drink green tea."}]


@pytest.fixture
def home(tmp_path):
    """A store in SQLite."""
    home = Home(tmp_path / "home")
    yield home
    home.memory.close()


@pytest.fixture
def store(home, model):
    """One with something of each kind, and with a turn and a request that wait."""
    home.configure(passages=True)
    home.write("notes/pets.md", "The dog is called Rex.\n\n# Weather\n\nIt rains in Kiel.")
    model.reply = [add("dog", "The dog is called Rex.")]
    home.work()
    model.reply = [add("peanuts", "I am allergic to peanuts.")]
    home.memory.add(PEANUTS, scope="ann", wait=True)
    home.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    home.ok("update", "lunch", "Lunch is at one.")
    home.ok("rate", "lunch", "--helped")
    home.ok("reserve", "lunch", "--holder", "bot")
    home.ok("token", "add", "bot")
    home.note("draft", "This note was deleted a moment ago.")
    home.work()
    (home.folder / "draft.md").unlink()
    home.memory.add(TEA, scope="bob")
    assert home.memory.propose("remember", content="We deploy on Tuesdays.", slug="deploy")["status"] == "queued"
    model.reply = []
    return home


def use(home, database):
    """Name a database in the config, or none."""
    home.memory.close()
    home.settings.pop("database", None)
    if database:
        home.settings["database"] = database.url
    return home.configure()


def what_readers_get(home):
    return {
        "entries": [home.memory.show(slug, scope=scope) for slug, scope in [("lunch", None), ("peanuts", "ann")]],
        "dog": home.entry("dog")["freshness"],
        "passages": [(fact["slug"], fact["body"]) for fact in home.memory.grab("rain Kiel")],
        "scopes": home.memory.scopes(),
        "tokens": home.json("token", "list"),
        "usage": home.json("status")["usage"],
    }


def assert_work_goes_on(home, edited=0):
    """Only the waiting turn is sent to the model."""
    report = home.work()
    assert (report["calls"], report["distilled"], report["proposals"], report["edited"]) == (1, 1, 1, edited)
    assert home.slugs("Tuesdays") == ["deploy"]
    assert "deleted a moment ago" in home.archived()
    assert home.memory.add(PEANUTS, scope="ann")["repeated"] == 1


def files_with(home, text):
    return [file.name for file in home.folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


def test_a_store_moves_there_and_back_whole(store, database, app, hosts, model):
    before = what_readers_get(store)
    assert before["passages"]
    calls = len(model.prompts)

    moved = use(store, database).json("migrate")["moved"]
    assert moved == {"entries": 3, "sources": 1, "turns": 2, "requests": 1, "tokens": 1}
    assert what_readers_get(app.configure(passages=True)) == before
    assert not list(store.folder.glob(".data/*.db*"))
    assert "already" in store.ok("migrate")

    empty = hosts("empty", has_folder=True).configure(**store.settings)
    shutil.copytree(store.root / "notes", empty.root / "notes")
    assert empty.json("migrate", "--to", "sqlite")["moved"] == moved
    assert "already" in empty.ok("migrate", "--to", "sqlite")
    assert what_readers_get(use(empty, None)) == before
    assert len(model.prompts) == calls
    assert_work_goes_on(empty)

    assert database.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'memhelper'") == [("store",)]
    for call in (lambda: app.memory.add(TEA), lambda: app.slugs("dog"), store.memory.work):
        with pytest.raises(StoreError, match="has been moved"):
            call()
    use(empty, database).ok("migrate")
    assert app.slugs("Tuesdays") == ["deploy"]
    with pytest.raises(StoreError, match="belongs to another store"):
        store.memory.work()


def test_work_goes_on_and_an_erase_leaves_nothing_in_the_folder(store, database):
    use(store, database).ok("migrate")
    assert_work_goes_on(store)
    assert files_with(store, "peanuts")
    store.memory.erase("ann")
    assert files_with(store, "peanuts") == []


def test_the_first_release_s_store_moves(home, database, model):
    ai = home.settings["ai"]
    with zipfile.ZipFile(Path(__file__).parents[1] / "release/store-1.zip") as stored:
        stored.extractall(home.root)
    home.configure(**yaml.safe_load(home.config.read_text()) | {"ai": ai})
    use(home, database).ok("migrate")
    assert home.slugs("office") == ["office-kiel"]
    model.reply = [add("lunch", "Lunch is at noon.")]
    report = home.work()
    assert (report["calls"], report["proposals"]) == (1, 1)
    assert model.prompts[0].count("<source") == 1
    assert home.entry("dog")["freshness"] == "fresh"
    assert home.json("status")["usage"]["total"]["calls"] == 3


def test_an_unfinished_write_is_finished_in_either_direction(home, database, monkeypatch):
    def interrupt_write(slug):
        home.memory.propose("remember", content=f"The {slug} is half written.", slug=slug)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Writer, "_write_entry", lambda *_: signal.default_int_handler(signal.SIGINT, None))
            home.memory.work()

    interrupt_write("first")
    assert use(home, database).json("migrate")["moved"]["requests"] == 0
    interrupt_write("second")
    assert home.json("migrate", "--to", "sqlite")["moved"]["requests"] == 0
    assert sorted(use(home, None).slugs("half")) == ["first", "second"]


def test_a_config_that_looks_in_the_wrong_place_names_the_command(store, database, model):
    calls = len(model.prompts)
    assert "Run 'memhelper migrate'" in use(store, database).run("sync").err
    assert "Run 'memhelper migrate'" in store.run("sync", "--dry-run").err
    assert "memhelper migrate" in store.run("doctor").out
    store.ok("migrate")
    use(store, None)
    for command in (["sync"], ["remember", "Lost?"], ["token", "list"], ["migrate", "--to", "sqlite"]):
        assert "'database" in store.run(*command).err
    with pytest.raises(StoreError, match="migrate --to sqlite"):
        store.memory.add(TEA)
    assert not list(store.folder.glob(".data/*.db*"))
    assert len(model.prompts) == calls


def test_what_applications_left_in_the_database_before_is_kept(store, database, app, model):
    app.memory.add([*PEANUTS, {"role": "user", "content": "I came early."}], scope="ann")
    app.memory.propose("remember", content="So did this request.", slug="early")
    store.memory.add([{"role": "user", "content": "I came late."}], scope="ann")
    assert use(store, database).json("migrate")["moved"]["turns"] == 4
    report = store.work()
    assert (report["distilled"], report["proposals"]) == (3, 2)
    assert "I came early." in "".join(model.prompts)


def test_no_turn_is_lost_that_is_acknowledged_during_a_migration(home, database):
    def add_until_refused(memory):
        sources = []
        with closing(memory), pytest.raises(StoreError):
            for number in range(100_000):
                sources += memory.add([{"role": "user", "content": f"Turn {number}."}], scope="ann")["sources"]
                is_adding.set()
        return sources

    acknowledged = []
    for to, named in [("postgresql", None), ("sqlite", database)]:
        is_adding = threading.Event()
        application = Memhelper(use(home, named).config)
        with ThreadPoolExecutor() as pool:
            adding = pool.submit(add_until_refused, application)
            assert is_adding.wait(30)
            use(home, database).ok("migrate", "--to", to)
            acknowledged += adding.result()
    with closing(SqliteTurnStore(home.folder)) as turns:
        assert turns.sources_of("ann") == acknowledged


def test_no_other_store_is_overwritten(store, database, hosts):
    other = hosts("other", has_folder=True)
    other.ok("remember", "Another team's note.", "--slug", "theirs")
    assert "holds a store already" in use(store, database).run("migrate").err
    assert "holds a store in SQLite already" in store.run("migrate", "--to", "sqlite").err
    assert other.slugs() == ["theirs"]
    assert_work_goes_on(use(store, None), edited=1)  # the deleted note


def test_a_running_worker_or_a_scope_that_is_too_long_changes_nothing(store, database):
    with FolderLock(store.folder).hold(0):
        assert "Stop all workers" in use(store, database).run("migrate").err
    scope = os.urandom(600).hex()
    use(store, None).memory.add(TEA, scope=scope)
    assert "at most 1,000 bytes" in use(store, database).run("migrate").err
    assert use(store, None).memory.erase(scope)["removed"]["turns"] == 1
    use(store, database).ok("migrate")


@pytest.mark.parametrize("to", ["postgresql", "sqlite"])
def test_a_kill_at_any_step_is_made_good_by_the_next_run(store, database, tmp_path, to):
    before = what_readers_get(store)
    if to == "sqlite":
        use(store, database).ok("migrate")
    store.memory.close()
    killer = Path(__file__).with_name("migration_killer.py")
    for step in itertools.count(1):
        with closing(database.copy() if to == "sqlite" else StoreDatabase()) as own:
            home = Home(shutil.copytree(store.root, tmp_path / str(step)))
            home.settings = dict(store.settings)
            use(home, own)
            status = subprocess.run([sys.executable, killer, home.config, to, str(step)]).returncode
            home.ok("migrate", "--to", to)
            if to == "sqlite":
                use(home, None)
            assert what_readers_get(home) == before
            assert_work_goes_on(home)
            home.memory.close()
        if status != -signal.SIGKILL:
            break
    assert (status, step > 3) == (0, True)
