"""The team's memory and mine, read as one and written apart."""

import json
import os

import pytest

from memhelper import Memhelper
from memhelper.config import load_config, personal_config_file
from memhelper.personal.scopes import load_personal
from memhelper.together.console import Together
from tests.home import Home, eventually
from tests.server.serving import served


def propose(clone, op, **fields):
    """An agent's request, as the stdio server passes it on, and a tick to apply it."""
    memory = Together(load_config(clone.config), load_personal(), str(clone.root))
    receipt = memory.propose(op, **fields)
    for store in memory.stores():
        store.work()
    return receipt


def slugs(clone, *arguments):
    return [fact["slug"] for fact in clone.json(*arguments)]


@pytest.mark.anyio
async def test_an_agent_remembers_in_a_repository_without_a_config_and_only_its_preference_leaves_it(clone):
    shop = clone("a/shop", has_config=False)
    other = clone("b/shop", has_config=False)
    shop.write("config.yaml", "theme: dark\n")
    shop.commit()
    assert shop.hook("SessionStart") == ""
    async with shop.agent() as reader:
        assert (await reader.call_tool("grab", {"query": "refunds"})).structured_content == {"result": []}
    assert not personal_config_file().exists()

    async with shop.agent("--allow-propose", "--worker") as agent:
        gotcha = {"content": "Refunds are charged twice if the webhook retries.", "files": ["src/pay.py::charge"]}
        await agent.call_tool("propose", {"op": "remember", "slug": "refunds", **gotcha})
        await agent.call_tool(
            "propose", {"op": "remember", "content": "The user wants no emoji.", "kind": "preference"}
        )
        await agent.call_tool("propose", {"op": "remember", "content": "In shop, use tabs.", "kind": "preference"})
        eventually(lambda: len(shop.json("list")) == 3)
        shown = await agent.call_tool("show", {"slug": "refunds"})
        refused = await agent.call_tool("grab", {"query": "", "scope": "another"})

    assert "personal" in shown.content[0].text
    assert "src/pay.py::charge (fresh)" in shown.content[0].text
    assert refused.is_error
    assert "charged twice" in shop.hook("UserPromptSubmit", prompt="why are refunds charged twice?")
    assert shop.git("status", "--porcelain") == ""
    assert load_personal().projects == ()  # which would have its conversations read
    assert [fact["body"] for fact in other.json("list")] == ["The user wants no emoji."]
    assert "personal, all projects)\nThe user wants no emoji." in other.hook("SessionStart")
    assert other.hook("UserPromptSubmit", prompt="why are refunds charged twice?") == ""


@pytest.mark.anyio
async def test_what_a_teammates_agent_remembers_stays_out_of_git_before_they_learn(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    shop.ok("setup", "claude", "--learn")
    shop.ok("setup", "claude")
    shop.commit()
    flags = json.loads((shop.root / ".mcp.json").read_text())["mcpServers"]["memhelper"]["args"][3:]
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "teammate"))

    async with shop.agent(*flags) as agent:
        for kind, content in {"preference": "Bo wants short answers.", "gotcha": "Refunds are slow."}.items():
            await agent.call_tool("propose", {"op": "remember", "content": content, "kind": kind})
        eventually(lambda: len(shop.json("list")) == 2)
    assert shop.git("status", "--porcelain") == ""
    assert "personal, all projects)\nBo wants short answers." in shop.hook("SessionStart")
    assert load_personal().projects == ()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("output: dist\nepochs: 3\nseed: 1\n", ""),
        ("train:\n  output: runs\n", ""),
        ("name: {{ app }\noutput: dist\nport: 1\n", ""),
        ("outptu: memory\nai: {provider: extractive}\n", "Did you mean 'output'?"),
        ("input_files: [docs]\n", "add the key 'output'"),
        ("output: memory\ncolour: red\n", "unknown key 'colour'"),
        ("output: memory\nai: [\n", "config.yaml"),
    ],
)
def test_a_config_yaml_is_ours_if_most_of_its_keys_are(clone, text, error):
    shop = clone("shop", has_config=False).learn()
    shop.write("config.yaml", text)
    ran = shop.run("list")
    assert bool(ran.status) == bool(error) and error in ran.err


