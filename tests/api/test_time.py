"""What was true then: `as_of`, questions that name a time, and earlier texts."""

import shutil
from datetime import date, datetime

import pytest

from memhelper import Memhelper, MemhelperError

LEIPZIG = "The user lives in Leipzig."
DRESDEN = "The user lives in Dresden."
BERLIN = "The user lives in Berlin."


def change(home, slug, text, observed, *options):
    home.ok("update", slug, text, "--observed", observed, *options)


def bodies(memory, query="where does the user live", **options):
    return [fact["body"] for fact in memory.grab(query, **options)]


@pytest.fixture
def moved(home):
    home.ok("remember", LEIPZIG, "--slug", "city", "--observed", "2024-01-10")
    change(home, "city", DRESDEN, "2024-06-01")


def say(home, model, at, text, **action):
    model.reply = [{"action": "update", "slug": "city", "content": text, "quote": text} | action]
    assert home.memory.add([{"role": "user", "content": text, "at": at}], conversation=at, wait=True)["added"]


def test_as_of_gives_what_was_true_then(moved, memory):
    assert bodies(memory) == [DRESDEN]
    assert bodies(memory, as_of="2023-12-31") == []
    assert bodies(memory, as_of=date(2024, 3, 15)) == [LEIPZIG]
    assert bodies(memory, as_of=datetime(2024, 5, 31, 23, 59)) == [LEIPZIG]
    assert bodies(memory, as_of="2024-06-01") == [DRESDEN]
    assert bodies(memory, "", as_of="2024-03-15") == [LEIPZIG]
    (fact,) = memory.grab("Leipzig", as_of="2024-03-15")
    assert fact["held"] == {"since": "2024-01-10T00:00:00+00:00", "until": "2024-06-01T00:00:00+00:00"}
    block = memory.inject("Where do I live?", as_of="2024-03-15")
    assert LEIPZIG in block and "until 2024-06-01" in block and DRESDEN not in block
    assert memory.inject("How does a jet engine work?", as_of="2024-03-15") == ""
    assert bodies(memory, as_of="2024-03-15", scope="other") == []


@pytest.mark.parametrize("as_of", ["soon", "03/04/2024", ""])
def test_an_unclear_time_is_refused(memory, as_of):
    with pytest.raises(MemhelperError, match="YYYY-MM-DD"):
        memory.grab("city", as_of=as_of)


def test_a_question_that_names_a_time_gets_the_earlier_value(moved, memory):
    assert LEIPZIG in memory.inject("Where did I live before Dresden?")
    for question in ("Where did I live in March 2024?", "Where did I use to live?", "Where did I live before?"):
        assert bodies(memory, question) == [LEIPZIG, DRESDEN]
        assert "held from 2024-01-10 until 2024-06-01" in memory.inject(question)
    for question in ("Where do I live?", "Where did I live in July 2024?", "Where will I live next March?"):
        assert bodies(memory, question) == [DRESDEN]
    assert DRESDEN in memory.inject("Where did I live in July 2024?")
    assert memory.inject("Who won the league in March 2024?") == ""


@pytest.fixture
def chatting(home):
    """A memory with passages whose user has moved, and a function that adds one turn to it."""
    home.note("city", LEIPZIG, "Home town", created="2024-01-10", updated="2024-01-10")
    home.ok("update", "city", DRESDEN, "--description", "Home town")
    with Memhelper(home.settings | {"output": str(home.folder), "passages": True}) as memory:

        def add(role, text, at):
            memory.add({"role": role, "content": text, "at": at}, wait=True)

        yield memory, add


def test_a_turn_that_matches_better_does_not_push_out_the_earlier_value(chatting):
    memory, add = chatting
    add("user", "Where do I live?", "2024-10-01")
    add("assistant", "You live by the river.", "2024-10-02")
    add("user", "Live and let live.", "2024-10-03")
    assert LEIPZIG in memory.inject("Where did I live in March?")


