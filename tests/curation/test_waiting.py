"""While a part waits, every report says why."""

import pytest

from tests.curation.test_failures import DOG, let_time_pass
from tests.openai_stand_in import completion, error


def hold_back(home):
    """However slow the machine is, the next try is not yet due."""
    home.ledger_sql("UPDATE pending SET due = due + 600 WHERE due > 0")


@pytest.mark.parametrize(
    ("failure", "reason"),
    [
        ("You've hit your usage limit. Resets at 3pm.", "usage limit"),
        (error(404, "The model does not exist.", code="model_not_found"), "set it to one that is served"),
        (error(400, "too long", code="context_length_exceeded"), "too long"),
        (completion(None, refusal="I cannot help."), "refused"),
    ],
)
def test_the_reason_stays_until_the_part_is_distilled(home, model, failure, reason):
    home.write("notes/a.md", DOG)
    model.reply = failure
    first = home.memory.work()
    hold_back(home)
    second = home.memory.work()
    assert second["calls"] == 0
    assert len(first["problems"]) == 1
    assert second["problems"] == first["problems"]
    assert reason in home.ok("status")

    model.reply = []
    let_time_pass(home)
    home.work()
    assert reason not in home.ok("status")
