import json
import random
import subprocess
import sys
import time

import pytest

from memhelper.store import inbox
from tests.home import eventually

KEY = "sk-" + "proj-" + "a1B2c3D4e5F6g7H8i9J0" * 2


def test_without_a_worker_a_request_waits_redacted(home):
    receipt = home.memory.propose("remember", content=f"Deploy with {KEY}.", slug="deploy")
    assert receipt["status"] == "queued" and "No worker" in receipt["reason"] and receipt["redacted"]
    assert home.traces("Deploy with") and not home.traces(KEY)
    assert home.work()["proposals"] == 1
    assert home.entry("deploy")["body"].startswith("Deploy with [REDACTED:")


def test_the_same_text_twice_is_one_entry_and_similar_ones_are_named(home, ask):
    first = ask("remember", content="Backups run nightly at two.", tags="Ops")
    assert ask("remember", content="Backups  run nightly at two.", tags=["db"])["slug"] == first["slug"]
    assert home.entry(first["slug"])["tags"] == ["ops", "db"]
    assert ask("remember", content="Backups run nightly at three.")["similar"] == [first["slug"]]


def test_an_update_needs_the_current_revision(home, ask):
    revision = ask("remember", content="Lunch is at noon.", slug="lunch")["revision"]
    newer = ask("update", slug="lunch", revision=revision, content="Lunch is at one.")["revision"]
    assert newer == home.memory.grab("lunch")[0]["revision"]
    assert "changed since" in ask("update", "rejected", slug="lunch", revision=revision, content="No.")["reason"]
    home.note("lunch", "Lunch is at two.")
    ask("update", "rejected", slug="lunch", revision=newer, content="No.")
    assert "Lunch is at noon." in home.archived()


def test_several_operations_apply_together_or_not_at_all(home, ask):
    operations = [
        {"op": "remember", "slug": "plan", "content": "The plan.", "kind": "plan"},
        {"op": "remember", "slug": "task", "content": "The task.", "kind": "todo"},
        {"op": "link", "slug": "task", "target": "plan", "type": "implements"},
        {"op": "status", "slug": "task", "status": "in_progress"},
    ]
    refused = ask([*operations, {"op": "forget", "slug": "nope"}], "rejected", scope="new")
    assert "Operation 5" in refused["reason"] and not (home.folder / "scopes").exists()
    assert ask(operations, scope="new")["slugs"] == ["plan", "task"]
    assert [e["slug"] for e in home.json("list", "--scope=new", "--kind=todo", "--status=in_progress")] == ["task"]


@pytest.mark.parametrize(
    ("op", "fields", "reason"),
    [
        ("remembr", {}, "Did you mean 'remember'"),
        ("remember", {}, "content"),
        ("remember", {"content": "  "}, "empty"),
        ("remember", {"content": 5}, "text"),
        ("remember", {"content": "x" * 100_001}, "100000"),
        ("remember", {"content": "x", "scpoe": "a"}, "no field 'scpoe'"),
        ("remember", {"content": "x", "trust": "promoted"}, "no field 'trust'"),
        ("remember", {"content": "x", "pinned": True}, "no field 'pinned'"),
        ("remember", {"content": "x", "slug": "task"}, "taken"),
        ("remember", {"content": "x", "valid_until": "01/02/2027"}, "ambiguous"),
        ("remember", {"content": "x", "rules": [{"paths": "*"}]}, "forbid or require"),
        ("remember", {"content": "x", "files": ["../x.py"]}, "project"),
        ("remember", {"content": "x", "scope": ""}, "scope"),
        ("update", {"slug": "task", "content": "x"}, "revision"),
        ("link", {"slug": "task", "target": "nope"}, "no entry 'nope'"),
        ("status", {"slug": "task", "status": "blocked"}, "can only become open"),
        ("assert", {"subject": "a", "attribute": "b", "value": "many", "mode": "add"}, "no number"),
        ("reserve", {"slug": "task"}, "holder"),
        *((op, {"slug": "task"}, "no operation") for op in ("approve", "trust", "purge", "resolve", "restore", "sync")),
        ([], {}, "list of 1"),
    ],
)
def test_a_bad_request_is_rejected_with_the_reason(home, ask, op, fields, reason):
    home.note("task", "The task.", kind="todo", status="done")
    assert reason in ask(op, "rejected", **fields)["reason"]
    assert home.slugs() == ["task"]


