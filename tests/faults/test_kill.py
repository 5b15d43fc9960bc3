"""After SIGKILL at any step, the next tick ends where an undisturbed one does."""

import json
import subprocess
import sys
from pathlib import Path

from memhelper.model import dates
from memhelper.model.operations import Erase, Purge
from memhelper.store import inbox
from tests.curation.replies import add, update
from tests.governance.test_purge import SLUG, TEXT, traces
from tests.home import Home


def answer_with(home, *actions):
    home.configure(ai={"provider": "command", "command": ["cat", "reply.json"]})
    home.write("reply.json", json.dumps({"actions": actions}))


def outcome(home):
    home.work()
    events = [json.loads(file.read_text()) for file in home.folder.glob(".archive/**/*.json")]
    return {
        "entries": sorted((entry["slug"], entry["body"], entry["sources"]) for entry in home.json("list")),
        "files": sorted(file.name for file in home.folder.iterdir()),
        "events": sorted((event["slug"], event["event"]) for event in events),
        "versions": len(list(home.folder.glob(".archive/**/*.md"))),
        "receipts": [
            inbox.FolderInbox(home.folder).read_receipt(file.stem)["status"]
            for file in home.folder.glob(".data/receipts/*")
        ],
        "waiting": (inbox.FolderInbox(home.folder).waiting(), home.json("status")["pending"]),
    }


def killed_copies(home):
    subprocess.run([sys.executable, Path(__file__).with_name("killer.py"), home.root], check=True)
    copies = [Home(root).configure(**home.settings) for root in home.root.parent.glob(f"{home.root.name}-*")]
    assert len(copies) > 15
    return copies


def after_every_kill(home):
    copies = killed_copies(home)
    wanted = outcome(home)
    for copy in copies:
        assert outcome(copy) == wanted, copy.root.name
    return wanted


def test_a_distillation(home):
    home.note("dog", "The dog is called Rex.")
    home.configure(input_files=["notes"]).write("notes/a.md", "The dog is called Roger. Lunch is at noon.")
    answer_with(home, update("dog", "The dog is called Roger."), add("lunch", "Lunch is at noon."))
    result = after_every_kill(home)
    assert [slug for slug, *_ in result["entries"]] == ["dog", "lunch"] and result["events"] == [("dog", "updated")]


def test_a_merge(home):
    home.note("a", "Backups run nightly to the vault.")
    home.note("b", "Backups go to the vault nightly.")
    answer_with(home.configure(compaction_interval_hours=0), update("a", "Backups: nightly, vault.", replaces=["b"]))
    assert after_every_kill(home)["events"] == [("a", "updated"), ("b", "replaced")]


def test_an_inbox_batch(home):
    home.note("old", "To be forgotten.")
    steps = [{"op": "assert", "subject": "a", "attribute": "b", "value": 1, "mode": "add", "slug": s} for s in "xy"]
    home.memory.propose([*steps, {"op": "forget", "slug": "old"}])
    result = after_every_kill(home)
    assert [slug for slug, *_ in result["entries"]] == ["x", "y"] and result["receipts"] == ["applied"]


def test_a_deletion(home):
    file = home.note("old", "To be deleted.")
    home.note("over", "Expired.", valid_until="2020-01-01")
    home.note("kept", "Kept.")
    home.work()
    file.unlink()
    home.memory.propose("remember", content="New.")
    assert after_every_kill(home)["events"] == [("old", "deleted"), ("over", "expired")]


def test_a_purge(home):
    home.note("kept", "Lunch is at noon.")
    home.ok("remember", TEXT, "--slug", SLUG)
    home.ok("update", SLUG, "Ana got over her zymurgitis.")
    home.ok("link", "kept", SLUG)
    requests = inbox.FolderInbox(home.folder)
    request_id = requests.new_id()
    requests.leave(request_id, inbox.Request(inbox.VERSION, "person", dates.utc_stamp(), (Purge(SLUG),)))
    assert traces(home)

    copies = killed_copies(home)
    answered = [copy for copy in copies if inbox.FolderInbox(copy.folder).read_receipt(request_id)]
    assert 1 < len(answered) < len(copies)
    for copy in answered:  # a receipt means that the text is gone, even if no worker ever runs again
        assert traces(copy) == [], copy.root.name

    wanted = outcome(home)
    assert [slug for slug, *_ in wanted["entries"]] == ["kept"] and wanted["receipts"] == ["applied"] * 4
    for copy in copies:
        assert outcome(copy) == wanted, copy.root.name
        assert traces(copy) == [], copy.root.name


def test_an_erase(home):
    home.configure(passages=True).note("scopes/bob/pet", "The pet is a wombat.")
    home.note("scopes/zenobia/pet", "The pet is a quokka.")
    home.ok("forget", "pet", "--scope", "zenobia")
    home.ok("remember", "Feed the quokka at noon.", "--scope", "zenobia")
    home.memory.add("My quokka is ill.", scope="zenobia")
    home.work()
    home.memory.close()
    requests = inbox.FolderInbox(home.folder)
    request_id = requests.new_id()
    requests.leave(request_id, inbox.Request(inbox.VERSION, "person", dates.utc_stamp(), (Erase(),), "zenobia"))
    for copy in killed_copies(home):
        copy.work()
        assert inbox.FolderInbox(copy.folder).read_receipt(request_id)["report"]["removed"]["entries"] == 1
        assert copy.slugs("pet", scope="bob") == ["pet"]
        copy.memory.close()
        for path in copy.folder.rglob("*"):
            data = path.name.encode() + (path.read_bytes() if path.is_file() else b"")
            assert b"zenobia" not in data and b"quokka" not in data, path
