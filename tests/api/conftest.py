"""The `memory` fixture runs a test against each class that offers the API. `home` is the store behind it."""

import asyncio

import pytest

from memhelper import AsyncMemhelper, Memhelper


class Awaited:
    """Lets a plain test call an AsyncMemhelper."""

    def __init__(self, memory):
        self._memory = memory

    def __getattr__(self, name):
        return lambda *arguments, **options: asyncio.run(getattr(self._memory, name)(*arguments, **options))


@pytest.fixture(params=["local", "async"])
def memory(request, home):
    """Work with `home.work()` or `home.worker()`, since a remote memory has no worker of its own."""
    if "model" in request.fixturenames:
        request.getfixturevalue("model")  # it rewrites the config
    if request.param == "local":
        return Memhelper(home.config)
    return Awaited(AsyncMemhelper(home.config))
