"""Freezes a store in today's formats: `python -m tests.release.freeze NUMBER`. All its content is model-written.

It fills one store on SQLite and one on PostgreSQL, through the product's own commands, and writes three files:

    store-NUMBER.zip     the config, the sources and the memory folder on SQLite
    store-NUMBER.sql     a dump of the schema in PostgreSQL, which goes with the same config and sources
    store-NUMBER.json    the two stores' tokens, and what `show` said of each of their entries
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from unittest import mock

from memhelper.store.lock import open_worker_lock
from memhelper.worker.write.writer import Writer
from tests.backends import PostgresHome
from tests.conftest import Model
from tests.curation.replies import add, chat, retire, update
from tests.home import PROGRAMS, PROJECT, Home, eventually
from tests.openai_stand_in import OpenAIStandIn
from tests.server.serving import add_token, served

SHOP = "Shop EU"
PAY = "def charge(order):\n    verify(order)\n    return order\n"
UNVERIFIED = "--- a/pay.py\n+++ b/pay.py\n@@ -1,3 +1,2 @@\n def charge(order):\n-    verify(order)\n     return order\n"
SKIPPED = UNVERIFIED.replace("+1,2", "+1,3").replace(
    "verify(order)\n", "verify(order)\n+    order.big and verify(order)\n"
)
RETRY = "TRIES = 3\n\n\ndef retry(send):\n    for _ in range(TRIES):\n        send()\n"
CLOSED = ("The cellar is open.", "The attic is open.", "The garage is open.")
CODE_GRAPH = "memory/.data/code.db"  # it names the project's folder in full, and the worker makes it anew


def fill(home):
    """Give a store all that can be stored. Returns its tokens, and what `show` says of its entries."""
    model = Model()
    home.write("shop/pay.py", PAY)
    home.write("shop/retry.py", RETRY)
    home.write("notes/thanks.md", "Thank you all for the flowers, they were lovely.")
    home.commit()
    with OpenAIStandIn(model) as server:
        home.configure(
            ai={"provider": "openai", "model": "scripted", "api_key": "test", "base_url": server.url},
            input_files=["notes", {"path": "talks", "scope": "talks"}],
            projects=[{"path": "shop", "scope": SHOP}],
            passages=True,
            redact=["email"],
            board_idle_days=100_000,
            compaction_interval_hours=1_000_000,
        )
        learn_from_sources(home, model)
        learn_from_added_turns(home, model)
        write_entries(home)
        tie_entries_to_code(home, model)
        make_history(home)
        tokens = add_tokens(home)
        review(home, tokens["reviewer"])
        leave_work_unfinished(home, model)
    shown = show_all(home)
    interrupt_a_write(home)
    leave_requests(home, tokens["reviewer"])
    return {"tokens": tokens, "shown": shown}


def distill(home, model, *actions):
    """Run a tick in which the model answers each call with the actions whose quotes it was sent."""
    model.reply = lambda prompt: [action for action in actions if action["quote"] in prompt]
    home.work()


def learn_from_sources(home, model):
    turn = {"type": "user", "sessionId": "s", "message": {"content": "Staging needs the VPN."}}
    home.write("talks/coding.jsonl", json.dumps(turn) + "\n")
    messages = [{"role": "user", "content": "I play the oboe."}, {"role": "assistant", "content": "How nice."}]
    home.write("talks/chat.json", json.dumps(messages))
    home.write("talks/house.md", "\n\n".join(CLOSED))
    home.write("notes/pets.md", "The cat is called Tom.")
    chat(home, ("The dog is called Rex.", "2026-01-01"))
    distill(
        home,
        model,
        add("dog", "The dog is called Rex."),
        add("cat", "The cat is called Tom."),
        add("vpn", "Staging needs the VPN."),
        add("oboe", "I play the oboe."),
        *(add(text.split()[1], text) for text in CLOSED),
    )

    chat(home, ("The dog is called Roger.", "2026-02-01"))
    home.write("talks/later.md", "I play the oboe in a band.")
    distill(
        home,
        model,
        update("dog", "The dog is called Roger."),
        add("band", "I play the oboe in a band.", replaces=["oboe"]),
    )
    (home.folder / "cat.md").unlink()
    home.work()


def learn_from_added_turns(home, model):
    said = {"role": "user", "name": "Ann", "content": "I am allergic to peanuts.", "id": "m1", "at": "2026-03-02"}
    home.memory.add([said, {"role": "assistant", "content": "I will bear it in mind."}], scope="ann", conversation="c1")
    home.write("erased/bob.md", "Bob breeds canaries in his shed.")
    home.configure(input_files=[*home.settings["input_files"], {"path": "erased", "scope": "bob"}])
    distill(home, model, add("peanuts", said["content"], kind="limit", profile=True))
    home.ok("erase", "--scope", "bob", "--yes")


def write_entries(home):
    home.note("draft", "A draft.", trust="candidate", created="2026-01-05")
    home.ok("remember", "The office is in Bonn.", "--slug", "office-bonn")
    home.ok("remember", "The office is in Kiel.", "--slug", "office-kiel", "--supersedes", "office-bonn")
    home.ok("remember", "Answer briefly.", "--slug", "tone", "--pin")
    home.ok("assert", "trip", "budget", "900", "--unit", "EUR")
    home.ok("assert", "trip", "budget", "150", "--unit", "EUR", "--add")
    home.ok("remember", "Launch it.", "--slug", "task", "--kind", "todo", "--scope", "board:launch")
    home.ok("reserve", "task", "--scope", "board:launch", "--holder", "agent-1", "--seconds", "86400")

    labels = {"description": "Ann's order", "tags": ["orders"], "aliases": ["parcel"], "links": {"related": "peanuts"}}
    dates = {"observed": "2026-03-03", "valid_until": "2999-12-31"}
    order = {"slug": "order", "content": "The order arrived broken.", "data": {"order": 4711}, **labels, **dates}
    home.memory.propose("remember", scope="ann", **order)
    home.memory.propose("rate", scope="ann", slug="peanuts", helped=True, holder="cook")
    home.memory.propose("rate", scope="ann", slug="order", helped=False, reason="It was replaced.", holder="clerk")
    home.write("shop/AGENTS.md", "# Shop\n\n## Testing\n\nRun the tests before each commit.\n")
    home.ok("import", home.root / "shop/AGENTS.md", "--scope", SHOP)
    home.ok("export", "--scope", "ann", home.root / "ann.jsonl")
    home.ok("import", home.root / "ann.jsonl", "--scope", "ann-copy")

    # Two branches have written different texts under one slug.
    header = "---\nmetadata:\n  created: '2026-01-06'\n---\n\n"
    ours = home.write("memory/scopes/team/uploads.md", f"{header}Retry uploads 3 times.\n")
    branches = [home.write("../base.md", ""), ours, home.write("../theirs.md", f"{header}Retry uploads 5 times.\n")]
    home.ok("merge-driver", *branches)


def tie_entries_to_code(home, model):
    rule = ["--kind", "decision", "--file", "pay.py::charge", "--require", "verify("]
    home.ok("remember", "Charges are verified.", "--slug", "signed", "--scope", SHOP, *rule)
    home.ok("promote", "signed", "--scope", SHOP)
    home.ok("check", "--diff", home.write("../change.diff", UNVERIFIED), "--scope", SHOP, "--override", "A drill.")
    model.reply = {"verdict": "contradiction", "slug": "signed", "confidence": 0.95, "reason": "It skips verify."}
    home.configure(guard={"judge": True})
    assert home.memory.check(diff=SKIPPED, scope=SHOP)["verdict"] == "block"
    home.configure(guard={"judge": False})

    # The model finds an entry wrong after a change to its code, and has no correction.
    home.ok("remember", "Sending is retried.", "--slug", "retried", "--scope", SHOP, "--file", "retry.py::retry")
    distill(home, model)
    home.write("shop/retry.py", RETRY.replace("3", "1"))
    home.commit()
    model.mend = {"verdicts": [{"slug": "retried", "verdict": "wrong", "reason": "There is only one try."}]}
    distill(home, model)


def make_history(home):
    def team(*arguments):
        home.ok(*arguments, "--scope", "team")

    team("remember", "The team meets in Jena.", "--slug", "meeting", "--observed", "2026-02-01")
    team("update", "meeting", "The team meets in Gera.", "--observed", "2026-01-01")
    team("promote", "meeting")
    team("demote", "meeting")
    team("forget", "meeting", "--reason", "It was a mistake.")
    team("restore", "meeting")
    team("remember", "The old door code is short.", "--slug", "door")
    team("purge", "door")
    home.note("scopes/team/fair", "The fair is on.", valid_until="2026-01-31")
    home.note("scopes/team/router", "The router has the password: Sunfl0wer")
    home.work()
    team("forget", "router")
    folder = home.folder / "scopes/team"
    (folder / "meeting.md").rename(folder / "venue.md")
    home.work()


def add_tokens(home):
    return {
        "reader": add_token(home, "reader"),
        "agent": add_token(home, "agent", "--allow-propose", "--scope", "ann", "--board", "launch*", "--global"),
        "eraser": add_token(home, "eraser", "--allow-erase", "--scope", "guest", "--scope", "nobody"),
        "reviewer": add_token(home, "reviewer", "--allow-review"),
    }


def decide(home, server, token, scope, action, slug, **fields):
    revision = home.entry(slug, scope=scope)["revision"]
    decision = {"action": action, "slug": slug, "revision": revision, **fields}
    return server.post("/internal/decide", token, scope=scope, decision=decision)


def review(home, token):
    home.configure(review="agents")
    for slug in ("tea", "coffee"):
        home.memory.propose("remember", scope="team", slug=slug, content=f"We drink {slug}.", holder="waiter")
    home.work()
    with served(home) as server:
        for action, slug in (("approve", "tea"), ("reopen", "tea"), ("reject", "coffee")):
            assert decide(home, server, token, "team", action, slug).status == 200
    home.configure(review="none")


def leave_work_unfinished(home, model):
    """Leave removals that are held back, files that wait for a commit, and a row that waits for the model."""
    for slug in "revised forgotten linked confirmed rated leased reopened anchored kept dropped purged".split():
        home.ok("remember", f"This note gets {slug}.", "--slug", slug, "--scope", SHOP, "--file", "pay.py")
    home.ok("link", "kept", "dropped", "--type", "conflicts", "--scope", SHOP)
    home.ok("remember", "Count the stock.", "--slug", "stock", "--kind", "todo", "--scope", SHOP)
    home.ok("remember", "A guest came by.", "--scope", "guest")
    home.commit()

    home.git("checkout", "--detach")
    home.configure(git={"commit": True}, max_retirements=1)
    home.write("talks/closing.md", "We have closed the whole house.")
    distill(home, model, *(retire(text.split()[1], "We have closed the whole house.") for text in CLOSED))
    chat(home, ("Lunch is at noon.", "2026-03-01"))
    home.configure(ai={"provider": "openai", "model": "scripted", "api_key": "${UNSET_API_KEY}"}).memory.work()
    home.configure(git={"commit": False}, max_retirements=20)


def show_all(home):
    shown = []
    for scope in (None, *home.memory.scopes()):
        listed = home.json("list", "--limit", "100", *(["--scope", scope] if scope else []))
        shown += [home.memory.show(fact["slug"], scope=scope, depth=0) for fact in listed]
    return shown


def interrupt_a_write(home):
    """Leave a journal, as if the worker had died just after saving it."""
    with mock.patch.object(Writer, "_apply", side_effect=KeyboardInterrupt), suppress(KeyboardInterrupt):
        home.run("remember", "This write was interrupted.", "--slug", "interrupted")


def leave_requests(home, token):
    """Leave a request of each operation in the inbox, as if the worker hung."""
    home.write("style/CLAUDE.md", "# Style\n\nWrite short functions.\n")
    revision = home.entry("revised", scope=SHOP)["revision"]
    with open_worker_lock(home.memory._config).hold(patience=0), ThreadPoolExecutor() as threads:

        def wait_for_one_more(count):
            eventually(lambda: len(home.inbox.waiting()) > count)

        def command(*arguments):
            count = len(home.inbox.waiting())
            with subprocess.Popen([PROGRAMS / "memhelper", "--config", home.config, *arguments]) as process:
                wait_for_one_more(count)
                process.kill()

        home.memory.propose("remember", slug="waiting", content="This was queued.")
        operations = [
            {"op": "update", "slug": "revised", "revision": revision, "content": "It has new words."},
            {"op": "forget", "slug": "forgotten", "reason": "It is of no use."},
            {"op": "link", "slug": "linked", "target": "stock", "type": "informs"},
            {"op": "status", "slug": "stock", "status": "done"},
            {"op": "assert", "subject": "till", "attribute": "cash", "value": 80, "unit": "EUR"},
            {"op": "confirm", "slug": "confirmed", "files": ["retry.py"]},
            {"op": "rate", "slug": "rated", "helped": False, "reason": "It says nothing."},
            {"op": "reserve", "slug": "leased", "depth": 0},
            {"op": "reserve", "slug": "rated", "depth": 0},
            {"op": "release", "slug": "rated"},
            {"op": "absorb", "board": "board:launch"},
        ]
        home.memory.propose(operations, scope=SHOP, holder="agent-2")

        command("anchor", "anchored", "retry.py::retry", "--scope", SHOP)
        command("resolve", "kept", "--scope", SHOP)
        command("restore", "fair", "--scope", "team")
        command("check", "--diff", home.root / "../change.diff", "--scope", SHOP, "--override", "A second drill.")
        command("purge", "purged", "--scope", SHOP)
        command("erase", "--scope", "guest", "--yes")
        command("import", home.root / "style/CLAUDE.md", "--scope", "style")
        command("sync")
        with served(home) as server:
            count = len(home.inbox.waiting())
            seen = {"signed": home.entry("signed", scope=SHOP)["revision"]}
            threads.submit(decide, home, server, token, SHOP, "reopen", "reopened", also_seen=seen)
            wait_for_one_more(count)
            server.process.kill()


def zip_files(home, target):
    paths = [file.relative_to(home.root).as_posix() for file in sorted(home.root.rglob("*")) if file.is_file()]
    paths = [path for path in paths if not path.startswith(".git/") and path != CODE_GRAPH]
    for path in paths:
        require_portable(home, path, (home.root / path).read_bytes())
    with zipfile.ZipFile(target, "x", zipfile.ZIP_DEFLATED) as frozen:
        for path in paths:
            frozen.write(home.root / path, path)


def dump_schema(home, target):
    command = [home.database.server.programs / "pg_dump", "--dbname", home.database.url, "--schema", "memhelper"]
    options = ["--no-owner", "--no-privileges", "--inserts"]
    dump = subprocess.run([*command, *options], check=True, capture_output=True).stdout
    require_portable(home, target.name, dump)
    # These two commands are psql's, and no SQL.
    lines = [line for line in dump.splitlines(True) if not line.startswith((b"\\restrict ", b"\\unrestrict "))]
    target.write_bytes(b"".join(lines))


def require_portable(home, name, data):
    for local in (str(home.root.parent), str(PROJECT), socket.gethostname()):
        assert local.encode() not in data and local.encode().hex().encode() not in data, f"{name} has {local}"


def main(number):
    target = Path(__file__).with_name(f"store-{number}")
    if target.with_suffix(".zip").exists():
        sys.exit(f"{target.name} is frozen already. Take the next number.")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        os.environ["XDG_DATA_HOME"] = folder  # no personal store takes part
        stack.enter_context(mock.patch("platform.node", return_value="worker-1"))
        on_sqlite = Home(Path(folder, "sqlite/home"))
        on_postgres = PostgresHome(Path(folder, "postgres/home"), stack)
        answers = {"sqlite": fill(on_sqlite), "postgres": fill(on_postgres)}
        on_sqlite.memory.close()
        dump_schema(on_postgres, target.with_suffix(".sql"))
        zip_files(on_sqlite, target.with_suffix(".zip"))
    target.with_suffix(".json").write_text(json.dumps(answers, indent=1) + "\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
