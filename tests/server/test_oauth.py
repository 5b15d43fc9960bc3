import asyncio
import socket
import time

import httpx2
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from memhelper import ConfigError
from tests.home import eventually
from tests.server.issuer import Issuer
from tests.server.serving import GENERATIONS, add_token, applied, call, served, slugs


def served_with(home, issuer, **settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home.configure(oauth={"issuer": issuer.url, "resource": f"http://127.0.0.1:{port}/mcp", **settings})
    return served(home, "--port", str(port), "--allow-propose", "--worker")


@pytest.fixture(scope="module")
def issuer():
    with Issuer() as running:
        yield running


@pytest.fixture(scope="module")
def store(tmp_path_factory, new_module_home):
    home = new_module_home(tmp_path_factory.mktemp("oauth") / "home")
    for slug, scope in {"ann": "user:ann", "bob": "user:bob", "shop": "team:shop", "all": None}.items():
        home.note(slug, f"The dog of {slug}.", scope=scope)
    home.work()
    return home


@pytest.fixture(scope="module")
def server(store, issuer):
    with served_with(store, issuer, scopes=["user:{sub}", "team:{groups}"]) as running:
        yield running


@pytest.fixture
def token(server, issuer):
    return lambda audience=f"{server.url}/mcp", **claims: issuer.token(audience, **claims)


@pytest.mark.anyio
@pytest.mark.parametrize("mode", GENERATIONS)
async def test_the_mcp_client_finds_the_issuer_and_steps_up_to_write(server, issuer, mode):
    visits = []

    async def open_url(url):
        visits.append(asyncio.create_task(asyncio.to_thread(httpx2.get, url, follow_redirects=True)))

    issuer.withheld = {"memory:write"}
    async with (
        httpx2.AsyncClient(auth=BrowserAuth("test", open_url=open_url), timeout=60) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
    ):
        assert slugs(await call(client, "grab", query="dog")) == ["ann"]
        assert len(visits) == 1
        await applied(client, "remember", content=f"Ann speaks {mode}.")
        assert len(visits) == 2
    await asyncio.gather(*visits)


def test_a_caller_without_a_token_is_shown_the_way(server, issuer):
    answer = server.post("/api/grab", query="dog")
    path = "/.well-known/oauth-protected-resource/mcp"
    assert answer.status == 401
    challenge = f'Bearer resource_metadata="{server.url}{path}", scope="memory:read memory:write"'
    assert answer.headers["www-authenticate"] == challenge
    assert server.request("GET", path).json["authorization_servers"] == [issuer.url]


def test_claims_decide_the_scopes(server, token):
    def status(scope, **claims):
        return server.post("/api/grab", token(**claims), query="dog", scope=scope).status

    assert [status(scope) for scope in ("user:ann", "user:bob", "team:shop", "team:None")] == [200, 403, 403, 403]
    assert status("team:shop", groups=["blog", "shop"]) == 200
    assert status("user:bob", sub="*") == status("team:shop", groups={"shop": True}) == 403
    assert status("user:\u00e9", sub="e\u0301") == 403
    assert server.post("/api/grab", token(), query="dog", include_global=True).status == 403
    assert server.post("/api/scopes", token(groups=["shop"])).json == {"result": ["team:shop", "user:ann"]}


@pytest.mark.parametrize(
    ("path", "arguments", "granted", "needed"),
    [
        ("/api/grab", {"query": "dog"}, "openid memory:reader", "memory:read"),
        ("/api/add", {"messages": []}, "memory:read", "memory:read memory:write"),
        ("/api/erase", {"scope": "user:eve"}, "memory:read memory:write", "memory:read memory:erase"),
    ],
)
def test_oauth_scopes_decide_the_rights(server, token, path, arguments, granted, needed):
    answer = server.post(path, token(scope=granted, sub="eve"), **arguments)
    assert answer.status == 403
    assert 'error="insufficient_scope"' in answer.headers["www-authenticate"]
    assert f'scope="{needed}"' in answer.headers["www-authenticate"]
    assert server.post(path, token(scope=None, scp=needed.split(), sub="eve"), **arguments).status == 200


def test_only_the_issuers_current_tokens_for_this_server_count(server, token):
    invalid = [
        token(audience="https://other.example/mcp"),
        token(audience=None),
        token(iss="https://other.example"),
        token(exp=time.time() - 120),
        token(exp=None),
        token(nbf=time.time() + 600),
        token(sub=None),
        token(key=rsa.generate_private_key(65537, 2048)),
        token(key="a shared secret of the usual length", algorithm="HS256"),
        token(algorithm="none"),
        "no.such.token",
        "ü",
    ]
    for each in invalid:
        answer = server.post("/api/inject", each)
        assert answer.status == 401, each
        assert 'error="invalid_token"' in answer.headers["www-authenticate"]
    assert server.post("/api/inject", token(audience=["other", f"{server.url}/mcp"])).status == 200


def test_a_new_key_replaces_the_old(server, issuer, token):
    old = token()
    assert server.post("/api/inject", old).status == 200
    issuer.rotate()
    eventually(lambda: server.post("/api/inject", token()).status == 200)
    assert server.post("/api/inject", old).status == 401


def test_our_own_tokens_work_even_while_the_issuer_is_down(home):
    own = add_token(home, "bot")
    with Issuer() as issuer, served_with(home, issuer, global_store=True) as server:
        theirs = issuer.token(f"{server.url}/mcp")
        issuer.is_down = True
        assert [server.post("/api/inject", each).status for each in (own, theirs, None)] == [200, 503, 401]
        assert "Cannot get the keys" in (home.root.parent / "server.log").read_text()
        issuer.is_down = False
        assert server.post("/api/inject", theirs).status == 200
        assert server.post("/api/inject", theirs, scope="shop").status == 403


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"issuer": "http://login.example"}, "'issuer' must be a URL with https"),
        ({"resource": "memory.example"}, "'resource' must be a URL with https"),
        ({"scopes": []}, "would reach nothing"),
        ({"scopes": ["user:*"]}, "may have one claim"),
        ({"scopes": ["{org}:{sub}"]}, "may have one claim"),
    ],
)
def test_unsafe_settings_are_refused(home, settings, words):
    sound = {"issuer": "https://login.example", "resource": "https://memory.example/mcp", "scopes": "user:{sub}"}
    home.configure(oauth=sound)
    with pytest.raises(ConfigError, match=words):
        home.configure(oauth=sound | settings)