def test_reads_rank_both_stores_as_one_would_and_say_which_is_which(shop, tmp_path):
    ours = {f"service-{number}": f"Service {number} is deployed with Helm." for number in range(30)}
    ours["staging"] = "Staging is deployed on Fridays."
    mine = {"canary": "The canary is deployed first.", "lunch": "Lunch is at noon."}
    single = Home(tmp_path / "single")
    for slug, body in ours.items():
        shop.note(slug, body)
        single.note(slug, body)
    for slug, body in mine.items():
        shop.ok("remember", body, "--slug", slug, "--personal")
        single.note(slug, body)

    for query in ("when is staging deployed", "is the canary deployed with helm", "deployed"):
        found = {fact["slug"]: fact["score"] for fact in shop.json("grab", query, "--limit", 100)}
        expected = {fact["slug"]: fact["score"] for fact in single.memory.grab(query, 100)}
        assert found == pytest.approx(expected, rel=0.11)  # each store checks its own best five for a phrase
    assert len(shop.json("grab", "canary helm", "--limit", 3)) == 3
    assert [fact.get("personal") for fact in shop.json("grab", "canary staging")].count(True) == 1
    block = shop.ok("inject", "when is the canary deployed, and staging?")
    assert "personal)\nThe canary" in block
    assert "personal)\nStaging" not in block
    assert "\nStaging" in block


def test_what_both_say_is_said_once_but_not_what_differs(shop):
    shop.ok("remember", "Retry the `sync` job 3 times.", "--slug", "my-retries", "--personal")
    shop.ok("remember", "Retry the export job 5 times.", "--slug", "my-export", "--personal")
    shop.note("retries", "Retry the sync job 3 times. It is flaky.")
    shop.note("export", "Retry the export job 3 times.")

    warnings = {fact["slug"]: fact["warnings"] for fact in shop.json("grab", "retry job")}

    assert warnings == {"retries": [], "export": [], "my-export": ["The team's export says otherwise."]}


def test_equal_slugs_get_names_that_lead_to_each(shop):
    shop.note("testing", "Testing uses pytest.")
    shop.ok("remember", "Testing needs my local Redis.", "--slug", "testing", "--personal")
    shop.ok("remember", "The user likes testing first.", "--slug", "testing", "--personal", "--kind", "preference")

    bodies = {fact["slug"]: fact["body"] for fact in shop.json("grab", "testing")}

    assert set(bodies) == {"testing", "personal:testing", "everywhere:testing"}
    for name, body in bodies.items():
        assert shop.json("show", name)["entry"]["body"] == body
    shop.ok("update", "personal:testing", "Testing needs my local Valkey.")
    shop.ok("forget", "everywhere:testing")
    assert {fact["body"] for fact in shop.json("list")} == {"Testing uses pytest.", "Testing needs my local Valkey."}
    shop.ok("restore", "everywhere:testing")
    assert len(shop.json("list")) == 3


def test_what_an_agent_adds_is_mine_and_what_it_changes_stays_where_it_is(shop):
    shop.note("deploys", "We deploy on Fridays.")
    shop.commit()

    receipt = propose(shop, "remember", content="The VPN drops at noon.", slug="vpn", links={"related": ["deploys"]})

    assert "not linked to deploys" in receipt["reason"]
    assert shop.json("show", "vpn")["entry"]["personal"]
    assert "VPN" not in shop.tracked_text()

    revision = shop.entry("deploys")["revision"]
    propose(shop, "update", slug="deploys", revision=revision, content="We deploy on Mondays.")
    propose(shop, "remember", content="We deploy on Mondays.")
    assert slugs(shop, "list").count("deploys") == 1
    assert len(slugs(shop, "list")) == 2
    assert "Mondays" in shop.tracked_text()

    mixed = propose(shop, [{"op": "remember", "content": "Private."}, {"op": "forget", "slug": "deploys"}])
    assert mixed["status"] == "rejected"
    assert "Send each part by itself" in mixed["reason"]


