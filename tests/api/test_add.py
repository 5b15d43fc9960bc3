"""What `add` does in every class that offers it."""

import re
from contextlib import nullcontext

import pytest

from memhelper import MemhelperError
from tests.home import eventually

ALLERGY = "I am allergic to peanuts."
FACT = {"action": "add", "slug": "allergy", "content": "The user is allergic to peanuts.", "quote": ALLERGY}


def user(content, **fields):
    return {"role": "user", "content": content, **fields}


def assistant(content, **fields):
    return {"role": "assistant", "content": content, **fields}


def sent(model):
    """The new turns of each call."""
    return [re.findall(r"<source [^>]*>\n(.*?)\n</source>", prompt, re.S) for prompt in model.prompts]


def test_waiting_without_a_worker_gives_facts_with_evidence(memory, model):
    model.reply = [FACT]
    receipt = memory.add([user(ALLERGY), assistant("Noted.")], scope="ann", wait=True)
    assert (receipt["status"], receipt["added"], receipt["slugs"]) == ("applied", 2, ["allergy"])
    [evidence] = memory.show("allergy", scope="ann")["evidence"]
    assert (evidence["source"], evidence["quote"]) == (receipt["sources"][0], ALLERGY)
    assert memory.grab("peanuts", scope="ann")[0]["freshness"] == "fresh"
    assert memory.grab("peanuts", scope="bob") == memory.grab("peanuts") == []


@pytest.mark.parametrize("has_worker", [True, False])
def test_waiting_hurries_only_its_own_conversation(memory, home, model, has_worker):
    with home.worker() if has_worker else nullcontext():
        memory.add([user("I live in Leipzig.")], scope="bob")
        memory.add([user("I play the oboe.")], scope="ann", conversation="other")
        memory.add([assistant("Any allergies?")], scope="ann", conversation="food")
        assert memory.add([user(ALLERGY)], scope="ann", conversation="food", wait=True)["status"] == "applied"
    assert sent(model) == [["assistant: Any allergies?", f"user: {ALLERGY}"]]


def test_a_failing_model_is_named_and_nothing_is_lost(memory, home, model):
    model.reply = lambda prompt: 401
    receipt = memory.add([user(ALLERGY)], wait=True)
    assert receipt["status"] == "queued"
    assert "401" in receipt["reason"]
    model.reply = [FACT]
    home.ok("sync", "--retry")
    assert home.slugs("peanuts") == ["allergy"]


def test_an_id_counts_once_in_its_scope_and_conversation(memory):
    message = user("Yes", id="m1")
    assert memory.add([message, message], scope="ann")["added"] == 1
    assert memory.add([message], scope="ann")["repeated"] == 1
    assert memory.add([user("Yes", id="m2")], scope="ann")["added"] == 1
    assert memory.add([message], scope="ann", conversation="later")["added"] == 1
    assert memory.add([message], scope="bob")["added"] == 1


@pytest.mark.parametrize(
    ("calls", "added"),
    [
        (["a", "a B", "a B c", "a B c D e F", "a B c D e F"], [1, 1, 1, 3, 0]),  # the whole history each time
        (["a B c D", "c D e F", "e F g H"], [4, 2, 2]),  # a window of it
        (["a B c D", "a B c X", "a B c X e F"], [4, 1, 2]),  # an answer is retried
        (["y Q", "y Q y Q", "y Q y Q y Q"], [2, 2, 2]),
        (["y", "y", "Q", "y"], [1, 1, 1, 1]),  # "Yes" is really said again
        (["y Q", "y R", "n S", "y Q"], [2, 2, 2, 2]),
    ],
)
def test_history_that_is_sent_again_is_not_doubled(memory, calls, added):
    """A small letter is the user's message, and a capital the assistant's."""
    counts = []
    for call in calls:
        messages = [user(word) if word.islower() else assistant(word) for word in call.split()]
        counts.append(memory.add(messages, scope="ann")["added"])
    assert counts == added


def test_the_same_exchange_is_a_retry_now_and_new_on_another_day(memory):
    def add(**time):
        return memory.add([user("I took my pill.", **time), assistant("Noted.")], scope="ann")["added"]

    assert [add(at="2024-03-01T08:00:00Z"), add(at="2024-03-01T08:00:00Z"), add(at="2024-03-02T08:00:00Z")] == [2, 0, 2]
    assert [add(), add()] == [2, 0]


@pytest.fixture
def with_passages(home):
    home.configure(passages=True)


def test_a_chat_is_not_told_its_own_turns(with_passages, memory):
    memory.add("My oven runs too hot.", scope="ann", conversation="earlier", wait=True)
    memory.add("The oven has a new door.", scope="ann", conversation=17, wait=True)
    block = memory.inject("oven", scope="ann", conversation=17)
    assert "too hot" in block and "new door" not in block
    assert "new door" in memory.inject("oven", scope="ann")


def test_a_number_as_scope_is_not_sent_to_the_global_store(memory):
    with pytest.raises(MemhelperError, match=r"Pass str\(\) of an id"):
        memory.add("I keep bees.", scope=42)


def test_only_what_was_said_is_kept(memory, home, model):
    home.note("tea", "Ann drinks oolong tea.", pinned=True)
    block = memory.inject("tea")
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,PICTURE"}}
    call = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": "{}"}}
    messages = [
        {"role": "system", "content": "Be brief."},
        user([{"type": "text", "text": f"{block}\nMy token is {key}"}, picture], name="Ann", at="2026-03-01T10:00:00Z"),
        assistant(None, tool_calls=[call]),
        {"role": "tool", "tool_call_id": "c1", "content": "Sunny"},
        assistant([{"type": "thinking", "thinking": "Hmm"}, {"type": "text", "text": "Revoke it."}]),
        user([{"type": "tool_result", "tool_use_id": "t1", "content": "Sunny"}]),
        user(block),
    ]
    receipt = memory.add(messages, scope="ann", wait=True)
    assert (receipt["added"], receipt["skipped"], len(receipt["redacted"])) == (2, 5, 1)
    assert sent(model) == [[f"Ann: My token is [REDACTED:{receipt['redacted'][0]}]", "assistant: Revoke it."]]
    assert model.prompts[0].count('said="2026-03-01T10:00:00+00:00"') == 2
    assert home.traces(key) == []


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({"content": "Hi"}, "role"),
        ({"role": "Ann", "content": "Hi"}, "role"),
        ({"role": "user"}, "content"),
        (user(5), "content"),
        (user("Hi", at="soon"), "at must be"),
        (user("Hi", id=[1]), "id"),
        (user("word " * 400_001), "2,000,000"),
    ],
)
def test_a_bad_message_is_named_and_none_is_stored(memory, bad, named):
    good = user("Hello", id="1")
    with pytest.raises(MemhelperError, match=named):
        memory.add([good, bad])
    assert memory.add([good])["added"] == 1


def test_it_says_when_nothing_will_be_recalled(memory):
    assert "nothing will be recalled" in memory.add([user(ALLERGY)], wait=True)["reason"]


def test_a_long_chat_costs_a_few_calls(memory, home, model):
    home.configure(interval_seconds=0.05)
    history = []
    with home.worker():
        for number in range(20):
            history += [user(f"Question {number}"), assistant(f"Answer {number}")]
            memory.add(history, scope="ann")
        eventually(lambda: model.prompts)
        memory.add([], scope="ann", wait=True)
    assert len(model.prompts) <= 2
    assert [turn for call in sent(model) for turn in call] == [f"{m['role']}: {m['content']}" for m in history]
