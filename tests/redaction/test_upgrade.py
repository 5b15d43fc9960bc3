"""Sources that were distilled under other rules of redaction are not distilled again, and their facts stay fresh."""

import pytest

from memhelper.worker.ingest import upgrade
from memhelper.worker.ingest.redacted_quotes import holds_quote
from tests.curation.replies import add

MISSED = "The shop logs in with DB_PASSWORD_PRODUCTION=Xk9vT2mQz7Lp at night."
ALTERED = "The widget fetches with credentials: same-origin"
ALTERED_THEN = ALTERED.replace("same-origin", "[REDACTED:secret]")
NOTE = f"# Shop\n\n{MISSED}\n\n# Widget\n\n{ALTERED}\n"


@pytest.fixture
def first_release(monkeypatch):
    """The worker has an earlier version of the rules, which redacts this note as the first release did."""
    with monkeypatch.context() as patch:
        patch.setattr(upgrade, "READER_VERSION", 1)
        for module in ("ingest.source_changes", "curation.prompting"):
            patch.setattr(f"memhelper.worker.{module}.redact", lambda text, also: text.replace(ALTERED, ALTERED_THEN))
        yield patch


def test_an_upgrade_costs_no_call_and_no_freshness(home, model, first_release):
    home.write("notes/a.md", NOTE)
    model.reply = [
        add("shop", "The shop logs in at night.", quote=MISSED),
        add("widget", "The widget sends credentials.", quote=ALTERED_THEN),
    ]
    assert home.work()["calls"] == 1
    first_release.undo()
    assert home.work()["calls"] == 0

    home.write("notes/a.md", NOTE + "\n# Lunch\n\nLunch is at noon.\n")
    model.reply = []
    assert home.work()["calls"] == 1
    assert "Lunch is at noon." in model.prompts[-1] and "DB_PASSWORD_PRODUCTION" not in model.prompts[-1]
    assert "fetches with" not in model.prompts[-1]
    assert [home.entry(slug)["freshness"] for slug in ("shop", "widget")] == ["fresh", "fresh"]


def test_a_part_that_still_waits_is_redacted_anew(home, model, first_release):
    ai = home.settings["ai"]
    home.configure(ai=None).write("notes/a.md", NOTE)
    home.memory.work()
    assert home.json("status")["pending"] == 2
    first_release.undo()
    model.reply = []
    home.configure(ai=ai).work()
    assert "DB_PASSWORD_PRODUCTION=[REDACTED:password]" in model.prompts[0] and ALTERED in model.prompts[0]
    assert "Xk9vT2mQz7Lp" not in "".join(model.prompts)


@pytest.mark.parametrize(
    ("text", "quote", "is_held"),
    [
        ("user: bob password: [REDACTED:password] site: blog", "bob password: tiger.lily site: blog", True),
        ("run mysql -p3306:3306 today.", "mysql -p[REDACTED:password] today", True),
        ("user: ann password: [REDACTED:password]", "user: bob password: tiger.lily", False),
        ("run mysql -h db", "mysql -p[REDACTED:password]", False),
        ("the key is [REDACTED:secret]", "Tuesday", False),
    ],
)
def test_a_marker_stands_for_the_word_it_hides_and_no_more(text, quote, is_held):
    assert holds_quote(text, quote) is is_held