def test_without_learning_proposals_go_to_the_team_as_ever(shop, clone):
    blog = clone("blog")

    propose(blog, "remember", content="Posts are in Markdown.", kind="preference")

    assert "Posts are in Markdown." in blog.tracked_text()


def test_a_correction_of_my_preference_replaces_it_but_an_exception_stays_in_its_project(shop, clone):
    blog = clone("blog").learn()
    propose(shop, "remember", content="The user indents with tabs.", kind="preference", slug="indent")

    propose(blog, "remember", content="Indent with spaces.", kind="convention", links={"supersedes": ["indent"]})
    assert [fact["body"] for fact in shop.json("grab", "indent")] == ["The user indents with tabs."]

    propose(blog, "remember", content="The user indents with two spaces.", links={"supersedes": ["indent"]})
    assert [fact["body"] for fact in shop.json("grab", "indent")] == ["The user indents with two spaces."]


def test_the_start_of_a_conversation_has_my_preferences_within_its_budget(shop):
    shop.note("freeze", "There is a release freeze.", pinned=True)
    preferences = [
        {"op": "remember", "content": f"The user likes habit number {number} of many. " * 5, "kind": "preference"}
        for number in range(40)
    ]
    propose(shop, preferences)

    block = shop.hook("SessionStart")

    assert "release freeze" in block
    assert 5 <= block.count("personal, all projects") < 30
    assert len(block) < 3000


def test_my_notes_and_rules_on_a_file_reach_an_edit_of_it(shop):
    shop.ok("remember", "No floats for money.", "--personal", "--file", "src/pay.py", "--forbid", "float(")
    edit = {"file_path": str(shop.root / "src/pay.py"), "old_string": "order.total", "new_string": "float(order.total)"}

    advice = shop.hook("PreToolUse", tool_name="Edit", tool_input=edit)

    assert "breaks no-floats-for-money" in advice
    memory = Together(load_config(shop.config), load_personal(), str(shop.root))
    assert [fact["personal"] for fact in memory.check(["src/pay.py"])["memories"]] == [True]


def test_other_scopes_the_library_exports_and_the_http_server_never_see_mine(shop):
    shop.note("ours", "The secret sauce is public.")
    shop.ok("remember", "The secret sauce is mine.", "--personal", "--kind", "preference")
    assert len(shop.json("grab", "sauce")) == 2

    assert shop.json("grab", "sauce", "--scope", "customer") == []
    assert "is mine" not in shop.ok("export")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(shop.root)
        assert [fact["slug"] for fact in Memhelper().grab("sauce")] == ["ours"]
        token = shop.ok("token", "add", "teammate").strip()
        with served(shop) as server:
            answer = server.post("/api/grab", token, query="sauce")
    assert "is public" in str(answer)
    assert "is mine" not in str(answer)
    assert "not served" in shop.run("serve", "--config", personal_config_file()).err


def test_status_and_doctor_tell_of_my_store(shop, clone):
    shop.ok("remember", "The VPN drops at noon.", "--personal")
    personal_config_file().parent.chmod(0o755)

    assert f"1 entry in this repository ({shop.scope}), 0 in all projects; you learn here" in shop.ok("status")
    report = clone("solo", has_config=False).ok("doctor")
    assert "you do not learn here" in report
    assert "chmod 700" in report


def test_a_broken_personal_config_leaves_the_teams_memory_working(shop):
    shop.note("ours", "We deploy on Fridays.")
    personal_config_file().write_text("output: memory\nprojekts: []\n")

    assert slugs(shop, "grab", "deploy") == ["ours"]
