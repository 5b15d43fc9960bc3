"""What only the async and the remote class have to get right."""

import asyncio
import socket
import subprocess
import sys
import threading

import pytest

from memhelper import AsyncMemhelper, Memhelper
from memhelper.errors import AccessError, StoreError, UsageError
from tests.api.conftest import served_here
from tests.server.serving import add_token

IMPORTS_IN_THE_LOOP = """
import asyncio, sys, threading
from memhelper import AsyncMemhelper

async def main():
    loop = asyncio.get_running_loop()

    def note(event, arguments):
        is_in_loop = loop.is_running() and threading.current_thread() is threading.main_thread()
        if is_in_loop and event in ("import", "open", "sqlite3.connect"):
            print(event, arguments[0])

    sys.addaudithook(note)
    async with AsyncMemhelper({"output": "memory", "passages": True}) as memory:
        await memory.add("I keep bees.", wait=True)
        assert await memory.grab("bees")

assert "memhelper.api" not in sys.modules
asyncio.run(main())
"""


def test_the_loop_imports_nothing_and_opens_no_file(tmp_path):
    ran = subprocess.run([sys.executable, "-c", IMPORTS_IN_THE_LOOP], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, ""), ran.stderr


@pytest.mark.parametrize("is_remote", [False, True])
def test_calls_that_wait_leave_room_for_reads(home, monkeypatch, is_remote):
    home.note("dog", "The dog is called Roger.")
    home.work()
    waiting = []
    may_go_on = threading.Event()

    def slow_add(self, messages, *, scope=None, conversation=None, wait=False):
        waiting.append(messages)
        may_go_on.wait(120)
        return {}

    monkeypatch.setattr(Memhelper, "add", slow_add)

    async def converse(memory):
        async with memory:
            adding = asyncio.gather(*(memory.add("Hello.", wait=True) for _ in range(110)))
            try:
                async with asyncio.timeout(60):
                    while len(waiting) < 110:
                        await asyncio.sleep(0.02)
                    assert "Roger" in await memory.inject("What is the dog called?")
            finally:
                may_go_on.set()
                await adding

    with served_here(home) as url:
        asyncio.run(converse(AsyncMemhelper.connect(url) if is_remote else AsyncMemhelper(home.config)))


def test_a_server_that_is_away_gives_an_error_and_no_empty_answer():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with Memhelper.connect(f"http://127.0.0.1:{closed.getsockname()[1]}") as memory:
            for call in (memory.inject, memory.scopes, lambda: memory.propose("remember", content="Lost?")):
                with pytest.raises(StoreError, match="Cannot reach .* 'memhelper serve'"):
                    call()


def test_mistakes_in_connecting_name_their_fix(home):
    token = add_token(home, "app", "--scope", "ann")
    with pytest.raises(UsageError, match="such as http://"):
        Memhelper.connect("localhost:8765")
    with served_here(home) as url:
        with Memhelper.connect(f"{url}/mcp", token) as memory, pytest.raises(StoreError, match="without /mcp"):
            memory.show("dog")
        with Memhelper.connect(url) as memory, pytest.raises(AccessError, match="Send a valid token"):
            memory.inject()
        with Memhelper.connect(f"{url}/", f"{token}\n") as memory:
            with pytest.raises(AccessError, match="does not reach the scope 'bob'"):
                memory.inject(scope="bob")
            for call in (memory.work, memory.start_worker):
                with pytest.raises(UsageError, match="serve --worker"):
                    call()
