"""`memhelper share` and `review` move a personal entry to the team's folder."""

import io
import os

import pytest

from memhelper.config import personal_config_file
from memhelper.together import sharing
from tests.home import Home
from tests.personal.conftest import Clone


def distilled(shop, slug, body, **metadata):
    """An entry of mine as the worker writes it from a conversation."""
    mine = Home.__new__(Home)
    mine.root = personal_config_file().parent
    source = f"file:{mine.root}/chats/4f2a.jsonl"
    evidence = [{"source": source, "quote": "ugh, Bob broke it again"}]
    mine.note(
        f"scopes/{shop.scope}/{slug}", body, sources=[source], evidence=evidence, digests=["0a1b2c3d"], **metadata
    )


def mine(shop):
    return [fact["slug"] for fact in shop.json("list") if fact.get("personal")]


def test_the_team_gets_the_lesson_and_its_anchor_and_nothing_of_mine(shop):
    distilled(shop, "my-laptop", "The laptop is slow.")
    home = os.path.expanduser("~")
    body = (
        f"Never retry in {shop.root}/src/pay.py; see {home}/notes.txt and [[my-laptop]]. "
        "Test with `[[ -f x ]]`. <private>Bob is leaving.</private>"
    )
    distilled(shop, "no-retry", body, kind="gotcha", tags=["pay"], pinned=True)
    shop.ok("anchor", "no-retry", "src/pay.py::charge")

    out = shop.ok("share", "no-retry")

    assert "memory/no-retry.md" in out
    tracked = shop.tracked_text()
    assert "Never retry in src/pay.py; see ~/notes.txt and my laptop. Test with `[[ -f x ]]`." in tracked
    for private in (
        "Bob",
        "4f2a",
        "0a1b2c3d",
        str(shop.root),
        str(personal_config_file().parent),
        shop.scope,
        "pinned",
    ):
        assert private not in tracked
    shown = shop.memory.show("no-retry")
    assert shown["anchors"] == [{"path": "src/pay.py", "symbol": "charge", "freshness": "fresh"}]
    assert (shown["entry"]["kind"], shown["entry"]["tags"]) == ("gotcha", ["pay"])
    assert mine(shop) == ["my-laptop"]
    assert shop.run("lint").status == 0
    assert "the team's already" in shop.run("share", "no-retry").err


def test_one_that_i_delete_before_its_first_commit_does_not_reach_git_through_the_archive(shop):
    shop.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    shop.ok("remember", "The office is in Leeds.", "--slug", "office")
    shop.commit()
    distilled(shop, "bob", "Bob breaks the build.")
    shop.ok("share", "bob")
    shop.git("rm", "memory/lunch.md")
    shop.git("commit", "-m", "Drop lunch")
    shop.git("clean", "--force", "memory")
    shop.ok("sync")
    assert shop.git("status", "--porcelain") == ""

    shop.ok("remember", "Tea is at five.")
    tracked = shop.tracked_text()
    assert "Lunch is at noon." in tracked and "bob" not in tracked.lower()
    shop.ok("restore", "bob")
    assert shop.entry("bob")["body"] == "Bob breaks the build."


def test_a_crash_leaves_it_in_both_where_it_is_read_once_and_sharing_again_finishes(shop, monkeypatch):
    distilled(shop, "vpn", "Staging needs the VPN.")
    with monkeypatch.context() as patch:
        patch.setattr(sharing, "_give_up", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            shop.run("share", "vpn")
    assert mine(shop) == ["personal:vpn"]
    assert [fact["slug"] for fact in shop.json("grab", "vpn")] == ["vpn"]

    shop.ok("share", "vpn")

    assert [fact["slug"] for fact in shop.json("list")] == ["vpn"]


def test_it_hides_none_of_the_teams_entries_and_revives_none_of_mine(shop):
    shop.note("port", "The admin port is closed to the internet.")
    shop.note("old-port", "The mail port is 25.")
    distilled(shop, "old-port", "The API listens on port 8000.")
    distilled(shop, "port", "The API listens on port 9000.", links={"supersedes": ["old-port"]})
    assert "superseded by port" in shop.run("share", "old-port").err

    out = shop.ok("share", "port")

    assert "The team's port stays" in out
    assert {fact["slug"] for fact in shop.json("grab", "port")} == {"port", "old-port", "port-2"}
    assert mine(shop) == []


def test_a_preference_is_copied_and_still_follows_me(shop, clone):
    shop.ok("remember", "Commits are small.", "--personal", "--kind", "preference", "--slug", "commits")

    shop.ok("share", "commits")

    assert "Commits are small." in shop.tracked_text()
    assert shop.hook("SessionStart").count("Commits are small.") == 1
    assert mine(clone("blog")) == ["commits"]


def test_it_goes_to_the_worktrees_branch_and_the_scope_of_its_code(shop, tmp_path):
    shop.configure(projects=[{"path": "src", "scope": "backend"}])
    shop.commit()
    shop.git("worktree", "add", str(tmp_path / "feature"))
    feature = Clone.__new__(Clone)
    feature.root = tmp_path / "feature"
    feature.ok("remember", "Charges are in cents.", "--personal", "--slug", "cents", "--file", "src/pay.py")

    feature.ok("share", "cents")

    anchors = feature.json("show", "cents", "--scope", "backend")["anchors"]
    assert anchors == [{"path": "pay.py", "symbol": None, "freshness": "fresh"}]
    assert "Charges are in cents." in feature.tracked_text()
    assert "(by a person: shared with the team as cents)" in shop.run("show", "cents").err
    assert shop.git("status", "--porcelain") == ""


def test_review_offers_each_of_mine_until_i_decide(shop, monkeypatch):
    for day, slug in enumerate(("shared", "kept", "forgotten", "skipped"), 1):
        distilled(shop, slug, f"This one is {slug}.", updated=f"2026-01-0{day}")
    monkeypatch.setattr("sys.stdin", io.StringIO("t\nm\nf\ns\n"))

    shop.ok("review")

    assert [fact["slug"] for fact in shop.memory.grab("")] == ["shared"]
    assert mine(shop) == ["skipped", "kept"]
    assert [fact["slug"] for fact in shop.json("review")["unshared"]] == ["skipped"]


def test_without_a_team_there_is_nobody_to_share_with(clone):
    solo = clone("solo", has_config=False)
    solo.ok("remember", "It builds with make.", "--personal", "--slug", "build")

    assert "memhelper init" in solo.run("share", "build").err
    assert mine(solo) == ["build"]
