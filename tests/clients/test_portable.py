"""Settings in a git checkout are committed, so they must work in a clone, and do no harm without memhelper."""

import asyncio
import json
import os
import shutil
import subprocess

import mcp
import pytest

from memhelper.integrations.setup.hook_entries import hook_commands
from memhelper.integrations.setup.known import CLIENTS
from memhelper.integrations.setup.server_entry import command_of, read_entry
from tests.clients.shop import PAY, snapshot
from tests.clients.test_pre_commit import BROKEN, install_husky
from tests.home import PROGRAMS, Home

WITHOUT_MEMHELPER = os.defpath
WITH_MEMHELPER = f"{PROGRAMS}{os.pathsep}{os.defpath}"


def set_up_everything(home):
    for name, client in CLIENTS.items():
        home.ok("setup", name, *["--hooks"] * bool(client.project_hooks))
    home.ok("setup", "pre-commit")


def prompt_hook(name, top, folder, path):
    """Run the hook as it stands in a checkout's settings, for a prompt in a folder."""
    client = CLIENTS[name]
    command = hook_commands(client, client.hooks_file(top).read_text())[0]
    event = {"hook_event_name": "UserPromptSubmit", "cwd": str(folder), "prompt": "Is money in whole cents?"}
    env = os.environ | {"PATH": path}
    return subprocess.run(command, cwd=folder, env=env, input=json.dumps(event), capture_output=True, text=True)


def grab_through_server(name, top, start, path):
    client = CLIENTS[name]
    command = command_of(read_entry(client, client.servers_file(top).read_text()))
    program, *arguments = (word.replace("${workspaceFolder}", str(top)) for word in command)
    server = mcp.StdioServerParameters(command=program, args=arguments, cwd=start, env=os.environ | {"PATH": path})

    async def ask():
        async with mcp.Client(server) as session:
            found = await session.call_tool("grab", {"query": "money"})
            return [fact["slug"] for fact in found.structured_content["result"]]

    return asyncio.run(ask())


def commit(folder, text, path):
    (folder / "src/pay.py").write_text(text)
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--all", "-m", "Change"]
    return subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True)


def assert_no_path_is_committed(home, tmp_path):
    home.commit()
    for file in home.git("ls-files").splitlines():
        text = (home.root / file).read_text()
        assert str(tmp_path) not in text and str(PROGRAMS) not in text, file


def test_running_setup_again_mends_settings_that_hold_paths(shop, tmp_path):
    for name in ("claude", "codex", "opencode"):
        shop.ok("setup", name, "--hooks", "--allow-propose")  # outside git, with paths as the first release wrote
    shop.commit()
    install_husky(shop)
    old_check = f"if [ -x {PROGRAMS}/memhelper ]; then\n    {PROGRAMS}/memhelper check --staged || exit $?\nfi\n"
    shop.write(".husky/pre-commit", f"# memhelper: begin\n{old_check}# memhelper: end\ntrue\n")
    assert "holds this machine's paths" in shop.run("doctor").out
    for target in ("claude", "codex", "opencode", "pre-commit"):
        assert "no longer gets" not in shop.ok("setup", target)
    assert "this machine's paths" not in shop.run("doctor").out
    assert "--allow-propose" in (shop.root / ".mcp.json").read_text()
    shop.git("config", "--unset", "core.hooksPath")
    assert_no_path_is_committed(shop, tmp_path)


@pytest.mark.parametrize("config_name", ["memhelper.yaml", "it's mine.yaml"])
def test_a_clone_works_with_memhelper_and_is_quiet_without(shop, tmp_path, config_name):
    shop.config = shop.config.rename(shop.root / config_name)
    shop.commit()
    install_husky(shop)
    set_up_everything(shop)
    assert_no_path_is_committed(shop, tmp_path)
    shop.git("clone", ".", str(clone := tmp_path / "clone"))
    shutil.rmtree(shop.folder)
    subprocess.run(["git", "config", "core.hooksPath", ".husky/_"], cwd=clone, check=True)

    for name in ("claude", "codex", "opencode"):
        quiet = prompt_hook(name, clone, clone / "src", WITHOUT_MEMHELPER)
        assert (quiet.returncode, quiet.stdout, quiet.stderr) == (0, "", "")
        assert "whole cents" in prompt_hook(name, clone, clone / "src", WITH_MEMHELPER).stdout
    assert grab_through_server("claude", clone, clone / "src", WITH_MEMHELPER) == ["cents"]
    blocked = commit(clone, BROKEN, WITH_MEMHELPER)
    assert blocked.returncode == 1 and "cents" in blocked.stderr
    unchecked = commit(clone, BROKEN, WITHOUT_MEMHELPER)
    assert (unchecked.returncode, unchecked.stderr) == (0, "")


def test_whoever_ran_setup_needs_no_path_also_in_a_worktree(shop, tmp_path, user):
    shop.commit()
    install_husky(shop)
    set_up_everything(shop)
    shop.commit()
    shop.git("worktree", "add", str(tree := tmp_path / "tree"))
    assert "whole cents" in prompt_hook("claude", tree, tree / "src", WITHOUT_MEMHELPER).stdout
    assert grab_through_server("codex", tree, tree / "src", WITHOUT_MEMHELPER) == ["cents"]
    assert commit(tree, BROKEN, WITHOUT_MEMHELPER).returncode == 1

    shop.git("config", "memhelper.bin", str(tmp_path / "deleted"))
    assert "whole cents" in prompt_hook("claude", tree, tree, WITH_MEMHELPER).stdout
    unchecked = commit(tree, PAY + "\n", WITHOUT_MEMHELPER)
    assert unchecked.returncode == 0 and "not checked" in unchecked.stderr


def test_a_config_outside_the_repository_is_named_in_the_git_config_alone(shop, tmp_path):
    shop.commit()
    store = Home(tmp_path / "store").configure(projects=[{"path": str(shop.root)}])
    store.note("elsewhere", "Money is in whole cents here too.")
    assert "Clones do not get" in store.ok("setup", "claude", "--hooks")
    assert "here too" in prompt_hook("claude", shop.root, shop.root, WITHOUT_MEMHELPER).stdout
    assert_no_path_is_committed(shop, tmp_path)


@pytest.mark.parametrize("name", ["claude", "codex", "opencode"])
def test_from_a_subfolder_setup_finds_its_settings_and_leaves_no_trace(shop, monkeypatch, name):
    shop.commit()
    before = snapshot(shop.root)
    shop.ok("setup", name, "--hooks")
    monkeypatch.chdir("src")
    assert "Created" not in shop.ok("setup", name, "--hooks")
    shop.ok("setup", name, "--remove")
    assert snapshot(shop.root) == before


def test_doctor_tells_when_the_quiet_command_finds_no_program(shop, monkeypatch):
    shop.commit()
    shop.ok("setup", "opencode", "--hooks")
    monkeypatch.setenv("PATH", WITHOUT_MEMHELPER)
    assert "0 failures" in shop.ok("doctor")
    shop.git("config", "--unset", "memhelper.bin")
    assert shop.run("doctor").out.count("does not find memhelper") == 2


def test_init_names_a_folder_of_the_repository_by_a_relative_path(home):
    home.write("docs/a.md", "We deploy on Tuesdays.")
    home.commit()
    home.config = home.root / "tools/memhelper.yaml"
    home.ok("init", "--from", "docs")
    assert "../docs" in home.config.read_text()
