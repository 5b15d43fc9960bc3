"""The settings that shape a request, and the ways of particular providers."""

import json
from dataclasses import replace

import pytest

from memhelper.config import Ai, load_config
from memhelper.errors import ConfigError
from memhelper.llm.endpoint import endpoint_of
from memhelper.llm.model import ModelUnavailableError
from memhelper.llm.providers import open_model
from memhelper.llm.services import SERVICES
from tests.llm.asking import KEY, REPLY, REQUEST, ask, model
from tests.llm.test_chat import ask_once
from tests.openai_stand_in import OpenAIStandIn, Raw, error

TOKEN = "plain" + "words-without-a-shape"


def test_extra_body_and_headers_arrive_as_they_were_typed(home, monkeypatch):
    monkeypatch.setenv("TEAM", "shop")
    with OpenAIStandIn(lambda body: REPLY) as server:
        home.config.write_text(f"""
output: memory
ai:
    provider: openrouter
    model: 1.10
    base_url: {server.url}
    max_tokens: 900
    headers:
        X-Team: team-${{TEAM}}
        X-Version: 1.10
    extra_body:
        temperature: 0.2
        seed: 7
        user: '7'
        think: false
        reasoning: {{effort: off}}
        provider:
            order: [azure, '${{TEAM}}']
        response_format: null
""")
        open_model(load_config(home.config)).ask(REQUEST)
    sent = server.requests[0]
    assert (sent.headers["x-team"], sent.headers["x-version"]) == ("team-shop", "1.10")
    assert "authorization" not in sent.headers
    del sent.body["messages"]
    expected = {
        "model": "1.10",
        "max_tokens": 900,
        "temperature": 0.2,
        "seed": 7,
        "user": "7",
        "think": False,
        "reasoning": {"effort": "off"},
        "provider": {"require_parameters": True, "order": ["azure", "shop"]},
    }
    assert json.dumps(sent.body, sort_keys=True) == json.dumps(expected, sort_keys=True)


def test_a_header_replaces_the_key():
    _, sent = ask_once(REPLY, headers={"AUTHORIZATION": "Basic YTpi"})
    assert sent.headers["authorization"] == "Basic YTpi"


def test_a_program_takes_no_headers(home):
    home.config.write_text("output: memory\nai: {provider: codex, headers: {X-Team: shop}}")
    with pytest.raises(ConfigError, match="'headers' does not apply to provider 'codex'"):
        load_config(home.config)


@pytest.mark.parametrize("headers", [{"X-Gate": f"{TOKEN}\nHost: other"}, {"X-Gate": f"{TOKEN}ä"}, {f"X {TOKEN}": "a"}])
def test_a_header_that_cannot_be_sent_is_refused_without_its_value(headers):
    with (
        OpenAIStandIn(lambda body: REPLY) as server,
        pytest.raises(ModelUnavailableError, match="ai.headers") as caught,
    ):
        ask("llamacpp", base_url=server.url, headers=headers)
    assert TOKEN not in str(caught.value)
    assert server.requests == []


@pytest.mark.parametrize("typed", [TOKEN, f"Team {TOKEN}", "Team ${GATE}"])
def test_a_header_that_the_server_repeats_shows_nowhere(home, model, monkeypatch, typed):
    monkeypatch.setenv("GATE", TOKEN)
    home.configure(ai=home.settings["ai"] | {"headers": {"X-Gate": typed}})
    home.write("notes/a.md", "The dog is called Roger.")
    model.reply = error(403, f"The gate does not know {TOKEN} at all")
    printed = [
        home.run(*command) for command in (["sync"], ["status"], ["status", "--json"], ["doctor", "--ask-model"])
    ]
    assert all("The gate does not know" in ran.out for ran in printed)
    assert TOKEN not in str(printed)
    assert not [file for file in home.folder.rglob("*") if file.is_file() and TOKEN.encode() in file.read_bytes()]


def test_openai_gets_the_limit_under_its_new_name(monkeypatch):
    with OpenAIStandIn(lambda body: REPLY) as server:
        monkeypatch.setitem(SERVICES, "openai", replace(SERVICES["openai"], url=server.url))
        ask("openai", model="small", api_key=KEY, max_tokens=900)
    assert server.requests[0].body["max_completion_tokens"] == 900
    assert "max_tokens" not in server.requests[0].body


def test_another_server_gets_the_new_name_once_it_asks_for_it():
    refusal = error(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
    with OpenAIStandIn(lambda body: refusal if "max_tokens" in body else REPLY) as server:
        asked = model("openai", model="small", base_url=server.url, max_tokens=900)
        assert [asked.ask(REQUEST).data for _ in range(2)] == [REPLY, REPLY]
    assert [sent.body.get("max_completion_tokens") for sent in server.requests] == [None, 900, 900]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/openai/deployments/mine", "mine"),
        ("/openai/deployments/mine/chat/completions", None),
        ("/openai/responses", "mine"),
        ("/", "mine"),
    ],
)
def test_an_azure_address_keeps_its_version(path, name):
    with OpenAIStandIn(lambda body: REPLY) as server:
        ask("openai", model=name, api_key=KEY, base_url=f"{server.origin}{path}?api-version=2024-10-21")
    sent = server.requests[0]
    assert sent.path == "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    assert sent.headers["api-key"] == KEY


@pytest.mark.parametrize("path", ["", "/", "/openai/v1/"])
def test_an_azure_resource_alone_means_its_current_api(path):
    endpoint = endpoint_of(Ai("openai", "mine", KEY, f"https://shop.openai.azure.com{path}"))
    assert endpoint.url == "https://shop.openai.azure.com/openai/v1"


@pytest.mark.parametrize(
    ("details", "seconds"),
    [
        ({"details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]}, 37),
        ({"message": "You exceeded your current quota. Please retry in 57.8s."}, 57.8),
    ],
)
def test_gemini_gives_its_delay_in_the_body(details, seconds):
    with pytest.raises(ModelUnavailableError) as caught:
        ask_once(Raw([{"error": {"code": 429, **details}}], 429), "gemini")
    assert caught.value.retry_after == seconds


@pytest.mark.parametrize(
    "answer",
    [
        error(404, "The model `small` has been deprecated.", code="model_not_found"),
        error(404, "model: small", type="not_found_error"),
        error(404, "No endpoints found for small."),
        error(400, "small is not a valid model ID"),
        error(400, "Model Not Exist"),
        error(200, "Unknown model", code=404),
        Raw({"title": "Gone", "detail": "The model 'small' has reached its end of life."}, 410),
    ],
)
def test_a_model_that_is_gone_is_told_with_what_to_set(answer):
    with pytest.raises(ModelUnavailableError, match="'small' is retired or unknown.*ai.model.*such as gpt-6-luna"):
        ask_once(answer)


def test_the_advice_comes_from_the_servers_own_list():
    with (
        OpenAIStandIn(lambda body: REPLY, models=["qwen3:8b", "gemma4"]) as server,
        pytest.raises(ModelUnavailableError, match="such as qwen3:8b, gemma4"),
    ):
        ask("ollama", model="qwen", base_url=server.url)


def test_a_wrong_path_is_not_blamed_on_the_model():
    with pytest.raises(ModelUnavailableError, match="ai.base_url") as caught:
        ask_once(Raw("404 page not found", 404))
    assert "retired" not in str(caught.value)
