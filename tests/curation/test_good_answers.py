"""What a reasonable model answers must not be refused or mishandled."""

import pytest

from memhelper.worker.curation.details import missing
from tests.curation.replies import add, chat, retire, update
from tests.home import backdate


def distill(home, model, message, *actions):
    chat(home, message)
    model.reply = list(actions)
    return home.work()


def test_a_correction_that_shares_no_word_still_meets_its_entry(home, model):
    distill(home, model, "I live in Berlin.", add("city", "The user lives in Berlin.", quote="live in Berlin"))
    distill(home, model, "Moved to Dresden!", update("city", "The user lives in Dresden.", quote="Moved to Dresden"))
    assert home.slugs() == ["city"]
    assert [each["quote"] for each in home.memory.show("city")["evidence"]] == ["Moved to Dresden"]


@pytest.mark.parametrize(
    ("source", "quote", "stored"),
    [
        (
            "We use **PostgreSQL 16** for `orders`.",
            "use PostgreSQL 16 for orders.",
            "use **PostgreSQL 16** for `orders`.",
        ),
        ("> We ship\n> on Friday", "We ship on Friday", "We ship > on Friday"),
        ("So we ship… later", "We ship... later", "we ship… later"),
        ("Die Kündi\u00adgung ist „fix“", 'Kündigung ist "fix"', "Kündi\u00adgung ist „fix“"),
    ],
)
def test_markup_and_typography_may_differ_in_a_quote(home, model, source, quote, stored):
    distill(home, model, source, add("a", "A fact.", quote=quote))
    home.delete_index()
    home.work()
    assert [(each["quote"], each["freshness"]) for each in home.memory.show("a")["evidence"]] == [(stored, "fresh")]


def test_a_reply_without_one_true_quote_parks_its_parts(home, model):
    chat(home, "The dog is called Roger.")
    model.reply = [add("dog", "The dog's name is Roger.")]
    assert home.memory.work()["parked"] == 1 and home.memory.work()["calls"] == 0
    model.reply = [add("dog", "The dog is called Roger.")]
    assert home.json("sync", "--retry")["added"] == 1


def test_an_end_date_can_be_moved_removed_and_renewed(home, model):
    text = "The lease runs."
    distill(home, model, f"{text} Until 2098.", add("lease", text, valid_until="2098-01-31"))
    distill(home, model, f"{text} Until 2099.", update("lease", text, valid_until="2099-02"))
    assert home.entry("lease")["valid_until"] == "2099-02-28"
    distill(home, model, f"{text} For ever.", update("lease", text, valid_until="never"))
    assert home.entry("lease")["valid_until"] is None
    for year in (2020, 2099):
        home.write("notes/a.md", text := f"The permit runs until {year}.")
        model.reply = [add("permit", text, quote="The permit runs until", valid_until=f"{year}-12-31")]
        home.work()
        home.work()
    assert home.entry("permit")["valid_until"] == "2099-12-31"


def test_deleting_one_fact_of_a_sentence_leaves_the_other_open_to_correction(home, model):
    home.write("notes/a.md", text := "Anna is our CTO and lives in Bonn. She likes it there.")
    model.reply = [add("role", "Anna is CTO.", quote=text[:34]), add("city", "Anna lives in Bonn.", quote=text[:34])]
    home.work()
    (home.folder / "city.md").unlink()
    home.write("notes/a.md", text := f"{text} She became CEO.")
    model.reply = [
        update("role", "Anna is CEO.", quote=text),
        add("city", "Anna lives in Bonn.", quote="likes it there"),
    ]
    home.work()
    assert [fact["body"] for fact in home.memory.grab("")] == ["Anna is CEO."]


@pytest.mark.parametrize(
    ("older", "entries"),
    [
        ("The user's dog Roger is 5 and allergic to chicken.", 2),
        ("The user never has a dog called Roger, who is 5.", 1),
    ],
)
def test_an_older_source_may_add_but_not_contradict(home, model, older, entries):
    home.note("dog", newer := "The user has a dog called Roger, who is 5.", updated="2026-06-01")
    distill(home, model, (older, "2026-01-01"), update("dog", older))
    assert home.entry("dog")["body"] == newer and len(home.slugs()) == entries


def test_an_older_source_does_not_bring_back_what_a_newer_one_retired(home, model):
    home.note("cat", "The cat is Tom.", updated="2024-01-01")
    distill(home, model, ("Our cat died.", "2026-06-01"), retire("cat", "Our cat died."))
    distill(home, model, ("We have a cat, Tom.", "2025-01-01"), add("cat", "We have a cat, Tom."))
    assert home.slugs() == []


def test_a_hand_edit_outranks_a_source_from_before_it(home, model):
    distill(home, model, ("I live in Kiel.", "2020-01-01"), add("city", "I live in Kiel."))
    file = home.folder / "city.md"
    file.write_text(file.read_text().replace("\nI live in Kiel.", "\nI live in Hamburg."))
    distill(home, model, ("I live in Bonn.", "2021-01-01"), update("city", "I live in Bonn."))
    assert home.entry("city")["body"] == "I live in Hamburg." and len(home.json("conflicts")) == 1
    backdate(file, "2022-01-01")
    distill(home, model, ("I live in Ulm.", "2023-01-01"), update("city", "I live in Ulm."))
    assert home.entry("city")["body"] == "I live in Ulm."


def test_a_correction_may_replace_duplicates(home, model):
    for slug in "ab":
        home.note(slug, f"The dentist {slug} visit is on 2027-01-05.", updated="2026-01-01")
    action = update("a", "The dentist visit is on 2027-01-08.", quote="ticket 4432: dentist moved", replaces=["b"])
    assert distill(home, model, "On ticket 4432: dentist moved to Friday", action)["refused"] == 0
    assert home.slugs() == ["a"]


def test_an_assertion_takes_the_place_of_the_plain_entry(home, model):
    home.note("budget", "The budget is 500.", updated="2020-01-01")
    said = {"subject": "trip", "attribute": "budget", "op": "set", "value": 700}
    distill(home, model, "The budget is 700.", update("budget", "The budget is 700.", assertion=said))
    assert [fact["body"] for fact in home.memory.grab("budget")] == ["The budget is 700."]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(
            (day, "on 2027-03-03")
            for day in ("3 March 2027", "March 3rd, 2027", "03.03.2027", "2027年3月3日", "3. März")
        ),
        ("1,500 at 9:30, NEVER later", "1500 at 09:30, never later"),
        ("1. build\n2. ship", "build, then ship"),
        ("见https://a.example/b，然后部署", "https://a.example/b"),
        ("port ５４３２", "port 5432"),
    ],
)
def test_another_spelling_loses_no_detail(old, new):
    assert missing(old, new) == set()


def test_another_value_does():
    assert [str(detail) for detail in missing("on 3 March", "on 3 April")] == ["the date 03-03"]
