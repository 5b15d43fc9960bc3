"""Entries that contradict each other by their wording are in conflict, with no model and no write."""

import pytest


def pairs(home):
    return sorted(sorted(side["slug"] for side in pair) for pair in home.json("conflicts"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Retry 3 times", "retry 5 times"),
        ("Retry failed charges three times.", "Failed charges are retried 5 times, because the gateway is flaky."),
        ("Retry failed uploads 3 times.", "Retry failed uploads 5 times with backoff."),
        ("The request timeout is 30s.", "The request timeout is 60s."),
        ("Staging listens on port 5432.", "Staging listens on port 6432."),
        ("Always squash commits before merging.", "Don't squash commits before merging."),
        ("Zahlungen werden 3 Mal wiederholt.", "Zahlungen werden 5 Mal wiederholt."),
        ("支付失败后重试3次。", "支付失败后重试5次。"),
    ],
)
def test_these_conflict(home, first, second):
    home.note("a", first)
    home.note("b", second)
    assert pairs(home) == [["a", "b"]]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Retry uploads 3 times.", "Retry payments 5 times."),
        ("Retry 3 times in staging.", "Retry 5 times in production."),
        ("Retry 3 times. That is for uploads.", "Retry 5 times. That is for payments."),
        ("Retry three times.", "Retry 3 times."),
        ("The limit is 1,500 rows.", "The limit is 1500 rows."),
        ("Wait 5 minutes before a deploy.", "Wait 10 minutes after a deploy."),
        ("Python 3.11 is supported.", "Python 3.12 is supported."),
        ("Ann ran in the park on 3 May.", "Ann ran in the park on 5 May."),
        ("Ann moved house in 2019.", "Ann moved house in 2023."),
        ("Deploy on Fridays.", "Never deploy on Fridays without approval."),
        ("Ann trusts Bo.", "Bo does not trust Ann."),
        ("See ticket #12.", "See ticket #13."),
    ],
)
def test_these_do_not(home, first, second):
    home.note("a", first)
    home.note("b", second)
    assert pairs(home) == []


def test_nor_do_other_scopes_other_files_or_a_series(home):
    home.note("a", "Retry 3 times.", scope="shop")
    home.note("b", "Retry 5 times.", anchors=["pay.py"])
    home.note("c", "Retry 7 times.", anchors=["mail.py"])
    for weight in range(70, 75):
        home.note(f"weight-{weight}", f"Ann weighs {weight} kilos.")
    assert pairs(home) == []


def test_it_ends_with_an_edit_and_with_either_decision(home):
    for slug, times in (("a", 3), ("b", 5), ("c", 7)):
        home.note(slug, f"Retry {times} times.")
    home.work()
    assert len(pairs(home)) == 3
    home.note("c", "Retry with backoff.")
    home.work()
    assert pairs(home) == [["a", "b"]]
    home.ok("resolve", "a", "--both")
    assert pairs(home) == [] and home.entry("b")["warnings"] == []
    home.note("c", "Retry 7 times.")
    home.ok("resolve", "c")
    assert home.slugs("retry") == ["c"]


@pytest.fixture
def merged(home):
    home.note("retry", "Retry 3 times.", "Three tries", conflicting_texts=[{"text": "Retry 5 times."}])
    return home


@pytest.mark.parametrize(
    ("arguments", "bodies"),
    [
        (["retry"], ["Retry 3 times."]),
        (["retry~2"], ["Retry 5 times."]),
        (["retry~2", "retry"], ["Retry 5 times."]),
        (["retry", "retry~2", "--both"], ["Retry 3 times.", "Retry 5 times."]),
    ],
)
def test_a_conflict_inside_one_file_is_shown_and_resolved_like_any_other(merged, arguments, bodies):
    assert pairs(merged) == [["retry", "retry~2"]]
    assert [fact["body"] for fact in merged.memory.grab("retry")] == ["Retry 3 times.", "Retry 5 times."]
    assert "Conflicts with retry," in merged.entry("retry~2")["warnings"][0]
    merged.ok("resolve", *arguments)
    assert pairs(merged) == [] and "Retry 3 times." in merged.archived() and "Retry 5 times." in merged.archived()
    assert sorted(fact["body"] for fact in merged.memory.grab("retry")) == bodies
    assert (merged.entry("retry")["description"] == "Three tries") == ("Retry 3 times." in bodies)


def test_an_agent_cannot_change_a_conflicting_text(merged):
    merged.memory.propose("forget", slug="retry~2")
    merged.work()
    assert pairs(merged) == [["retry", "retry~2"]]
