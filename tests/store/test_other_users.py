"""One private entry closes the index to other users, whose readers then serve the files that they may read."""

import os
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

from memhelper import Memhelper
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
