"""A worker that takes over has its own copy of the sources, with other paths, inodes and times, or none at all."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.curation.replies import add, chat

NOTES = {"dog": "The dog is called Rex.", "cat": "The cat is called Tom."}


@pytest.fixture
def second(home, hosts, model):
    """Another worker's host, after the first has distilled two notes. It has no sources yet."""
    home.configure(input_files=["notes"], passages=True)
    for name, text in NOTES.items():
        home.write(f"notes/{name}.md", text)
    model.reply = [add(name, text) for name, text in NOTES.items()]
    assert home.work()["added"] == 2
    return hosts("second", has_folder=True).configure(**home.settings)


def copy_notes(host, *names):
    for name in names:
        os.utime(host.write(f"notes/{name}.md", NOTES[name]), (1e9, 1e9))


def freshness(host):
    return [host.entry(name)["freshness"] for name in NOTES]


def test_copies_of_the_sources_cost_no_call_and_stay_fresh(home, second, model):
    chat(home, "Lunch is at noon.")
    model.reply = [add("lunch", "Lunch is at noon.")]
    home.work()
    second.configure(**home.settings)
    copy_notes(second, "dog", "cat")
    shutil.copy(home.root / "chat.db", second.root)
    for host in (second, home, second):
        report = host.work()
        assert (report["calls"], report["pending"], report["edited"]) == (0, 0, 0)
        assert freshness(host) == ["fresh", "fresh"]
        assert host.entry("lunch")["freshness"] == "fresh"


@pytest.mark.parametrize("there", [None, ".keep", "other.md"])
def test_a_host_that_lacks_the_input_deletes_nothing(second, there):
    if there:
        second.write(f"notes/{there}", "Something else.")
    for _ in range(2):
        report = second.memory.work()
        assert report["calls"] == 0
        assert "notes" in report["problems"][0]
        assert freshness(second) == ["fresh", "fresh"]
    assert second.json("status")["passages"] == 2


def test_only_a_file_that_this_host_has_had_counts_as_deleted(second):
    copy_notes(second, "dog")
    assert second.work()["calls"] == 0
    assert freshness(second) == ["fresh", "unknown"]
    copy_notes(second, "cat")
    assert second.work()["calls"] == 0
    assert freshness(second) == ["fresh", "fresh"]
    (second.root / "notes/cat.md").unlink()
    second.work()
    assert freshness(second) == ["fresh", "orphaned"]


def test_a_dry_run_counts_from_the_shared_ledger_and_changes_nothing(second):
    copy_notes(second, "dog", "cat")
    second.write("notes/fish.md", "The fish is called Wanda.")
    for _ in range(2):
        assert second.json("sync", "--dry-run")["parts"] == 1


def test_a_source_whose_path_or_scope_is_too_long_holds_up_no_other(home, model):
    home.write(f"notes/{'/'.join(os.urandom(100).hex() for _ in range(15))}.md", "One.")
    with closing(sqlite3.connect(home.root / "notes.db")) as db, db:
        db.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, owner TEXT, content TEXT)")
        db.executemany(
            "INSERT INTO notes VALUES (?, ?, ?)", [(1, os.urandom(2000).hex(), "Two."), (2, "ann", "Three.")]
        )
    home.configure(input_dbs=[{"driver": "sqlite", "path": "notes.db", "scope_column": "owner"}], passages=True)
    report = home.memory.work()
    assert (report["distilled"], report["skipped"]) == (1, 2)
    assert ["may have at most" in problem for problem in report["problems"]] == [True, True]
