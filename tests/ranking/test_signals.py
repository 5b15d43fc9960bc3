"""What lifts an entry, and what never may."""

from datetime import date

import pytest

from memhelper.config import load_config
from memhelper.console import Console
from memhelper.index.backend import open_reader

OLD, NEW = "2020-01-01", "2021-01-01"


def vias(home, query, **options):
    return {fact["slug"]: fact["via"] for fact in home.memory.grab(query, **options)}


def read(home, ask):
    return open_reader(load_config(home.config)).read(ask)


@pytest.mark.parametrize("winner", ["a", "b"])
@pytest.mark.parametrize("edge", [{"updated": NEW}, {"trust": "promoted"}, {"links": ["x"]}, {"tags": ["deploy"]}])
def test_of_two_equal_matches_one_with_an_edge_wins(home, winner, edge):
    for slug in "ab":
        home.note(slug, "Deploy on Mondays.", **{"updated": OLD} | (edge if slug == winner else {}))
    home.note("x", "Something else.")
    home.work()
    assert home.slugs("deploy")[0] == winner


def test_the_newest_of_many_equal_matches_wins(home):
    for number in range(200):
        home.note(f"n{number}", "Deploy on Mondays.", "rule", updated=NEW if number == 77 else OLD)
    home.work()
    assert home.slugs("deploy", limit=1) == ["n77"]


def test_an_exact_match_beats_a_new_well_linked_vague_one(home):
    home.note("a", "Rotate the signing certificate yearly.", updated=OLD)
    home.note("b", "A certificate came up.", updated=date.today().isoformat())
    for number in range(30):
        home.note(f"n{number}", "Other: [[b]]")
    home.work()
    assert home.slugs("rotate signing certificate")[:2] == ["a", "b"]
    assert home.slugs("certificate", preset="recent")[0] == "b"


def test_the_connected_preset_prefers_the_linked_entry(home):
    home.note("a", "Deploy, deploy.")
    home.note("b", "Deploy after lunch on Mondays. [[x]] [[y]] [[z]]")
    for slug in "xyz":
        home.note(slug, "Other.")
    home.work()
    assert [home.slugs("deploy", preset=preset)[0] for preset in ("knowledge", "connected")] == ["a", "b"]


def test_words_side_by_side_beat_scattered_ones(home):
    home.note("a", "Connection pool, cold start.", updated=OLD)
    home.note("b", "Pool cold, start connection.", updated=NEW)
    home.work()
    assert home.slugs("connection pool") == ["a", "b"]


@pytest.mark.parametrize(
    "when", ["in March 2020", "on 3 March", "March 3rd, 2020", "2020-03-03", "am 3.3.2020", "in 2020"]
)
def test_a_date_in_the_question_picks_the_entry_of_that_time(home, when):
    home.note("a", "The outage hit billing.", created="2020-03-04")
    home.note("b", "The outage hit search.", created="2021-07-04")
    home.work()
    assert home.slugs(f"outage {when}")[0] == "a"


def test_the_day_that_is_named_beats_the_days_after_it(home):
    home.note("a", "Met the landlord.", updated="2020-05-03")
    home.note("b", "Met the plumber.", updated="2020-05-09")
    home.work()
    assert home.slugs("who did I meet on 2020-05-03") == home.slugs("on 3 may at noon") == ["a", "b"]
    assert home.slugs("step 3 may fail") == []


def test_a_shared_source_lifts_a_match_but_brings_nothing_in(home):
    home.note("best", "Restore the nightly backup.", "x", sources=["attached:ops"])
    home.note("mate", "The backup is large.", "x", sources=["attached:ops"], updated=OLD)
    home.note("silent", "Lunch is at noon.", "x", sources=["attached:ops"])
    for number in range(60):
        home.note(f"n{number}", "The backup.", "x", sources=[f"attached:{number}"], updated=NEW)
    home.work()
    assert home.slugs("restore nightly backup", limit=2) == ["best", "mate"]
    assert "silent" not in home.slugs("restore nightly backup")


def test_the_name_of_a_link_is_no_match_of_its_own(home):
    home.note("dog", "Roger's food is in the [[household-budget]].")
    home.note("household-budget", "The budget is 900 a month.")
    home.note("wish", "Read about [[Kubernetes]].")
    home.work()
    assert list(vias(home, "budget").items()) == [("household-budget", None), ("dog", "link")]
    assert vias(home, "kubernetes") == {"wish": None}


