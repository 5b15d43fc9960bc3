"""Thousands of files are parsed by child processes, and give the same entries whatever becomes of those."""

import subprocess
import sys

import pytest

from memhelper.index import parsers
from memhelper.index.parsers import MANY_FILES, parse_batches
from memhelper.store.format.parse import SavedFile, parse_entries

TEXTS = [
    b"---\ndescription: Backups\ntags: [ops]\nanchors: [src/a.py]\n---\nThey run nightly, see [[restore]].",
    "Die Größe der Datei ändert sich täglich.".encode("utf-16"),
    b"---\nscope: [a, b]\n---\nWithheld.",
    b"---\ndescription: 'unclosed\n---\nPartly readable.",
]
BATCHES = [[SavedFile(text, f"{number}.md", "shop", 1e9)] for number, text in enumerate(TEXTS * 2)] + [[]]
EXPECTED = [parse_entries(batch) for batch in BATCHES]


@pytest.fixture
def children(monkeypatch):
    """The processes that were started, on a machine that is said to have two processors."""
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    monkeypatch.setattr(parsers, "_processors", lambda: 2)
    return started


def test_children_do_the_work_and_import_nothing_from_the_current_folder(children, monkeypatch, tmp_path):
    (tmp_path / "yaml.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(parsers, "parse_entries", None)
    assert list(parse_batches(BATCHES, MANY_FILES)) == EXPECTED
    assert len(children) == 2
    assert all(child.returncode is not None for child in children)


def test_the_batches_of_a_child_that_dies_are_parsed_here(children):
    batches = parse_batches(BATCHES, MANY_FILES)
    first = next(batches)
    children[0].kill()
    assert [first, *batches] == EXPECTED


def test_the_children_end_when_the_caller_gives_up(children):
    batches = parse_batches(BATCHES, MANY_FILES)
    next(batches)
    del batches
    assert [child.returncode is None for child in children] == [False, False]


@pytest.mark.parametrize("program", ["", "gone/python3", "uwsgi"])
def test_no_program_but_python_is_started(children, monkeypatch, tmp_path, program):
    (tmp_path / "uwsgi").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", program and str(tmp_path / program))
    assert list(parse_batches(BATCHES, MANY_FILES)) == EXPECTED
    assert not children


def test_few_files_start_no_process(children):
    assert list(parse_batches(BATCHES, len(BATCHES))) == EXPECTED
    assert not children


def test_a_folder_is_indexed_through_the_children(children, home, monkeypatch):
    monkeypatch.setattr(parsers, "MANY_FILES", 2)
    home.note("backups", "Backups run nightly, see [[restore]].")
    home.note("restore", "It takes an hour.")
    home.work()
    assert any(parsers._PROGRAM in child.args for child in children)
    assert [fact["slug"] for fact in home.memory.grab("nightly")] == ["backups", "restore"]
