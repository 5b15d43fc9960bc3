import sqlite3
from contextlib import closing

import pytest

from memhelper.worker.curation.details import details
from tests.curation.replies import add, chat, retire, update

FULL = "Backups of db_main run at 02:30 since 2024-01-05 to https://s3.example/b, see [[ops]]."


@pytest.fixture(autouse=True)
def always_due(home, model):
    home.configure(compaction_interval_hours=0)


def twins(home, first="Backups run nightly to the vault.", second="Backups go to the vault nightly.", **newer):
    home.note("a", first, updated="2024-01-01", sources=["x:1"], evidence=[{"source": "x:1", "quote": "one"}])
    fields = {"updated": "2025-01-01", "sources": ["x:2"], "evidence": [{"source": "x:2", "quote": "two"}]}
    home.note("b", second, **fields | newer)


def test_a_merge_unites_evidence_keeps_links_and_can_be_undone(home, model):
    twins(home)
    home.note("plan", "See [[b]].")
    model.reply = [update("a", "Backups go to the vault every night.", replaces=["b"])]
    assert home.work()["compacted"] == 1
    shown = home.memory.show("b")
    assert shown["entry"]["slug"] == "a" and shown["entry"]["sources"] == ["x:1", "x:2"]
    assert [each["quote"] for each in shown["evidence"]] == ["one", "two"]
    assert [each["slug"] for each in shown["neighbourhood"]["entries"]] == ["plan"]
    assert sorted(item["event"] for item in shown["history"]) == ["replaced", "updated"]
    home.ok("restore", "b")
    assert home.entry("b")["body"] == "Backups go to the vault nightly."


def test_the_cost_follows_the_change(home, model):
    for topic in ("apple pear plum", "iron zinc lead", "oak elm ash"):
        home.note(topic[:3], f"{topic} one")
        home.note(topic[:3] + "2", f"{topic} two")
    home.note("alone", "Nothing is like this.")
    assert home.work()["calls"] == 1
    assert model.prompts[0].count("<memory ") == 6 and "alone" not in model.prompts[0]
    assert home.work()["calls"] == 0
    home.note("oak3", "oak elm ash three")
    assert home.work()["calls"] == 1 and "iron" not in model.prompts[-1]


def test_clusters_are_bounded(home, model):
    for number in range(40):
        home.note(f"n{number}", f"The server in the rack has number {number}.")
    home.work()
    assert max(prompt.count("<memory ") for prompt in model.prompts) <= 8


@pytest.mark.parametrize("lost", ["db_main", "02:30", "2024-01-05", "https://s3.example/b", "[[ops]]"])
def test_a_merge_that_loses_a_detail_is_refused(home, model, lost):
    twins(home, FULL, "Backups of db_main run at night.")
    model.reply = [update("a", FULL.replace(lost, "it"), replaces=["b"]), retire("a")]
    assert home.work()["refused"] == 2
    assert home.entry("a")["body"] == FULL and home.entry("b")["slug"] == "b"


def test_a_merge_may_not_invent_or_be_junk(home, model):
    twins(home)
    model.reply = [update("a", text, replaces=["b"]) for text in ("Backups run at 3 to the vault.", "Error: quota")]
    assert home.work()["refused"] == 2


@pytest.mark.parametrize(
    ("kept", "newer", "merges"), [("6432", "2025-01-01", 1), ("5432", "2025-01-01", 0), ("6432", "2024-01-01", 0)]
)
def test_a_correction_must_rest_on_newer_evidence(home, model, kept, newer, merges):
    twins(home, "The database port is 5432.", "The database port is 6432.", updated=newer)
    model.reply = [add("port", f"The database port is {kept}.", replaces=["a", "b"])]
    assert home.work()["compacted"] == 2 * merges


@pytest.mark.parametrize("protection", [{"pinned": True}, {"trust": "promoted"}])
def test_protected_entries_stay(home, model, protection):
    twins(home, **protection)
    before = (home.folder / "b.md").read_bytes()
    model.reply = [
        update("a", "Backups run to the vault.", replaces=["b"]),
        retire("b"),
        update("b", "Backups, vault."),
    ]
    assert home.work()["refused"] == 3 and (home.folder / "b.md").read_bytes() == before


