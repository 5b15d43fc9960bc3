"""What a model reads of the MCP tools' results: compact text, within a budget."""

import json

import pytest
from mcp import Client, types

from memhelper.config import load_config
from memhelper.console import Console
from memhelper.log import Log
from memhelper.server.access import FULL_ACCESS
from memhelper.server.mcp import build_server
from memhelper.server.tools import Tools
from memhelper.text import count_tokens

pytestmark = pytest.mark.anyio

FILLER = "\n\n".join(f"Paragraph {number} is about the weather. " + "It rains on. " * 40 for number in range(30))
ANSWER = "Backups are kept for ninety days."


def tools_of(home):
    return Tools(Console(load_config(home.config, Log())), allow_propose=True)


def client_of(home, **options):
    return Client(build_server(tools_of(home), lambda _: FULL_ACCESS, Log()), **options)


async def called(home, tool, **arguments):
    async with client_of(home) as client:
        result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text, result.structured_content


def tokens(fields):
    return count_tokens(json.dumps(fields, ensure_ascii=False))


@pytest.fixture
def manuals(home):
    for number in range(10):
        home.note(f"manual-{number}", f"{FILLER}\n\n{ANSWER}\n\n{FILLER}")
    home.work()
    return home


async def test_grab_gives_the_matching_passages_and_names_the_rest(manuals):
    text, fields = await called(manuals, "grab", query="how long are backups kept")
    assert count_tokens(text) < tokens(fields) <= 2000
    given = [fact["slug"] for fact in fields["result"]]
    assert len(given) >= 4
    assert all(ANSWER in fact["body"] and "'show' has the whole" in fact["warnings"][0] for fact in fields["result"])
    assert sorted(given + fields["left_out"]["slugs"]) == [f"manual-{number}" for number in range(10)]
    assert f"Left out: {', '.join(fields['left_out']['slugs'])}." in text


@pytest.mark.parametrize("budget", [50, 300, 800, 20_000])
async def test_max_tokens_replaces_the_default(manuals, budget):
    _, fields = await called(manuals, "grab", query="backups", max_tokens=budget)
    assert budget / 4 < tokens(fields) <= budget or not fields["result"]
    assert bool(fields["result"]) == (budget > 50)
    assert len(fields["result"]) + fields.get("left_out", {"count": 0})["count"] == 10


async def test_a_limit_show_and_the_json_routes_give_whole_entries(manuals):
    whole = manuals.entry("manual-0")["body"]
    _, fields = await called(manuals, "grab", query="backups", limit=2)
    assert [fact["body"] for fact in fields["result"]] == [whole, whole]
    text, fields = await called(manuals, "show", slug="manual-0")
    assert whole in text and fields["entry"]["body"] == whole
    routed = tools_of(manuals).call("grab", {"query": "backups"}, FULL_ACCESS)
    assert [fact["body"] for fact in routed["result"]] == [whole] * 10


async def test_the_text_has_what_an_agent_acts_on(home):
    home.note("dog", "Roger\x1b[2J eats [[food]].", "Our dog", kind="fact", status="done", tags=["pets"])
    home.note("food", "Kibble.")
    home.work()
    dog = home.memory.grab("Roger")[0]
    text, _ = await called(home, "grab", query="Roger")
    assert text.splitlines()[:4] == [
        f"## dog ({dog['updated'][:10]}, fact, score {dog['score']:.2f}, #pets, revision {dog['revision']})",
        "Warning: Its status is done.",
        "Our dog",
        "Roger\\x1b[2J eats [[food]].",
    ]
    text, _ = await called(home, "show", slug="dog")
    assert text.endswith("File: dog.md\nLinks:\n- dog link food\nNeighbours:\n- food: Kibble.")
    assert await called(home, "grab", query="zebra") == ("Nothing matches.", {"result": []})
    text, receipt = await called(home, "propose", op="forget", slug="../x")
    assert receipt["id"] in text and receipt["status"] in text


async def test_check_keeps_its_verdict_and_says_what_did_not_fit(home):
    home.write("shop/pay.py", "def charge():\n    return 1\n")
    for number in range(150):
        home.write(f"shop/customer_{number}.py", "from pay import charge\n\ncharge()\n")
    for number in range(8):
        home.note(f"about-{number}", FILLER, anchors=["pay.py"])
    home.note("zero-floats", "No floats.", trust="promoted", rules=[{"forbid": "float("}])
    home.configure(projects=[{"path": "shop"}]).work()
    diff = "--- a/pay.py\n+++ b/pay.py\n@@ -1,2 +1,2 @@\n def charge():\n-    return 1\n+    return float(1)\n"
    whole = home.memory.check(diff=diff)

    text, fields = await called(home, "check", diff=diff)
    assert tokens(fields) <= 2000
    assert text.startswith("Verdict: block\nViolations:\n- pay.py:2: ")
    assert fields["violations"] == whole["violations"]
    assert fields["memories"][0]["slug"] == "zero-floats"
    assert f"{150 - len(fields['dependents'])} items of dependents did not fit" in text
    assert len(fields["memories"]) + fields["left_out"]["count"] == 9
    assert (await called(home, "check", diff=diff, max_tokens=100_000))[1] == whole


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_claude_code_gets_only_the_text(manuals, mode):
    claude_code = types.Implementation(name="claude-code", version="2")
    async with client_of(manuals, client_info=claude_code, mode=mode) as client:
        assert not any(tool.output_schema for tool in (await client.list_tools()).tools)
        result = await client.call_tool("inject", {"context": "backups"})
    assert result.structured_content is None
    assert result.content[0].text.startswith("<memhelper-memory>\n")
