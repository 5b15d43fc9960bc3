import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, suppress

import pytest

from memhelper import Memhelper, MemhelperError
from tests.curation.replies import add
from tests.databases import mariadb, postgres  # noqa: F401
from tests.home import eventually
from tests.needs import program, unavailable

DOG = "The dog is called Roger."


def overwrite(file):
    file.write_bytes(b"not a database " * 1000)


def scramble(file):
    with open(file, "r+b") as stream:
        stream.seek(8192)
        stream.write(b"\xa5" * (file.stat().st_size - 8192))


def halve(file):
    os.truncate(file, file.stat().st_size // 2)


def remove_folder(file):
    shutil.rmtree(file.parent, ignore_errors=True)  # the worker may remove SQLite's side files first


@pytest.fixture
def dog(home, model):
    model.reply = [add("dog", DOG)]
    home.write("notes/a.md", DOG)
    home.note("lunch", "Lunch is at noon.")
    home.work()


@pytest.mark.parametrize("damage", [overwrite, scramble, halve, os.unlink])
def test_a_damaged_index_is_read_around_and_rebuilt(home, dog, damage, caplog):
    assert home.slugs("roger") == ["dog"]
    damage(home.folder / ".data/index.db")
    assert home.slugs("roger") == ["dog"] and "Reading the files into memory" in caplog.text
    assert home.memory.work()["calls"] == 0
    caplog.clear()
    assert Memhelper(home.config).show("dog")["entry"]["freshness"] == "fresh" and not caplog.text


@pytest.mark.parametrize("damage", [overwrite, scramble, os.unlink, remove_folder])
def test_a_running_worker_and_reader_recover_from_a_damaged_index(home, model, dog, damage):
    home.configure(interval_seconds=0.2)
    with home.worker_process():
        eventually(
            lambda: home.json("status")["worker"]["running"] and home.json("status")["worker"]["pid"] != os.getpid()
        )
        home.ok("sync")
        assert home.slugs("roger") == ["dog"]
        damage(home.folder / ".data/index.db")
        assert home.slugs("roger") == ["dog"]
        home.note("backups", "Backups run nightly.")
        eventually(lambda: home.slugs("backups"))
        eventually(lambda: Memhelper(home.config).show("dog")["entry"]["freshness"] == "fresh")
    assert len(model.prompts) == 1


@pytest.mark.parametrize("damage", [overwrite, scramble])
def test_a_damaged_ledger_is_set_aside_and_evidence_stands_in(home, dog, damage):
    damage(home.folder / ".data/ledger.db")
    report = home.memory.work()
    assert "ledger was damaged" in report["problems"][0] and report["calls"] == 0
    assert len(list(home.folder.glob(".data/ledger.db.damaged-*"))) == 1 and sorted(home.slugs()) == ["dog", "lunch"]


def test_a_newer_ledger_is_refused_and_left_alone(home, dog):
    with closing(sqlite3.connect(ledger := home.folder / ".data/ledger.db")) as db:
        db.execute("PRAGMA user_version = 2")
    before = ledger.read_bytes()
    with pytest.raises(MemhelperError, match="newer memhelper"):
        home.memory.work()
    assert ledger.read_bytes() == before and home.slugs("roger") == ["dog"]


def test_an_emptied_folder_is_not_everything_deleted(home, dog):
    files = {file: file.read_bytes() for file in home.folder.glob("*.md")}
    for file in files:
        file.unlink()
    assert "no deletion" in home.memory.work()["problems"][0]
    for file, data in files.items():
        file.write_bytes(data)
    assert home.work()["calls"] == 0 and len(home.slugs()) == 2 and home.archived() == ""


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_the_worker_waits_for_an_unmounted_folder(home, model, dog, mount_point_stays, caplog):
    home.configure(interval_seconds=0.1)
    with home.worker():
        home.ok("sync")
        away = home.folder.rename(home.root / "away")
        if mount_point_stays:
            home.folder.mkdir()
        eventually(lambda: "away or empty" in caplog.text)
        assert list(home.folder.glob("*")) == []
        away.rename(home.folder)
        home.note("backups", "Backups run nightly.")
        eventually(lambda: home.slugs("backups"))
    assert len(home.slugs()) == 3 and home.archived() == "" and len(model.prompts) == 1


@pytest.fixture
def small_disk(home):
    home.folder.mkdir()
    if subprocess.run([program("mount"), "-t", "tmpfs", "-o", "size=4m", "tmpfs", home.folder]).returncode:
        unavailable("only root may mount a small file system")
    yield
    subprocess.run(["umount", "--lazy", home.folder], check=True)


@pytest.mark.parametrize("free_bytes", [0, 8192, 40_000, 120_000])
def test_a_full_disk_loses_and_doubles_nothing(home, small_disk, model, dog, free_bytes):
    home.write("notes/b.md", "The cat is called Tom.")
    model.reply = [add("cat", "The cat is called Tom.")]
    home.memory.propose(
        [{"op": "remember", "content": "Backups. " * 2000, "slug": "big"}, {"op": "forget", "slug": "lunch"}]
    )
    with open(filler := home.folder / ".filler", "wb", buffering=0) as file, suppress(OSError):
        while True:
            file.write(b"x" * 4096)
    os.truncate(filler, filler.stat().st_size - free_bytes)
    try:
        assert home.memory.work()["problems"]
    except MemhelperError as error:
        assert "disk" in str(error)
    assert home.slugs("roger") == ["dog"]
    filler.unlink()
    home.work()
    assert sorted(home.slugs()) == ["big", "cat", "dog"] and home.archived().count("Lunch is at noon.") == 1


@pytest.mark.parametrize("worker", ["running", "stopped", "killed"])
def test_a_reader_needs_no_write_permission(home, dog, worker):
    script = "import sys, memhelper; print(memhelper.Memhelper(sys.argv[1]).grab('roger')[0]['freshness'])"
    # Root ignores permissions unless it gives up that power.
    plain = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    with home.worker_process() as process:
        eventually(lambda: home.json("status")["worker"]["running"])
        home.ok("remember", "Something new.")
        if worker != "running":
            (process.terminate if worker == "stopped" else process.kill)()
            process.wait()
        subprocess.run(["chmod", "-R", "a-w", home.folder], check=True)
        read = subprocess.run([*plain, sys.executable, "-c", script, home.config], capture_output=True, text=True)
        subprocess.run(["chmod", "-R", "u+w", home.folder], check=True)
    assert (read.stdout, read.stderr) == ("fresh\n", "")


def test_a_branch_switch_of_500_files(home):
    home.note("base", "On both branches.")
    home.commit()
    home.git("checkout", "-b", "many")
    for number in range(500):
        home.note(f"sub{number % 5}/n{number}", f"Note {number}. [[base]]")
    home.commit()
    home.configure(interval_seconds=3600)
    with home.worker():
        for branch, count in (("main", 1), ("many", 501), ("main", 1)):
            home.git("checkout", branch)
            eventually(lambda count=count: len(home.slugs(limit=1000)) == count)
            assert home.json("sync")["deleted"] == 0
    assert home.archived() == ""


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_a_database_that_drops_mid_scan(home, request, server):
    from memhelper.config import load_config
    from memhelper.worker.runtime.loop import Worker

    database, rows = request.getfixturevalue(server), 12_000
    series = f"generate_series(1, {rows}) AS seq" if server == "postgres" else f"seq_1_to_{rows}"
    database.sql(
        "CREATE TABLE messages (id INTEGER PRIMARY KEY, content TEXT)",
        f"INSERT INTO messages SELECT seq, CONCAT('Message ', seq, REPEAT(' padding', 200)) FROM {series}",
    )
    home.configure(input_dbs=[database.config()])
    stopped = []
    report = Worker(load_config(home.config)).once(progress=lambda *_: stopped or stopped.append(database.stop()))
    assert 0 < report["pending"] < rows and home.json("status")["inputs"][0]["away"]
    database.start()
    assert home.memory.work()["pending"] == rows


def test_a_database_that_never_answers_holds_up_no_other_input(home, model):
    distilled = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = {"driver": "mysql", "host": "127.0.0.1", "port": silent.getsockname()[1], "database": "chat"}
        home.configure(input_dbs=[settings]).write("notes/a.md", DOG)
        model.reply = lambda prompt: distilled.set() or [add("dog", DOG)]
        with home.worker():
            connection, _ = silent.accept()
            with connection:
                assert distilled.wait(60)
                eventually(lambda: home.slugs("roger"))
                assert home.json("status")["last_tick"] is None
