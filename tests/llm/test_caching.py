import pytest

from memhelper.config import Ai
from memhelper.llm.caching import cache_options, system_message
from memhelper.llm.endpoint import endpoint_of
from tests.llm.asking import KEY, REQUEST


def sent_with(**settings):
    endpoint = endpoint_of(Ai(**{"provider": "openai", "api_key": KEY} | settings))
    return system_message(endpoint, REQUEST)["content"], cache_options(endpoint, REQUEST)


@pytest.mark.parametrize("model", ["gpt-6-luna", "gpt-5.6", "gpt-5.10-terra"])
def test_a_new_openai_model_caches_the_instructions_and_nothing_else(model):
    (block,), options = sent_with(model=model)
    assert block["text"].startswith(REQUEST.system)
    assert block["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert options["prompt_cache_options"] == {"mode": "explicit"}


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "gpt-5.5"},
        {"model": "gpt-4o-mini"},
        {"model": "gpt-6-luna", "base_url": "http://127.0.0.1:9/v1"},
        {"model": "gpt-6-luna", "provider": "openrouter"},
    ],
)
def test_older_models_and_other_servers_get_no_field_that_they_may_refuse(settings):
    content, options = sent_with(**settings)
    assert content.startswith(REQUEST.system) and options == {}
