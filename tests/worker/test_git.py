import os
import subprocess
import time

import pytest

from memhelper.disk.repository import Repository
from tests.curation.replies import add, update

DOG = "The dog is called Roger."


@pytest.fixture
def dog(home, model):
    model.reply = [add("dog", DOG)]
    home.write("notes/a.md", DOG)
    home.commit()
    home.work()
    return home.folder / "dog.md"


def say_it_again(home):
    home.write("notes/a.md", f"{DOG} He likes walks.")
    home.work()


@pytest.mark.parametrize("committed", ["never", "before", "before and after"])
def test_a_deleted_entry_does_not_return_from_the_same_evidence(home, dog, committed):
    if committed != "never":
        home.commit()
    dog.unlink()
    if committed == "before and after":
        home.commit()
    assert home.work()["deleted"] == 1
    say_it_again(home)
    assert home.slugs() == []
    home.ok("restore", "dog")
    assert home.entry("dog")["body"] == DOG


def test_nor_does_it_return_on_another_clone(home, model, dog, tmp_path):
    dog.unlink()
    home.work()
    home.commit()
    clone = home.clone(tmp_path / "clone")
    assert clone.work()["calls"] == 0
    model.reply = [add("pet", "Roger is the dog.", quote="dog is called Roger")]
    say_it_again(clone)
    assert clone.slugs() == []


def test_a_rename_is_no_deletion(home, dog):
    dog.rename(home.folder / "roger.md")
    assert home.work()["deleted"] == 0


@pytest.mark.parametrize("away", [["checkout", "-b", "other", "HEAD~"], ["reset", "--hard", "HEAD~"]])
def test_what_git_removed_is_no_deletion(home, dog, away):
    home.commit()
    home.git(*away)
    assert home.work()["deleted"] == 0
    assert home.slugs() == [] and home.archived() == ""


def test_nor_is_a_stash(home, dog):
    home.git("stash", "--include-untracked")
    assert home.work()["deleted"] == 0 and not dog.exists()


def test_a_fresh_clone_pays_only_for_what_is_new(home, model, dog, tmp_path):
    home.write("notes/b.md", "Lunch is at noon.")
    home.commit()
    clone = home.clone(tmp_path / "clone")
    assert clone.json("sync", "--dry-run")["parts"] == 1
    model.reply = []
    assert clone.work()["calls"] == 1
    assert "a.md" not in model.prompts[-1] and clone.entry("dog")["freshness"] == "fresh"


def test_a_tick_is_one_commit_of_the_workers_own_files(home, model):
    home.configure(git={"commit": True}).write("notes/a.md", f"{DOG} Lunch is at noon.")
    home.note("old", "Over.", valid_until="2020-01-01")
    home.commit()
    home.write("staged.txt", "mine")
    home.git("add", "staged.txt")
    home.note("by-hand", "Mine too.")
    model.reply = [add("dog", DOG), add("lunch", "Lunch is at noon.")]
    home.memory.propose("remember", content="Scratch.", scope="board:x")
    home.work()
    assert home.git("rev-list", "--count", "HEAD") == "2\n"
    assert {"- Add dog", "- Add lunch", "- Archive old: expired"} < set(
        home.git("log", "-1", "--format=%B").split("\n")
    )
    assert sorted(home.git("status", "--porcelain").splitlines()) == ["?? memory/by-hand.md", "A  staged.txt"]


def test_the_commit_waits_out_a_merge(home):
    home.configure(git={"commit": True}).commit()
    home.git("checkout", "-b", "other")
    home.commit("Other")
    home.git("checkout", "main")
    home.git("merge", "--no-commit", "--no-ff", "other")
    home.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    assert home.git("status", "--porcelain") == "?? memory/\n"
    home.git("commit", "--no-edit")
    home.work()
    assert home.git("log", "-1", "--format=%s") == "memhelper: Add lunch\n"


