"""One private entry closes the index to other users, whose readers then serve the files that they may read."""

import os
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.console import Console
from tests.home import Home, eventually

OTHER_USER = 54321


@contextmanager
def as_other_user():
    os.setegid(OTHER_USER)
    os.seteuid(OTHER_USER)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(0)


@pytest.fixture
def shared():
    """A store with one public entry, in a folder that every user may enter."""
    if os.name != "posix" or os.geteuid() != 0:
        pytest.skip("only root can act as two users")
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        home = Home(Path(folder))
        home.note("lunch", "A note on lunch.")
        assert home.slugs("note") == ["lunch"]  # imports what the other user may have no right to
        home.work()
        yield home
    os.umask(umask)


def add_private_entry(home):
    draft = home.write("cure.md", "A note on the cure.")
    draft.chmod(0o600)
    draft.rename(home.folder / "cure.md")


def slugs_for_other_user(memory):
    with as_other_user():
        return [fact["slug"] for fact in memory.grab("note")]


@pytest.mark.parametrize("has_worker", [False, True])
@pytest.mark.parametrize("has_read_before", [False, True])
def test_another_user_gets_the_open_entries_only(shared, has_worker, has_read_before):
    index = shared.folder / ".data/index.db"
    memory = Memhelper(shared.config)
    with shared.worker_process() if has_worker else nullcontext():
        if has_worker:
            eventually(lambda: shared.json("status")["worker"]["running"] and Path(f"{index}-wal").exists())
        if has_read_before:
            assert slugs_for_other_user(memory) == ["lunch"]
        add_private_entry(shared)
        if not has_worker:
            shared.work()
        eventually(lambda: "cure" in shared.slugs("note"))

        assert index.stat().st_mode & 0o777 == 0o600
        assert slugs_for_other_user(memory) == ["lunch"]


def test_a_review_offers_nothing_in_a_folder_that_the_worker_may_not_write_to(shared):
    shared.note("closed/guess", "A guess.", trust="candidate")
    shared.work()

    def refusals():
        os.setreuid(OTHER_USER, 0)  # `os.access` goes by the real user
        try:
            card = Console(load_config(shared.config)).card("candidates", ["guess"], None)
        finally:
            os.setreuid(0, 0)
        return {choice.refusal for choice in card.choices}

    assert refusals() == {None}  # the worker is another user, who may well write there
    os.chown(shared.folder / ".data", OTHER_USER, OTHER_USER)
    assert refusals() == {"The worker may not write to the folder of closed/guess.md. Fix its permissions."}
