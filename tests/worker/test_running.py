import shutil
import signal
import threading

import pytest

from memhelper import WorkerRunningError
from tests.curation.replies import add
from tests.home import eventually


def test_edits_renames_and_deletions_show_without_a_tick(home):
    home.configure(interval_seconds=3600)
    file = home.note("a", "Backups run nightly.")
    with home.worker():
        eventually(lambda: home.json("status")["last_tick"])
        home.note("a", "Backups run hourly.")
        eventually(lambda: home.slugs("hourly") == ["a"])
        file = file.rename(home.folder / "b.md")
        eventually(lambda: home.slugs("hourly") == ["b"])
        home.note("new/folder/c", "Restores are drilled.")
        eventually(lambda: home.slugs("restores") == ["c"])
        (home.folder / "new").rename(home.root / "outside")
        file.unlink()
        eventually(lambda: home.slugs() == [])


@pytest.mark.parametrize("others", [0, 30])
def test_folders_that_come_and_go_are_watched(home, others):
    for number in range(others):
        home.note(f"folder{number}/n", "Filler.")
    with home.configure(interval_seconds=3600).worker():
        eventually(lambda: home.json("status")["last_tick"])
        for first, second in (("nightly", "hourly"), ("weekly", "yearly")):
            for word in (first, second):
                home.note("new/deep/a", f"Backups run {word}.")
                eventually(lambda word=word: home.slugs(word))
            shutil.rmtree(home.folder / "new")


def test_the_scan_catches_what_events_miss(home):
    home.configure(interval_seconds=0.1).folder.mkdir()
    target = home.write("elsewhere.md", "Backups run nightly.")
    (home.folder / "a.md").symlink_to(target)  # writing the target raises no event in the folder
    with home.worker():
        eventually(lambda: home.json("status")["last_tick"])
        target.write_text("Backups run hourly.")
        eventually(lambda: home.slugs("hourly") == ["a"])


def test_edits_and_proposals_are_served_during_a_model_call(home, model):
    answer = threading.Event()
    model.reply = lambda prompt: answer.wait(60) and [add("dog", "The dog is called Roger.")]
    home.write("notes/a.md", "The dog is called Roger.")
    with home.worker():
        eventually(lambda: model.prompts)
        home.note("backups", "Backups run nightly.")
        eventually(lambda: home.slugs("backups"))
        assert home.memory.propose("remember", content="Lunch is at noon.")["status"] == "applied"
        assert home.slugs("lunch") and not home.slugs("roger")
        answer.set()
        eventually(lambda: home.slugs("roger"))


@pytest.mark.sqlite_only("on PostgreSQL, a second worker waits")
def test_only_one_worker_runs_and_sync_asks_it(home):
    home.configure(interval_seconds=3600, input_files=["notes"], ai={"provider": "extractive"})
    home.write("notes/a.md", "Backups run nightly.")
    with home.worker():
        eventually(lambda: home.slugs("backups"))
        with pytest.raises(WorkerRunningError):
            home.memory.work()
        with home.worker_process(stderr=-1) as second:
            assert second.wait(60) == 1 and b"Another worker" in second.stderr.read()
        home.write("notes/b.md", "Lunch is at noon.")
        assert home.json("sync")["added"] == 1
        assert home.json("status")["worker"]["running"] is True
    assert home.json("status")["worker"]["running"] is False


def test_sigterm_stops_it_cleanly_during_a_model_call(home, model):
    never = threading.Event()
    model.reply = lambda prompt: never.wait(60) and []
    home.write("notes/a.md", "The dog is called Roger. password = hunter2hunter2")
    with home.worker_process(log := home.root / "logs/worker.log") as worker:
        eventually(lambda: model.prompts)
        worker.send_signal(signal.SIGTERM)
        assert worker.wait(30) == 0
    never.set()
    assert "Stopped." in log.read_text() and "hunter2" not in log.read_text()
    assert home.work()["calls"] == 1


def test_once_does_a_whole_tick(home):
    home.configure(input_files=["notes"], ai={"provider": "extractive"}).write("notes/a.md", "Backups run nightly.")
    with home.worker_process("--once") as worker:
        assert worker.wait(60) == 0
    assert home.slugs("backups") == ["a"]


def test_an_input_that_is_away_holds_up_nothing_and_is_no_deletion(home):
    home.configure(input_files=["usb", "notes"], ai={"provider": "extractive"})
    home.write("usb/a.md", "Backups run nightly.")
    (home.root / "notes").mkdir()
    home.work()
    (home.root / "usb").rename(home.root / "unplugged")
    home.write("notes/b.md", "Lunch is at noon.")
    (problem,) = home.memory.work()["problems"]
    assert "usb" in problem and "away" in home.ok("status")
    assert home.slugs("lunch") == ["b"] and home.entry("a")["freshness"] == "fresh"
    (home.root / "unplugged").rename(home.root / "usb")
    assert home.work()["sources"] == 0


def test_without_a_provider_sources_stay_pending(home):
    home.configure(input_files=["notes"]).write("notes/a.md", "Backups run nightly.")
    report = home.memory.work()
    assert report["pending"] == 1 and "Add 'ai:'" in report["problems"][0]
    assert home.configure(ai={"provider": "extractive"}).work()["pending"] == 0
    assert home.slugs("backups") == ["a"]


def test_a_withheld_entry_is_reported(home):
    home.write("memory/a.md", "---\nscope: [a, b]\n---\nThe discount is nine percent.\n")
    assert "a.md is withheld: its scope cannot be read" in home.memory.work()["problems"][0]
    assert home.slugs("discount") == home.slugs("discount", scope="a") == []


def test_a_running_worker_takes_up_a_changed_config_and_survives_a_broken_one(home, caplog):
    home.configure(interval_seconds=3600).write("notes/a.md", "Backups run nightly.")
    with home.worker():
        home.ok("sync")
        home.config.write_text("outptu: memory")
        eventually(lambda: "keeps its earlier config" in caplog.text)
        home.configure(input_files=["notes"], ai={"provider": "extractive"})
        eventually(lambda: home.slugs("backups"))
