"""`memhelper demo` shows the whole pipeline offline, in a temporary folder."""

import difflib
import sqlite3
import tempfile
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

from memhelper.cli.invocation import Handler, Invocation, say
from memhelper.cli.lines import fact_lines, tick_lines
from memhelper.config import load_config
from memhelper.console import Console

FILES = {
    "memhelper.yaml": """\
output: memory
ai: {provider: extractive}
input_files: [notes]
input_dbs: [{driver: sqlite, path: chat.db, where: {messages: "role = 'user'"}}]
projects: [{path: shop}]
""",
    "notes/operations.md": """\
# Deploys
We deploy on Tuesdays with blue-green switching, and never on a Friday.

# Backups
The database is backed up nightly at 02:30 and kept for 35 days.
""",
    "notes/team.csv": "name,role\nMira,on call for payments\nJonas,owns the search service\n",
    "shop/pay.py": """\
def charge(order):
    verify_signature(order)
    return gateway.send(order.total)
""",
}
CHAT = [
    ("user", "My dog is called Roger, and he is allergic to chicken.", "2026-03-02T09:12:00"),
    ("assistant", "Noted!", "2026-03-02T09:12:05"),
    ("user", "I moved to Lisbon for the new job.", "2026-05-17T18:40:00"),
]
QUESTIONS = ("What is the dog called?", "How long are backups kept?", "Who is on call?", "favourite opera")
UNCHECKED = "def charge(order):\n    return gateway.send(order.total)\n"
REFACTORED = """\
def _authorize(order):
    verify_signature(order)


def charge(order):
    _authorize(order)
    return gateway.send(order.total)
"""


def demo(call: Invocation) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        _write_sources(folder)
        memory = Console(load_config(folder / "memhelper.yaml"))
        say("== A folder of notes and a SQLite chat database become memories (offline: provider extractive)")
        say(*tick_lines(memory.work()))
        for file in sorted(folder.glob("memory/*.md")):
            say(f"  memory/{file.name}")
        for question in QUESTIONS:
            _answer(memory, question)
        say("\n== inject('dog food') gives this block for a prompt", memory.inject("dog food"))
        _guard_a_decision(memory, folder)


def _write_sources(folder: Path) -> None:
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    with closing(sqlite3.connect(folder / "chat.db")) as db, db:
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, role TEXT, content TEXT, created_at TEXT)")
        db.executemany("INSERT INTO messages (role, content, created_at) VALUES (?, ?, ?)", CHAT)


def _answer(memory: Console, question: str) -> None:
    say(f"\n== grab({question!r})")
    facts = memory.grab(question)
    if facts:
        say(*fact_lines(facts[0], *facts[0]["sources"]))
    else:
        say("Nothing is remembered about that.")


def _guard_a_decision(memory: Console, folder: Path) -> None:
    decision = {"op": "remember", "slug": "verify-before-charge", "kind": "decision"}
    details = {
        "content": "Every charge verifies the order's signature first.",
        "files": ["pay.py::charge" if find_spec("tree_sitter") else "pay.py"],
        "rules": [{"require": "verify_signature(", "paths": ["*.py"]}],
    }
    promotion = {"op": "trust", "slug": decision["slug"], "verdict": "promote"}
    receipt = memory.command([decision | details, promotion], scope=None)
    say(f"\n== A person anchors a decision to the code and promotes it: {receipt['status']}", str(details["content"]))
    for title, code in (("drops the check", UNCHECKED), ("moves the check into a helper", REFACTORED)):
        before = FILES["shop/pay.py"].splitlines(keepends=True)
        after = code.splitlines(keepends=True)
        result = memory.check(diff="".join(difflib.unified_diff(before, after, "a/pay.py", "b/pay.py")))
        say(f"\n== check(an edit that {title}): {result['verdict']}")
        say(*(f"  {violation['slug']}: {violation['message']}" for violation in result["violations"]))
    (folder / "shop/pay.py").write_text(REFACTORED, encoding="utf-8")
    say("\n== The refactor is applied. The memory is stale, but the change raises no doubt")
    _answer(memory, "signature of a charge")
    (folder / "shop/pay.py").write_text(UNCHECKED, encoding="utf-8")
    say("\n== The check is dropped after all, and the memory warns of it at once")
    _answer(memory, "signature of a charge")


HANDLERS = {"demo": Handler(lambda parser: None, demo)}
