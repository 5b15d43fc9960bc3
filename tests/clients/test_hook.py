import io
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from memhelper.store.block import strip_blocks
from memhelper.text import count_tokens
from tests.clients.shop import PAY, snapshot
from tests.home import PROGRAMS


@pytest.fixture
def send(shop, user, monkeypatch):
    def send(name, **fields):
        event = {"hook_event_name": name, "session_id": "one", "cwd": str(shop.root / "src")} | fields
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))
        ran = shop.run("hook")
        assert (ran.status, ran.err) == (0, "")
        answer = json.loads(ran.out)["hookSpecificOutput"] if ran.out else {"hookEventName": name}
        assert answer.pop("hookEventName") == name and answer.get("permissionDecision", "deny") in ("deny", "ask")
        return answer

    monkeypatch.chdir(user)
    return send


def slugs(answer):
    return re.findall(r"(?m)^## (\S+)", "".join(answer.values()))


def edit(send, old, new, path="pay.py", **fields):
    given = {"file_path": str(path), "old_string": old, "new_string": new}
    return send("PreToolUse", tool_name="Edit", tool_input=given, **fields)


def test_the_brief_has_what_is_pinned_open_and_handed_over(shop, send, user):
    shop.note("tabs", "I like tabs.", pinned=True)
    shop.note("garden", "Water the beans.", kind="todo")
    shop.note("theirs", "Another project's.", scope="blog", pinned=True)
    shop.note("waiting", "Not approved.", scope="shop", kind="todo", trust="candidate")
    shop.note("vat", "Add VAT.", scope="shop", kind="todo", status="blocked")
    shop.note("shipped", "Add carts.", scope="shop", kind="todo", status="done")
    for status in ("Resolved", "closed", "FIXED", "won't fix", "complete"):
        shop.note(f"was-{status[:3]}", f"It is {status}.", scope="shop", kind="todo", status=status)
    for day in (1, 2):
        shop.note(f"day-{day}", f"Stopped on day {day}.", scope="shop", kind="handoff", updated=f"2026-01-0{day}")
    shop.work()
    before, brief = snapshot(shop.root), send("SessionStart", source="startup")
    assert slugs(brief) == ["tabs", "day-2", "vat"] and "todo, blocked" in brief["additionalContext"]
    assert strip_blocks(brief["additionalContext"]) == "" and snapshot(shop.root) == before
    assert slugs(send("SessionStart", cwd=str(user), session_id="two")) == ["tabs", "garden"]


@pytest.mark.parametrize("filler", ["Some more words. ", "これは長い文です。"])
def test_floods_and_long_entries_stay_within_the_limits(shop, send, filler):
    for number in range(30):
        shop.note(f"pin-{number}", f"Invoices {filler * 30}", pinned=True)
        shop.note(f"todo-{number}", f"Task {number}", scope="shop", kind="todo")
    shop.note("handoff", filler * 900, scope="shop", kind="handoff")
    shop.work()
    brief, found = send("SessionStart"), send("UserPromptSubmit", prompt="invoices " * 200_000, session_id="two")
    assert count_tokens(brief["additionalContext"]) <= 800 and count_tokens(found["additionalContext"]) <= 400
    assert {slug.split("-")[0] for slug in slugs(brief)} == {"pin", "todo", "handoff"}


def test_a_prompt_gets_what_is_relevant_or_nothing(shop, send):
    shop.note("polite", "Please do it, and fix things; thanks. Use a good editor.", pinned=True)
    shop.note("currency", "I count money in euros.")
    shop.note("theirs", "Money comes from ads.", scope="blog")
    shop.work()
    for prompt in ("", "ok, do it", "Thanks! Please fix it.", "paint the fence \ud83d"):
        assert send("UserPromptSubmit", prompt=prompt) == {}
    assert sorted(slugs(send("UserPromptSubmit", prompt="Please fix how we round money"))) == ["cents", "currency"]


