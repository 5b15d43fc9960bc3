"""The archive keeps removed entries away at a cost that does not grow with it."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from memhelper.index.sql import archived
from memhelper.store import archive
from tests.curation.replies import add, chat, retire

DOG = "Rex is a beagle."


@pytest.mark.parametrize("size", [10, 100])
def test_a_retirement_reads_only_its_own_events(home, model, monkeypatch, size):
    old = [home.note(f"old-{number}", f"Note {number}.") for number in range(size)]
    chat(home, DOG)
    model.reply = [add("dog", DOG)]
    home.work()
    for file in old:
        file.unlink()
    home.work()
    touched = []
    for module, name in ((archive, "read_event"), (os, "listdir")):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda path, real=real: touched.append(str(path)) or real(path))
    chat(home, "We gave Rex away.", "Tom is a cat.")
    model.reply = [retire("dog", "We gave Rex away."), add("cat", "Tom is a cat.")]
    assert home.work()["retired"] == 1
    slugs = [path.split("/.archive/global/")[1].split("/")[0] for path in touched if "/.archive/" in path]
    assert [slug for slug in slugs if not slug.startswith("purged-")] == ["dog", "dog"]


@pytest.mark.parametrize("has_history", [False, True])
def test_a_deletion_in_another_clone_holds_here(home, model, tmp_path, has_history):
    home.write("notes/a.md", DOG)
    home.note("keep", "It stays.")
    model.reply = [add("dog", DOG)]
    home.work()
    home.ok("update", "dog" if has_history else "keep", "--description", "New words")
    home.commit()
    other = home.clone(tmp_path / "other")
    other.ok("forget", "dog")
    other.commit()
    home.git("pull", str(other.root))
    home.write("notes/a.md", f"{DOG} He is brown.")
    assert home.work()["calls"] == 1 and home.slugs() == ["keep"]


def test_the_listing_finds_a_change_that_gave_no_hint(home, model, monkeypatch):
    home.write("notes/a.md", DOG)
    model.reply = [add("dog", DOG)]
    home.work()
    home.ok("forget", "dog")
    next(home.folder.glob(".archive/global/dog/*.json")).unlink()
    monkeypatch.setattr(archived, "LISTING_SECONDS", 0)
    home.write("notes/a.md", f"{DOG} He is brown.")
    home.work()
    assert home.slugs() == ["dog"]


def test_a_removal_holds_after_the_working_state_is_lost(home, model):
    home.write("notes/a.md", DOG)
    model.reply = [add("dog", DOG)]
    home.note("keep", "It stays.")
    home.work()
    home.ok("forget", "dog")
    shutil.rmtree(home.folder / ".data")
    home.write("notes/a.md", f"{DOG} He is brown.")
    assert home.work()["calls"] == 1 and home.slugs() == ["keep"]


@pytest.mark.sqlite_only("it edits the index file")
def test_a_note_that_is_deleted_before_an_upgrade_is_archived(home):
    file = home.note("dog", DOG)
    home.note("keep", "It stays.")
    home.work()
    file.unlink()
    with closing(sqlite3.connect(home.folder / ".data/index.db")) as db:
        db.execute("PRAGMA user_version = 9")
    home.work()
    assert DOG in home.archived()
