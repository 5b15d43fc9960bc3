"""`setup --learn`. The clients themselves take part in tests/clients/real/learning.py."""

import json
import os
from contextlib import redirect_stdout
from io import StringIO

import pytest

from memhelper.cli.main import main
from memhelper.model.operations import Sync
from memhelper.personal.scopes import learns_in, load_personal
from memhelper.worker.runtime.loop import Worker
from tests.clients.shop import snapshot
from tests.home import PROJECT
from tests.openai_stand_in import OpenAIStandIn


@pytest.fixture(autouse=True)
def repository(home, user, monkeypatch):
    """A repository with docs and no config, on a machine with no client."""
    home.config.unlink()
    home.write("docs/v1.2/release.md", "# Releases\n\nA release is tagged by the pelican script.\n")
    home.write("data/birds.json", '{"pelican": "A large bird."}')
    home.write("config.yaml", "port: 8080\n")
    home.commit()
    (user / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{user / 'bin'}{os.pathsep}{os.defpath}")


def run(*arguments, status=0):
    with redirect_stdout(StringIO()) as out:
        assert main(list(arguments)) == status
    return out.getvalue()


def install(user, name, says=""):
    """A program in the client's place, which answers the question about its login."""
    (user / "bin" / name).write_text(f"#!/bin/sh\necho '{says}'\n")
    (user / "bin" / name).chmod(0o755)


@pytest.mark.parametrize("client", ["claude", "codex", "opencode"])
def test_one_command_does_it_all_and_a_teammate_changes_no_tracked_file(home, tmp_path, monkeypatch, client):
    monkeypatch.chdir("docs")
    said = run("setup", client, "--learn")
    assert "Model: none" in said and "Docs: 1 passage " in said and "Commit: ../memhelper.yaml " in said
    assert [fact["body"] for fact in json.loads(run("grab", "pelican", "--json"))] == [
        "A release is tagged by the pelican script."
    ]
    assert learns_in(load_personal(), home.root) and load_personal().input_files[0].capture
    home.commit()
    tracked = "".join((home.root / name).read_text() for name in home.git("ls-files").splitlines())
    assert str(tmp_path) not in tracked and "\nai:" not in tracked
    assert "Commit: nothing." in run("setup", client, "--learn")
    assert len(load_personal().projects) == len(load_personal().input_files) == 1

    home.git("clone", ".", str(clone := tmp_path / "clone"))
    monkeypatch.chdir(clone)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "teammate"))
    with OpenAIStandIn(lambda body: 500, models=["gpt-6-luna"]) as provider:
        monkeypatch.setenv("OPENAI_API_KEY", "never-written")
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        said = run("setup", client, "--learn")
    assert "with the key in OPENAI_API_KEY, for at most 200 calls a day" in said and provider.requests == []
    assert load_personal().ai.api_key == "${OPENAI_API_KEY}"
    assert home.git("-C", str(clone), "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("client", "says", "provider"),
    [
        ("claude", '{"loggedIn": true}', "claudecode"),
        ("claude", '{"loggedIn": false}', None),
        ("codex", "Logged in using ChatGPT", "codex"),
        ("codex", "Not logged in", None),
    ],
)
def test_without_a_key_the_login_is_used(user, monkeypatch, client, says, provider):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "of a gateway")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    install(user, client, says)
    said = run("setup", client, "--learn")
    ai = load_personal().ai
    if provider:
        assert (ai.provider, ai.daily_calls) == (provider, 50) and " login, for at most 50 calls" in said
    else:
        assert ai is None and "is not logged in" in said


def test_opencode_learns_with_the_model_that_was_last_chosen_in_it(user):
    install(user, "opencode")
    assert "No model is chosen" in run("setup", "opencode", "--learn")
    (state := user / ".local/state/opencode").mkdir(parents=True)
    (state / "model.json").write_text('{"recent": [{"providerID": "local", "modelID": "small"}]}')
    assert "opencode (local/small)" in run("setup", "opencode", "--learn")


def test_a_model_that_is_chosen_stays_and_a_missing_key_is_named(user, monkeypatch):
    with OpenAIStandIn(lambda body: 500, models=["gpt-6-luna"]) as provider:
        monkeypatch.setenv("OPENAI_API_KEY", "test")
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        run("setup", "claude", "--learn")
    monkeypatch.delenv("OPENAI_API_KEY")
    install(user, "codex")
    assert "It cannot be used now" in run("setup", "codex", "--learn")
    assert load_personal().ai.provider == "openai"


