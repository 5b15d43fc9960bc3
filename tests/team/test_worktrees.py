"""Each worktree reads and writes the memories of its own branch, however it comes by a config."""

import json
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from memhelper import Memhelper
from tests.clients.shop import PAY, make_shop
from tests.home import PROGRAMS, eventually

PLACES = ["../tree", ".claude/worktrees/x"]


@pytest.fixture
def shop(home):
    home.write(".gitignore", ".claude/worktrees/\n")
    home.configure(projects=[{"path": "."}]).note("lunch", "Lunch is at noon in the canteen.")
    return home


def add_worktree(shop, place, start="HEAD"):
    shop.git("worktree", "add", "-b", "feature", place, start)
    return (shop.root / place).resolve()


def run(folder, *arguments, given=""):
    command = [PROGRAMS / "memhelper", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True, check=True).stdout


def hook(folder, prompt, *options):
    event = {"hook_event_name": "UserPromptSubmit", "cwd": str(folder), "prompt": prompt}
    return run(folder.anchor, "hook", *options, given=json.dumps(event))


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("names_main", [False, True])
def test_a_worktree_has_the_memories_of_its_branch(shop, place, names_main):
    shop.commit()
    tree = add_worktree(shop, place)
    shop.ok("remember", "Invoices are sent on Mondays.")
    shop.commit()
    options = ["--config", shop.config] if names_main else []

    assert "canteen" in hook(tree, "When is lunch in the canteen?", *options)
    assert hook(tree, "When are invoices sent?", *options) == ""
    run(tree, *options, "remember", "Refunds need a receipt.", "--slug", "refunds")
    assert "receipt" in hook(tree, "What do refunds need?", *options)
    assert (tree / "memory/refunds.md").exists()
    assert shop.git("status", "--porcelain") == "" and shop.slugs("refunds") == []


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("output", ["relative", "absolute"])
def test_a_branch_from_before_the_config_gets_its_own_folder(shop, place, output, monkeypatch):
    if output == "absolute":
        shop.configure(output=str(shop.folder))
    shop.git("init")
    shop.git("commit", "--allow-empty", "-m", "Start")
    shop.commit()
    tree = add_worktree(shop, place, "HEAD~")
    (tree / "pay.py").write_text(PAY)

    run(tree, "remember", "Charges are signed.", "--slug", "signed", "--file", "pay.py::charge")
    assert (tree / "memory/signed.md").exists() and shop.git("status", "--porcelain") == ""
    monkeypatch.chdir(tree)
    assert [(fact["slug"], fact["freshness"]) for fact in Memhelper().grab("")] == [("signed", "fresh")]
    assert [fact["slug"] for fact in Memhelper(shop.config).grab("")] == ["lunch"]  # a program means what it names


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("kept_out", ["ignored", "outside"])
def test_memories_that_git_does_not_carry_are_shared(shop, place, kept_out):
    if kept_out == "ignored":
        shop.write(".gitignore", ".claude/worktrees/\nmemory/\n")
    else:
        shop.folder.rename(shop.root.parent / "kept")
        shop.configure(output="../kept")
    shop.commit()
    tree = add_worktree(shop, place)
    run(tree, "remember", "Refunds need a receipt.", "--slug", "refunds")
    assert sorted(shop.slugs()) == ["lunch", "refunds"]
    assert "canteen" in hook(tree, "When is lunch in the canteen?")


@pytest.mark.anyio
async def test_the_server_of_an_earlier_setup_writes_to_the_worktree(shop, data_folder):
    shop.git("init")
    shop.git("commit", "--allow-empty", "-m", "Start")
    shop.commit()
    tree = add_worktree(shop, PLACES[1], "HEAD~")
    arguments = ["--config", str(shop.config), "--worker", "--allow-propose"]
    environment = {"XDG_DATA_HOME": str(data_folder)}
    server = StdioServerParameters(command=str(PROGRAMS / "memhelper-mcp"), args=arguments, cwd=tree, env=environment)
    async with Client(server) as client:
        eventually(lambda: (tree / "memory/.data/status.json").exists())
        await client.call_tool("propose", {"op": "remember", "slug": "refunds", "content": "Refunds need a receipt."})
        eventually((tree / "memory/refunds.md").exists)
    assert shop.git("status", "--porcelain") == ""


def test_a_commit_is_checked_against_the_rules_of_its_branch(home):
    shop = make_shop(home)
    script = f"#!/bin/sh\nexec '{PROGRAMS / 'memhelper'}' check --staged --config '{shop.config}'\n"
    shop.commit()
    tree = add_worktree(shop, "../tree")
    shop.ok("forget", "cents", "--scope", "shop")
    shop.commit()
    shop.write(".git/hooks/pre-commit", script).chmod(0o755)

    for folder in (shop.root, tree):
        (folder / "src/pay.py").write_text(PAY.replace("int(", "float("))
    shop.git("commit", "--all", "-m", "Floats")
    with pytest.raises(subprocess.CalledProcessError) as refused:
        shop.git("-C", str(tree), "commit", "--all", "-m", "Floats")
    assert b"cents" in refused.value.stderr


def test_an_edit_is_checked_against_the_rules_of_the_worktree_that_it_is_in(home):
    shop = make_shop(home)
    shop.commit()
    tree = add_worktree(shop, "../tree")
    shop.ok("forget", "cents", "--scope", "shop")

    def answer(folder):
        edit = {"file_path": str(folder / "src/pay.py"), "old_string": "int(", "new_string": "float("}
        event = {"hook_event_name": "PreToolUse", "cwd": str(shop.root), "tool_name": "Edit", "tool_input": edit}
        return run(shop.root, "hook", given=json.dumps(event))

    assert "deny" in answer(tree) and answer(shop.root) == ""


def test_a_hook_has_the_passages_of_a_new_worktree_indexed(shop):
    shop.git("init")
    shop.write("docs/refunds.md", "Refunds need a receipt from the shop.")
    shop.git("add", "docs")
    shop.git("commit", "-m", "Start")
    shop.configure(passages=True, input_files=["docs"]).commit()
    tree = add_worktree(shop, PLACES[1], "HEAD~")
    hook(tree, "What do refunds need?")
    eventually(lambda: (tree / "memory/.data/index-closed").exists())
    assert "receipt" in hook(tree, "What do refunds need?")
    assert shop.git("status", "--porcelain") == shop.git("-C", str(tree), "status", "--porcelain") == ""
