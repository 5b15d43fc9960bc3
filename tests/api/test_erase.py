"""What `erase` does in every class that offers it. `tests/governance/test_erase.py` has the harder cases."""

import pytest

from memhelper import MemhelperError

ALLERGY = "I am allergic to macadamias."
FACT = {"action": "add", "slug": "nut-allergy", "content": "The user is allergic to macadamias.", "quote": ALLERGY}


def test_an_erased_user_leaves_no_byte_and_may_start_afresh(memory, home, model):
    model.reply = [FACT]
    memory.add(ALLERGY, scope="zenobia", wait=True)
    memory.add("I play the sousaphone.", scope="zenobia")
    memory.add("I play the oboe.", scope="bob")

    receipt = memory.erase("zenobia")

    assert (receipt["status"], receipt["removed"]["entries"], receipt["removed"]["turns"]) == ("applied", 1, 2)
    assert any("provider" in line for line in receipt["remains"])
    assert home.traces("zenobia", "macadamia", "nut-allergy", "sousaphon") == []
    assert memory.scopes() == ["bob"]
    assert not any(memory.erase("zenobia")["removed"].values())
    assert memory.add(ALLERGY, scope="zenobia", wait=True)["slugs"] == ["nut-allergy"]


@pytest.mark.parametrize("scope", [None, ""])
def test_the_global_store_cannot_be_erased(memory, home, scope):
    home.note("rule", "We deploy on Tuesdays.")
    with pytest.raises(MemhelperError, match="scope"):
        memory.erase(scope)
    assert (home.folder / "rule.md").exists()


def test_an_agent_cannot_propose_it(memory):
    assert memory.propose("erase", scope="zenobia")["status"] == "rejected"