def test_a_slug_or_scope_cannot_leave_the_folder(home, ask):
    receipt = ask("remember", content="Hello.", slug="../../x", scope="../../y")
    assert home.slugs(scope="../../y") == [receipt["slug"]]
    assert {path.name for path in home.root.iterdir()} == {"memory", "memhelper.yaml"}


@pytest.mark.sqlite_only("it writes files into .data/inbox")
def test_an_unreadable_request_is_set_aside_and_holds_up_nothing(home):
    home.write(f"memory/{inbox.INBOX}/0.json", "{broken")
    home.ok("remember", "Lunch is at noon.")
    assert inbox.FolderInbox(home.folder).read_receipt("0")["status"] == "rejected"
    assert (home.folder / inbox.INBOX / "0.rejected").read_text() == "{broken"


@pytest.mark.sqlite_only("it writes files into .data/inbox")
def test_a_full_inbox_refuses(home):
    for number in range(inbox.MAX_WAITING):
        home.write(f"memory/{inbox.INBOX}/{number}.json", "")
    assert "inbox is full" in home.memory.propose("remember", content="x")["reason"]


PROPOSER = """
import sys, memhelper
memory = memhelper.Memhelper(sys.argv[1])
for number in range(200):
    slug = f"{sys.argv[2]}-{number}"
    receipt = memory.propose("assert", subject=sys.argv[2], attribute="count", value=1, mode="add", slug=slug)
    assert receipt["status"] != "rejected", receipt
"""


def test_every_request_applies_once_while_the_worker_is_killed(home):
    """A request that applied twice would be rejected the second time, as its slug is taken."""
    rng, names = random.Random(1), [f"p{number}" for number in range(8)]
    proposers = []
    for _ in range(6):
        with home.worker_process():
            before = len(list(home.folder.glob("*.md")))
            proposers = proposers or [subprocess.Popen([sys.executable, "-c", PROPOSER, home.config, n]) for n in names]
            eventually(lambda before=before: len(list(home.folder.glob("*.md"))) >= min(before + 20, 1600), 120)
            time.sleep(rng.random() / 10)
    with home.worker_process():
        assert [proposer.wait(300) for proposer in proposers] == [0] * 8
    home.work()
    receipts = [json.loads(stored) for _, stored in home.inbox.stored_receipts()]
    assert [receipt["status"] for receipt in receipts] == ["applied"] * 1600
    wanted = {f"{name}-{number}" for name in names for number in range(200)}
    assert {entry["slug"] for entry in home.json("list")} == {file.stem for file in home.folder.glob("*.md")} == wanted


def test_a_closed_todo_says_so_and_its_text_can_come_up_again(home, ask):
    ask("remember", content="Run the tests.", kind="todo", slug="t1")
    ask("status", slug="t1", status="cancelled")
    assert "Its status is cancelled." in home.memory.inject("tests")
    assert ask("remember", content="Run the tests.", kind="todo", slug="t2")["slug"] == "t2"


def test_a_repeat_takes_a_later_end_and_answers_to_the_slug_that_was_asked_for(home, ask):
    ask("remember", content="The freeze holds.", slug="freeze", valid_until="2098-01-01")
    again = {"op": "remember", "content": "The freeze holds.", "slug": "ice", "valid_until": "2099-01-01"}
    ask([again, {"op": "remember", "content": "A plan.", "links": {"informs": "ice"}}])
    shown = home.memory.show("freeze")
    assert shown["entry"]["valid_until"] == "2099-01-01" and len(shown["neighbourhood"]["links"]) == 1


def test_a_queued_confirmation_vouches_only_for_the_code_that_was_seen(home):
    code = home.configure(projects=[{"path": "shop"}]).write("shop/a.py", "x = 1\n")
    home.ok("remember", "It is one.", "--slug", "one", "--file", "a.py")
    code.write_text("x = 22\n")
    home.memory.propose("confirm", slug="one")
    code.write_text("x = 333\n")
    home.work()
    assert home.entry("one")["freshness"] == "stale"
    code.write_text("x = 22\n")
    assert home.entry("one")["freshness"] == "fresh"