def test_what_the_assistant_said_back_before_a_change_is_marked_and_comes_after_the_fact(chatting):
    memory, add = chatting
    add("user", "Where do I live?", "2024-02-01")
    add("assistant", "You live in Leipzig.", "2024-02-02")
    facts = {fact["body"]: fact for fact in memory.grab("Where do I live?")}
    assert facts["You live in Leipzig."]["warnings"] == ["Earlier words, of 2024-02-02: city has changed since."]
    assert facts["You live in Leipzig."]["score"] < facts[DRESDEN]["score"]
    assert facts["Where do I live?"]["warnings"] == []
    assert "has changed since" not in memory.inject("Where do I live?", as_of="2024-03-01")


def test_a_time_counts_back_from_today(home):
    year = date.today().year
    home.ok("remember", LEIPZIG, "--slug", "city", "--observed", f"{year - 1}-02-01")
    change(home, "city", DRESDEN, f"{year}-01-01")
    assert bodies(home.memory, "Where did I live last year?")[0] == LEIPZIG
    assert bodies(home.memory, "Where did I live in March last year?")[0] == LEIPZIG
    assert bodies(home.memory, "Where did I live three years ago?") == [DRESDEN]


def test_history_and_show_give_earlier_texts(moved, memory):
    assert bodies(memory, "Leipzig", history=True)[0] == LEIPZIG
    assert bodies(memory, "Dresden", history=True) == [DRESDEN, LEIPZIG]
    (earlier,) = memory.show("city")["versions"]
    assert (earlier["body"], earlier["since"][:10], earlier["until"][:10]) == (LEIPZIG, "2024-01-10", "2024-06-01")


def test_a_tag_edit_is_no_change_of_truth(moved, home):
    home.ok("update", "city", "--tag", "home")
    assert bodies(home.memory, as_of="2024-07-01") == [DRESDEN]
    assert [text["body"] for text in home.memory.show("city")["versions"]] == [LEIPZIG]
    change(home, "city", BERLIN, "2024-09-01")
    assert bodies(home.memory) == [BERLIN]


def test_a_late_update_goes_between(moved, home):
    change(home, "city", BERLIN, "2024-03-01")
    days = ("2024-02-01", "2024-04-01", "2024-07-01")
    assert [bodies(home.memory, as_of=day) for day in days] == [[LEIPZIG], [BERLIN], [DRESDEN]]


def test_distilled_facts_land_by_source_time_in_any_order(home, model):
    say(home, model, "2024-06-01", DRESDEN)
    say(home, model, "2024-01-10", LEIPZIG)
    say(home, model, "2024-03-01", BERLIN)
    say(home, model, "2024-09-01", DRESDEN)
    days = ("2024-02-01", "2024-04-01", "2024-07-01")
    assert [bodies(home.memory, as_of=day) for day in days] == [[LEIPZIG], [BERLIN], [DRESDEN]]


def test_a_replaced_entry_goes_with_its_heir(home, model):
    say(home, model, "2024-01-10", LEIPZIG)
    say(home, model, "2024-06-01", DRESDEN, action="add", slug="town", replaces=["city"])
    assert bodies(home.memory, "Leipzig", as_of="2024-03-01") == [LEIPZIG]
    assert bodies(home.memory, as_of="2024-07-01") == [DRESDEN]
    home.ok("forget", "town")
    assert bodies(home.memory, as_of="2024-03-01") == []


def test_a_retired_entry_held_until_its_source_ended_it(home, model):
    say(home, model, "2024-01-10", LEIPZIG)
    say(home, model, "2024-06-01", "I have given up my flat for good.", action="retire")
    assert bodies(home.memory, as_of="2024-05-01") == [LEIPZIG]
    assert bodies(home.memory, as_of="2024-06-02") == []


def test_expired_and_superseded_entries_held_in_their_time(home):
    home.note("city", LEIPZIG, observed="2024-01-10")
    home.note("town", DRESDEN, observed="2024-06-01", supersedes=["city"])
    home.note("gym", "The gym is Kraftwerk.", observed="2024-01-01", valid_until="2024-04-30")
    for _ in ("in the folder", "in the archive"):
        assert bodies(home.memory, as_of="2024-03-01") == [LEIPZIG]
        assert bodies(home.memory, as_of="2024-07-01") == [DRESDEN]
        assert bodies(home.memory, "gym", as_of="2024-04-30") == ["The gym is Kraftwerk."]
        assert bodies(home.memory, "gym", as_of="2024-05-01") == []
        home.work()


