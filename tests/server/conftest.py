import pytest
from playwright.sync_api import sync_playwright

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
