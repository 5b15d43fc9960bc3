"""A running worker answers requests in the pauses of a long scan."""

import threading

import pytest

from memhelper.config import load_config
from memhelper.index import files
from memhelper.worker.maintain.indexing import index_folder
from memhelper.worker.runtime.loop import Worker
from memhelper.worker.runtime.report import TickProgress
from tests.home import eventually


class SlowWalk:
    """Once it is on, a walk over the folder does not end until the test lets it."""

    def __init__(self, monkeypatch):
        self.is_on = False
        self.has_begun = threading.Event()
        self.may_end = threading.Event()
        self._walk = files.walk
        monkeypatch.setattr(files, "walk", self.walk)
        monkeypatch.setattr(files, "_WALKED_AT_ONCE", 1)

    def walk(self, *arguments):
        found = list(self._walk(*arguments))
        yield from found
        if self.is_on and threading.current_thread() is not threading.main_thread():
            self.has_begun.set()
            while not self.may_end.wait(0.02):
                yield found[0]


@pytest.fixture
def slow_walk(monkeypatch):
    return SlowWalk(monkeypatch)


def test_requests_are_applied_during_a_scan_which_then_undoes_none(home, slow_walk):
    home.configure(interval_seconds=0.1)
    home.note("lunch", "Lunch is at noon.")
    with home.worker():
        try:
            home.ok("sync")
            slow_walk.is_on = True
            assert slow_walk.has_begun.wait(60)
            home.run("remember", "The dog is called Roger.", "--slug", "dog")
            home.run("forget", "lunch")
            eventually(lambda: (home.folder / "dog.md").exists() and not (home.folder / "lunch.md").exists())
        finally:
            slow_walk.may_end.set()
        home.ok("sync")
    assert [fact["slug"] for fact in home.memory.entries()] == ["dog"]


def pauses_in_two_scans(home):
    """Whether a worker that has just started would serve requests in its first scan, and in its second."""
    progress = TickProgress()
    paused = []
    with Worker(load_config(home.config))._open(progress, patience=10) as workspace:
        for _ in range(2):
            served = threading.Event()
            index_folder(workspace, progress, threading.Event(), served.set)
            paused.append(served.is_set())
    return paused


def test_no_request_is_applied_before_the_first_scan_has_found_the_edits(home, slow_walk):
    home.note("lunch", "Lunch is at noon.")
    home.work()
    assert pauses_in_two_scans(home) == [False, True]
