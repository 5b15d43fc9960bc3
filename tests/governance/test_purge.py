"""A purge leaves nothing of its entry under the memory folder, and takes nothing else."""

import json
import sqlite3
from contextlib import closing

import pytest

from memhelper.model.entry import fingerprint
from tests.curation.replies import add, update
from tests.home import eventually

SLUG = "quokka-plan"
TEXT = "Ana has zymurgitis, sadly."
MARKERS = ("quokka", "zymurg")
OPENING = "This notice is confidential and is meant only for the people who are named in it. " * 2


def traces(home):
    """The files and tables that hold a marker."""
    found = []
    for file in home.folder.rglob("*"):
        name = str(file.relative_to(home.folder))
        content = file.read_bytes() if file.is_file() else b""
        if any(marker in name or marker.encode() in content for marker in MARKERS):
            found.append(name)
    return found + home.tables_with(*MARKERS)


def waiting(home):
    return home.ledger_sql("SELECT scope, text FROM pending ORDER BY id")


@pytest.fixture
def planted(home):
    home.note("keep", "Lunch is at noon.")
    home.ok("remember", TEXT, "--slug", SLUG)
    home.ok("update", SLUG, "Ana got over her zymurgitis.")
    assert traces(home)


def test_links_leases_and_receipts_lose_the_slug(home, planted):
    home.ok("remember", "An older plan.", "--slug", "older")
    home.ok("remember", "The newest plan.", "--slug", "newer")
    home.ok("link", SLUG, "older", "--type", "supersedes")
    home.ok("link", "newer", SLUG, "--type", "supersedes")
    home.ok("link", "keep", SLUG, "--type", "related")
    home.ok("update", "keep", "Lunch is at one.")  # so an archived version has the link too
    home.ok("reserve", "keep", "--holder", "bob")
    home.ok("reserve", SLUG, "--holder", "bob")
    refused = home.memory.propose("status", slug=SLUG, status="done")
    home.work()
    home.ok("purge", SLUG)
    assert home.run("purge", SLUG).status != 0
    assert traces(home) == []
    assert sorted(home.slugs()) == ["keep", "newer"]  # "older" stays superseded
    assert home.inbox.read_receipt(refused["id"])["status"] == "rejected"
    assert [lease["slug"] for lease in json.loads((home.folder / ".data/leases.json").read_text())] == ["keep"]
    home.ok("restore", "keep")
    assert home.entry("keep")["body"] == "Lunch is at noon."


@pytest.mark.parametrize("change", ["none", "edited", "twice", "no header", "name reused"])
def test_versions_under_an_earlier_name_go_too(home, change):
    home.note("keep", "Lunch is at noon.")
    if change in ("none", "edited"):
        home.ok("remember", TEXT, "--slug", "first")
    else:
        home.note("first", TEXT)
    home.ok("update", "first", "Ana is well again.")
    file = (home.folder / "first.md").rename(home.folder / "second.md")
    if change == "edited":
        file.write_text(file.read_text().replace("is well again", "has moved"))
    home.work()
    if change == "twice":
        file = file.rename(home.folder / "third.md")
    if change == "name reused":
        home.note("first", "Bo likes rowing.")
        home.ok("update", "first", "Bo likes chess.")
    home.ok("purge", file.stem)
    assert traces(home) == []
    assert ("rowing" in home.archived()) == (change == "name reused")


@pytest.mark.parametrize("what", ["deleted", "renamed", "neighbour deleted"])
def test_a_purge_just_after_a_hand_edit_leaves_nothing(home, planted, what):
    home.configure(interval_seconds=3600)
    home.note("other", "It stays.")
    home.ok("link", "keep", SLUG, "--type", "related")
    with home.worker():
        home.ok("sync")
        if what == "renamed":
            (home.folder / f"{SLUG}.md").rename(home.folder / "new.md")
            eventually(lambda: "new" in home.slugs() and SLUG not in home.slugs())
        else:
            (home.folder / f"{SLUG if what == 'deleted' else 'keep'}.md").unlink()
        home.ok("purge", "new" if what == "renamed" else SLUG)
        assert traces(home) == []
        home.ok("sync")
    assert traces(home) == []
    assert ("Lunch" in home.archived()) == (what == "neighbour deleted")


def test_a_note_that_was_deleted_just_before_can_be_restored(home, planted):
    home.configure(interval_seconds=3600)
    file = home.note("hand", "Written by hand.")
    with home.worker():
        home.ok("sync")
        file.unlink()
        home.ok("purge", SLUG)
        home.ok("sync")
        home.ok("restore", "hand")
    assert file.read_text() == "Written by hand.\n"


def test_a_commit_records_the_purge_and_then_the_ledger_forgets_the_path(home):
    home.configure(git={"commit": True}).note("keep", "Lunch is at noon.")
    home.commit()
    home.git("config", "user.name", "Test")
    home.git("config", "user.email", "test@example.com")
    home.ok("remember", TEXT, "--slug", SLUG)
    with home.worker():
        home.ok("sync")
        home.ok("forget", SLUG)
        home.ok("purge", SLUG)
        home.ok("sync")
        assert traces(home) == []
    assert "quokka" not in home.git("ls-files") + home.git("log", "-1", "--format=%B")


