import json
import shutil
import socket

import pytest

from memhelper.server.app import MAX_REQUEST_BYTES
from memhelper.store.lock import FolderLock
from tests.home import eventually
from tests.server.serving import GENERATIONS, add_token, call, refusal, served, slugs

ROUTES = [
    *(("GET", path) for path in ("/", "/static/app.js", "/health", "/ready", "/nowhere")),
    *(("POST", path) for path in ("/mcp", "/api/grab", "/api/inject", "/api/show", "/internal/status")),
]


@pytest.fixture(scope="module")
def store(tmp_path_factory, new_module_home):
    home = new_module_home(tmp_path_factory.mktemp("http") / "home")
    home.note("dog", "The dog is called Roger.")
    home.note("mascot", "The shop's dog is called Till.", scope="shop")
    home.work()
    return home


@pytest.fixture(scope="module")
def server(store):
    with served(store) as running:
        yield running


@pytest.mark.anyio
@pytest.mark.parametrize("mode", GENERATIONS)
async def test_mcp(server, mode):
    async with server.client(mode=mode) as client:
        assert client.protocol_version == GENERATIONS[mode]
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["grab", "inject", "show", "check", "list", "code"]
        assert slugs(await call(client, "grab", query="dog", scope="shop")) == ["mascot"]
        assert "server is read-only" in await refusal(client, "propose", op="forget", slug="dog")


def test_json_routes_answer_as_the_tools_do(server, store):
    assert slugs(server.post("/api/grab", query="dog").json) == ["dog"]
    assert server.post("/api/inject", context="dog").json == {"result": store.memory.inject("dog")}
    assert server.post("/api/show", slug="mascot", scope="shop").json == store.memory.show("mascot", scope="shop")
    assert server.request("GET", "/health")[:2] == (200, '{"status": "ok"}')
    assert server.request("GET", "/ready")[:2] == (200, '{"status": "ready"}')


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "/api/grab", '{"query": "dog", "scoep": "shop"}', 400, "Did you mean 'scope'?"),
        ("POST", "/api/grab?scope=shop", '{"query": "dog"}', 400, "in the body"),
        ("POST", "/api/grab", '{"query": "dog", "limit": -1}', 400, "limit must be"),
        ("POST", "/api/grab", "[]", 400, "JSON object"),
        ("POST", "/api/grab", b'{"query": "\xff"}', 400, "JSON object"),
        pytest.param("POST", "/api/grab", '{"query": ' + "[" * 100_000, 400, "JSON object", id="nested"),
        ("POST", "/api/show", '{"slug": "../memhelper.yaml"}', 404, "No entry"),
        ("POST", "/internal/entry", '{"slug": 1, "scope": null}', 400, "slug: must be text"),
        ("POST", "/api/purge", "{}", 404, "/api/grab"),
        ("POST", "/api/propose", "{}", 403, "server is read-only"),
        ("GET", "/static/../routes.py", None, 404, "Not Found"),
        ("GET", "/api/grab", None, 405, "Use POST"),
    ],
)
def test_a_bad_request_gets_its_reason(server, method, path, body, status, words):
    answer = server.request(method, path, body)
    assert answer.status == status
    assert words in answer.json["error"]


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_host_and_origin_are_checked_on_every_route(server, method, path):
    def status(**headers):
        return server.request(method, path, headers=headers).status

    for host in ("other.example", "localhost.other.example", "localhost@other.example", "localhost:1:2", ""):
        assert status(Host=host) == 421
    for origin in ("https://other.example", "null", "http://127.0.0.1:1", f"{server.url}.other.example", ""):
        assert status(Origin=origin) == 403
    assert status(Origin=server.url) == status(Host=f"LOCALHOST:{server.port}") == status() not in (403, 421)
    assert "default-src 'none'" in server.request(method, path).headers["content-security-policy"]


@pytest.mark.parametrize("path", ["/mcp", "/api/grab", "/internal/search"])
def test_request_size_is_bounded(server, path):
    assert server.request("POST", path, headers={"Content-Length": MAX_REQUEST_BYTES + 1}).status == 413
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
        chunk = b"10000\r\n" + b" " * 0x10000 + b"\r\n"
        # The body never ends, so the answer shows that the server did not wait for it.
        connection.sendall(head.encode() + chunk * (MAX_REQUEST_BYTES // 0x10000) + b"1\r\n \r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_chunked_request_within_the_bound_is_served(server):
    assert slugs(server.request("POST", "/api/grab", iter([b'{"query": ', b'"dog"}'])).json) == ["dog"]


def test_an_open_server_refuses_a_token_that_it_does_not_know(server):
    assert server.post("/api/grab", "mh_unknown", query="dog").status == 401


def test_a_port_in_use_is_one_line(server, store):
    ran = store.run("serve", "--port", server.port)
    assert ran.status == 1
    assert "Choose another --port" in ran.err


@pytest.mark.parametrize("flags", [("--host", "0.0.0.0"), ("--host", "::"), ("--public-host", "memory.example")])
def test_only_loopback_is_served_without_tokens(home, flags):
    assert "needs tokens" in home.run("serve", *flags).err
    add_token(home, "gone")
    home.ok("token", "revoke", "gone")
    assert "needs tokens" in home.run("serve", *flags).err


@pytest.mark.sqlite_only("it removes the tokens' file")
def test_a_server_on_every_address_stays_closed_without_its_token_file(home):
    token = add_token(home, "reader")
    with served(home, "--host", "0.0.0.0") as server:
        assert [server.post("/api/inject", each).status for each in (token, None)] == [200, 401]
        (home.folder / ".data/tokens.json").unlink()
        assert [server.post("/api/inject", each).status for each in (token, None)] == [401, 401]


def test_a_public_host_is_admitted_as_host_and_origin(home):
    token = add_token(home, "reader")
    assert "NAME or NAME:PORT" in home.run("serve", "--public-host", "https://memory.example").err
    with served(home, "--public-host", "Memory.example") as server:

        def status(**headers):
            return server.request("POST", "/api/inject", token=token, headers=headers).status

        assert status(Host="memory.example:8443", Origin="https://memory.example:8443") == 200
        assert status(Origin="https://memory.example") == 200
        assert status(Host="memory.example", Origin="https://memory.example:9000") == 403
        assert status(Host="other.example") == 421


def test_the_server_works_and_stops_cleanly(home):
    home.note("mascot", "The shop's dog is called Till.", scope="shop")
    with served(home, "--worker", "--scope", "shop") as server:
        eventually(lambda: home.json("status")["worker"]["pid"] == server.process.pid)
        assert slugs(server.post("/api/grab", query="dog").json) == ["mascot"]
        server.process.terminate()
        assert server.process.wait(60) == 0
    assert not FolderLock(home.folder).is_taken()
    assert "Traceback" not in (home.root.parent / "server.log").read_text()


@pytest.mark.sqlite_only("a reader of PostgreSQL needs no folder")
def test_a_store_that_is_away_is_not_ready_and_an_unexpected_error_leaks_nothing(home):
    home.write("memory/.data/inbox", "a file where the folder belongs")
    with served(home) as server:
        answer = server.post("/internal/status")
        assert answer.status == 500
        assert json.loads(answer.text) == {"error": "The server met an unexpected error. Its log has the cause."}
        assert server.request("GET", "/ready").status == 200
        shutil.rmtree(home.folder)
        assert [server.request("GET", path).status for path in ("/health", "/ready")] == [200, 503]
        assert server.post("/api/grab", query="dog").status == 503
