"""`inject(profile=True)`, and who may set the mark."""

import pytest

from memhelper.exchange.merging.fields import merge_fields
from memhelper.exchange.merging.version import read_version
from memhelper.text import count_tokens

ALLERGY = "The user is allergic to peanuts, and carries an adrenaline pen at all times."


def say(home, model, text, **action):
    model.reply = [{"action": "update", "slug": "job", "content": text, "quote": text} | action]
    home.memory.add(text, wait=True)


def test_the_profile_comes_first_whatever_is_asked_and_only_when_asked(home, memory):
    with home.worker():
        assert memory.propose("remember", content=ALLERGY, profile=True)["status"] == "applied"
        memory.propose("remember", content="The snack bar closes at five.")
    assert ALLERGY not in memory.inject("Suggest a snack")
    for context in ("Suggest a snack", "", "Am I allergic to peanuts?"):
        block = memory.inject(context, profile=True)
        assert ALLERGY in block.split("\n## ")[1]
        assert block.count(ALLERGY) == 1
    assert memory.inject("Suggest a snack", profile=True, scope="other") == ""


@pytest.mark.parametrize(("text", "kind"), [(ALLERGY, None), ("Stairs are out of the question for the user.", "limit")])
@pytest.mark.parametrize("max_tokens", [120, 400, None])
def test_a_hard_limit_is_not_crowded_out(home, text, kind, max_tokens):
    home.note("middle", text, profile=True, kind=kind, updated="2024-06-01")
    home.note("ferry", "The ferry leaves at nine.")
    for number in range(60):
        home.note(
            f"taste-{number}", f"The user likes colour {number}.", profile=True, updated=f"{2023 + number % 3}-01-01"
        )
    block = home.memory.inject("When does the ferry leave?", profile=True, max_tokens=max_tokens)
    assert text in block
    assert "eft out" in block
    assert count_tokens(block) <= (max_tokens or 800)
    if max_tokens != 120:
        assert "at nine" in block


def test_the_profile_has_only_what_holds_and_may_be_seen(home):
    home.note("old", "The user lives in Leipzig.", profile=True, updated="2024-01-01")
    home.note("new", "The user lives in Dresden.", supersedes=["old"], updated="2024-06-01")
    home.note("cast", "The user wears a cast.", profile=True, valid_until="2020-01-01")
    home.note("guess", "The user is a pilot.", profile=True, trust="candidate")
    home.note("name", "The user is Ann.<private>Salary 90k</private>", profile=True)
    block = home.memory.inject("jet engines", profile=True)
    assert "Dresden" in block and "Ann" in block
    assert not any(word in block for word in ("Leipzig", "cast", "pilot", "90k"))
    then = home.memory.inject("jet engines", profile=True, as_of="2024-03-01")
    assert "Leipzig" in then and "Dresden" not in then


def test_the_model_sets_the_mark_and_cannot_take_it_off(home, model):
    say(home, model, "The user works as a nurse.", profile=True)
    say(home, model, "The user works as a head nurse.", profile=False)
    say(home, model, "The user works as a head nurse in Bonn.", action="add", slug="work", replaces=["job"])
    assert "in Bonn" in home.memory.inject("jet engines", profile=True)


@pytest.mark.parametrize("way", ["command", "false", "deleted"])
def test_the_model_does_not_put_back_what_a_person_took_out(home, model, way):
    say(home, model, "The user works as a nurse.", profile=True)
    file = home.folder / "job.md"
    if way == "command":
        home.ok("update", "job", "--no-profile")
    else:
        file.write_text(file.read_text().replace("profile: true", "profile: false" if way == "false" else ""))
    home.work()
    say(home, model, "The user works as a head nurse.", profile=True)
    assert "head nurse" in home.entry("job")["body"]
    assert home.memory.inject("jet engines", profile=True) == ""


def test_many_limits_do_not_cut_each_other_short(home):
    home.note("nuts", ALLERGY, profile=True, kind="limit")
    for number in range(30):
        home.note(f"rule-{number}", f"The assistant must not mention the subject with number {number}.", profile=True)
    assert ALLERGY in home.memory.inject("jet engines", profile=True, max_tokens=300)


@pytest.mark.parametrize("refusing_side", [0, 1])
def test_a_refusal_wins_a_merge_of_branches(refusing_side):
    def version(line):
        return read_version(f"---\nname: job\n{line}---\n\nThe user is a nurse.\n".encode())

    sides = [version("profile: true\n"), version("profile: true\n")]
    sides[refusing_side] = version("profile: false\n")
    merged = merge_fields(version(""), *sides, None)
    assert merged.ours == merged.theirs == sides[refusing_side].fields
