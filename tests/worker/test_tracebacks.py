"""A programming error in the worker is logged with its traceback, and bad input is not."""

import threading

from memhelper.config import load_config
from memhelper.model import operations
from memhelper.sources.formats import read
from memhelper.worker import tick
from memhelper.worker.operations import requests
from memhelper.worker.runtime import loop, session
from tests.home import eventually


def faulty_code(*_):
    return {}["missing"]


def tracebacks(caplog):
    return [record.message for record in caplog.records if "Traceback" in record.message]


def assert_logged_once(caplog):
    [logged] = tracebacks(caplog)
    assert "in faulty_code" in logged
    assert "KeyError" in logged


def test_a_bug_in_a_step(home, caplog, monkeypatch):
    monkeypatch.setattr(tick, "expire", faulty_code)
    assert home.memory.work()["problems"] == ["Archiving failed: KeyError('missing')"]
    assert_logged_once(caplog)


def test_a_bug_in_an_operation(home, caplog, monkeypatch):
    monkeypatch.setitem(requests._HANDLERS, operations.Remember, faulty_code)
    ran = home.run("remember", "Lunch is at noon.")
    assert ran.status != 0
    assert "in faulty_code" in ran.err + caplog.text


def test_a_bug_that_ends_a_shift(home, caplog, monkeypatch):
    monkeypatch.setattr(session.Session, "run", faulty_code)
    stop = threading.Event()
    thread = threading.Thread(target=loop.Worker(load_config(home.config), stop).forever)
    thread.start()
    try:
        assert "in faulty_code" in eventually(lambda: tracebacks(caplog))[0]
    finally:
        stop.set()
        thread.join()


def test_a_bug_in_a_reader_is_no_damaged_file(home, model, caplog, monkeypatch):
    monkeypatch.setitem(read._TEXT_READERS, ".md", faulty_code)
    home.write("notes/a.md", "Lunch is at noon.")
    [problem] = home.memory.work()["problems"]
    assert "bug" in problem
    assert "damaged" not in problem
    assert_logged_once(caplog)


def test_a_damaged_file_is_no_bug(home, model, caplog):
    for name in ("a.pdf", "a.docx", "a.xlsx", "a.jsonl.zst"):
        home.write(f"notes/{name}", "junk")
    assert ["damaged" in problem for problem in home.memory.work()["problems"]] == [True] * 4
    assert tracebacks(caplog) == []
