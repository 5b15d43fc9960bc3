"""No copy of an entry's text is open to more users than the entry's own file."""

import os
import stat

import pytest

from memhelper.worker.write.writer import Writer
from tests.curation.replies import update

MARKER = "zymurgitis"
TEXT = f"The cure for {MARKER} is rest."


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(file):
    return stat.S_IMODE(file.stat().st_mode)


def open_copies(home, text=MARKER):
    """The files with the text that any user can read."""
    holding = [file for file in home.root.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]
    assert holding
    reachable = [file for file in holding if all(mode(up) & 1 for up in file.parents if home.root in up.parents)]
    return [str(file.relative_to(home.root)) for file in reachable if mode(file) & stat.S_IROTH]


@pytest.mark.parametrize("closed", ["file", "folder"])
@pytest.mark.parametrize(
    "command", [("sync",), ("forget", "cure"), ("update", "cure", "Other words."), ("export", "FILE")]
)
def test_copies_are_as_private_as_the_entry(home, closed, command):
    file = home.note("health/cure", TEXT)
    home.work()
    if closed == "file":
        file.chmod(0o600)
    else:
        file.parent.chmod(0o700)
    home.work()
    home.ok(*(home.root / "out.jsonl" if word == "FILE" else word for word in command))
    assert open_copies(home) == []


def test_a_deleted_entry_is_archived_and_restored_in_private_and_others_stay_open(home):
    private, public = home.note("cure", TEXT), home.note("lunch", "Lunch is at noon.")
    home.note("keep", "It stays.")
    private.chmod(0o600)
    with home.worker():
        home.ok("sync")
        assert open_copies(home) == []  # the index's log is there now
        private.unlink()
        public.unlink()
        home.ok("sync")
    assert [mode(file) for file in home.folder.glob(".archive/global/lunch/*")] == [0o644, 0o644]
    home.ok("restore", "cure")
    home.ok("restore", "lunch")
    assert (mode(private), mode(public), open_copies(home)) == (0o600, 0o644, [])


def test_a_store_without_private_entries_stays_open_but_for_its_secrets(home):
    home.note("keys", "DB_PASSWORD=Xk9vT2mQz7Lp")
    home.ok("forget", "keys")
    assert mode(home.folder / ".data/index.db") == 0o644
    assert [mode(file) for file in home.folder.glob(".data/unredacted/*")] == [0o600]


def test_a_group_keeps_its_access(home):
    home.note("cure", TEXT).chmod(0o640)
    home.ok("forget", "cure")
    copies = [home.folder / ".data/index.db", *home.folder.glob(".archive/global/cure/*")]
    assert {mode(file) for file in copies} == {0o640}


def test_a_waiting_request_and_an_unfinished_journal_are_private(home, monkeypatch):
    home.note("cure", TEXT).chmod(0o600)
    home.work()
    home.memory.propose(
        "update", slug="cure", revision=home.entry("cure")["revision"], content=f"The cure for {MARKER} is tea."
    )

    def stop(writer, journal):
        raise OSError("No space left on device")

    monkeypatch.setattr(Writer, "_apply", stop)
    home.memory.work()
    assert (home.folder / ".data/journal").exists() and list(home.folder.glob(".data/inbox/*.json"))
    assert open_copies(home) == []


def test_a_successor_under_review_is_private(home):
    home.configure(review="agents").note("cure", TEXT).chmod(0o600)
    home.work()
    home.memory.propose("update", slug="cure", revision=home.entry("cure")["revision"], description="The cure")
    home.work()
    assert (home.folder / "cure-2.md").exists() and open_copies(home) == []


def test_a_copy_from_a_board_is_private(home):
    home.ok("remember", TEXT, "--slug", "cure", "--scope", "board:a")
    next(home.folder.glob("scopes/*/cure.md")).chmod(0o600)
    home.ok("absorb", "board:a")
    assert mode(home.folder / "cure.md") == 0o600


def test_an_entry_that_takes_in_a_private_one_becomes_private(home, model):
    home.note("cure", TEXT, updated="2020-01-01").chmod(0o600)
    home.note("tea", "The cure is tea.", updated="2020-01-01")
    home.write("notes/a.md", "The cure is rest and tea.")
    merged = f"The cure for {MARKER} is rest and tea."
    model.reply = [update("tea", merged, quote="The cure is rest and tea.", replaces=["cure"])]
    home.work()
    assert home.slugs() == ["tea"] and open_copies(home) == []