def test_a_config_keeps_its_lines_and_its_model_is_not_called(home):
    home.config.write_text("output: notes  # ours\n")
    assert "Docs: 1 passage " in run("setup", "claude", "--learn")
    assert home.config.read_text().startswith("output: notes  # ours\n")
    with OpenAIStandIn(lambda body: {"actions": []}) as provider:
        ai = {"provider": "openai", "model": "m", "api_key": "k", "base_url": provider.url}
        before = home.configure(ai=ai, input_files=["docs"], passages=True, projects=["."]).config.read_text()
        said = run("setup", "codex", "--learn")
        assert "Docs: 1 passage " in said and "budget" not in said
        assert home.config.read_text() == before and provider.requests == []
        home.work()
        assert len(provider.requests) == 1


def test_a_dry_run_and_a_refusal_write_nothing(home, tmp_path, data_folder):
    before = snapshot(tmp_path)
    assert "+output: memory" in run("setup", "claude", "--learn", "--dry-run")
    assert (snapshot(tmp_path), snapshot(data_folder)) == (before, {})
    home.write(".claude/settings.json", "{ broken")
    before = snapshot(tmp_path)
    run("setup", "claude", "--learn", status=1)
    assert (snapshot(tmp_path), snapshot(data_folder)) == (before, {})


def test_with_user_the_repository_stays_untouched(home, user, monkeypatch):
    run("setup", "claude", "--learn", "--user")
    assert home.git("status", "--porcelain", "--ignored") == "" and learns_in(load_personal(), home.root)
    assert "--config" not in (user / ".claude.json").read_text() + (user / ".claude/settings.json").read_text()
    monkeypatch.chdir(user)
    assert "learns only in the repositories" in run("setup", "claude", "--learn", "--user")
    run("setup", "claude", "--learn", status=2)
    assert len(load_personal().projects) == 1


def test_capture_ends_with_the_last_client_or_when_asked(home, user, monkeypatch):
    (user / ".claude.json").write_text('{"projects": {"/src/memhelper": {}}}')
    run("setup", "claude", "--learn")
    run("setup", "codex", "--learn")
    home.commit()
    assert "no longer captured" in run("setup", "claude", "--no-learn")
    assert not learns_in(load_personal(), home.root) and home.git("status", "--porcelain") == ""
    run("setup", "claude", "--learn")
    monkeypatch.chdir("docs")
    assert "still captured" in run("setup", "claude", "--remove")
    assert learns_in(load_personal(), home.root)
    run("setup", "codex", "--learn", "--remove")
    assert not learns_in(load_personal(), home.root)
    assert {".claude", ".codex", ".mcp.json"}.isdisjoint(os.listdir(home.root)) and home.config.exists()


def test_the_plugin_has_the_same_server_and_events(home):
    """Claude Code leaves a plugin's server out only if the settings have one with the very same command."""
    run("setup", "claude", "--learn")
    plugin = PROJECT / "plugins/claude-code"
    assert json.loads((plugin / ".mcp.json").read_text()) == json.loads((home.root / ".mcp.json").read_text())
    hooks = [(plugin / "hooks/hooks.json"), (home.root / ".claude/settings.json")]
    ours, theirs = (json.loads(file.read_text())["hooks"] for file in hooks)
    assert {event: ours[event][0].get("matcher") for event in ours} == {
        event: theirs[event][0].get("matcher") for event in theirs
    }


def test_doctor_tells_when_no_hook_captures(home):
    run("setup", "codex", "--learn")
    assert "hooks that capture" not in run("doctor")
    (home.root / ".codex/hooks.json").unlink()
    assert "hooks that capture" in run("doctor")


def test_in_a_worktree_the_files_go_to_its_branch_and_the_whole_repository_learns(home, tmp_path, monkeypatch):
    home.git("worktree", "add", str(tree := tmp_path / "tree"))
    monkeypatch.chdir(tree / "docs")
    assert "Docs: 1 passage " in run("setup", "claude", "--learn")
    assert (tree / "memhelper.yaml").exists() and (tree / ".mcp.json").exists()
    assert learns_in(load_personal(), home.root) and home.git("status", "--porcelain") == ""


def test_neither_setup_nor_a_turn_waits_for_the_code_graph(home):
    home.write("src/app.py", "def main(): ...\n")
    run("setup", "claude", "--learn")
    Worker(load_personal()).once(Sync(patient=True))
    graphs = [folder / ".data/code.db" for folder in (home.folder, load_personal().folder)]
    assert [graph.exists() for graph in graphs] == [False, False]
    run("sync")
    assert [graph.exists() for graph in graphs] == [True, True]


def test_a_worker_without_the_key_spends_no_budget_and_delays_no_other(home, monkeypatch):
    with OpenAIStandIn(lambda body: {"actions": []}) as provider:
        ai = {"provider": "openai", "model": "m", "api_key": "${KEY}", "base_url": provider.url, "daily_calls": 1}
        home.configure(ai=ai, input_files=["docs"])
        assert "${KEY}, which is not set" in home.memory.work()["problems"][0]
        monkeypatch.setenv("KEY", "test")
        home.work()
        assert len(provider.requests) == 1
