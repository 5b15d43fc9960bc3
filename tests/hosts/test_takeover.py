"""One worker is active, and another takes over with a folder of its own."""

import math
import os
import shutil
import signal
import threading
import time

import pytest

from memhelper import WorkerRunningError
from memhelper.config import load_config
from memhelper.errors import DatabaseAwayError, StoreError
from memhelper.worker.runtime.standby import Standby
from tests.databases import PgBouncer
from tests.governance.traces import traces
from tests.home import eventually
from tests.worker.test_long_scans import pauses_in_two_scans


@pytest.fixture
def second(hosts):
    return hosts("second", has_folder=True)


def files_of(host):
    """All that a person would keep in git."""
    files = (file for file in host.folder.rglob("*") if file.is_file() and ".data" not in file.parts)
    return {file.relative_to(host.folder).as_posix(): file.read_bytes() for file in files}


def bodies(host, **options):
    return sorted(fact["body"] for fact in host.memory.entries(**options))


def is_active(host):
    return host.json("status")["worker"]["running"]


def test_an_empty_folder_is_filled_with_entries_archive_and_scopes(home, second, app):
    home.write("memory/plain/übersicht.md", b"\xff\xfe" + "Saved by Notepad.\r\n".encode("utf-16-le"))
    home.note("secret", "Only for me.").chmod(0o600)
    home.ok("remember", "The dog is called Rex.", "--slug", "dog", "--scope", "Ann & Bob")
    home.ok("update", "dog", "The dog is called Roger.", "--scope", "Ann & Bob")
    home.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    home.ok("forget", "lunch")
    home.work()
    before = app.memory.entries()

    report = second.work()

    assert files_of(second) == files_of(home) and len(files_of(home)) >= 8
    assert (report["edited"], report["deleted"]) == (0, 0)
    assert app.memory.entries() == before
    assert (second.folder / "secret.md").stat().st_mode & 0o077 == 0
    second.ok("restore", "lunch")
    assert "Lunch is at noon." in bodies(app)


def test_a_folder_that_is_behind_catches_up_and_brings_nothing_back(home, second, app):
    for slug in ("kept", "changed", "forgotten", "purged"):
        home.ok("remember", f"The note is {slug}.", "--slug", slug)
    home.ok("remember", "Zenobia has a quokka.", "--scope", "zenobia")
    shutil.copytree(home.folder, second.folder)
    home.ok("update", "changed", "It says something else now.")
    home.ok("forget", "forgotten")
    home.ok("purge", "purged")
    home.ok("erase", "--scope", "zenobia", "--yes")

    second.work()

    assert files_of(second) == files_of(home)
    assert bodies(app) == ["It says something else now.", "The note is kept."]
    assert not [file for file in second.folder.rglob("*") if "zenobia" in file.name]


def test_a_persons_edit_in_the_new_folder_wins_and_the_other_text_is_archived(home, second, app):
    home.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    second.work()
    home.ok("update", "lunch", "Lunch is at one.")
    second.note("lunch", "Lunch is at two.")
    second.note("new", "Written on the second host.")

    second.work()

    assert bodies(app) == ["Lunch is at two.", "Written on the second host."]
    assert "Lunch is at one." in second.archived()
    home.work()
    assert files_of(home) == files_of(second)


def test_a_deletion_counts_in_the_active_folder_and_not_in_another(home, second, app):
    for slug in ("one", "two", "three"):
        home.note(slug, f"Note {slug}.")
    home.work()
    second.work()
    second.ok("remember", "Note four.")
    (home.folder / "one.md").unlink()
    (second.folder / "two.md").unlink()

    assert second.work()["deleted"] == 1
    assert home.work()["deleted"] == 0
    assert bodies(app) == ["Note four.", "Note one.", "Note three."]


