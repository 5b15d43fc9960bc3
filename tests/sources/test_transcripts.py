import json
import subprocess

import pytest
import zstandard

from memhelper.sources.model import Part
from tests.code.projects import commit, git
from tests.needs import program
from tests.sources.reading import content_of, inputs, scanned, texts_of, write

TIME = "2026-03-01T10:00:00.000Z"
SAID = (
    Part("user: We use pnpm", time="2026-03-01T10:00:00+00:00", speaker="user", conversation=""),
    Part("assistant: Noted", time="2026-03-01T10:00:00+00:00", speaker="assistant", conversation=""),
)


def jsonl(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def claude(role, content, cwd="/elsewhere", **more):
    return {"type": role, "sessionId": "s", "cwd": str(cwd), "timestamp": TIME, "message": {"content": content}} | more


def codex(kind, **payload):
    return {"timestamp": TIME, "type": kind, "payload": payload}


def message(role, text):
    return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def item(kind, block, text):
    return codex("event_msg", type="item_completed", item={"type": kind, "content": [{"type": block, "text": text}]})


CONTEXT = "<environment_context><cwd>/shop</cwd></environment_context>"
MODEL_INPUT = [message("developer", "rules"), message("user", CONTEXT), message("user", "We use pnpm")]
START = [codex("session_meta", cwd="/shop"), *(codex("response_item", **line) for line in MODEL_INPUT)]
FORMS = {
    "claude": jsonl(
        {"type": "summary", "summary": "x", "leafUuid": "1"},
        claude("user", "<command-name>/clear</command-name>", "/shop"),
        claude("user", "<system-reminder>be\nnice</system-reminder>We use pnpm"),
        *(claude("user", "x", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
        claude("assistant", [{"type": "thinking", "thinking": "x"}, {"type": "tool_use", "input": {"text": "x"}}]),
        claude("user", [{"type": "tool_result", "content": [{"type": "text", "text": "x"}]}]),
        claude("user", "[Request interrupted by user]"),
        claude("system", "x"),
        claude("assistant", [{"type": "text", "text": "Noted"}]),
    ),
    "codex without envelope": jsonl(
        {"id": "1", "timestamp": TIME, "instructions": "x"}, *MODEL_INPUT, message("assistant", "Noted")
    ),
    "codex messages": jsonl(
        *START,
        codex("event_msg", type="user_message", message="We use pnpm"),
        codex("response_item", type="function_call_output", output="x"),
        codex("event_msg", type="agent_message", message="Noted"),
        codex("response_item", **message("assistant", "Noted")),
    ),
    "codex items": jsonl(
        *START,
        item("UserMessage", "text", "We use pnpm"),
        item("Reasoning", "text", "x"),
        item("AgentMessage", "Text", "Noted"),
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["t.jsonl", "t.jsonl.zst"])
def test_only_what_was_said_is_read(tmp_path, form, name):
    data = (FORMS[form] + jsonl(claude("user", "half written"))[:-9]).encode()
    data = zstandard.compress(data) if name.endswith("zst") else data
    content = content_of(tmp_path, name, data, projects=[{"path": "/shop", "scope": "shop"}])
    assert (content.parts, content.scope) == (SAID, "shop")


def test_a_long_turn_names_its_speaker_in_each_piece(tmp_path):
    texts = texts_of(tmp_path, "t.jsonl", jsonl(claude("user", "word " * 100)), max_source_bytes=100)
    assert all(text.startswith("user: ") and len(text) <= 100 for text in texts)
    assert sum(text.count("word") for text in texts) == 100


def test_the_working_folder_picks_the_scope(tmp_path):
    git = [program("git"), "-C", tmp_path / "shop", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    (tmp_path / "shop").mkdir()
    for command in (["init"], ["commit", "--allow-empty", "-m", "start"], ["worktree", "add", "../branch"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    expected = {
        "shop/src": "shop",
        "shop/api/x": "api",
        "branch": "shop",
        "branch/api": "api",
        "shopping": "rest",
        "all": None,
    }
    for number, folder in enumerate(expected):
        write(tmp_path, {f"chats/{number}.jsonl": jsonl(claude("user", "hi", tmp_path / folder))})
    projects = [{"path": "shop", "scope": "shop"}, {"path": "shop/api", "scope": "api"}, "all"]
    [source] = inputs(tmp_path, input_files=[{"path": "chats", "scope": "rest"}], projects=projects)
    assert list(scanned(source).scopes.values()) == list(expected.values())


def test_a_project_that_is_itself_a_worktree_has_the_chats_of_the_others(tmp_path):
    write(tmp_path, {"main/a.py": "", "chats/0.jsonl": jsonl(claude("user", "hi", tmp_path / "two"))})
    commit(tmp_path / "main")
    for name in ("one", "two"):
        git(tmp_path / "main", "worktree", "add", f"../{name}")
    [source] = inputs(tmp_path, input_files=["chats"], projects=[{"path": "one", "scope": "shop"}])
    assert list(scanned(source).scopes.values()) == ["shop"]


@pytest.mark.parametrize("said", ["\0".join("password: Zq7hunter22"), "API-Schlu\u0308ssel: Zq7hunter22"])
def test_a_secret_is_found_in_the_spelling_that_is_kept(tmp_path, said):
    [text] = texts_of(tmp_path, "chat.jsonl", jsonl(claude("user", said)))
    assert "[REDACTED:" in text and "hunter" not in text


@pytest.mark.parametrize(
    "said",
    [
        "The `<skill>` tag must be lower case. And we never use Redis.",
        "The <skill> tag must be lower case.\n<pre-commit-hook> is ours. And we never use Redis.",
        "Open with `<skill>`, never use Redis, and close with `</skill>`.",
        "Write `<skill>name</skill>` or\n```xml\n<skill>\nname\n</skill>\n```\nand no more.",
        "We ignore <system-reminder> tags. And we never use Redis.",
    ],
)
@pytest.mark.parametrize("added", ["", "<system-reminder>a `b`\nc</system-reminder>", "\n<skill>\na <skill> b</skill>"])
def test_a_tag_that_is_only_mentioned_stays(tmp_path, said, added):
    assert texts_of(tmp_path, "t.jsonl", jsonl(claude("user", said + added))) == [f"user: {said}"]


def test_an_unclosed_span_that_starts_a_block_is_the_clients(tmp_path):
    blocks = [" <system-reminder>cut off", "<skill>a</skill>\n<bash-stdout>cut off", "We use pnpm"]
    line = claude("user", [{"type": "text", "text": text} for text in blocks])
    assert texts_of(tmp_path, "t.jsonl", jsonl(line)) == ["user: We use pnpm"]


def queued(prompt, **more):
    return {"type": "attachment", "sessionId": "s", "attachment": {"type": "queued_command", "prompt": prompt} | more}


def command(name, arguments):
    names = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
    return claude("user", f"{names}\n<command-args>{arguments}</command-args>")


def tool_result(text, result, **more):
    return claude("user", [{"type": "tool_result", "content": text} | more], toolUseResult=result)


ANSWERS = {"questions": [], "answers": {"Which one?": "Postgres"}, "annotations": {"Which one?": {"notes": "v16"}}}
VERIFIED = {"question": "Which one?", "answer": "Postgres"}
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (queued("Use tabs", commandMode="prompt"), "Use tabs"),
        (queued([{"type": "text", "text": "Use tabs"}], origin={"kind": "human"}), "Use tabs"),
        (queued("Finished", commandMode="task-notification"), None),
        (queued("Finished", origin={"kind": "peer"}), None),
        (queued("Use tabs") | {"isSidechain": True}, None),
        (queued("Injected", type="hook_additional_context"), None),
        (command("fix", "the <b> cart\nin cents"), "/fix the <b> cart\nin cents"),
        (command("fix", ""), None),
        (command("model", "sonnet"), None),
        (tool_result("x", ANSWERS), "Q: Which one?\nA: Postgres; v16"),
        (tool_result("x", {"answers": {"Which?": ["a", "b"], "Why?": ""}}), "Q: Which?\nA: a; b"),
        (
            codex("retained_context", type="verified_answer", questions=[VERIFIED]),
            "Q: Which one?\nA: Postgres",
        ),
        (tool_result("x", {"url": "x", "answers": {"A": "tool output"}}), None),
        (tool_result(REFUSED + "Use uv\n\nNote: The user's next message may…", "x", is_error=True), "Use uv"),
        (tool_result(REFUSED + "The user wants to clarify these questions.", "x", is_error=True), None),
        (tool_result(REFUSED + "in a file that was read", "x"), None),
    ],
)
def test_the_user_also_speaks_outside_of_prompts(tmp_path, line, said):
    assert texts_of(tmp_path, "t.jsonl", jsonl(claude("system", "x"), line)) == ([f"user: {said}"] if said else [])


SESSION = "f8cd8e4e-37af-4c5b-ad54-95de1f7b4f73"
CHAT = jsonl(claude("user", "We use pnpm"))


def test_a_session_without_turns_gives_nothing(tmp_path):
    assert texts_of(tmp_path, f"{SESSION}.jsonl", jsonl({"type": "cost-state", "sessionId": SESSION})) == []


def read_and_skipped(tmp_path, root, read, skipped):
    write(tmp_path / root, {name: CHAT if name.endswith(".jsonl") else "text" for name in read + skipped})
    [source] = inputs(tmp_path, input_files=[root])
    found = scanned(source)
    assert sorted(found.ids) == sorted(f"attached:{root}/{name}" for name in read)
    return found.scan.skipped


@pytest.mark.parametrize("root", [".claude/projects", "copies"])
def test_the_side_files_of_a_transcript_are_skipped_and_counted(tmp_path, root):
    read = ["p/s1.jsonl", "p/note.md", "p/todo.txt", "p/s1/mine.md", "p/ideas/tool-results.md"]
    own = ["p/s1/tool-results/toolu_01.txt", "p/s1/subagents/agent-a1.meta.json", "p/sessions-index.json"]
    own += ["p/memory/MEMORY.md", f"expired/{SESSION}/tool-results/a.txt"]
    assert read_and_skipped(tmp_path, root, read, own) == {"chat client's own": 5}


@pytest.mark.parametrize("root", [".claude", "work-profile"])
def test_the_home_of_claude_code_gives_transcripts_and_notes(tmp_path, root):
    own = ["settings.json", "history.jsonl", "plugins/x/README.md", "debug/a.txt", "sessions/1.json", "new/a.md"]
    own += ["projects/old/memory/topic.md", "projects/p/s.meta.json", f"projects/p/{SESSION}/new/a.txt"]
    assert read_and_skipped(tmp_path, root, ["projects/p/s.jsonl", "CLAUDE.md"], own) == {"chat client's own": 9}


@pytest.mark.parametrize("root", [".codex", "work-profile"])
def test_the_home_of_codex_gives_transcripts_and_notes(tmp_path, root):
    read = ["sessions/2026/03/01/rollout-a.jsonl", "archived_sessions/rollout-b.jsonl", "AGENTS.md"]
    own = ["auth.json", "history.jsonl", "config.yaml", "log/a.txt", "memories/MEMORY.md"]
    own += ["sessions/rollout-2025-04-20-a.json"]
    assert read_and_skipped(tmp_path, root, read, own) == {"chat client's own": 6}


def test_folders_that_only_look_like_a_clients_are_read(tmp_path):
    read = ["chat.jsonl", "memory/ram.md", "auth.json", "sessions/1.md", "lab/tool-results/a.txt", "projects/a/b.json"]
    assert read_and_skipped(tmp_path, "notes", [*read, "bot/memory/MEMORY.md"], []) == {}
    assert read_and_skipped(tmp_path, "shop/.claude", ["docs/a.md"], ["settings.json"]) == {"chat client's own": 1}


def test_lock_files_are_skipped_unless_they_are_named(tmp_path):
    locks = ["package-lock.json", "web/pnpm-lock.yaml", "npm-shrinkwrap.json", "packages.lock.json", "conda-lock.yml"]
    assert read_and_skipped(tmp_path, "shop", ["package.json", "door-lock.json"], locks) == {"lock file": 5}
    assert texts_of(tmp_path, "package-lock.json", '{"name": "shop"}') == ["name: shop"]
