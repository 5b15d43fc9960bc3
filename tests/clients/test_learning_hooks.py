"""What one conversation says reaches the next through the hooks alone, each of which is a real process."""

import json
import os
import subprocess
import sys
import threading

import pytest

from memhelper import Memhelper
from memhelper.personal.settings import edit_personal, register
from memhelper.sources.capture.clients import capture_inputs
from memhelper.store.block import strip_blocks
from memhelper.store.inbox import open_inbox
from memhelper.store.lock import open_worker_lock
from memhelper.text import count_tokens
from tests.curation.replies import add
from tests.home import PROGRAMS, Home, eventually
from tests.sources.chats import claude_says

RULE = "Never retry inside refresh_token, because the HTTP client already retries."
QUESTION = "Should refresh_token retry when the HTTP client times out?"


class Agent:
    """Plays Claude Code in a repository in which its user learns."""

    def __init__(self, root, user):
        self.root = root
        self.user = user
        self.scope = register(root)
        self.configure(input_files=capture_inputs("claude"))

    def configure(self, **settings):
        self.config = edit_personal(lambda _: settings)

    def says(self, session, text, folder=None, **options):
        claude_says(self.user / f".claude/projects/shop/{session}.jsonl", folder or self.root, text, **options)

    def hook(self, name, session, folder=None, env=None, **fields):
        event = {"hook_event_name": name, "session_id": session, "cwd": str(folder or self.root)} | fields
        command = [PROGRAMS / "memhelper", "hook"]
        done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, env=env, timeout=60)
        assert done.returncode == 0 and "failed" not in done.stderr
        if not done.stdout:
            return ""
        return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]

    def settle(self):
        eventually(lambda: not open_inbox(self.config).waiting() and not open_worker_lock(self.config).is_taken())


@pytest.fixture
def agent(home, user):
    home.commit()
    agent = Agent(home.root, user)
    yield agent
    agent.settle()


def test_a_killed_conversation_is_recalled_with_no_model(agent):
    agent.says("one", "Make the token refresh robust. The key is sk-ant-api03-" + "Zq7x" * 12)
    agent.says("one", RULE)
    agent.says("one", "Let me see if refresh_token will retry when the HTTP client times out.", role="assistant")
    for number in range(8):
        agent.says("one", f"Now tidy module {number}. " + "Keep its public names as they are. " * 30)
    agent.says("one", "The modules are tidy. " + "All is well. " * 200 + "The docs remain.", role="assistant")

    start = agent.hook("SessionStart", "two", source="startup")
    assert "Make the token refresh robust." in start and "module 7" in start and "The docs remain." in start
    assert "Zq7x" not in start and RULE not in start
    assert count_tokens(start) < 450 and not strip_blocks(start).strip()

    agent.says("two", QUESTION)
    assert agent.hook("Stop", "two") == ""
    agent.settle()
    recalled = agent.hook("UserPromptSubmit", "two", prompt=QUESTION)
    assert RULE in recalled and QUESTION not in recalled and "Let me see" not in recalled
    for source in ("resume", "compact"):
        assert agent.hook("SessionStart", "two", source=source) == ""


def test_a_conversation_starts_with_one_block(home, agent):
    home.note("tabs", "The user likes tabs.", pinned=True)
    agent.says("one", RULE)
    start = agent.hook("SessionStart", "two")
    assert "likes tabs.\n\n## Where the last" in start and RULE in start
    assert start.count("memhelper-memory>") == 2 and not strip_blocks(start)


def test_of_many_earlier_prompts_few_are_told_and_none_for_a_common_word(agent):
    for number in range(200):
        agent.says("old", f"The build of service{number} will fail on runner{number}, so look into it.")
    for number in range(4):
        agent.says("old", f"{RULE} That is reason{number}.")
    agent.hook("SessionEnd", "old")
    agent.settle()
    assert agent.hook("UserPromptSubmit", "new", prompt="can you explain why they fail now?") == ""
    told = agent.hook("UserPromptSubmit", "new", prompt=QUESTION)
    assert told.count(RULE) == 2 and "left out" not in told
    assert "runner17," in agent.hook("UserPromptSubmit", "new", prompt="What was wrong with service17?")


