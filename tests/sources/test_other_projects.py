"""Which conversations an input reads, and which it withholds as another project's."""

import json
import shutil
import sqlite3
from contextlib import closing
from unittest import mock

import pytest

from memhelper.sources.capture.clients import capture_inputs
from memhelper.sources.conversations import coding
from tests.code.projects import commit, git
from tests.curation.replies import add
from tests.home import Home
from tests.sources.chats import OpenCode, claude_says, codex_says


@pytest.fixture
def chats(tmp_path):
    return tmp_path / "chats"


@pytest.fixture
def mine(tmp_path, home, chats):
    """A store outside the repository `home`, which captures its conversations."""
    home.commit()
    inputs = [{"path": str(chats), "capture": True, "passages": True}]
    return Home(tmp_path / "mine").configure(input_files=inputs, projects=[{"path": str(home.root), "scope": "shop"}])


def repository(folder):
    folder.mkdir(parents=True)
    (folder / "a.py").write_text("")
    commit(folder)
    return folder


def said(store, scope=None):
    return sorted(fact["body"] for fact in store.memory.grab("topic", 100, scope=scope))


def stored_bytes(store):
    return b"".join(file.read_bytes() for file in store.folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("says", [claude_says, codex_says])
def test_only_the_projects_conversations_are_captured(tmp_path, home, mine, chats, says):
    home.git("worktree", "add", "../branch")
    folders = {
        "root": home.root,
        "subfolder": home.root / "src/deleted",
        "worktree": tmp_path / "branch",
        "sibling": repository(tmp_path / "home-api"),
        "nested": repository(home.root / "vendor/lib"),
        "above": tmp_path,
    }
    for name, folder in folders.items():
        says(chats / f"{len(name)}{name[0]}.jsonl", folder, f"topic {name}")
    (chats / "notes.md").write_text("topic note")

    assert mine.work()["withheld"] == []
    assert said(mine, "shop") == ["topic root", "topic subfolder", "topic worktree"]
    assert said(mine) == []
    assert b"topic sibling" not in stored_bytes(mine) and b"topic nested" not in stored_bytes(mine)
    assert "skipped 3 of other projects" in mine.ok("status")


def test_a_submodule_belongs_to_the_project(tmp_path, home, mine, chats):
    home.git("-c", "protocol.file.allow=always", "submodule", "add", str(repository(tmp_path / "lib")), "lib")
    claude_says(chats / "a.jsonl", home.root / "lib", "topic submodule")
    mine.work()
    assert said(mine, "shop") == ["topic submodule"]


def test_a_deleted_checkout_stays_with_its_repository(tmp_path, home, mine, chats):
    home.git("remote", "add", "origin", "git@example.com:shop.git")
    for name in ("removed", "unpruned"):
        home.git("worktree", "add", f"../{name}")
    claude_says(chats / "a.jsonl", tmp_path / "removed", "topic early")
    claude_says(chats / "b.jsonl", repository(home.root / "lib"), "topic nested")
    mine.work()

    claude_says(chats / "a.jsonl", tmp_path / "removed", "topic late")
    claude_says(chats / "c.jsonl", tmp_path / "unpruned/src", "topic unpruned")
    codex_says(chats / "d.jsonl", tmp_path / "never-seen", "topic remote", remote="git@example.com:shop.git")
    codex_says(chats / "e.jsonl", tmp_path / "home-2", "topic other", remote="git@example.com:other.git")
    home.git("worktree", "remove", "../removed")
    shutil.rmtree(tmp_path / "unpruned")
    shutil.rmtree(home.root / "lib")
    mine.work()
    assert said(mine, "shop") == ["topic early", "topic late", "topic remote", "topic unpruned"]


def test_another_projects_transcript_is_read_no_further_than_its_folder(tmp_path, mine, chats):
    for number in range(50):
        claude_says(chats / "a.jsonl", tmp_path / "other", f"turn {number}")
    with mock.patch.object(coding, "working_folder", wraps=coding.working_folder) as looked_at:
        mine.work()
    assert looked_at.call_count == 1


def test_our_requests_are_not_captured_where_a_command_has_passed_them_to_an_agent(tmp_path, home, model, mine, chats):
    for text in ("The topic of the week is tea.", "The topic of the week is coffee."):
        home.write("notes/week.md", text)
        model.reply = [add("week", text)] if "tea" in text else []
        home.work()
    home.ok("remember", "The topic of the week is never announced.")
    home.ok("remember", "The topic of the week is never announced early.")
    home.configure(compaction_interval_hours=0).work()
    prompts = model.prompts + model.mend_prompts
    assert {prompt.split("\n\n")[1].split()[0] for prompt in model.prompts} == {"Existing", "Memories:"}
    assert model.mend_prompts

    opencode = OpenCode(tmp_path / "opencode.db")
    for number, prompt in enumerate(prompts):
        claude_says(chats / f"a{number}.jsonl", home.root, prompt)
        claude_says(chats / f"b{number}.jsonl", home.root, json.dumps({"task": "mend", "system": "", "prompt": prompt}))
        codex_says(chats / f"c{number}.jsonl", home.root, f"You keep a memory.\n\n{prompt}")
        opencode.session(f"ses_{number}", home.root)
        opencode.message(f"ses_{number}", "user", {"text": prompt})
    claude_says(chats / "mine.jsonl", home.root, "Changes:\nthe topic")
    inputs = [{"path": str(path), "capture": True, "passages": True} for path in (chats, opencode.file)]
    mine.configure(input_files=inputs).work()
    claude_says(chats / "a0.jsonl", home.root, "topic answered", role="assistant")
    mine.work()
    assert said(mine, "shop") == ["Changes:\nthe topic"]


def test_a_client_that_has_not_run_yet_is_no_problem(tmp_path, mine, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("CODEX_HOME", "/elsewhere")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    assert capture_inputs("codex")[0]["path"] == "/elsewhere/sessions"
    assert capture_inputs("claude")[0]["path"] == "~/.claude/projects"
    mine.configure(input_files=capture_inputs("claude") + capture_inputs("opencode")).work()


def test_a_fact_outlasts_the_transcript_that_its_client_clears_away(home, model, mine, chats):
    mine.configure(ai=home.settings["ai"])
    claude_says(chats / "a.jsonl", home.root, "Never retry in refresh.")
    model.reply = [add("retry", "Never retry in refresh.")]
    mine.work()
    (chats / "a.jsonl").unlink()
    mine.work()
    assert mine.entry("retry", scope="shop")["warnings"] == []


def test_opencode_gives_what_was_said_in_the_projects_sessions(tmp_path, home, mine):
    opencode = OpenCode(tmp_path / "opencode.db")
    opencode.session("ses_1", home.root)
    opencode.session("ses_2", tmp_path / "other")
    opencode.session("ses_3", home.root, parent="ses_1")
    opencode.message("ses_1", "user", {"text": "topic asked"}, {"text": "topic injected", "synthetic": True})
    question = {"input": {"questions": [{"question": "topic which?"}]}, "metadata": {"answers": [["Redis"]]}}
    refusal = "The user rejected permission to use this specific tool call with the following feedback: topic no"
    opencode.message(
        "ses_1",
        "assistant",
        {"type": "reasoning", "text": "topic thought"},
        {"type": "tool", "tool": "memhelper_grab", "state": {"output": "topic recalled"}},
        {"type": "tool", "tool": "question", "state": question},
        {"type": "tool", "tool": "bash", "state": {"error": refusal}},
        {"text": "topic answered", "time": {"start": 1, "end": 2}},
        {"text": "topic stream", "time": {"start": 3}},
    )
    opencode.message("ses_1", "assistant", {"text": "topic summary"}, summary=True)
    opencode.message("ses_2", "user", {"text": "topic other"})
    opencode.message("ses_3", "user", {"text": "topic subagent"})
    mine.configure(input_files=[{"path": str(opencode.file), "capture": True, "passages": True}]).work()
    assert said(mine, "shop") == ["Q: topic which?\nA: Redis", "topic answered", "topic asked", "topic no"]

    assert mine.work()["sources"] == 0
    opencode.message("ses_1", "user", {"text": "topic later"})
    assert mine.work()["sources"] == 1
    assert "topic later" in said(mine, "shop")

    with closing(sqlite3.connect(opencode.file)) as db:
        db.execute("DROP TABLE part")
    assert "cannot be read as OpenCode's database" in mine.memory.work()["problems"][0]


@pytest.mark.parametrize(
    ("in_git", "projects"), [(True, []), (True, ["."]), (True, [{"path": "src", "scope": "src"}]), (False, ["."])]
)
def test_a_projects_folder_takes_in_no_other_projects_conversation(tmp_path, home, model, chats, in_git, projects):
    if in_git:
        home.commit()
    home.write("src/a.py", "")
    home.configure(input_files=[str(chats)], projects=projects, passages=True)
    claude_says(chats / "a.jsonl", home.root, "topic ours")
    claude_says(chats / "b.jsonl", tmp_path / "other", "topic theirs")
    notice = f"withheld 1 transcript of other projects ({tmp_path / 'other'})"
    assert home.json("sync", "--dry-run")["parts"] == 1
    for command in (["sync", "--dry-run"], ["sync"], ["status"], ["doctor"]):
        assert home.run(*command).out.count(notice) == 1
    assert said(home) == ["topic ours"]
    assert "topic theirs" not in json.dumps(model.prompts) and b"topic theirs" not in stored_bytes(home)

    home.configure(input_files=[{"path": str(chats), "scope": "rest"}])
    assert home.work()["withheld"] == []
    assert "topic theirs" in said(home, "rest")


@pytest.mark.parametrize("scope", [None, "${EMPTY}", " "])
def test_an_empty_scope_names_none_for_other_projects(tmp_path, home, chats, monkeypatch, scope):
    monkeypatch.setenv("EMPTY", "")
    home.commit()
    claude_says(chats / "a.jsonl", tmp_path / "other", "topic theirs")
    home.configure(input_files=[{"path": str(chats), "scope": scope}], ai={"provider": "extractive"})
    assert home.work()["withheld"]
    assert b"topic theirs" not in stored_bytes(home)


def test_a_store_of_no_project_reads_every_conversation(tmp_path, home, chats):
    claude_says(chats / "a.jsonl", repository(tmp_path / "other"), "topic theirs")
    home.configure(input_files=[str(chats)], passages=True).work()
    assert said(home) == ["topic theirs"]


@pytest.mark.parametrize("extractive", [False, True])
def test_what_was_stored_before_stays_fresh_and_nothing_is_added(tmp_path, home, model, chats, extractive):
    claude_says(chats / "a.jsonl", tmp_path / "other", "The dog is called Roger.")
    model.reply = [add("dog", "The dog is called Roger.")]
    if extractive:
        home.configure(ai={"provider": "extractive"})
    home.configure(input_files=[str(chats)], passages=True).work()
    calls = len(model.prompts)
    git(home.root, "init")

    claude_says(chats / "a.jsonl", tmp_path / "other", "The second dog is called Rex.")
    for _ in range(2):
        assert home.work()["withheld"]
        assert [(fact["via"], fact["freshness"]) for fact in home.memory.grab("dog")] == [(None, "fresh")]
        (home.folder / ".data/index.db").unlink()
    assert len(model.prompts) == calls


def test_what_waits_from_before_is_not_sent_even_while_its_input_is_away(tmp_path, home, model, chats):
    ai = home.settings["ai"]
    claude_says(chats / "a.jsonl", tmp_path / "other", "topic theirs")
    assert home.configure(ai=None, input_files=[str(chats)]).memory.work()["pending"] == 1
    git(home.root, "init")
    chats.rename(tmp_path / "away")
    assert home.configure(ai=ai).memory.work()["pending"] == 1
    (tmp_path / "away").rename(chats)
    assert home.work()["pending"] == 0
    assert model.prompts == []
