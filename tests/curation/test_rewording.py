"""Which edits to a source make the fact that quotes it suspect."""

import pytest

from memhelper.index.analysis.rewording import Sentences, is_rewording
from tests.curation.replies import add

QUOTE = "Backups of the orders database are kept for 30 days in Frankfurt."
MEMORY = "Order backups are kept 30 days, in Frankfurt."


def is_doubt(quote, now, memory):
    nearest = Sentences([f"# Operations\n\nAna is on call in 2026. {now} Never page Bob.\n"]).nearest(quote)
    return nearest is None or not is_rewording(quote, nearest, memory)


@pytest.mark.parametrize(
    "now",
    [
        "We keep backups of the orders database for 30 days in Frankfurt.",
        "In Frankfurt, backups of the orders database are kept for 30 days.",
        "Backups of the main orders database are kept\nfor 30 days, in Frankfurt.",
        "We retain the orders database's backups in Frankfurt for 30 days.",
    ],
)
def test_a_rewording_is_no_doubt(now):
    assert not is_doubt(QUOTE, now, MEMORY)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("30", "90"),
        ("days", "weeks"),
        ("Frankfurt", "Dublin"),
        ("are kept", "are no longer kept"),
        ("orders", "billing"),
        (QUOTE, "Lunch is at noon."),
    ],
)
def test_other_numbers_names_or_claims_are(old, new):
    assert is_doubt(QUOTE, QUOTE.replace(old, new), MEMORY)


@pytest.mark.parametrize(
    ("quote", "now"),
    [
        ("Caching is enabled for the search page.", "For the search page, caching is disabled."),
        ("Migrations run before the deploy.", "Migrations run after the deploy."),
        ("Carla reports to Dmitri.", "Dmitri reports to Carla."),
        ("Dmitri owns the billing service.", "Carla owns the billing service."),
    ],
)
def test_so_is_the_opposite(quote, now):
    assert is_doubt(quote, now, quote)


def test_only_a_doubt_warns_and_it_shows_the_new_words(home, model):
    file = home.write("notes/a.md", QUOTE)
    model.reply = [add("backups", MEMORY, quote=QUOTE)]
    home.work()
    model.reply = []
    file.write_text("In Frankfurt, backups of the orders database are kept for 30 days.")
    home.work()
    fact = home.entry("backups")
    assert (fact["freshness"], fact["suspect"], fact["warnings"]) == ("stale", False, [])
    file.write_text(QUOTE.replace("30", "90"))
    home.work()
    fact = home.entry("backups")
    assert fact["suspect"]
    assert fact["warnings"][0].endswith(f"\n- {QUOTE}\n+ {QUOTE.replace('30', '90')}")
