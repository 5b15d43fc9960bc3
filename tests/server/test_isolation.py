"""A limited token must get the same answers from a store with other scopes as from one without them."""

import json
import re
from contextlib import ExitStack

import pytest

from tests.home import Home
from tests.server.serving import add_token, applied, call, refusal, served, slugs

GRANT = ("--allow-propose", "--scope", "shop", "--board", "shop-*")
OTHERS = ["payroll", "board:payroll", "Shop", "shop ", "board:shop", "shop/../payroll"]
DIFF = "--- a/{0}\n+++ b/{0}\n@@ -1,0 +2 @@\n+    pass\n"
VARYING = r"\d{20}-\w{8}|\d{4}-\d\d-\d\dT[\d:.+Z-]+"


def make_store(root, with_others):
    home = Home(root / "home")
    home.write("shop/pay.py", "def charge():\n    return 1\n")
    home.write("shop/cart.py", "import pay\n")
    home.note("till", "The till takes cards. See [[salaries]] and [[bonus]].", scope="shop", updated="2026-01-01")
    home.note("cards", "Cards cost a fee at the [[till]].", scope="shop", updated="2026-01-02", trust="candidate")
    home.note("todo", "Count the till.", scope="board:shop-1", updated="2026-01-03")
    projects = [{"path": "shop", "scope": "shop"}]
    if with_others:
        home.write("payroll/wages.py", "import pay\n\ndef zebra():\n    return pay.charge()\n")
        projects += [{"path": "payroll", "scope": "payroll"}, {"path": "payroll"}]
        for number, scope in enumerate([None, "payroll", "board:payroll", "Shop", "board:shop"]):
            home.note(
                f"other{number}/salaries", "Zebra earns most at the [[till]], by cards.", scope=scope, pinned=True
            )
            home.note(f"other{number}/bonus", "Zebra gets more.", scope=scope, trust="candidate")
        home.note("gone", "Zebra left.", scope="payroll")
        home.write("memory/zebra.md", "---\nmetadata:\n  scope: [payroll\n---\nZebra is withheld.")
    home.configure(projects=projects, input_files=[{"path": "zebra-away", "scope": "payroll"}] * with_others)
    home.memory.work()
    if with_others:
        home.ok("forget", "gone", "--scope", "payroll")
        home.ok("reserve", "salaries", "--scope", "payroll", "--holder", "zebra")
    return home


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """The store with other scopes, whose server starts in one of them, and then the one without."""
    with ExitStack() as stack:
        found = []
        for with_others in (True, False):
            home = make_store(tmp_path_factory.mktemp("store"), with_others)
            token = add_token(home, "shop", *GRANT)
            stack.enter_context(home.worker())
            flags = ("--scope", "payroll") if with_others else ()
            found.append((home, stack.enter_context(served(home, "--allow-propose", *flags)), token))
        yield found


def reads():
    for where in ({}, {"scope": None}, {"scope": "shop"}, {"scope": "board:shop-1"}, *({"scope": s} for s in OTHERS)):
        for more in ({}, {"include_global": True}, {"include_global": "true"}, {"files": ["../payroll/wages.py"]}):
            yield "inject", {"context": "till zebra", **where, **more}
            yield "grab", {"query": "till cards zebar", "history": True, **where, **more}
        yield "grab", {"query": "", **where}
        for slug in ("till", "salaries", "gone", "other1/salaries", "../payroll/salaries", "nothing"):
            yield "show", {"slug": slug, "depth": 3, **where}


def other_calls():
    for where in ({}, {"scope": "payroll"}):
        for path in ("pay.py", "wages.py", "../payroll/wages.py", "."):
            yield "check", {"paths": [path], **where}
            yield "check", {"diff": DIFF.format(path), **where}
        yield "propose", {"op": "remember", "content": "Zebra earns most at the [[till]], by cards.", **where}
        yield "propose", {"op": "remember", "content": "Ours.", "slug": "bonus", **where}
        yield "propose", {"op": "remember", "content": "Wages.", "files": "../payroll/wages.py::x", **where}
        for op in ("forget", "reserve", "release"):
            yield "propose", {"op": op, "slug": "salaries", **where}
            yield "propose", {"op": [{"op": op, "slug": "salaries", "scope": "payroll"}], **where}
        yield "propose", {"op": "link", "slug": "till", "target": "salaries", **where}
        for board in (*OTHERS, "board:pay\0roll", ["board:payroll"], "board:shop-1"):
            yield "propose", {"op": "absorb", "board": board, **where}
            yield "propose", {"op": [{"op": "absorb", "board": board}], **where}


