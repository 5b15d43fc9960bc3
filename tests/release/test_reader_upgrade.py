"""Sources that an earlier reader divided in another way cost no call, turn nothing stale and rewrite no copy.

The first release made `sources-1-*.zip`. It took the rest of `setup.md` for code, after a fence that a list item leaves
open, and it kept the `<member>` tags of `office.html` in the text. It read `plain.md` as today's reader does.
"""

import json
import zipfile
from pathlib import Path

import pytest

from memhelper.sources.formats import markdown
from memhelper.worker.ingest import upgrade
from tests.curation.replies import add
from tests.home import backdate

FACTS = ("release", "cellar", "dog")


def restore(home, kind):
    """Unpack a store as a backup tool would: the files keep their old times, but are new to the file system."""
    with zipfile.ZipFile(Path(__file__).with_name(f"sources-1-{kind}.zip")) as stored:
        stored.extractall(home.root)
    for file in (home.root / "notes").iterdir():
        backdate(file, "2024-05-01")


def edit(home, name, old, new):
    file = home.root / "notes" / name
    file.write_text(file.read_text().replace(old, new))
    return file


def touch_all(home):
    for file in (home.root / "notes").iterdir():
        file.touch()


def freshness(home, *slugs):
    return [home.entry(slug)["freshness"] for slug in slugs]


def entry_files(home):
    return {file: file.read_bytes() for file in home.folder.rglob("*.md")}


def change_readers(monkeypatch):
    """Be a later release, which reads Markdown without headings and in capitals."""
    monkeypatch.setattr(upgrade, "READER_VERSION", upgrade.READER_VERSION + 1)
    monkeypatch.setattr(markdown, "_outline", lambda text: [text.upper()])


def test_a_restored_store_costs_no_call_and_stays_fresh(home, model):
    restore(home, "distilled")
    assert home.json("sync", "--dry-run")["calls"] == 0
    assert home.work()["calls"] == 0
    assert freshness(home, *FACTS) == ["fresh"] * 3

    touch_all(home)
    (home.folder / ".data/index.db").unlink()
    assert home.configure().work()["calls"] == 0
    assert freshness(home, *FACTS) == ["fresh"] * 3


def test_a_later_edit_sends_only_its_part_and_shows_in_the_freshness(home, model):
    restore(home, "distilled")
    home.work()
    model.reply = []
    edit(home, "office.html", "at noon", "at one")
    assert home.work()["distilled"] == 1
    assert freshness(home, "cellar") == ["fresh"]
    edit(home, "office.html", "Ingrid", "Olaf")
    assert home.work()["distilled"] == 1
    assert freshness(home, "cellar") == ["stale"]


@pytest.mark.parametrize("keeps_an_old_time", [False, True])
def test_an_edit_before_the_first_new_run_is_not_lost(home, model, keeps_an_old_time):
    restore(home, "distilled")
    file = edit(home, "plain.md", "Roger", "Bello")
    if keeps_an_old_time:
        backdate(file, "2024-05-02")
    model.reply = []
    assert home.work()["distilled"] == 1
    assert "Bello" in model.prompts[0]
    assert freshness(home, *FACTS) == ["fresh", "fresh", "stale"]


def test_copies_stay_until_their_source_is_edited(home):
    restore(home, "copied")
    home.configure(ai={"provider": "extractive"}, input_files=["notes"])
    before = entry_files(home)
    home.work()
    touch_all(home)
    home.work()
    assert entry_files(home) == before
    assert set(freshness(home, *home.slugs())) == {"fresh"}

    edit(home, "setup.md", "Tuesdays", "Mondays")
    home.work()
    assert home.entry("setup-release")["body"] == "Releases are cut on Mondays."


def test_later_readers_know_a_touched_file_by_its_bytes(home, model, monkeypatch):
    restore(home, "distilled")
    edit(home, "plain.md", "Roger", "Bello")
    model.reply = []
    home.work()
    change_readers(monkeypatch)
    touch_all(home)
    assert home.work()["calls"] == 0
    assert freshness(home, *FACTS) == ["fresh", "fresh", "stale"]


def test_later_readers_send_only_what_a_transcript_has_gained(home, model, monkeypatch):
    def say(text):
        line = {"type": "user", "sessionId": "s", "uuid": text, "message": {"role": "user", "content": text}}
        with (home.root / "notes/chat.jsonl").open("a") as stream:
            stream.write(json.dumps(line) + "\n")

    say("The dog is called Roger.")
    model.reply = [add("dog", "The dog is called Roger.")]
    home.work()
    change_readers(monkeypatch)
    monkeypatch.setattr("memhelper.sources.parts.normalize", str.upper)
    say("Lunch is at noon.")
    model.reply = []
    assert home.work()["distilled"] == 1
    assert "LUNCH IS AT NOON." in model.prompts[-1]
    assert freshness(home, "dog") == ["fresh"]


def test_facts_from_what_later_readers_leave_out_stay_fresh(home, model, monkeypatch):
    home.configure(input_files=["notes"])
    home.write("notes/kiln.md", "The kiln is hot.")
    model.reply = [add("kiln", "The kiln is hot.")]
    home.work()
    change_readers(monkeypatch)
    monkeypatch.setattr(markdown, "_outline", lambda text: [""])
    assert home.work()["calls"] == 0
    assert freshness(home, "kiln") == ["fresh"]

    edit(home, "kiln.md", "hot", "cold")
    monkeypatch.setattr(markdown, "_outline", lambda text: [text])
    model.reply = []
    home.work()
    assert freshness(home, "kiln") == ["stale"]
