"""From `setup --learn` to recall in a second conversation, under the real clients. Opt-in: see docs/clients.md."""

import json
import subprocess

import pytest

from memhelper.store.lock import FolderLock
from tests.clients.real.clients import LOGIN
from tests.curation.replies import add
from tests.home import PROGRAMS, eventually
from tests.openai_stand_in import OpenAIStandIn

SAID = "Never run alembic by hand here, because it skips the advisory lock. Use make migrate for migrations."
LESSON = "Migrations go through `make migrate`, since alembic by hand skips the advisory lock."
QUESTION = "How do I run the migrations with alembic?"


@pytest.fixture
def repository(home):
    home.config.unlink()
    home.write("docs/release.md", "# Releases\n\nA release is tagged by the pelican script.\n")
    home.write("src/app.py", "")
    home.commit()
    return home


@pytest.fixture(autouse=True)
def personal_folder(data_folder):
    folder = data_folder / "memhelper/memory"
    yield folder
    wait_until_idle(folder)


def wait_until_idle(folder):
    eventually(lambda: not list(folder.glob(".data/inbox/*.json")) and not FolderLock(folder).is_taken(), 120)


def distill(body):
    """The scripted model finds the lesson wherever it is shown the user's words."""
    actions = []
    if SAID in json.dumps(body):
        actions.append(add("migrations", LESSON, quote=SAID, kind="convention"))
    return json.dumps({"actions": actions})


def set_up(client, folder):
    command = [PROGRAMS / "memhelper", "setup", client.name, "--learn"]
    done = subprocess.run(command, cwd=folder, env=client.env, capture_output=True, text=True, input="")
    assert done.returncode == 0, done
    return done.stdout


def assert_the_lesson_is_recalled(client, repository, personal_folder):
    repository.commit()
    client.converse(repository.root, SAID)
    eventually(lambda: list(personal_folder.rglob("migrations.md")), 120)
    first_request = client.converse(repository.root / "src", QUESTION)[0]
    assert first_request.count(LESSON) == 1 and "Where the last conversation left off" in first_request
    assert client.hook_failures() == []
    assert repository.git("status", "--porcelain") == ""


def test_with_a_key(client, repository, personal_folder):
    with OpenAIStandIn(distill, models=["gpt-6-luna"]) as provider:
        client.env |= {"OPENAI_API_KEY": "scripted", "OPENAI_BASE_URL": provider.url}
        assert "with the key in OPENAI_API_KEY" in set_up(client, repository.root)
        assert_the_lesson_is_recalled(client, repository, personal_folder)
        wait_until_idle(personal_folder)


def test_with_the_clients_own_login(client, repository, personal_folder):
    client.log_in()
    client.other_answer = distill
    assert " login, for at most" in set_up(client, repository.root)
    assert_the_lesson_is_recalled(client, repository, personal_folder)
    wait_until_idle(personal_folder)
    others = [request for request in client.server.requests if not client.is_conversation(request.body)]
    ours = [request for request in others if SAID in json.dumps(request.body)]
    assert ours and all(LOGIN in request.headers["authorization"] for request in ours)


def test_a_client_that_lacks_the_key_recalls_passages_and_learns_later(client, repository, personal_folder):
    with OpenAIStandIn(distill, models=["gpt-6-luna"]) as provider:
        client.env["OPENAI_BASE_URL"] = provider.url
        client.env["OPENAI_API_KEY"] = "scripted"
        set_up(client, repository.root)
        del client.env["OPENAI_API_KEY"]
        client.converse(repository.root, SAID)
        first_request = client.converse(repository.root, "Which script tags a release?")[0]
        assert "advisory lock" in first_request and "pelican" in first_request
        assert client.hook_failures() == [] and provider.requests == []

        wait_until_idle(personal_folder)
        client.env["OPENAI_API_KEY"] = "scripted"
        client.converse(repository.root, "Hello.")
        eventually(lambda: list(personal_folder.rglob("migrations.md")), 120)
        wait_until_idle(personal_folder)