def test_one_word_in_passing_does_not_bring_a_long_entry(shop, send):
    shop.note("providers", "Logins are shared, and haiku is a model. " + "Servers answer requests. " * 30)
    shop.work()
    for prompt, expected in {
        "a haiku about autumn": [],
        "the haiku model is slow": ["providers"],
        "which provider is cheap?": ["providers"],
        "restart the server tonight": ["providers"],
        "login?": ["providers"],
    }.items():
        assert slugs(send("UserPromptSubmit", prompt=prompt, session_id=prompt)) == expected


@pytest.mark.parametrize("session", ["one", "../../x", "a\0b" * 999, 7], ids=["plain", "path", "long", "number"])
def test_a_revision_is_told_once_until_the_context_is_lost(shop, send, user, session):
    def ask(**fields):
        return slugs(send("UserPromptSubmit", prompt="money", **{"session_id": session} | fields))

    assert (ask(), ask(), ask(session_id="other"), ask(agent_id="sub")) == (["cents"], [], ["cents"], ["cents"])
    for source, expected in (("resume", []), ("compact", ["cents"]), ("clear", ["cents"])):
        send("SessionStart", source=source, session_id=session)
        assert ask() == expected
    shop.note("cents", "Money is now mills.", scope="shop")
    shop.work()
    assert (ask(), ask()) == (["cents"], [])
    assert [file.name for file in user.rglob("*") if file.is_file()] == ["conversations.db"]


def test_the_cache_is_pruned_and_may_be_damaged_or_unusable(send, user, monkeypatch):
    def ask():
        return slugs(send("UserPromptSubmit", prompt="money"))

    ask()
    (file,) = user.rglob("conversations.db")
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE told SET at = at - 31 * 86400")
    assert (ask(), ask()) == (["cents"], [])
    file.write_bytes(b"rubbish" * 999)
    assert (ask(), ask()) == (["cents"], [])
    monkeypatch.setenv("XDG_CACHE_HOME", str(file))
    assert ask() == ["cents"]


def patch(*lines):
    return "apply_patch", {"command": "\n".join(("*** Begin Patch", *lines, "*** End Patch"))}


def steps(*pairs):
    return "MultiEdit", {"file_path": "pay.py", "edits": [{"old_string": a, "new_string": b} for a, b in pairs]}


@pytest.mark.parametrize(
    ("call", "is_denied"),
    [
        (steps(("int(", "float(")), True),
        (steps(("int(", "float("), ("float(", "round(")), False),
        (steps(("    verify", "    # verify")), True),
        (steps(("    verify_signature()\n", ""), ("def ", "def helper():\n    verify_signature()\n\ndef ")), False),
        (steps(("not in the file", "float(x)")), True),
        (("Write", {"file_path": "new folder/ü.py", "content": "x = float(1)"}), True),
        (("Write", {"file_path": "pay.py", "content": ""}), True),
        (("Write", {"file_path": "pay.py", "content": PAY}), False),
        (("Write", {"file_path": "../plot.py", "content": "x = float(1)"}), False),
        (("Write", {"file_path": "../../src/pay.py", "content": "x = float(1)"}), False),
        (("Bash", {"command": "echo 'float('"}), False),
        (
            patch("*** Update File: pay.py", "@@ def charge(cents):", "-    return int(cents)", "+    return float(1)"),
            True,
        ),
        (patch("*** Update File: pay.py", "-    verify_signature()", "@@", "+verify_signature()"), False),
        (patch("*** Update File: pay.py", "@@", " def charge(cents):", "-    verify_signature()"), True),
        (patch("*** Add File: a.py", "+a = 1", "*** Add File: b.py", "+b = float(1)"), True),
        (patch("*** Update File: pay.py", "*** Move to: till.py", "@@", "+# moved"), False),
        (patch("*** Delete File: pay.py"), True),
    ],
)
def test_only_an_edit_that_breaks_a_promoted_decision_is_denied(shop, send, call, is_denied):
    shop.write("src/pay.py", PAY.replace("\n", "\r\n"))
    for _ in range(2):
        answer = send("PreToolUse", tool_name=call[0], tool_input=call[1])
        assert ("breaks cents" in answer.get("permissionDecisionReason", "")) == is_denied
        assert answer.get("permissionDecision") == ("deny" if is_denied else None)


