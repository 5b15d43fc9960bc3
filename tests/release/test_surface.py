import pytest

from tests.release.surface import PINNED, surface
from tests.server.serving import served

ROUTES = {"/api/grab": {"query": "lunch"}, "/api/inject": {"context": "lunch"}, "/api/show": {"slug": "lunch"}}


@pytest.fixture(scope="module")
def public():
    return surface()


def test_nothing_public_is_gone(public):
    assert sorted(set(PINNED.read_text().splitlines()) - public) == []


def test_nothing_became_public_by_accident(public):
    """If it is meant, run `python -m tests.release.surface`, and keep it working for good."""
    assert sorted(public - set(PINNED.read_text().splitlines())) == []


def test_the_routes_answer(home):
    home.note("lunch", "Lunch is at noon.")
    with served(home) as server:
        assert [server.request("GET", path).status for path in ("/", "/health", "/ready")] == [200] * 3
        answers = {path: server.post(path, **arguments).json for path, arguments in ROUTES.items()}
        assert server.request("POST", "/mcp", "{}").status != 404
    assert answers["/api/grab"]["result"][0]["slug"] == answers["/api/show"]["entry"]["slug"] == "lunch"
    assert "Lunch is at noon." in answers["/api/inject"]["result"]