def test_the_last_of_a_cluster_is_never_retired(home, model):
    twins(home)
    model.reply = [retire("a"), retire("b")]
    home.work()
    assert home.slugs() == ["b"]


def test_exact_repeats_merge_without_the_model(home):
    twins(home, "Backups run nightly.", "Backups  run nightly.")
    report = home.work()
    assert (report["compacted"], report["calls"], home.slugs()) == (1, 0, ["a"])


def test_boards_and_other_scopes_are_left_alone(home):
    for folder in ("", "scopes/x/"):
        home.note(f"{folder}a", "Backups run nightly.")
    for name in "cd":
        home.note(name, "Backups run nightly.", scope="board:x")
    report = home.work()
    assert (report["compacted"], report["calls"]) == (0, 0)


def test_compaction_waits_for_its_interval_and_its_pause_query(home, model):
    twins(home)
    assert home.configure(compaction_interval_hours=24).work()["calls"] == 0
    chat(home, "busy", compaction_pause_when="SELECT COUNT(*) FROM messages", where={"messages": "0"})
    assert home.configure(compaction_interval_hours=0).work()["calls"] == 0
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        db.execute("DELETE FROM messages")
    assert home.work()["calls"] == 1


def test_a_scan_only_marks_conflicts(home, model):
    twins(home)
    home.configure(compaction_interval_hours=24)
    model.reply = [update("a", "Backups, vault.", replaces=["b"], conflicts=["b"])]
    ((first, second),) = home.json("conflicts", "--scan")
    assert {first["body"], second["body"]} == {"Backups run nightly to the vault.", "Backups go to the vault nightly."}


def test_details_are_what_a_reader_could_not_guess():
    text = "Use `make ci`, --force, src/a.py, getUser, v2.1 and C++ for 1,200 well-known users, e.g. at -5 degrees."
    assert {detail.text for detail in details(text)} == {
        *("make ci", "--force", "src/a.py", "getUser", "v2.1", "C++", "1200", "-5")
    }


def test_the_older_fact_cannot_win_and_an_unrelated_one_is_not_retired(home, model):
    twins(home, "Anna has a severe peanut allergy.", "Anna has a severe dislike of Berlin.")
    model.reply = [update("a", "Anna has a severe peanut allergy.", replaces=["b"]), retire("a")]
    assert home.work()["refused"] == 2


def test_notes_that_differ_by_their_file_names_are_left_to_the_model(home):
    for host in ("web1", "web2"):
        home.note(host, "Runs Debian 12 and nginx.")
    assert home.work()["compacted"] == 0


def test_links_to_a_retired_repeat_resolve_and_a_restored_one_stays(home, model):
    twins(home, "Backups run nightly.", "Backups run nightly to the vault.")
    model.reply = [retire("a")]
    home.work()
    assert home.entry("a")["slug"] == "b"
    home.ok("restore", "a")
    home.work()
    assert sorted(home.slugs()) == ["a", "b"]


def test_under_review_all_a_merge_waits_for_approval(home, model):
    twins(home.configure(review="all"))
    model.reply = [update("a", "Backups go to the vault every night.", replaces=["b"])]
    home.work()
    assert sorted(home.slugs()) == ["a", "b"] and home.work()["calls"] == 0
    home.ok("approve", "a-2")
    assert home.slugs() == ["a-2"]


def test_a_cluster_with_bad_replies_is_given_up(home, model):
    twins(home)
    model.reply = "I cannot."
    assert [home.memory.work()["calls"] for _ in range(3)] == [1, 1, 0]


def test_an_entry_with_private_text_is_not_merged_away(home, model):
    twins(home, second="Backups go to the vault nightly. <private>PIN 4711</private>")
    model.reply = [update("a", "Backups go to the vault every night.", replaces=["b"])]
    assert home.work()["refused"] == 1
    assert "<private>PIN 4711</private>" in (home.folder / "b.md").read_text()
    assert "4711" not in "".join(model.prompts)
