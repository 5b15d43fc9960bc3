import io
import json
import os
import re
import sys
from dataclasses import replace

import pytest
import yaml

from memhelper.llm.services import SERVICES
from tests.curation.replies import add
from tests.openai_stand_in import OpenAIStandIn

# What each provider lists. The stand-in refuses any other name, such as gpt-5-mini, grok-4 or deepseek-chat.
SERVED = {
    "openai": ["gpt-6-astra", "gpt-6-luna", "gpt-5.6-luna", "text-embedding-3-small"],
    "anthropic": ["claude-opus-5-6", "claude-haiku-5-5", "claude-haiku-4-5-20251001"],
    "google": ["gemini-flash-latest"],
    "xai": ["grok-4.6", "grok-4.3", "grok-imagine-image"],
    "deepseek": ["deepseek-v4-pro", "deepseek-flash"],
    "openrouter": ["openai/gpt-6.2-sol", "openai/gpt-6-luna"],
    "nvidia": ["nvidia/nemotron-3-embed-1b", "nvidia/nemotron-3-super-120b-a12b"],
}


@pytest.fixture(autouse=True)
def no_config(home):
    home.config.unlink()
    home.write("docs/a.md", "We deploy on Tuesdays.")


@pytest.fixture
def sent(monkeypatch):
    """The requests to a paid provider that the environment names."""
    requests = []
    with OpenAIStandIn(lambda body: requests.append(body) or {"actions": []}) as server:
        monkeypatch.setenv("OPENAI_API_KEY", "test")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield requests


@pytest.mark.parametrize(("typed", "calls"), [(b"y\n", 1), (b"n\n", 0), (b"\n", 0), (b"\x04", 0)])
def test_a_terminal_is_asked_before_anything_is_sent(home, sent, monkeypatch, typed, calls):
    keyboard, terminal = os.openpty()
    with open(keyboard, "wb", 0) as keys, open(terminal) as stdin:
        keys.write(typed)
        monkeypatch.setattr(sys, "stdin", stdin)
        ran = home.run("init", "--from", "docs")
    assert (ran.status, ran.err) == (0, "Send them to openai now? [y/N] ") and "about 1 call" in ran.out
    assert len(sent) == calls and ("Nothing was sent" in ran.out) == (not calls)
    home.ok("sync")
    assert len(sent) == 1


def test_a_script_gets_the_estimate_and_no_question(home, sent, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    ran = home.run("init", "--from", "docs", "--json")
    assert "about 1 call" in ran.err and "?" not in ran.err
    assert len(sent) == 1 and json.loads(ran.out)["report"]["problems"] == []


def test_it_says_what_else_would_work(home):
    assert "plain 'memhelper init'" in home.run("init", "--from", "gone").err
    assert "import" not in home.ok("init")
    home.config.unlink()
    home.write("AGENTS.md", "# Build\n\nRun make.")
    assert "AGENTS.md, which needs no model: memhelper import ." in home.ok("init")
    assert home.json("import", ".")["added"]


def test_doctor_does_not_make_a_read_source_sound_like_a_backlog(home):
    home.ok("init", "--from", "docs")
    assert "readable, and holds 1 source\n" in home.run("doctor").out


@pytest.fixture
def provider(monkeypatch):
    """Puts a stand-in in a hosted provider's place, and its key in the environment."""

    def distill(body):
        facts = re.findall(r"We deploy on \w+\.", body["messages"][-1]["content"])
        return {"actions": [add("deploy-day", fact) for fact in facts[:1]]}

    with OpenAIStandIn(distill) as server:

        def serve(name, models):
            server.models = models
            monkeypatch.setitem(SERVICES, name, replace(SERVICES[name], url=server.url))
            monkeypatch.setenv(SERVICES[name].key_variables[0], "test")
            return server

        yield serve


@pytest.mark.parametrize("name", SERVED)
def test_a_docs_folder_becomes_facts_with_a_model_that_is_served(home, provider, name):
    server = provider(name, SERVED[name])
    assert "!" not in home.ok("init", "--from", "docs")
    assert len(server.listings) == 1
    assert [fact["body"] for fact in home.json("grab", "when do we deploy?")] == ["We deploy on Tuesdays."]


@pytest.mark.parametrize(
    ("name", "listed", "chosen"),
    [
        ("openai", ["gpt-7-luna", "gpt-10-luna", "gpt-10-luna-audio", "gpt-11-astra"], "gpt-10-luna"),
        ("anthropic", ["claude-haiku-4-5-20251001", "claude-haiku-6", "claude-opus-7"], "claude-haiku-6"),
        ("xai", ["grok-4.20", "grok-4.6", "grok-imagine-video"], "grok-4.6"),
    ],
)
def test_a_retired_default_gives_way_to_its_successor(home, provider, name, listed, chosen):
    provider(name, listed)
    assert f"so {chosen} was chosen" in home.ok("init", "--from", "docs")
    assert yaml.safe_load(home.config.read_text())["ai"]["model"] == chosen
    assert home.slugs("deploy") == ["deploy-day"]


def test_geminis_names_lose_their_prefix(home, provider):
    provider("google", ["models/gemini-flash-latest"])
    assert "!" not in home.ok("init")


def test_without_a_successor_nothing_is_sent_until_a_model_is_set(home, provider):
    server = provider("openai", ["house-large", "house-small"])
    assert "Set ai.model to one that it does: house-large, house-small." in home.ok("init", "--from", "docs")
    assert server.requests == []
    home.config.write_text(home.config.read_text().replace("gpt-6-luna", "house-small"))
    assert home.json("sync")["added"] == 1


def test_a_server_without_a_list_is_tried_all_the_same(home, provider):
    provider("openai", None)
    assert "could not be checked" in home.ok("init", "--from", "docs")
    assert home.slugs("deploy") == ["deploy-day"]
