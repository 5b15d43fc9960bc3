"""The `memory` fixture runs a test against each class that offers the API. `home` is the store behind it."""

import asyncio
import threading
from contextlib import ExitStack, contextmanager

import pytest
import uvicorn

from memhelper import AsyncMemhelper, Memhelper
from memhelper.config import load_config
from memhelper.console import Console
from memhelper.server.app import build_app
from memhelper.server.listener import listen
from memhelper.store.lock import FolderLock
from tests.server.serving import add_token


class Awaited:
    """Lets a plain test call an AsyncMemhelper."""

    def __init__(self, memory):
        self._memory = memory

    def __getattr__(self, name):
        return lambda *arguments, **options: asyncio.run(getattr(self._memory, name)(*arguments, **options))


@contextmanager
def served_here(home):
    """The URL of a server in a thread, which starts sooner than a process and sees what a test has patched."""
    with Console(load_config(home.config)) as memory:
        listener = listen(memory.config, "127.0.0.1", 0, [])
        app = build_app(memory, listener.keys, listener.hosts, None, allow_propose=True)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        thread = threading.Thread(target=server.run, args=([listener.socket],))
        thread.start()
        try:
            yield listener.url
        finally:
            server.should_exit = True
            thread.join()


class WithoutFolder:
    """A host that has only the URL of the home's database. The home runs a worker for a call that waits for one."""

    def __init__(self, home):
        self._home = home
        self._memory = Memhelper({"database": home.settings["database"]})
        self.close = self._memory.close
        home.work()

    def __getattr__(self, name):
        def call(*arguments, **options):
            with ExitStack() as stack:
                if (name == "erase" or options.get("wait")) and not FolderLock(self._home.folder).is_taken():
                    stack.enter_context(self._home.worker())
                self._home.index_edits()
                return getattr(self._memory, name)(*arguments, **options)

        return call


def pytest_generate_tests(metafunc):
    if "memory" in metafunc.fixturenames:
        kinds = ["local", "async", "remote"]
        if metafunc.config.getoption("--backend") == "postgres":
            kinds.append("folderless")
        metafunc.parametrize("memory", kinds, indirect=True)


@pytest.fixture
def memory(request, home):
    """Tick with `home.work()` or `home.worker()`, since a remote memory has no worker of its own."""
    if "model" in request.fixturenames:
        request.getfixturevalue("model")  # it rewrites the config
    with ExitStack() as stack:
        if request.param == "local":
            opened = Memhelper(home.config)
        elif request.param == "folderless":
            opened = WithoutFolder(home)
        elif request.param == "async":
            opened = Awaited(AsyncMemhelper(home.config))
        else:
            token = add_token(home, "app", "--allow-propose", "--allow-erase")
            opened = Memhelper.connect(stack.enter_context(served_here(home)), token)
        stack.callback(opened.close)
        yield opened
