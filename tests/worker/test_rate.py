"""Ratings: what helped ranks a little higher, what misled comes up for review, and no entry file changes."""

import io
import json
import time

import pytest

DAY = 86_400


@pytest.fixture
def home(home):
    for slug, host in (("one", "alder"), ("two", "birch")):
        home.note(slug, f"Backups run on {host}.", updated="2024-01-01")
    home.work()
    return home


def rate(home, slug, helped, **fields):
    assert home.memory.propose("rate", slug=slug, helped=helped, **fields)["status"] == "queued"
    home.work()


def scores(home, query="backups"):
    return {fact["slug"]: fact["score"] for fact in home.memory.grab(query)}


def complaints(home):
    return {entry["slug"]: entry["warnings"] for entry in home.json("review")["misleading"]}


def test_what_helped_wins_a_tie_but_cannot_be_pumped_past_a_better_match(home):
    before = scores(home)
    _, last = before
    rate(home, last, True)
    once = scores(home)
    assert list(once)[0] == last
    for _ in range(3):
        rate(home, last, True)
    assert scores(home) == once

    for number in range(25):
        home.memory.propose("rate", slug="two", helped=True, holder=f"agent-{number}")
    home.work()
    assert 1.08 < scores(home)["two"] / before["two"] <= 1.1
    assert home.slugs("backups alder")[0] == "one"
    assert "use " in home.ok("grab", "--explain", "backups")


def test_a_rating_needs_no_review_and_stays_out_of_git_and_of_other_scopes(home):
    home.note("scopes/shop/two", "Backups run on birch.", updated="2024-01-01")
    home.configure(review="all").ok("promote", "two")
    home.commit()
    in_shop = home.memory.grab("backups", scope="shop")
    before = scores(home)
    rate(home, "two", True)
    assert scores(home)["two"] > before["two"]
    assert home.git("status", "--porcelain") == ""
    assert home.memory.grab("backups", scope="shop") == in_shop


def test_what_misled_waits_for_a_person_whatever_an_agent_says_next(home, monkeypatch):
    rate(home, "one", False, reason="Alder was retired.")
    rate(home, "one", False)
    rate(home, "one", True)
    home.memory.propose("confirm", slug="one")
    home.work()
    (warning,) = complaints(home)["one"]
    assert warning.endswith(": Alder was retired.")
    assert "retired" not in json.dumps(home.memory.grab("backups"))

    text = (home.folder / "one.md").read_bytes()
    monkeypatch.setattr("sys.stdin", io.StringIO("c\n"))
    assert "Alder was retired." in home.ok("review")
    assert complaints(home) == {}
    assert (home.folder / "one.md").read_bytes() == text


@pytest.mark.parametrize(
    "correct",
    [
        lambda home: home.note("one", "Backups run on cedar."),
        lambda home: home.ok("update", "one", "--tag", "legacy"),
        lambda home: home.ok("remember", "Backups run on cedar.", "--supersedes", "one"),
    ],
)
def test_a_correction_clears_a_complaint(home, correct):
    home.ok("rate", "one", "--misled")
    assert list(complaints(home)) == ["one"]
    correct(home)
    home.work()
    assert complaints(home) == {}


def test_ratings_outlive_the_index_and_a_rename_and_go_with_a_purge(home):
    rate(home, "one", False, reason="Alder was retired.")
    (home.folder / "one.md").rename(home.folder / "first.md")
    home.ok("sync")
    home.delete_index()
    home.ok("sync")
    assert list(complaints(home)) == ["first"]

    home.note("first", "Backups run on cedar.")
    rate(home, "two", False, reason="It contradicts: Backups run on cedar.")
    home.ok("purge", "first")
    stored = "".join(file.read_text() for file in (home.folder / ".data/ratings").iterdir())
    assert "contradicts" in stored
    assert "retired" not in stored and "cedar" not in stored


def test_a_new_entry_does_not_inherit_the_ratings_of_its_slug(home):
    rate(home, "one", True)
    home.ok("forget", "one")
    home.ok("remember", "Backups run on cedar.", "--slug", "one")
    assert "use " not in home.ok("grab", "--explain", "backups")


@pytest.mark.sqlite_only("it edits the ratings' file")
def test_disuse_counts_from_the_first_rating_and_spares_pinned_and_promoted_entries(home):
    home.note("pin", "Backups run on cedar.", updated="2024-01-01", pinned=True)
    home.note("law", "Backups run on larch.", updated="2024-01-01", trust="promoted")
    home.work()
    before = scores(home)
    rate(home, "one", True)
    assert scores(home)["two"] == before["two"]

    (file,) = (home.folder / ".data/ratings").iterdir()
    file.write_text(json.dumps(json.loads(file.read_text()) | {"since": time.time() - 400 * DAY}))
    ratios = {slug: score / before[slug] for slug, score in scores(home).items()}
    assert ratios == pytest.approx({"one": 1.05, "two": 0.95, "pin": 1, "law": 1}, abs=0.002)

    file.write_text("damaged")
    assert scores(home) == before


@pytest.mark.parametrize("fields", [{}, {"useful": True}, {"helped": "yes"}, {"helpful": True}])
def test_wrong_fields_are_answered_with_the_right_ones(home, fields):
    receipt = home.memory.propose("rate", slug="one", **fields)
    assert receipt["status"] == "rejected"
    assert "rate needs slug, helped, and may have reason" in receipt["reason"]
