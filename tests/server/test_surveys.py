"""The tools `list` and `code`, through a real MCP client."""

import json

import pytest

from memhelper.config import load_config
from tests.code.projects import SHOP, commit, decide, edit, write
from tests.server.serving import add_token, call, refusal, served, stdio_client

ROUTES = 'from flask import Flask\n\napp = Flask("shop")\n\n\n@app.post("/pay")\ndef pay():\n    pass\n'
PACKAGE = {"dependencies": {"ky": "^1.0.0", "till": "git+https://ana:Xk29dLq0vB7s@example.org/till.git"}}


@pytest.fixture
def config(home):
    commit(write(home.root / "shop", SHOP | {"web.py": ROUTES, "package.json": json.dumps(PACKAGE)}))
    write(home.root / "payroll", {"salaries.py": "import shop.auth\n"})
    home.configure(projects=[{"path": "shop", "scope": "shop"}, {"path": "payroll", "scope": "payroll"}])
    home.folder.mkdir(exist_ok=True)
    return load_config(home.config)


def slugs(listed):
    return [entry["slug"] for entry in listed["entries"]]


@pytest.mark.anyio
async def test_an_agent_lists_what_needs_attention(home, config):
    home.note("tabs", "Indent with tabs.", scope="shop", links={"conflicts": ["spaces"]})
    home.note("spaces", "Indent with spaces.", scope="shop")
    home.note("a-todo", "Add refunds.", scope="shop", kind="todo")
    home.note("b-plan", "Move to Rust.", scope="shop", kind="plan", status="blocked")
    home.note("done", "Add tax.", scope="shop", kind="todo", status="done")
    home.note("unapproved", "Add tips.", scope="shop", kind="todo", trust="candidate")
    home.note("elsewhere", "Pay Ana.", scope="payroll", kind="todo")
    decide(config, "verified", ["src/shop/pay.py::charge"], "charge calls verify.", scope="shop")
    decide(config, "typed", ["src/shop/auth.py::verify"], "Users must be active.", scope="shop")
    edit(home.root / "shop/src/shop/pay.py", "    verify(order.user)\n", "")
    edit(home.root / "shop/src/shop/auth.py", "(user):", "(user) -> bool:")
    async with stdio_client(home, "--scope", "shop") as client:
        assert slugs(await call(client, "list", only="suspect")) == ["verified"]
        assert slugs(await call(client, "list", only="conflicts")) == ["spaces", "tabs"]
        first = await client.call_tool("list", {"only": "open", "limit": 1})
        assert first.content[0].text == "1 of 2\n- a-todo (todo): Add refunds.\nFor more, pass after: a-todo"
        second = await call(client, "list", only="open", after="a-todo")
        assert slugs(second) == ["b-plan"]
        assert second["after"] is None
        assert "Did you mean 'conflicts'?" in await refusal(client, "list", only="conflict")
        assert "from 1 to 500" in await refusal(client, "list", only="open", limit=0)
        tools = (await client.list_tools()).tools
        assert sum(len(tool.model_dump_json(exclude_none=True)) for tool in tools) < 8000


@pytest.mark.anyio
async def test_an_agent_reads_the_graph_of_its_own_scope(home, config):
    token = add_token(home, "till", "--scope", "shop")
    with served(home) as server:
        async with server.client(token) as client:
            file = await call(client, "code", path="src/shop/auth.py")
            assert [symbol["name"] for symbol in file["symbols"]] == ["verify"]
            assert file["importers"] == ["src/shop/pay.py"]
            project = await client.call_tool("code", {})
            assert "POST /pay web.py:6 pay" in project.content[0].text
            assert "Dependencies in package.json: ky ^1.0.0, till" in project.content[0].text
            assert "Xk29" not in project.model_dump_json()
            assert "payroll" not in project.model_dump_json()
            cut = await call(client, "code", path="src/shop/pay.py", limit=1)
            assert len(cut["symbols"]) == 1
            assert "2 more items of symbols" in " ".join(cut["warnings"])

            assert "is missing" in await refusal(client, "code", path="nothing.py")
            assert "relative to the project" in await refusal(client, "code", path="../payroll/salaries.py")
            assert "does not reach" in await refusal(client, "code", scope="payroll")
            assert "does not reach" in await refusal(client, "list", only="open", scope="payroll")
