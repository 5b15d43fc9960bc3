"""The plugin, under the real Claude Code with a scripted model. Opt-in: see docs/clients.md."""

import json
import os

import pytest

from tests.home import PROGRAMS, PROJECT

pytestmark = pytest.mark.parametrize("client", ["claude"], indirect=True)
GRAB_DESCRIPTION = "Find the memories that best match"


@pytest.fixture(autouse=True)
def plugin(client, user):
    client.env["PATH"] += f"{os.pathsep}{PROGRAMS}"
    for manifest in (PROJECT, PROJECT / "plugins/claude-code"):
        client.run(user, "plugin", "validate", "--strict", str(manifest))
    client.run(user, "plugin", "marketplace", "add", str(PROJECT))
    client.run(user, "plugin", "install", "memhelper@memhelper")


def test_it_remembers_in_a_repository_that_has_no_config(client, home):
    home.config.unlink()
    home.commit()
    proposal = {"op": "remember", "content": "Invoices go out on Mondays."}
    client.converse(home.root, "Remember this.", [("mcp__plugin_memhelper_memhelper__propose", proposal)])
    assert "on Mondays" in client.converse(home.root, "When do invoices go out?")[0]
    assert client.hook_failures() == [] and home.git("status", "--porcelain") == ""


def test_beside_setup_no_hook_and_no_tool_comes_twice(client, home):
    home.config.unlink()
    home.write("src/app.py", "")
    home.commit()
    home.ok("setup", "claude", "--learn")
    home.note("tabs", "The user likes tabs.", pinned=True)
    for folder in (home.root, home.root / "src"):
        assert client.converse(folder, "Hello.")[0].count(GRAB_DESCRIPTION) == 1
        events = [json.loads(line) for line in client.output.splitlines() if '"hook_response"' in line]
        assert ["likes tabs" in event["stdout"] for event in events if event["stdout"]] == [True]