def test_a_hub_gives_as_many_neighbours_as_are_asked_for(home):
    home.note("hub", "Overview of gardening.")
    for number in range(70):
        home.note(f"n{number}", "See [[hub]].")
    home.work()
    assert len(vias(home, "gardening", limit=5)) == 10
    assert list(vias(home, "gardening", limit=100).values()) == [None] + ["link"] * 70


@pytest.mark.parametrize("hidden", [{"trust": "candidate"}, {"valid_until": OLD}, {"trust": "unreadable"}])
def test_hidden_entries_are_not_returned_or_passed_through_and_crowd_nothing_out(home, hidden):
    for number in range(50):
        home.note(f"n{number}", "Deploy, deploy. [[behind]] [[shown]]", "deploy", **hidden)
    home.note("behind", "Other.")
    home.note("shown", "We deploy after a long lunch.")
    assert vias(home, "deploy", limit=1) == {"shown": None}


def test_a_successor_comes_in_place_of_a_superseded_match(home):
    home.note("v1", "We host on Heroku. [[aside]]")
    home.note("v2", "We host on Fly.", supersedes=["v1"])
    home.note("v3", "We host on Hetzner.", supersedes=["v2"])
    home.note("aside", "Other.")
    home.work()
    assert vias(home, "heroku") == {"v3": "link"}
    assert vias(home, "host") == {"v3": None}
    assert vias(home, "heroku", history=True) == {"v1": None, "v2": "link", "aside": "link"}


@pytest.mark.parametrize("wanted", [{"kind": "gotcha"}, {"tags": ["ops", "db"]}])
def test_a_filter_finds_a_weak_match_behind_many_strong_ones(home, wanted):
    for number in range(400):
        home.note(f"n{number}", "Deploy, deploy.", tags=["ops"])
    home.note("weak", "After a long lunch we deploy.", **wanted)
    home.work()
    for _ in range(4):  # the first searches of a process use the other tally
        assert home.slugs("deploy", limit=1, **wanted) == ["weak"]


def test_another_scope_and_candidates_change_no_score(home):
    home.note("a", "Deploy on Mondays.", updated=OLD)
    home.note("b", "Lunch on Fridays.", updated=OLD)
    home.work()
    before = home.memory.grab("deploy lunch")
    home.note("scopes/other/c", "Deploy often.")
    home.note("d", "Deploy daily. [[a]]", trust="candidate")
    home.work()
    assert home.memory.grab("deploy lunch") == before


def test_the_worker_sees_related_candidates_too(home):
    home.note("a", "Deploy on Mondays.", trust="candidate")
    home.note("b", "Deploy on Fridays after lunch.")
    home.note("c", "Other.")
    home.work()
    assert {entry.slug for entry in read(home, lambda catalog: catalog.related(None, "We deploy.", 5))} == {"a", "b"}


def test_the_shares_name_every_signal_and_add_up(home):
    home.note("a", "Rotate keys yearly. [[b]]", "key rotation", trust="promoted", created="2020-03-04")
    home.note("b", "Keys live in the vault.")
    home.work()
    signals = Console(load_config(home.config)).grab_explained("key rotation in March 2020", 10)[0]["signals"]
    assert set(signals) == {"text", "links", "source", "phrase", "title", "date", "degree", "recency", "trust"}
    assert sum(signals.values()) == pytest.approx(1)


def test_yesterday_lifts_a_match_but_is_none_itself(home):
    home.note("a", "The outage hit billing.", observed=date.today().isoformat(), updated=OLD)
    home.note("b", "The outage hit search.", updated=NEW)
    home.work()
    assert home.slugs("outage yesterday") == ["a", "b"]
    assert home.slugs("weather today") == []


def test_a_match_by_stop_words_alone_is_grabbed_but_not_injected(home):
    home.note("a", "To deploy, do it by hand.")
    home.work()
    assert home.slugs("do it") == home.slugs("deploy it") == ["a"]
    assert "by hand" not in home.ok("inject", "do it")
    assert "by hand" in home.ok("inject", "deploy it")