def test_a_folder_that_lost_all_its_entries_is_filled_again(home, app):
    files = [home.note(slug, f"Note {slug}.") for slug in ("one", "two")]
    home.work()
    for file in files:
        file.unlink()
    home.work()
    assert all(file.exists() for file in files) and len(bodies(app)) == 2


def test_a_folder_that_is_ahead_of_the_database_loses_nothing(home, second, app, hosts):
    """So it is after a pull of a teammate's changes, or after an old backup was restored."""
    home.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    home.ok("remember", "The dog is called Rex.", "--slug", "dog")
    teammate = hosts("teammate", has_folder=True, url=None)
    shutil.copytree(home.folder, teammate.folder, ignore=shutil.ignore_patterns(".data"))
    teammate.ok("update", "dog", "The dog is called Roger.")
    teammate.ok("forget", "lunch")
    shutil.copytree(teammate.folder, second.folder, ignore=shutil.ignore_patterns(".data"))

    second.work()

    assert files_of(second) == files_of(teammate)
    assert bodies(app) == ["The dog is called Roger."]
    home.work()
    assert files_of(home) == files_of(teammate)


def test_a_waiting_worker_follows_and_takes_over_when_the_first_is_killed(home, second, app):
    home.note("first", "Written by hand.")
    home.work()
    with home.worker_process() as first:
        eventually(lambda: is_active(app))
        with pytest.raises(WorkerRunningError, match="Another worker is active"):
            second.memory.work()
        with second.worker_process() as waiting:
            assert app.memory.propose("remember", content="Before.", scope="ann")["status"] == "applied"
            eventually(lambda: files_of(second) == files_of(home))
            app.memory.erase("ann")
            eventually(lambda: not (second.folder / "scopes/ann").exists())

            first.kill()
            app.memory.propose("remember", content="After.", slug="after")
            eventually(lambda: "After." in bodies(app))
            assert waiting.poll() is None
    assert (second.folder / "after.md").exists() and not (home.folder / "after.md").exists()


def test_a_frozen_worker_loses_the_lock_and_only_follows_when_it_thaws(home, second, app):
    home.work()
    with home.worker_process() as first:
        eventually(lambda: is_active(app))
        with second.worker_process():
            first.send_signal(signal.SIGSTOP)
            app.memory.propose("remember", content="Meanwhile.", slug="meanwhile")
            eventually(lambda: bodies(app) == ["Meanwhile."])

            home.note("late", "Written where no worker is active.")
            first.send_signal(signal.SIGCONT)
            eventually(lambda: (home.folder / "meanwhile.md").exists())
            assert bodies(app) == ["Meanwhile."]
        eventually(lambda: len(bodies(app)) == 2)


def test_an_erase_takes_what_a_person_left_in_another_folder(home, second, app):
    home.ok("remember", "She has a quokka.", "--slug", "pet", "--scope", "Zenobia Q")
    home.ok("remember", "She has a quokka too.", "--slug", "late", "--scope", "Zenobia Q")
    home.note("scopes/zelda/pet", "She has a wombat.")
    home.note("scopes/bob/pet", "He has a dog.")
    home.work()
    second.work()
    home.work()
    (scope_folder,) = second.folder.glob("scopes/zenobia*")
    (scope_folder / "pet.md").write_text("She has two quokkas.")
    (scope_folder / "quokka.png").write_bytes(b"PNG")
    second.note(f"scopes/{scope_folder.name}/visitor", "He came by.", scope="bob")
    second.note("elsewhere", "Her quokka is called Q.", scope="Zenobia Q")
    second.write("memory/scopes/zelda/pictures/wombat.png", b"PNG")
    second.note("scopes/bob/pet", "He has two dogs.")
    home.ok("erase", "--scope", "Zenobia Q", "--yes")
    home.ok("erase", "--scope", "zelda", "--yes")
    home.ok("remember", "She is back.", "--slug", "pet", "--scope", "zelda")
    (scope_folder / "late.md").write_text("An old note on her quokka, edited after the erase.")
    afresh = second.note("scopes/zelda/new", "Written after the erase.")
    os.utime(afresh, (time.time() + 1,) * 2)  # a file's clock is coarser than the erase's

    second.work()

    assert traces(second.folder, "quokka", "wombat") == []
    assert app.memory.scopes() == ["bob", "zelda"]
    assert bodies(app, scope="zelda") == ["She is back.", "Written after the erase."]
    assert bodies(app, scope="bob") == ["He came by.", "He has two dogs."]


