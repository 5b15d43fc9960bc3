"""A long sync says how far it has come, whoever does the work."""

import logging
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from memhelper.cli import progress
from memhelper.config import load_config
from memhelper.console import Console
from memhelper.model.operations import Sync
from memhelper.model.stage import Stage
from memhelper.worker import tick
from memhelper.worker.runtime import status
from tests.curation.replies import chat
from tests.home import eventually

HALFWAY = "Distilling: 150 of 300 (50%), about "


@pytest.fixture
def go_on(home, model):
    """The model answers the first half of a chat at once, and the second when this event is set."""
    event = threading.Event()
    chat(home, *(f"Message number {number}." for number in range(300)))

    def reply(prompt):
        if "number 299" in prompt:
            event.wait(30)
        return []

    model.reply = reply
    yield event
    event.set()


def test_a_pipe_gets_lines_apart_from_the_result(home, go_on, monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.05)
    printed = []
    with ThreadPoolExecutor() as pool:
        report = pool.submit(progress.sync_with_progress, Console(load_config(home.config)), Sync())
        eventually(lambda: printed.append(capsys.readouterr()) or HALFWAY in "".join(each.err for each in printed))
        go_on.set()
    assert report.result()["distilled"] == 300 and not any(each.out for each in printed)


def test_the_total_grows_with_an_input_that_is_still_being_read(home, model, monkeypatch):
    monkeypatch.setattr(tick, "_STALL_SECONDS", (0.5, 30))
    home.write("notes/tea.md", "Ann drinks Assam.")
    home.configure(input_dbs=[{"driver": "sqlite", "path": "late.db"}])
    stages = []
    with closing(sqlite3.connect(home.root / "late.db", check_same_thread=False)) as late:
        late.executescript("CREATE TABLE notes (body TEXT); BEGIN EXCLUSIVE; INSERT INTO notes VALUES ('a'), ('b');")

        def reply(prompt):
            if "Assam" in prompt:
                late.commit()
                eventually(lambda: Console(load_config(home.config)).estimate()["sources"] == 0)
            return []

        model.reply = reply
        Console(load_config(home.config)).sync(Sync(), stages.append)
    counts = [(stage.done, stage.total) for stage in stages if stage.name == "Distilling"]
    assert (1, 3) in counts and counts[-1] == (3, 3)


def test_a_running_worker_shows_its_progress_in_status_in_its_log_and_to_sync(home, go_on, monkeypatch, caplog):
    monkeypatch.setattr(status, "_SECONDS_BETWEEN_LOGGED_STAGES", 0)
    caplog.set_level(logging.INFO)
    stages = []
    with home.worker(), ThreadPoolExecutor() as pool:
        report = pool.submit(Console(load_config(home.config)).sync, Sync(), stages.append)
        eventually(lambda: any(stage.done == 150 for stage in stages))
        assert f"Progress  {HALFWAY}" in home.ok("status") and HALFWAY in caplog.text
        assert home.json("status")["progress"]["total"] == 300
        go_on.set()
        assert report.result()["pending"] == 0
        eventually(lambda: home.json("status")["progress"] is None)


@pytest.mark.parametrize(
    ("stage", "line"),
    [
        (Stage("Reading chat", 1200), "Reading chat: 1,200 done"),
        (Stage("Distilling", 0, 40), "Distilling: 0 of 40 (0%)"),
        (Stage("Distilling", 999, 1000, 600), "Distilling: 999 of 1,000 (99%), about 10 minutes left"),
    ],
)
def test_a_stage_reads_as_a_line(stage, line):
    assert str(stage) == line