def test_a_turn_is_not_recalled_by_the_marker_of_what_was_redacted_in_it(agent):
    agent.says("old", "The demo is on Monday. <private>I am leaving.</private>")
    agent.hook("SessionEnd", "old")
    agent.settle()
    assert agent.hook("UserPromptSubmit", "new", prompt="What is private or redacted here?") == ""
    assert "[REDACTED:private]" in agent.hook("UserPromptSubmit", "new", prompt="When is the demo, on Monday?")


def test_the_last_conversation_of_this_worktree_comes_first(tmp_path, home, agent):
    for name in ("branch", "new"):
        home.git("worktree", "add", f"../{name}")
    agent.says("one", RULE, tmp_path / "branch")
    agent.says("two", "Work on the main branch.")
    agent.says("three", "Work elsewhere.", tmp_path / "other")
    assert RULE in agent.hook("SessionStart", "four", tmp_path / "branch")
    assert agent.hook("UserPromptSubmit", "four", tmp_path / "branch", prompt=QUESTION) == ""  # it has been told
    assert "the main branch" in agent.hook("SessionStart", "five", tmp_path / "new")


def test_the_model_is_asked_when_a_conversation_ends_and_not_on_each_turn(home, model, agent):
    agent.configure(ai=home.settings["ai"])
    model.reply = [add("no-retry", RULE, kind="convention")]
    for text in ("Make the token refresh robust.", RULE):
        agent.says("one", text)
        agent.hook("Stop", "one")
        agent.settle()
    assert model.prompts == []

    agent.hook("SessionEnd", "one")
    agent.settle()
    assert len(model.prompts) == 1
    assert Memhelper(agent.config.file).show("no-retry", scope=agent.scope)["entry"]["body"] == RULE

    forget = [PROGRAMS / "memhelper", "--config", agent.config.file, "forget", "no-retry", "--scope", agent.scope]
    subprocess.run(forget, check=True, capture_output=True)
    start = agent.hook("SessionStart", "two")
    assert "robust" in start and "Never retry" not in start


def test_a_slow_model_does_not_hold_up_the_next_conversation(home, model, agent):
    answer = threading.Event()
    model.reply = lambda _: answer.wait(60) and []
    agent.configure(ai=home.settings["ai"])
    agent.says("one", "Add a cart.")
    agent.hook("SessionEnd", "one")
    try:
        eventually(lambda: model.prompts)
        agent.says("two", RULE)
        assert RULE in agent.hook("SessionStart", "three")
    finally:
        answer.set()
    agent.settle()
    assert len(model.prompts) == 2 and RULE in model.prompts[1]


def test_a_model_that_is_a_coding_agent_sets_off_no_hook(tmp_path, agent):
    agent.says("one", RULE)
    script = "import json, os, sys; json.dump(dict(os.environ), open(sys.argv[1], 'w')); print('{\"actions\": []}')"
    ai = {"provider": "command", "command": [sys.executable, "-c", script, str(tmp_path / "env.json")]}
    Home(tmp_path / "store").configure(ai=ai).run("doctor", "--ask-model")
    assert agent.hook("SessionStart", "two", env=json.loads((tmp_path / "env.json").read_text())) == ""
    assert RULE in agent.hook("SessionStart", "two", env=os.environ)


def test_nothing_is_started_in_a_repository_in_which_the_user_does_not_learn(tmp_path, agent):
    other = Home(tmp_path / "other")
    other.commit()
    agent.says("one", RULE)
    assert agent.hook("SessionStart", "two", other.root) == ""
    assert not agent.config.folder.exists()


def test_beside_a_model_an_old_turn_is_found_but_not_told_unasked(home, model, agent):
    agent.says("one", RULE, ago=5 * 24 * 3600)
    Memhelper(agent.config.file).work()
    assert RULE in agent.hook("UserPromptSubmit", "two", prompt=QUESTION)
    agent.configure(ai=home.settings["ai"])
    assert agent.hook("UserPromptSubmit", "three", prompt=QUESTION) == ""
    assert Memhelper(agent.config.file).grab(QUESTION, scope=agent.scope)[0]["body"] == RULE
