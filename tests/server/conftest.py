from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.home import eventually
from tests.needs import program
from tests.server import sample
from tests.server.browsing import OFFLINE
from tests.server.serving import served


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def shop(home, model):
    sample.fill(home, model)
    with served(home, "--scope", "shop") as server:
        yield server


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Runs `serve --open`, and gives the server with the part of the link that follows its address."""
    script = tmp_path / "browser"
    link = tmp_path / "link"
    script.write_text(f'#!/bin/sh\nprintf %s "$1" > {link}\n')
    script.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(script))

    @contextmanager
    def serve(home, *flags):
        link.unlink(missing_ok=True)
        with served(home, "--open", *flags) as server:
            yield server, eventually(lambda: link.exists() and link.read_text()).removeprefix(f"{server.url}/")

    return serve