def test_the_models_links_and_the_record_of_compaction_lose_the_slug(home, model):
    home.write("notes/a.md", TEXT)
    home.write("notes/b.md", "Bo visits Ana on Monday.")
    visit = add("visit", f"Bo visits Ana on Monday. [[{SLUG}]]", quote="Bo visits Ana on Monday.")
    model.reply = [add(SLUG, TEXT), visit]
    home.work()
    home.ledger_sql(f"DELETE FROM compacted WHERE fingerprint = '{fingerprint(TEXT)}'")
    home.ledger_sql(f"INSERT INTO compacted VALUES ('', '{fingerprint(TEXT)}', '{SLUG}.md')")
    home.ok("purge", SLUG)
    assert traces(home) == []
    assert home.entry("visit")["body"] == "Bo visits Ana on Monday. [purged]"


@pytest.mark.parametrize("purged", [SLUG, "health"])
def test_either_side_of_a_merge_can_be_purged(home, model, purged):
    home.note(SLUG, "Ana is ill.", updated="2020-01-01")
    home.note("health", "Ana is in bed.", updated="2020-01-01")
    home.write("notes/a.md", "Ana is ill and in bed.")
    model.reply = [update("health", "Ana is ill and in bed.", replaces=[SLUG])]
    home.work()
    assert home.slugs() == ["health"]
    home.ok("purge", purged)
    assert traces(home) == []
    assert home.slugs() == ([] if purged == "health" else ["health"])


def test_a_persons_link_stays_and_is_named(home, planted):
    file = home.note("hub", f"See [[{SLUG}]].")
    assert "hub.md" in home.ok("purge", SLUG)
    assert file.read_text() == f"See [[{SLUG}]].\n"


def test_waiting_rows_lose_only_the_purged_text_and_only_in_its_scope(home, model):
    rows = [("bob", f"{TEXT} I row."), ("ana", "Ana has\nzymurgitis, sadly. I sing."), ("ana", TEXT)]
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, user TEXT, content TEXT)")
        db.executemany("INSERT INTO messages (user, content) VALUES (?, ?)", rows)
    chat = {"driver": "sqlite", "path": "chat.db", "content_columns": ["content"], "scope_column": "user"}
    home.configure(input_dbs=[chat])
    model.reply = "no JSON"
    home.memory.work()
    assert len(waiting(home)) == 3
    home.ok("remember", TEXT, "--slug", SLUG, "--scope", "ana")
    home.ok("purge", SLUG, "--scope", "ana")
    assert waiting(home) == [rows[0], ("ana", "[purged] I sing.")]


def test_another_scope_keeps_the_unredacted_copy_that_it_shares(home):
    for scope in ("ana", "bob"):
        home.note(f"scopes/{scope}/keys", "DB_PASSWORD=Xk9vT2mQz7Lp")
    for scope in ("ana", "bob"):
        home.ok("forget", "keys", "--scope", scope)
    home.ok("purge", "keys", "--scope", "ana")
    home.ok("restore", "keys", "--scope", "bob")
    assert home.entry("keys", scope="bob")["body"] == "DB_PASSWORD=Xk9vT2mQz7Lp"


@pytest.mark.parametrize(
    ("name", "later", "is_stored"),
    [
        ("b", "Bo likes chess.", True),
        ("a", "Bo likes chess.", True),
        ("b", TEXT, False),
        ("a", f"{TEXT} She rests.", False),
    ],
)
def test_only_the_purged_text_is_kept_out_not_all_that_starts_like_it(home, name, later, is_stored):
    home.configure(ai={"provider": "extractive"}, input_files=["notes"]).write("notes/a.md", OPENING + TEXT)
    home.work()
    home.ok("purge", *home.slugs())
    home.write(f"notes/{name}.md", OPENING + later)
    home.work()
    assert len(home.slugs()) == is_stored and traces(home) == []


def test_a_purge_event_of_format_version_1_keeps_its_effect(home):
    event = {"slug": "_purged", "at": "2026-08-06T07:12:44+00:00", "event": "purged"}
    event["hashes"] = [fingerprint(OPENING[:120])]
    home.write("memory/.archive/global/purged-8df74799/20260806071244-purged-000000.json", json.dumps(event))
    home.configure(ai={"provider": "extractive"}, input_files=["notes"]).write("notes/a.md", OPENING + TEXT)
    home.write("notes/b.md", "Bo likes chess.")
    home.work()
    assert home.slugs() == ["b"]


@pytest.mark.parametrize(
    ("file", "text", "quote", "added"),
    [
        ("a.md", "My diagnosis is gout since spring. Tea helps.", "diagnosis is gout", 0),
        ("a.md", "My diagnosis is gout since spring. Tea helps.", "My diagnosis is gout since spring. Tea helps.", 0),
        ("b.md", "Well, **my diagnosis** is\ngout since spring!", "is gout since spring", 0),
        ("a.md", "My diagnosis is gout since spring. Tea helps.", "Tea helps.", 1),
        ("b.md", "My diagnosis is gout no longer.", "My diagnosis is gout", 1),
    ],
)
def test_a_purged_fact_does_not_return_under_another_cut_of_its_quote(home, model, file, text, quote, added):
    home.write("notes/a.md", "My diagnosis is gout since spring.")
    model.reply = [add("illness", "The user has gout.", quote="My diagnosis is gout since spring.")]
    home.work()
    home.ok("purge", "illness")
    home.write(f"notes/{file}", text)
    model.reply = [add("health", "Something about health.", quote=quote)]
    assert home.work()["added"] == added