def test_uncommitted_hand_edits_and_a_failing_hook_leave_the_persons_work_alone(home, model, dog):
    home.configure(git={"commit": True}).commit()
    dog.write_text(dog.read_text().replace("metadata:", "# not for git\nmetadata:"))
    model.reply = [update("dog", "The dog is called Rex."), add("walks", "Rex likes walks.")]
    home.write("notes/a.md", "The dog is called Rex. Rex likes walks.")
    hook = home.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert "Committing failed" in home.memory.work()["problems"][0]
    assert home.git("diff", "--cached", "--name-only") == ""
    hook.unlink()
    home.work()
    assert home.git("status", "--porcelain", "memory") == " M memory/dog.md\n"


def test_a_commit_that_hangs_is_stopped_and_leaves_no_lock(home, monkeypatch):
    home.configure(git={"commit": True}).commit()
    hook = home.write(".git/hooks/pre-commit", "#!/bin/sh\nsleep 30\n")
    hook.chmod(0o755)
    home.memory.propose("remember", content="Lunch is at noon.", slug="lunch")
    with monkeypatch.context() as patch:
        patch.setattr("memhelper.disk.git._TIMEOUT_SECONDS", 2)
        assert "was stopped" in home.memory.work()["problems"][0]
    assert not list(home.root.glob(".git/*.lock"))
    assert home.git("status", "--porcelain") == "?? memory/\n"
    hook.unlink()
    home.work()
    assert home.git("status", "--porcelain") == ""


@pytest.mark.parametrize("commits", [True, False])
def test_a_lock_that_was_left_behind_is_reported(home, dog, commits):
    home.configure(git={"commit": commits}).commit()
    lock = home.write(".git/index.lock", "")
    dog.unlink()
    assert home.memory.work()["problems"] == []
    os.utime(lock, (time.time() - 600,) * 2)
    assert "index.lock" in home.memory.work()["problems"][0]
    assert "index.lock" in home.run("status").out
    lock.unlink()
    assert home.work()["deleted"] == 1


def test_a_failed_commit_unstages_a_changed_file_too(home):
    home.configure(git={"commit": True}).note("old", "Over.", valid_until="2020-01-01")
    home.commit()
    home.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    assert "Committing failed" in home.memory.work()["problems"][0]
    assert home.git("diff", "--cached", "--name-only") == ""


def test_a_commit_runs_git_equally_often_for_any_number_of_files_and_passes_no_pathspec(home, monkeypatch):
    home.write(".gitattributes", "*.md text eol=crlf\n")
    names = [f"note {number}.md" for number in range(40)]
    for name in names:
        home.write(f"memory/{name}", f"{name}\n")
    home.commit()
    repository = Repository.around(home.folder)
    assert repository.at_head([*names, "new.md"]) == {name: f"{name}\r\n".encode() for name in names}
    commands = []
    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda words, **options: commands.append(words) or popen(words, **options))
    counts = []
    for some in (names[:4], names):
        commands.clear()
        for name in some:
            home.write(f"memory/{name}", f"One of {len(some)}.")
        repository.at_head(some)
        repository.commit(some, "Change")
        counts.append(len(commands))
    assert counts[0] == counts[1]
    assert not [word for words in commands for word in words if "pathspec-from" in word or word in names]
    assert home.git("status", "--porcelain") == ""


def test_a_persons_commit_at_the_same_moment_is_not_reverted(home, monkeypatch):
    home.configure(git={"commit": True}).commit()
    stage = Repository._stage

    def stage_and_be_overtaken(repository, paths, index=None):
        stage(repository, paths, index)
        if index:
            home.write("mine.txt", "Mine.")
            home.git("add", "mine.txt")
            home.git("commit", "-m", "Mine", "mine.txt")

    home.memory.propose("remember", content="Lunch is at noon.", slug="lunch")
    with monkeypatch.context() as patch:
        patch.setattr(Repository, "_stage", stage_and_be_overtaken)
        assert "same moment" in home.memory.work()["problems"][0]
    home.work()
    assert home.git("log", "-2", "--format=%s") == "memhelper: Add lunch\nMine\n"
    assert home.git("status", "--porcelain") == ""
