import pytest

from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.errors import UsageError
from memhelper.index import lag
from memhelper.store.heartbeat import read_heartbeat
from tests.home import eventually

LOOKALIKES = ["bob", "\ufeffbob", "\ufeff\ufeffbob", "\ufeff", "bob\n", " bob", "bob ", "Bob", "bob\0", "b\0o\0b\0"]


def test_scopes_that_look_alike_stay_apart(home):
    for number, scope in enumerate(LOOKALIKES):
        home.memory.propose("remember", content=f"Note {number}.", scope=scope)
    home.work()
    for number, scope in enumerate(LOOKALIKES):
        assert [fact["body"] for fact in home.memory.grab("note", scope=scope)] == [f"Note {number}."]
    assert home.slugs("note") == []


def test_a_scope_file_that_an_editor_saved_still_spells_its_scope(home):
    home.write("memory/scopes/bob/.scope", "\ufeffBob Smith\r\n")
    home.note("scopes/bob/a", "A note.")
    assert home.slugs(scope="Bob Smith") == ["a"]


def test_a_scope_that_is_no_unicode_is_refused(home):
    with pytest.raises(UsageError, match="not valid Unicode"):
        home.memory.grab("note", scope="bob\udc80")


@pytest.mark.parametrize("small_store", [lag.SMALL_STORE, 2])
@pytest.mark.parametrize("destination", ["scopes/ann", "scopes/bob/diary"])
def test_a_folder_moved_into_a_scope_leaves_the_global_store_without_a_worker(
    home, monkeypatch, small_store, destination
):
    monkeypatch.setattr(lag, "SMALL_STORE", small_store)
    for slug in ("diary/day", "scopes/bob/b", "scopes/bob/c"):
        home.note(slug, "A note.")
    home.work()
    (home.folder / "diary").rename(home.folder / destination)
    memory = Memhelper(home.config)
    assert memory.grab("") == []
    assert "day" in [fact["slug"] for fact in memory.grab("", scope=destination.split("/")[1])]


@pytest.mark.parametrize("small_store", [lag.SMALL_STORE, 2])
def test_a_folder_moved_into_a_scope_leaves_the_global_store_after_a_worker_was_killed(home, monkeypatch, small_store):
    monkeypatch.setattr(lag, "SMALL_STORE", small_store)
    for slug in ("diary/day", "scopes/bob/b", "scopes/bob/c"):
        home.note(slug, "A note.")
    with home.worker_process():
        eventually(lambda: read_heartbeat(load_config(home.config)).last_tick)
        assert home.slugs() == ["day"]
    assert (home.folder / ".data/index.db-wal").exists()
    (home.folder / "diary").rename(home.folder / "scopes/ann")
    for memory in (home.memory, Memhelper(home.config)):
        assert memory.grab("") == []
        assert [fact["slug"] for fact in memory.grab("", scope="ann")] == ["day"]


def test_an_open_reader_notices_a_new_scope_at_once(home):
    home.note("diary/day", "A note.")
    home.work()
    assert home.slugs() == ["day"]
    (home.folder / "scopes").mkdir()
    (home.folder / "diary").rename(home.folder / "scopes/ann")
    assert home.slugs() == []


def test_an_edited_scope_file_counts_without_a_worker(home):
    home.note("scopes/ann/day", "A note.")
    home.work()
    home.write("memory/scopes/ann/.scope", "Ann Lee\n")
    assert Memhelper(home.config).grab("", scope="ann") == []


def test_scopes_that_look_alike_stay_apart_when_their_folders_are_renamed(home):
    scopes = [*LOOKALIKES, 'json:"bob"']
    for number, scope in enumerate(scopes):
        home.memory.propose("remember", content=f"Note {number}.", scope=scope)
    home.work()
    for number, folder in enumerate(list((home.folder / "scopes").iterdir())):
        folder.rename(folder.with_name(f"renamed-{number}"))
    home.work()
    for number, scope in enumerate(scopes):
        assert [fact["body"] for fact in home.memory.grab("note", scope=scope)] == [f"Note {number}."]
