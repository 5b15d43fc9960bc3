"""After SIGKILL at any step of a write, a worker on another host ends where an undisturbed one does."""

import itertools
import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from memhelper.config import load_config
from memhelper.model import dates
from memhelper.model.operations import Erase, Purge
from memhelper.store import inbox
from tests.curation.replies import add, update
from tests.home import Home


def outcome(host, request_ids):
    host.work()
    events = [json.loads(file.read_text()) for file in host.folder.glob(".archive/**/*.json")]
    config = load_config(host.config)
    requests = inbox.open_inbox(config)
    scopes = [None, *host.memory.scopes()]
    with closing(host.memory), closing(config.pools):
        return {
            "entries": [(fact["slug"], fact["body"]) for scope in scopes for fact in host.memory.entries(scope=scope)],
            "notes": sorted(file.relative_to(host.folder).as_posix() for file in host.folder.rglob("*.md")),
            "events": sorted((event["slug"], event["event"]) for event in events),
            "receipts": [requests.read_receipt(request_id)["status"] for request_id in request_ids],
            "waiting": (requests.waiting(), host.json("status")["pending"]),
        }


def without_revisions(result):
    """A version is named after its bytes, which hold the time."""
    return result | {"notes": [path.split(".")[-3] if ".archive" in path else path for path in result["notes"]]}


def after_every_kill(home, database, request_ids=(), gone=None):
    """Kill a copy of the worker at each step. One with an empty folder takes over, and then the first comes back."""
    home.memory.close()
    results = []
    command = [sys.executable, Path(__file__).with_name("killer.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        for step in itertools.count(1):
            with closing(database.copy()) as copy:
                settings = home.settings | {"database": copy.url}
                killed = Home(shutil.copytree(home.root, Path(f"{home.root}-{step}"))).configure(**settings)
                other = shutil.copytree(
                    home.root, Path(f"{home.root}-{step}b"), ignore=shutil.ignore_patterns("memory")
                )
                print(step, killed.config, file=killer.stdin, flush=True)
                status = int(killer.stdout.readline())
                for host in (Home(other).configure(**settings), killed):
                    results.append((host.root.name, without_revisions(outcome(host, request_ids))))
                    if gone:
                        files = (file for file in host.folder.rglob("*") if file.is_file())
                        assert [file for file in files if gone.encode() in file.read_bytes()] == []
                if gone:
                    assert copy.tables_with(gone) == []
            if status != -signal.SIGKILL:
                break
    assert status == 0 and step > 10
    _, wanted = results[-1]
    for name, result in results:
        assert result == wanted, name
    return wanted


def leave(home, operation, scope=None):
    config = load_config(home.config)
    requests = inbox.open_inbox(config)
    with closing(config.pools):
        request_id = requests.new_id()
        requests.leave(request_id, inbox.Request(inbox.VERSION, "person", dates.utc_stamp(), (operation,), scope))
    return request_id


def test_a_request(home, database):
    home.note("old", "To be forgotten.")
    home.work()
    steps = [{"op": "assert", "subject": "a", "attribute": "b", "value": 1, "mode": "add", "slug": s} for s in "xy"]
    queued = home.memory.propose([*steps, {"op": "forget", "slug": "old"}])
    result = after_every_kill(home, database, [queued["id"]])
    assert [slug for slug, _ in result["entries"]] == ["x", "y"] and result["receipts"] == ["applied"]


def test_a_distillation(home, database):
    home.note("dog", "The dog is called Rex.")
    home.work()
    home.configure(input_files=["notes"], ai={"provider": "command", "command": ["cat", "reply.json"]})
    home.write("notes/a.md", "The dog is called Roger. Lunch is at noon.")
    actions = [update("dog", "The dog is called Roger."), add("lunch", "Lunch is at noon.")]
    home.write("reply.json", json.dumps({"actions": actions}))
    result = after_every_kill(home, database)
    assert [slug for slug, _ in result["entries"]] == ["dog", "lunch"] and result["events"] == [("dog", "updated")]


def test_a_purge(home, database):
    home.note("kept", "Lunch is at noon.")
    home.ok("remember", "Ana has zymurgitis.", "--slug", "illness")
    home.ok("update", "illness", "Ana got over her zymurgitis.")
    assert database.tables_with("zymurg")
    result = after_every_kill(home, database, [leave(home, Purge("illness"))], gone="zymurg")
    assert [slug for slug, _ in result["entries"]] == ["kept"]


def test_an_erase(home, database):
    home.configure(passages=True).note("scopes/bob/pet", "The pet is a wombat.")
    home.ok("remember", "Feed the quokka at noon.", "--scope", "zenobia")
    home.memory.add("My quokka is ill.", scope="zenobia")
    home.work()
    result = after_every_kill(home, database, [leave(home, Erase(), "zenobia")], gone="quokka")
    assert result["entries"] == [("pet", "The pet is a wombat.")]
