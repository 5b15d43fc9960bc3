"""What a call carries, and which calls are made at all."""

import re

import pytest

from tests.curation.replies import add, chat, update

BERLIN = "The user lives in Berlin."
DRESDEN = "The user lives in Dresden."
MOVED = "I moved to Dresden last week."


def shown(prompt):
    return re.findall(r'<memory slug="(.+?)"', prompt)


def fill(home, count=150):
    for number in range(count):
        body = f"The user keeps item{number} on shelf{number} in room{number}."
        home.note(f"item{number}", body, updated="2025-06-01", digests=[f"{number:016x}"])


def moving(prompt):
    """Answer as a model does: it corrects what it sees, and otherwise adds."""
    if "Berlin" in prompt:
        return [update("home", DRESDEN, quote=MOVED)]
    return [add("user-city", DRESDEN, quote=MOVED)]


def test_a_call_carries_the_entries_that_its_sources_speak_of_and_few_others(home, model):
    fill(home)
    chat(home, *(f"I took item{number} off shelf{number} in room{number}." for number in range(60)))
    home.work()
    (prompt,) = model.prompts
    assert {f"item{number}" for number in range(60)} <= set(shown(prompt))
    assert len(shown(prompt)) < 90


def test_a_long_entry_is_shown_when_a_source_speaks_of_one_sentence(home, model):
    padding = " ".join(f"Step{number} restarts service{number}." for number in range(60))
    home.note("runbook", f"{padding} The staging database listens on port 5432.")
    home.note("holidays", f"The office database of holidays. {padding}")
    chat(home, "The staging database listens on port 6432 now.")
    home.work()
    assert shown(model.prompts[0]) == ["runbook"]


@pytest.mark.parametrize("old", [BERLIN, "Lives in Berlin.", "Lives in New Berlin, Wisconsin."])
def test_a_move_corrects_an_old_entry_that_shares_no_word_with_it(home, model, old):
    fill(home)
    home.note("home", old, updated="2020-01-01")
    chat(home, ("I bought a kettle.", "2026-01-01"), ("Anything else?", "2026-01-02"), (MOVED, "2026-01-03"))
    kettle = add("kettle", "The user bought a kettle.", quote="I bought a kettle.")
    model.reply = lambda prompt: [kettle] * ("I bought" in prompt) + moving(prompt)
    home.work()
    first, second = model.prompts
    assert "Berlin" not in first and "I bought" not in second
    assert home.entry("home")["body"] == DRESDEN
    assert home.slugs("Dresden") == ["home"] and home.slugs("kettle") == ["kettle"]


def test_a_rival_is_found_behind_entries_that_match_the_fact_better(home, model):
    fill(home)
    for number in range(20):
        home.note(f"ana{number}", f"Ana{number} left the city home for a residence by lake{number} and hill{number}.")
    home.note("old", "Lives in Berlin.", updated="2020-01-01")
    chat(home, MOVED)
    model.reply = [add("home-city", DRESDEN, quote=MOVED, aliases=["residence"])]
    home.work()
    assert shown(model.prompts[1])[0] == "old"


def test_a_fact_whose_slug_is_taken_is_compared_with_that_entry(home, model):
    fill(home)
    home.note("user-city", "Home is Berlin, near the zoo.", updated="2020-01-01")
    chat(home, MOVED)
    model.reply = [add("user-city", DRESDEN, quote=MOVED)]
    home.work()
    assert shown(model.prompts[1])[0] == "user-city"


@pytest.mark.parametrize("second_reply", [[], "I cannot.", [add("again", "The user is in Dresden.", quote=MOVED)]])
def test_the_first_reply_stands_if_the_second_says_nothing_about_the_rival(home, model, second_reply):
    fill(home)
    home.note("home", BERLIN, updated="2020-01-01")
    chat(home, MOVED)
    model.reply = lambda prompt: second_reply if "Berlin" in prompt else moving(prompt)
    report = home.work()
    assert (report["calls"], report["pending"]) == (2, 0)
    assert home.slugs("Dresden") == ["user-city"] and home.entry("home")["body"] == BERLIN


def test_the_first_reply_is_written_when_the_budget_allows_no_second_call(home, model):
    fill(home)
    home.configure(ai=home.settings["ai"] | {"daily_calls": 1}).note("home", BERLIN, updated="2020-01-01")
    chat(home, MOVED)
    model.reply = moving
    report = home.work()
    assert (report["calls"], report["added"], report["pending"]) == (1, 1, 0)


def test_a_shared_date_or_name_is_no_reason_to_compact(home, model):
    for slug, deed in {"bike": "bought a bike", "exam": "passed an exam", "tooth": "saw the dentist"}.items():
        home.note(slug, f"On 2026-05-08, Felix Brandt {deed}.")
        home.note(f"{slug}-ana", f"Ana praised {slug}work on 8 May 2026.".replace("praised", f"{slug}ed"))
    assert home.configure(compaction_interval_hours=0).work()["calls"] == 0
    assert home.json("conflicts", "--scan") == [] and model.prompts == []


def test_what_distilling_kept_apart_is_left_to_a_scan_unless_it_is_nearly_the_same(home, model):
    facts = {
        "port": "The staging database listens on port 5432 at the internal host.",
        "pooler": "The staging database listens on port 6432, behind a shared pooler.",
        "vim": "The user's favourite editor is Vim.",
        "helix": "The user's favourite editor is Helix.",
    }
    chat(home, *facts.values())
    model.reply = lambda prompt: [add(slug, fact) for slug, fact in facts.items() if "<source" in prompt]
    home.configure(compaction_interval_hours=0).work()
    assert [sorted(shown(prompt)) for prompt in model.prompts[1:]] == [["helix", "vim"]]
    home.ok("conflicts", "--scan")
    assert set(shown(model.prompts[-1])) == facts.keys()


def test_a_short_entry_is_compared_with_a_long_one_that_has_a_sentence_like_it(home, model):
    padding = " ".join(f"Step{number} restarts service{number}." for number in range(60))
    home.note("runbook", f"{padding} The staging database listens on port 5432.")
    home.note("port", "The staging database listens on port 6432.")
    home.configure(compaction_interval_hours=0).work()
    assert [sorted(shown(prompt)) for prompt in model.prompts] == [["port", "runbook"]]


def test_a_cluster_that_makes_a_call_fail_does_not_take_the_others_with_it(home, model):
    for topic in ("apple pear plum", "iron zinc lead"):
        home.note(topic[:3], f"{topic} one")
        home.note(topic[:3] + "2", f"{topic} two")
    model.reply = lambda prompt: "I cannot." if "iron" in prompt else [update("app", "", conflicts=["app2"])]
    home.configure(compaction_interval_hours=0)
    assert [home.memory.work()["conflicts"] for _ in range(2)] == [0, 1]
