import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from memhelper.config import load_config
from memhelper.server import tokens
from memhelper.server.access import Access
from memhelper.store.tokens import TOKENS, open_tokens
from tests.server.serving import GENERATIONS, add_token, applied, call, refusal, rejected, served

GUARDED = ["/mcp", *(f"/api/{name}" for name in ("grab", "inject", "show"))]
GUARDED += ["/internal/block", "/internal/timeline"]
GUARDED += [
    f"/internal/{name}" for name in ("search", "entry", "review", "waiting", "choices", "decide", "scopes", "status")
]


def statuses(server, token=None):
    return {server.post(path, token).status for path in GUARDED}


def test_a_token_is_shown_once_and_stored_hashed(home):
    secret = add_token(home, "bot", "--allow-propose", "--scope", "shop", "--board", "shop-*", "--global")
    add_token(home, "me")
    if "database" not in home.settings:
        assert stat.S_IMODE((home.folder / TOKENS).stat().st_mode) == 0o600
    assert not [file for file in home.root.rglob("*") if file.is_file() and secret[3:].encode() in file.read_bytes()]
    assert home.tables_with(secret[3:]) == []
    home.commit()
    assert "tokens" not in home.git("ls-files")

    listed = home.ok("token", "list")
    assert "may read and propose in shop, the global store, board:shop-*" in listed
    assert "may read everything" in listed
    first, second = home.json("token", "list")
    assert first.keys() == {"name", "may_propose", "may_erase", "may_review", "limits", "created"}
    assert (first["limits"], second["limits"]) == ({"scopes": ["shop", None], "boards": ["shop-*"]}, None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["add", "bot"], "already"),
        (["add", "two words"], "letters, digits"),
        (["add"], "token add NAME"),
        (["add", "new", "--scope", ""], "non-empty"),
        (["add", "new", "--board", ""], "--board takes a name"),
        (["add", "new", "--board", "*-x"], "--board takes a name"),
        (["revoke", "bto"], "Did you mean 'bot'?"),
        (["revoke", "bot", "--scope", "shop"], "Only 'token add'"),
    ],
)
def test_a_bad_command_changes_nothing(home, arguments, words):
    add_token(home, "bot")
    tokens = open_tokens(home.memory._config)
    before = tokens.read()
    ran = home.run("token", *arguments)
    assert ran.status != 0
    assert words in ran.err
    assert before and tokens.read() == before


def test_tokens_added_at_once_are_all_kept(home):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: tokens.add_token(load_config(home.config), Access(f"bot{n}", False, None)), range(8)))
    assert len(home.json("token", "list")) == 8


@pytest.mark.sqlite_only("it damages the tokens' file")
def test_changes_need_no_restart_and_the_server_never_falls_open(home):
    file = home.folder / TOKENS
    with served(home) as server:
        assert server.post("/api/inject").status == 200
        secret = add_token(home, "bot", "--scope", "shop")
        assert statuses(server) == statuses(server, secret + "x") == statuses(server, "ü") == {401}
        assert server.post("/api/inject").headers["www-authenticate"].startswith("Bearer")
        assert server.post("/api/inject", secret).status == 200
        assert {server.request("GET", path).status for path in ("/", "/health", "/ready")} == {200}

        sound = file.read_text()
        assert server.post("/api/inject", json.loads(sound)[0]["sha256"]).status == 401
        without_limits = json.loads(sound)
        del without_limits[0]["access"]["limits"]
        for damaged in (sound[:40], "null", json.dumps(without_limits)):
            file.write_text(damaged)
            assert statuses(server) == statuses(server, secret) == {503}
            assert server.request("GET", "/ready").status == 503
            assert "is damaged" in home.run("serve").err
        file.write_text(sound)
        assert server.post("/api/inject", secret).status == 200

        assert "refuses everyone" in home.ok("token", "revoke", "bot")
        assert statuses(server) == statuses(server, secret) == {401}
        with served(home) as restarted:
            assert statuses(restarted) == {401}
        file.unlink()
        assert statuses(server) == {401}


@pytest.mark.anyio
@pytest.mark.parametrize("mode", GENERATIONS)
async def test_a_token_decides_who_proposes_and_who_holds_a_lease(home, mode):
    home.note("task", "Fix the till.", kind="todo")
    secrets = [add_token(home, name, "--allow-propose") for name in ("ann", "bob")] + [add_token(home, "reader")]
    with home.worker(), served(home, "--allow-propose") as server:
        clients = [server.client(secret, mode) for secret in secrets]
        async with clients[0] as ann, clients[1] as bob, clients[2] as reader:
            assert "propose" in [tool.name for tool in (await ann.list_tools()).tools]
            assert "propose" not in [tool.name for tool in (await reader.list_tools()).tools]
            assert "token is read-only" in await refusal(reader, "propose", op="forget", slug="task")

            await applied(ann, "reserve", slug="task", holder="bob")
            assert (await call(reader, "show", slug="task"))["lease"]["holder"] == "ann"
            assert "reserved by ann" in await rejected(bob, "forget", slug="task", holder="ann")
            assert "reserved by ann" in await rejected(bob, "release", slug="task", holder="ann")
            assert "no field 'holder'" in await rejected(bob, [{"op": "release", "slug": "task", "holder": "ann"}])
            await applied(ann, "status", slug="task", status="done")
            await applied(ann, "release", slug="task")


@pytest.mark.anyio
@pytest.mark.parametrize("mode", GENERATIONS)
async def test_the_instructions_name_only_what_the_token_reaches(home, mode):
    grants = {(): (True, True), ("--scope", "shop"): (True, False), ("--scope", "blog"): (False, False)}
    tokens = {add_token(home, f"t{number}", *grant): told for number, (grant, told) in enumerate(grants.items())}
    with served(home, "--scope", "shop") as server:
        for token, told in tokens.items():
            async with server.client(token, mode) as client:
                assert client.instructions.startswith("Long-term memory.")
                assert ("shop" in client.instructions, "include_global" in client.instructions) == told


@pytest.mark.anyio
async def test_over_mcp_a_token_for_review_is_an_agent_s(home):
    home.note("guess", "A guess.", trust="candidate")
    token = add_token(home, "ann", "--allow-review", "--allow-propose")
    with served(home, "--allow-propose") as server:
        async with server.client(token) as client:
            approval = {"op": "trust", "slug": "guess", "verdict": "approve"}
            assert "no operation 'trust'" in await rejected(client, [approval])
    assert home.slugs() == []
