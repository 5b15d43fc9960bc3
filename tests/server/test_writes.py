"""Who may write and erase over HTTP, and that an answered write is safe."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count

from tests.home import eventually
from tests.server.serving import add_token, served

CALLS = {
    "add": {"messages": [{"role": "user", "content": "I keep bees."}]},
    "propose": {"op": "remember", "content": "They keep bees."},
    "entries": {},
    "check": {"paths": ["a.py"]},
    "erase": {},
}


def allowed(server, token, scope, **headers):
    statuses = {}
    for name, arguments in CALLS.items():
        body = json.dumps(arguments | {"scope": scope})
        statuses[name] = server.request("POST", f"/api/{name}", body, token, headers).status
    assert set(statuses.values()) <= {200, 403}
    return [name for name, status in statuses.items() if status == 200]


def test_each_route_keeps_to_the_tokens_scopes_and_rights(home):
    for name in ("ann", "bob"):
        home.note(name, f"A note about {name}.", scope=name)
    home.work()
    with served(home, "--allow-propose") as server:
        assert allowed(server, None, "ann", Origin="https://other.example") == []
        assert allowed(server, None, "ann") == ["add", "propose", "entries", "check"]

        reader = add_token(home, "reader", "--scope", "ann")
        writer = add_token(home, "writer", "--scope", "ann", "--allow-propose")
        eraser = add_token(home, "eraser", "--scope", "ann", "--allow-erase")
        assert [allowed(server, token, "bob") for token in (reader, writer, eraser)] == [[], [], []]
        assert server.post("/api/scopes", reader).json == {"result": ["ann"]}
        assert allowed(server, reader, "ann") == ["entries", "check"]
        assert allowed(server, writer, "ann") == ["add", "propose", "entries", "check"]
        assert server.post("/api/erase", eraser).status == 400  # the scope has no default here
        assert allowed(server, eraser, "ann") == ["entries", "check", "erase"]
    assert home.memory.scopes() == ["bob"]


def test_a_server_takes_no_writes_unless_it_is_told_to(home):
    token = add_token(home, "writer", "--allow-propose")
    with served(home) as server:
        assert allowed(server, token, "ann") == ["entries", "check"]


def test_no_answered_write_is_lost_when_the_server_is_killed(home):
    home.configure(passages=True)
    answered = []

    def write(server, client):
        with suppress(OSError, HTTPException):
            for number in count():
                scope = f"user-{client}"
                text = f"My locker has the number {client}x{number}."
                if number % 2:
                    answer = server.post("/api/propose", op="remember", content=text, scope=scope)
                else:
                    answer = server.post("/api/add", messages=[{"role": "user", "content": text}], scope=scope)
                assert answer.json["status"] in ("queued", "applied")
                answered.append((scope, text))

    with served(home, "--allow-propose", "--worker") as server, ThreadPoolExecutor(32) as pool:
        clients = [pool.submit(write, server, client) for client in range(32)]
        try:
            eventually(lambda: len(answered) > 100)
        finally:
            server.process.kill()
    for client in clients:
        client.result()

    home.work()
    for scope, text in answered:
        assert sum(text in fact["body"] for fact in home.memory.grab(text, 100, scope=scope)) == 1, text