def test_a_waiting_worker_erases_edited_notes_and_pictures(home, second, app):
    home.note("scopes/ann/bees", "Ann keeps bees.")
    with home.worker(), second.worker_process():
        eventually(lambda: (second.folder / "scopes/ann/bees.md").exists())
        second.note("scopes/ann/bees", "Ann keeps wasps.")
        second.write("memory/scopes/ann/ann.png", b"PNG")
        app.memory.erase("ann")
        eventually(lambda: not (second.folder / "scopes/ann").exists())


def test_the_active_worker_gets_its_lock_back_after_an_outage(home, second, app, database):
    """Otherwise the folder in which people edit would change by chance."""
    home.note("tea", "Tea is at four.")
    home.work()
    with home.worker_process() as first:
        eventually(lambda: is_active(app))
        first.send_signal(signal.SIGSTOP)
        standby = Standby(load_config(second.config), threading.Event())
        database.stop()
        with pytest.raises(DatabaseAwayError):
            standby.may_take_over()
        home.note("tea", "Tea is at five.")
        database.start()
        assert not is_active(app) and not standby.may_take_over()
        first.send_signal(signal.SIGCONT)
        eventually(lambda: bodies(app) == ["Tea is at five."])
        assert not standby.may_take_over()
    eventually(standby.may_take_over)


def test_a_waiting_worker_only_follows_until_its_turn(home, second, app, monkeypatch):
    monkeypatch.setattr("memhelper.worker.runtime.standby.GRACE_SECONDS", math.inf)
    home.note("first", "Written by hand.")
    with home.worker():
        second.memory.start_worker()
        eventually((second.folder / "first.md").exists)
    for slug in ("one", "two"):
        home.ok("remember", f"Note {slug}.", "--slug", slug)
        eventually((second.folder / f"{slug}.md").exists)
        assert (home.folder / f"{slug}.md").exists()

    monkeypatch.setattr("memhelper.worker.runtime.standby.GRACE_SECONDS", 0)
    eventually(lambda: is_active(app))


def test_without_an_index_no_outdated_folder_answers_for_the_store(home, second, hosts, database):
    home.ok("remember", "Ann keeps bees.", "--scope", "ann")
    second.work()
    home.ok("erase", "--scope", "ann", "--yes")
    home.ok("remember", "Lunch is at noon.")
    database.sql("DROP TABLE memhelper.meta")

    assert bodies(home) == ["Lunch is at noon."]
    for host in (second, hosts("empty", has_folder=True)):
        with pytest.raises(StoreError, match="no worker has indexed it yet"):
            host.memory.inject("bees and lunch", scope="ann")


def test_a_worker_refuses_a_pooler(hosts, database):
    bouncer = PgBouncer(database.server)
    try:
        ran = hosts("pooled", has_folder=True, url=database.url_at("127.0.0.1", bouncer.port)).run("sync")
    finally:
        bouncer.close()
    assert ran.status != 0 and "URL of PostgreSQL itself" in ran.err


@pytest.mark.parametrize("has_edit", [False, True])
def test_a_takeover_waits_for_its_first_scan_only_if_the_folder_has_edits(home, second, monkeypatch, has_edit):
    monkeypatch.setattr("memhelper.index.files._WALKED_AT_ONCE", 1)
    home.ok("remember", "The dog is called Roger.")
    home.work()
    if has_edit:
        second.note("cat", "The cat is called Tom.")
    assert pauses_in_two_scans(second) == [not has_edit, True]
