"""A server that drops the start of a long prompt and answers as if all were well."""

import re
from dataclasses import replace

import pytest

from memhelper.llm.model import ContextOverflowError
from tests.curation.replies import add
from tests.llm.asking import REQUEST
from tests.llm.test_chat import ask_once
from tests.openai_stand_in import OpenAIStandIn, completion

PROSE = "The nightly job copies each order to the warehouse. " * 400  # 4,000 tokens


def counted(text='{"actions": []}', **usage):
    answer = completion(text)
    answer.body["usage"] = usage
    return answer


@pytest.mark.parametrize(
    ("prompt", "tokens"),
    [(PROSE, 2050), (PROSE, 1500), (PROSE + PROSE[:1000], 4096), ("我们每周二部署。" * 2000, 3002)],
    ids=range(4),
)
def test_a_cut_prompt_is_an_overflow(prompt, tokens):
    with pytest.raises(ContextOverflowError, match="OLLAMA_CONTEXT_LENGTH") as caught:
        ask_once(counted(prompt_tokens=tokens, completion_tokens=5), "ollama", request=replace(REQUEST, prompt=prompt))
    assert caught.value.tokens == tokens + 5


@pytest.mark.parametrize(
    ("prompt", "usage"),
    [
        (PROSE, {"prompt_tokens": 4070}),
        (PROSE, {"prompt_tokens": 0}),
        (PROSE, {"prompt_tokens": 570, "cache_read_input_tokens": 3500}),
        ("Развёртывание выполняется каждый вторник. " * 400, {"prompt_tokens": 2900}),
        (("-" * 60 + " " * 60 + "\n") * 300, {"prompt_tokens": 700}),
    ],
    ids=["whole", "uncounted", "cached", "russian", "ruled"],
)
def test_a_whole_prompt_is_not(prompt, usage):
    reply, _ = ask_once(counted(**usage), "ollama", request=replace(REQUEST, prompt=prompt))
    assert reply.data == {"actions": []}


def test_no_fact_is_lost_to_a_small_context(home):
    filler = "The nightly job copies each order to the warehouse. " * 25
    for number in range(14):
        home.write(f"notes/{number}.md", f"Locker {number} is blue. {filler}")

    def small_model(body):
        prompt = "".join(message["content"] for message in body["messages"])
        if len(prompt) // 4 > 4096:
            return counted(prompt_tokens=2050)
        sources = prompt.rpartition("Sources, oldest first")[2]
        return {"actions": [add(f"locker-{n}", fact) for fact, n in re.findall(r"(Locker (\d+) is blue\.)", sources)]}

    with OpenAIStandIn(small_model) as server:
        home.configure(ai={"provider": "ollama", "model": "small", "base_url": server.url}, input_files=["notes"])
        report = home.work()
    assert (report["added"], report["pending"]) == (14, 0)