def test_advice_and_anchored_memories_come_once(shop, send):
    shop.note("quiet", "No printing.", scope="shop", rules=[{"forbid": "print("}])
    shop.ok(
        "remember", "Cards are charged twice on retry.", "--slug", "retry", "--scope", "shop", "--file", "src/pay.py"
    )
    answer = edit(send, "return", "print(1); return")
    assert "src/pay.py:3 breaks quiet" in answer["additionalContext"] and "permissionDecision" not in answer
    assert slugs(answer)[0] == "quiet" and "retry" in slugs(answer)
    assert edit(send, "return", "print(1); return") == {}
    assert slugs(send("UserPromptSubmit", prompt="Tidy pay.py.", session_id="two")) == ["retry"]


def test_an_edit_brings_the_entries_that_name_its_file(shop, send):
    shop.note("owner", "Ask Ana before you touch src/pay.py.", scope="shop")
    shop.note("namesake", "The old one is legacy/pay.py, and we pay for it.", scope="shop")
    shop.work()
    assert slugs(edit(send, "int(", "round(")) == ["cents", "owner"]


def test_a_worktree_counts_as_its_project_and_another_project_does_not(shop, send, tmp_path, user):
    shop.commit()
    shop.git("worktree", "add", str(tree := tmp_path / "tree"))
    (blog := tmp_path / "blog").mkdir()
    shop.configure(projects=[*shop.settings["projects"], {"path": str(blog), "scope": "blog"}])
    (tree / "src/other.py").write_text("verify_signature()\n")
    assert slugs(send("UserPromptSubmit", prompt="money", cwd=str(tree))) == ["cents"]
    assert edit(send, "int(", "float(", tree / "src/pay.py", cwd=str(tree))["permissionDecision"] == "deny"
    assert edit(send, "float(", "eval(", tree / "memory/cents.md", cwd=str(tree))["permissionDecision"] == "ask"
    assert "permissionDecision" not in edit(send, "verify_signature()", "", tree / "src/pay.py")
    assert edit(send, "verify_signature()", "", shop.root / "src/pay.py", cwd=str(user))["permissionDecision"] == "deny"
    assert edit(send, "int(", "float(", shop.root / "src/pay.py", cwd=str(blog), session_id="two") == {}
    assert send("UserPromptSubmit", prompt="money", cwd=str(blog), session_id="two") == {}


@pytest.mark.parametrize(
    ("arguments", "given"),
    [
        ("hook", b""),
        ("hook", b"\xff[1"),
        ("hook", b"[" * 99999),
        ("hook", b'{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": 5}'),
        ("hook", b'{"hook_event_name": "SessionStart", "cwd": 5}'),
        ("hook --config gone.yaml", b'{"hook_event_name": "SessionStart"}'),
        ("hook --scope=", b'{"hook_event_name": "SessionStart"}'),
        ("hook --unknown", b"{}"),
        ("--unknown x hook --config", b"{}"),
    ],
    ids=range(9),
)
def test_its_own_failure_never_blocks(home, arguments, given):
    done = subprocess.run([PROGRAMS / "memhelper", *arguments.split()], input=given, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"") and b"memhelper" in done.stderr


def test_hooks_side_by_side_tell_it_once_and_import_nothing_heavy(shop):
    shop.write("event", json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "one", "prompt": "money"}))
    command = f'"{sys.executable}" -X importtime "{PROGRAMS}/memhelper" hook < event & '
    done = subprocess.run(command * 3 + "wait", shell=True, capture_output=True, text=True)
    assert done.stdout.count("## cents") == 1
    assert not re.search(r"\| +(numpy|openai|mcp|sqlalchemy|networkx|filelock|tomlkit|tree_sitter)\b", done.stderr)


def test_a_file_with_a_decomposed_name_is_guarded(shop, send):
    file = shop.write("tools/cafe\u0301.py", "PRICE = 1\n")
    shop.note("menu", "No floats.", scope="shop", trust="promoted", rules=[{"forbid": "float(", "paths": ["café.py"]}])
    shop.work()
    assert edit(send, "1", "float(1)", file).get("permissionDecision") == "deny"