def test_a_value_is_folded_as_it_was(home):
    with home.worker():
        for value, mode, at in ((100, "set", "2024-01-01"), (20, "add", "2024-03-01"), (5, "add", "2024-06-01")):
            home.memory.propose("assert", subject="trip", attribute="budget", value=value, mode=mode, at=at)
    for day, value in (("2024-02-01", 100), ("2024-04-01", 120), ("2024-07-01", 125)):
        assert [fact["state"]["value"] for fact in home.memory.grab("trip budget", as_of=day)] == [value]
    assert "Earlier budget of trip: 120" in home.memory.inject("What was the trip budget in April 2024?")


def test_passages_are_those_said_by_then(home):
    home.configure(passages=True)
    for at, text in (("2024-01-10", "My bicycle is red."), ("2024-06-01", "My bicycle is blue now.")):
        home.memory.add([{"role": "user", "content": text, "at": at}])
    home.work()
    assert bodies(home.memory, "bicycle", as_of="2024-03-01") == ["My bicycle is red."]


@pytest.mark.parametrize("removal", ["forget", "purge", "delete", "private"])
def test_what_was_removed_never_comes_back(moved, home, removal):
    file = home.folder / "city.md"
    if removal == "delete":
        file.unlink()
    elif removal == "private":
        file.write_text(file.read_text().replace("Dresden", "<private>Dresden</private>"))
    else:
        home.ok(removal, "city")

    def told():
        asked = "Did I live in Leipzig in March 2024?"
        answers = [home.memory.grab(asked, **options) for options in ({}, {"history": True}, {"as_of": "2024-03-01"})]
        return str([answers, home.memory.grab("", as_of="2024-03-01")])

    home.work()
    assert "Leipzig" not in told()
    if removal in ("forget", "purge"):  # nor under a new entry with the same slug
        home.ok("remember", BERLIN, "--slug", "city")
        assert "Leipzig" not in told()


def test_a_restored_entry_has_its_past_again(moved, home):
    home.ok("forget", "city")
    home.ok("restore", "city")
    assert bodies(home.memory, as_of="2024-03-01") == [LEIPZIG]


def test_the_past_outlives_the_index_and_a_rename(moved, home):
    (home.folder / "city.md").rename(home.folder / "town.md")
    home.work()
    assert bodies(home.memory, "Leipzig", as_of="2024-03-01") == [LEIPZIG]
    shutil.rmtree(home.folder / ".data")
    for _ in ("from the files", "from a new index"):
        home.configure()
        assert bodies(home.memory, "Leipzig", as_of="2024-03-01") == [LEIPZIG]
        home.work()


def test_later_entries_do_not_take_all_places(home):
    home.note("old", "A long note that mentions the garden among many other matters.", observed="2020-01-01")
    for number in range(80):
        home.note(f"garden-{number}", f"Garden bed {number}.", observed="2024-01-01")
    assert home.slugs("garden", limit=1, as_of="2021-01-01") == ["old"]


@pytest.mark.parametrize("slug", ["tea", "drinks"])
def test_a_merge_is_no_change_of_truth(home, model, slug):
    tea = "The user likes to drink green tea in the morning."
    both = "The user likes to drink green tea and black coffee in the morning."
    say(home, model, "2024-01-10", tea, slug="tea")
    say(home, model, "2024-06-01", "The user likes to drink black coffee in the morning.", slug="coffee")
    model.reply = [{"action": "update", "slug": slug, "content": both, "replaces": ["tea", "coffee"]}]
    home.configure(compaction_interval_hours=0)
    home.work()
    assert bodies(home.memory, "tea") == [both]
    (then,) = home.memory.grab("tea", as_of="2024-03-01")
    assert (then["body"], then["held"]["until"], then["warnings"]) == (tea, None, [])
    assert bodies(home.memory, "tea", as_of="2024-07-01") == [both]
    assert bodies(home.memory, "Did I drink tea in March 2024?") == [both]
    assert home.memory.show(slug)["versions"] == []
