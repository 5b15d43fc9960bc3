import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memhelper.model.entry import Assertion, Entry
from memhelper.model.state import Abstention, fold
from tests.curation.replies import add


def entries(*changes):
    return [
        Entry(f"{n}.md", f"s{n}", None, "", "", "", assertion=Assertion("a", "b", value, op, unit, f"2024-01-{day:02}"))
        for n, (day, op, value, unit) in enumerate(changes)
    ]


CHANGE = st.tuples(
    st.integers(1, 12),
    st.sampled_from(["set", "add"]),
    st.sampled_from(["1", "0.1", "-3", "x"]),
    st.sampled_from("€€€€$"),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(CHANGE, max_size=7), st.randoms())
def test_the_order_of_arrival_never_matters(changes, rng):
    arrived = entries(*changes)
    assert fold(rng.sample(arrived, len(arrived))) == fold(arrived)


@pytest.mark.parametrize(
    ("changes", "value"),
    [
        ([(1, "set", "5", None), (2, "add", "1", None), (3, "set", "0.1", None), (4, "add", "0.2", None)], 0.3),
        ([(1, "set", "1.10", None)], "1.10"),
        ([(1, "set", "12.50", "EUR"), (1, "set", "12.5", "eur")], 12.5),
        ([(1, "set", "Bonn", None), (2, "set", "Kiel", None)], "Kiel"),
    ],
)
def test_the_latest_set_plus_later_adds(changes, value):
    assert fold(entries(*changes)).value == value


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([(1, "set", "1", None), (1, "set", "2", None)], "tie"),
        ([(1, "set", "1", None), (1, "add", "1", None)], "tie"),
        ([(1, "add", "1", None)], "no base"),
        ([(1, "set", "1", "kg"), (2, "add", "1", "lb")], "mixed units"),
        ([(1, "set", "Bonn", None), (2, "add", "1", None)], "not both numbers"),
    ],
)
def test_the_fold_abstains_with_the_reason(changes, reason):
    result = fold(entries(*changes))
    assert isinstance(result, Abstention) and reason in result.reason


def test_grab_gives_the_value_once_in_place_of_a_pile(home, ask):
    budget = {"subject": "Trip", "attribute": "budget", "unit": "EUR"}
    home.note("policy", "Any budget is approved by Ana, who also books each trip and hotel for the whole team.")
    ask("assert", value=100, **budget)
    steps = [ask("assert", value=1, mode="add", **budget)["slug"] for _ in range(12)]
    ask("assert", value=-20, mode="add", supersedes=steps[0], **budget)
    value, policy = home.memory.grab("trip budget", limit=3)
    assert (value["state"]["value"], value["state"]["unit"], len(value["state"]["slugs"])) == (91, "EUR", 13)
    assert policy["slug"] == "policy" and "91 EUR" in home.memory.inject("trip budget")
    assert len(home.json("state", "trip")[0]["history"]) == 14
    assert (
        "never changes"
        in ask("update", "rejected", slug=value["slug"], revision=value["revision"], content="x")["reason"]
    )


def test_an_assertion_typed_by_hand_counts_and_an_abstention_warns(home):
    home.note(
        "base", "Stock of bolts.", assertion={"subject": "bolts", "attribute": "stock", "value": 5, "at": "2024-01-01"}
    )
    home.ok("assert", "bolts", "stock", "-2", "--add")
    assert home.memory.grab("bolts")[0]["state"]["value"] == 3
    home.ok("assert", "bolts", "stock", "1", "--add", "--unit", "kg")
    fact = home.memory.grab("bolts")[0]
    assert fact["state"] is None and "mixed units" in fact["warnings"][0]


def test_the_operations_of_one_request_follow_each_other_and_a_correction_keeps_its_place(home, ask):
    stock = {"op": "assert", "subject": "bolts", "attribute": "stock"}
    base, *_ = ask([stock | {"value": 10}, *[stock | {"value": 1, "mode": "add"}] * 2])["slugs"]
    ask([stock | {"value": 20, "supersedes": [base]}])
    ask([stock | {"value": 5, "mode": "add", "at": "2099-01-01", "content": why} for why in ("Found.", "Bought.")])
    assert home.memory.grab("bolts")[0]["state"]["value"] == 32


def test_no_agent_or_model_overrides_a_promoted_value(home, model, ask):
    home.ok("promote", home.json("assert", "api", "limit", "100")["slug"])
    home.write("notes/a.md", text := "The api limit is 7.")
    model.reply = [add("limit", text, assertion={"subject": "API", "attribute": "limit", "value": 7})]
    home.work()
    assert "promoted" in ask("assert", "rejected", subject="api", attribute="limit", value=9)["reason"]
    assert home.json("state")[0]["state"]["value"] == 100 and len(home.json("conflicts")) == 1