NOTES = {
    "dog": "My dog is called Roger.",
    "cat": "The neighbour's cat is called Tom.",
    "job": "I work at Acme.",
    "secrets": "Never commit secrets.",
    "timezones": "Keep in mind that the servers run on UTC.",
    "commits": "Keep commits small.",
    "migrations": "Run the migrations before going live.",
    "runbook": "See the runbook when nothing else helps.",
    "user-language": "The user prefers British English.",
    "backups": "Backups happen at night.",
    **{f"release-{step}": f"We deploy after the {step}." for step in ("review", "build", "tag", "smoke")},
}


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        *((prompt, []) for prompt in ("never mind", "keep going", "run it again", "see above", "what happened?")),
        ("the user clicks the button and nothing happens", []),
        ("it does not work", []),
        ("the deploy button has an ugly colour", []),  # one word of several, and common here
        ("the smoke deploy is slow", ["release-smoke"]),
        ("is British spelling right in this heading?", ["user-language"]),
        ("translate the footer into another language", ["user-language"]),
        ("what is my dog called?", ["dog"]),
        ("where do I work?", ["job"]),
        ("run the migratoins", ["migrations"]),
        ("how do we deploy?", ["release-build", "release-review", "release-smoke", "release-tag"]),
    ],
)
def test_a_short_note_needs_more_than_one_everyday_word(shop, send, prompt, expected):
    for slug, body in NOTES.items():
        shop.note(slug, body, scope="shop")
    shop.work()
    assert sorted(slugs(send("UserPromptSubmit", prompt=prompt))) == expected


@pytest.mark.parametrize(
    ("note", "prompt"),
    [
        ("My dog is called Roger.", "what is my dog called?"),
        ("We deploy with make ship.", "how do we deploy?"),
        ("Die Verträge liegen in der Ablage, nicht auf dem Tisch.", "Wo ist der Vertrag für die Wohnung?"),
        ("请求超时是三十秒。", "超时是多少?"),
    ],
)
def test_a_plain_question_gets_the_only_note(shop, send, note, prompt):
    shop.ok("remember", note)
    assert note in send("UserPromptSubmit", prompt=prompt)["additionalContext"]


def test_an_edit_of_a_promoted_entry_needs_the_users_word(shop, send):
    def decision(tool, given):
        return send("PreToolUse", tool_name=tool, tool_input=given).get("permissionDecision")

    file, plain, promoted = str(shop.folder / "cents.md"), shop.note("plain", "Text."), "---\ntrust: promoted\n---\nx"
    assert decision("Write", {"file_path": file, "content": "Anything goes."}) == "ask"
    for old in ("float(", "not in the file"):
        assert edit(send, old, "eval(", file)["permissionDecision"] == "ask"
    assert decision("Write", {"file_path": "../memory/new.md", "content": promoted}) == "ask"
    assert decision(*patch(f"*** Delete File: {file}")) == "deny"
    assert decision(*patch(f"*** Update File: {plain}", f"*** Move to: {file}", "@@", "+More.")) == "deny"
    assert decision("Write", {"file_path": str(plain), "content": "Other text."}) is None
    assert decision("Write", {"file_path": "../docs/example.md", "content": promoted}) is None


def test_the_guard_works_from_a_folder_that_is_gone(shop, send, tmp_path, monkeypatch):
    for gone in (shop.root / "build/out", tmp_path / "tree"):
        assert edit(send, "int(", "float(", shop.root / "src/pay.py", cwd=str(gone))["permissionDecision"] == "deny"
    assert edit(send, "int(", "float(", "pay.py", cwd=str(shop.root / "src/gone"))["permissionDecision"] == "deny"
    gone.mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert edit(send, "int(", "float(", shop.root / "src/pay.py", cwd=str(gone))["permissionDecision"] == "deny"


def test_a_prompt_meets_a_passage_of_a_source_once(shop, send):
    shop.write("notes/ops.md", "# Backups\n\nSnapshots of the ledger go to the Frankfurt bucket every night.")
    shop.configure(input_files=["notes"], passages=True).work()
    prompt = "Which bucket do the ledger snapshots go to?"
    assert "Frankfurt bucket" in send("UserPromptSubmit", prompt=prompt)["additionalContext"]
    assert send("UserPromptSubmit", prompt=prompt) == {}