def page_calls():
    yield from (("scopes", {}), ("status", {}))
    yield from (("scopes", {"query": query}) for query in ("pay", "payrol1", "sho"))
    for scope in (None, "shop", "board:shop-payroll", *OTHERS):
        yield from ((name, {"scope": scope}) for name in ("contents", "checksum"))
        yield "search", {"scope": scope, "query": "", "limit": 10, "tags": [], "standing": "archived"}
        yield "search", {"scope": scope, "query": "till zebra", "limit": 10, "tags": []}
        yield from ((name, {"scope": scope}) for name in ("review", "waiting", "timeline"))
        for more in ({}, {"profile": True}, {"include_global": True}, {"way": "prompt"}, {"way": "start"}):
            yield "block", {"scope": scope, "prompt": "till zebra", **more}
        yield "block", {"scope": scope, "prompt": "what does the zebra earn?"}
        yield from (("entry", {"scope": scope, "slug": slug}) for slug in ("till", "salaries", "gone"))


def steady(home, answer):
    """Without what differs between any two stores: their place, ids, times, and the clock's share in a score."""
    text = re.sub(VARYING, "", json.dumps(answer).replace(str(home.root), ""))
    return re.sub(r"(\d\.\d{3})\d+", r"\1", text)


def test_routes_answer_alike_whether_or_not_other_scopes_exist(stores):
    calls = [(f"/api/{name}", given) for name, given in reads()]
    calls += [(f"/internal/{name}", given) for name, given in page_calls()]
    seen = set()
    for path, given in calls:
        full, bare = (steady(home, server.post(path, token, **given)[:2]) for home, server, token in stores)
        assert full == bare, (path, given)
        seen.add(json.loads(full)[0])
    assert seen == {200, 403, 404}


@pytest.mark.anyio
async def test_tools_answer_alike_whether_or_not_other_scopes_exist(stores):
    calls, answers = [*reads(), *other_calls()], []
    for home, server, token in stores:
        async with server.client(token) as client:
            results = [await client.call_tool(name, given) for name, given in calls]
        answers.append([steady(home, [each.is_error, each.content[0].text]) for each in results])
    for asked, full, bare in zip(calls, *answers, strict=True):
        # A revision is a hash of a file that holds the time when it was written.
        assert re.sub(r"\b[0-9a-f]{12}\b", "", full) == re.sub(r"\b[0-9a-f]{12}\b", "", bare), asked
    assert home.entry("todo", scope="shop")["trust"] == "candidate"


def test_an_unlimited_token_does_see_the_other_scopes(stores):
    home, server, _ = stores[0]
    token = add_token(home, "all")
    assert slugs(server.post("/api/grab", token, query="zebra").json) == ["salaries"]
    assert "zebra.md" in server.post("/internal/status", token).text


def test_the_default_scope_and_the_global_store_follow_the_grant(stores):
    home, server, token = stores[0]

    def scopes(token, **given):
        answer = server.post("/api/grab", token, query="till", **given)
        return {fact["scope"] for fact in answer.json["result"]} if answer.status == 200 else answer.json["error"]

    assert scopes(token) == {"shop"}
    assert "does not reach the global store" in scopes(token, include_global=True)
    with_global = add_token(home, "global", "--scope", "shop", "--global")
    assert scopes(with_global) == {None}
    assert scopes(with_global, scope="shop", include_global=True) == {"shop", None}
    assert scopes(add_token(home, "default", "--scope", "shop", "--scope", "payroll")) == {"payroll"}
    assert scopes(add_token(home, "board", "--board", "shop-1")) == {"board:shop-1"}
    two = add_token(home, "two", "--scope", "shop", "--scope", "Shop")
    assert scopes(two) == "Name a scope. This token reaches shop, Shop."


@pytest.mark.anyio
async def test_a_shared_repository_gives_away_no_code_of_another_scope(home):
    home.write("shop/pay.py", "def charge():\n    return 1\n")
    home.write("payroll/wages.py", "def zebra():\n    return 2\n")
    home.configure(projects=[{"path": "shop", "scope": "shop"}, {"path": "../twin/shop", "scope": "next"}]).commit()
    home.git("worktree", "add", "../twin")
    blob = home.git("rev-parse", "HEAD:payroll/wages.py")[:7]
    diff = f"diff --git a/shop/pay.py b/shop/pay.py\nindex {blob}..{blob} 100644\n{DIFF.format('shop/pay.py')}"
    token, twin = add_token(home, "shop", *GRANT), str(home.root.parent / "twin/shop/pay.py")
    with home.worker(), served(home, "--allow-propose") as server:
        async with server.client(token) as client:
            await applied(client, "remember", slug="change", content="A change.", diff=diff)
            assert "zebra" not in json.dumps(await call(client, "show", slug="change"))
            for path in (twin, "../../twin/shop/pay.py", "~/pay.py", "./~/pay.py"):
                remember = {"op": "remember", "content": "Theirs.", "files": [f"{path}::x"]}
                assert "relative to the project" in await refusal(client, "propose", op=[remember])
                assert "relative to the project" in await refusal(client, "check", diff=DIFF.format(path))
    # The same diff does read that file for a caller without limits, which is what makes the test above count.
    with home.worker():
        home.memory.propose("remember", slug="open", content="Another change.", diff=diff, scope="shop")
    assert home.memory.show("open", scope="shop")["anchors"][0]["symbol"] == "zebra"
