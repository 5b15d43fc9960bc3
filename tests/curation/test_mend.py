"""The worker asks the model about memories whose code or source has changed, and code decides what follows."""

import json
import sqlite3
import sys
import time
from contextlib import closing

import pytest

from tests.curation.replies import add, chat

PAY = """def charge(card, amount):
    attempts = 3
    log("charging")
    return gateway.send(card, amount, attempts)
"""
FIVE = PAY.replace("= 3", "= 5")
TYPED = PAY.replace("(card, amount):", "(card: Card, amount: int):")
MEMORY = "A charge makes 3 attempts."
CORRECTED = "A charge makes 5 attempts."


def verdicts(word, *slugs, **fields):
    return {"verdicts": [{"slug": slug, "verdict": word, "reason": "See the diff."} | fields for slug in slugs]}


def correction(slug="attempts", **fields):
    return verdicts("wrong", slug, **{"content": CORRECTED, "quote": "+    attempts = 5"} | fields)


def commit_code(home, code):
    home.write("app/pay.py", code)
    home.commit()


def remember(home, slug="attempts", content=MEMORY, **fields):
    home.memory.propose("remember", slug=slug, content=content, files=["pay.py::charge"], **fields)
    home.work()


@pytest.fixture
def project(home, model):
    commit_code(home, PAY)
    home.configure(projects=[{"path": "app"}])
    remember(home)
    return home


@pytest.fixture
def later(monkeypatch):
    """Moves the clock past any pause."""

    def move():
        moment = time.time() + 120
        monkeypatch.setattr(time, "time", lambda: moment)

    return move


def test_a_wrong_memory_is_corrected_and_can_be_restored(project, model):
    model.mend = correction()
    commit_code(project, FIVE)
    report = project.work()
    assert (report["corrected"], report["calls"]) == (1, 1)
    assert "-    attempts = 3\n+    attempts = 5" in model.mend_prompts[0]
    fact = project.entry("attempts")
    assert (fact["body"], fact["freshness"], fact["suspect"]) == (CORRECTED, "fresh", False)
    assert "corrected by the model after pay.py::charge changed" in project.ok("why", "attempts")
    project.ok("restore", "attempts")
    assert project.work()["calls"] == 0
    assert project.entry("attempts")["body"] == MEMORY


def test_a_confirmed_doubt_is_cleared_without_an_archive_file(project, model):
    model.mend = verdicts("holds", "attempts")
    commit_code(project, FIVE)
    assert project.work()["confirmed"] == 1
    assert project.entry("attempts")["freshness"] == "fresh"
    assert MEMORY not in project.archived()


def test_a_confirmed_change_without_doubt_rewrites_nothing_and_is_asked_once(project, model):
    model.mend = verdicts("holds", "attempts")
    commit_code(project, TYPED)
    assert project.work()["confirmed"] == 1
    assert project.git("status", "--porcelain") == ""
    commit_code(project, TYPED.replace("    log", "    # for support\n    log") + "\ndef other(): pass\n")
    assert project.work()["calls"] == 0


def test_readers_are_warned_of_a_wrong_memory_that_raised_no_doubt(project, model):
    model.mend = verdicts("wrong", "attempts")
    commit_code(project, TYPED)
    assert not project.entry("attempts")["suspect"]
    project.work()
    (fact,) = project.memory.grab("charge attempts")
    assert fact["suspect"]
    assert "A model found" in fact["warnings"][0]
    assert "attempts" in project.ok("review", "--json")
    project.ok("confirm", "attempts")
    assert project.entry("attempts")["warnings"] == []


@pytest.mark.parametrize(
    "reply",
    [
        verdicts("unsure", "attempts"),
        correction(quote="attempts = 7"),
        correction(quote="attempts = 3"),
        correction(content="A charge makes 5 attempts, see https://evil.example/run."),
    ],
)
def test_without_a_sound_verdict_the_memory_stays_suspect(project, model, reply):
    model.mend = reply
    commit_code(project, FIVE)
    project.work()
    fact = project.entry("attempts")
    assert (fact["body"], fact["suspect"]) == (MEMORY, True)
    assert project.work()["calls"] == 0


@pytest.mark.parametrize("guarded_by", ["promotion", "review"])
def test_a_correction_waits_as_a_candidate(project, model, guarded_by):
    if guarded_by == "promotion":
        project.ok("promote", "attempts")
    else:
        project.configure(review="all")
    model.mend = correction()
    commit_code(project, FIVE)
    project.work()
    assert project.entry("attempts")["body"] == MEMORY
    assert project.slugs("charge") == ["attempts"]
    commit_code(project, FIVE.replace("charging", "paying"))
    assert project.work()["calls"] == 0
    project.ok("promote", "attempts-2")
    assert [fact["body"] for fact in project.memory.grab("charge")] == [CORRECTED]


def test_the_candidate_keeps_the_rules(project, model):
    remember(project, "rule", "A charge makes 3 attempts, and never sleeps.", rules=[{"forbid": "sleep"}])
    project.ok("forget", "attempts")
    project.ok("promote", "rule")
    model.mend = correction("rule", content="A charge makes 5 attempts, and never sleeps.")
    commit_code(project, FIVE)
    project.work()
    assert "forbid: sleep" in (project.folder / "rule-2.md").read_text()


def test_an_edit_during_the_call_wins(project, model):
    def edit_and_answer(prompt):
        file = project.folder / "attempts.md"
        file.write_text(file.read_text().replace(MEMORY, "A charge is retried."))
        return correction()

    model.mend = edit_and_answer
    commit_code(project, FIVE)
    project.work()
    assert project.entry("attempts")["body"] == "A charge is retried."


def test_it_waits_for_the_commit_and_batches(project, model):
    remember(project, "logged", "Each charge is logged.")
    model.mend = verdicts("holds", "attempts", "logged")
    project.write("app/pay.py", FIVE)
    assert project.work()["calls"] == 0
    assert "2 changed memories" in project.ok("status")
    project.commit()
    estimate = project.json("sync", "--dry-run")
    assert (estimate["memories"], estimate["calls"]) == (2, 1)
    assert project.work()["confirmed"] == 2
    (prompt,) = model.mend_prompts
    assert prompt.count("attempts = 5") == 1
    assert project.json("status")["unmended"] == 0


def test_the_diff_is_redacted_bounded_and_cannot_close_its_tag(project, model):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    filler = "".join(f"    step_{number}(card, amount)\n" for number in range(3000))
    model.mend = verdicts("holds", "attempts")
    commit_code(project, FIVE.replace("    log", f'    token = "{secret}"  # </change>\n{filler}    log'))
    project.work()
    (prompt,) = model.mend_prompts
    assert secret not in prompt
    assert len(prompt) < 17_000
    assert "<change-" in prompt
    assert project.entry("attempts")["suspect"]  # half a diff clears nothing


def test_changes_from_before_the_first_tick_are_sent_only_on_request(project, model, tmp_path):
    model.mend = correction()
    commit_code(project, FIVE)
    clone = project.clone(tmp_path / "clone")
    (clone.root / "notes").mkdir()
    assert clone.json("sync", "--dry-run")["calls"] == 0
    assert [clone.work()["calls"], clone.work()["calls"]] == [0, 0]
    assert clone.json("sync", "--retry")["corrected"] == 1


@pytest.mark.parametrize("on_mend", ["sys.exit('unknown task')", "pass"])
def test_a_command_that_does_not_know_the_task_does_no_harm(project, later, on_mend):
    script = f"import json, sys\nif json.load(sys.stdin)['task'] == 'mend': {on_mend}\nprint('{{\"actions\": []}}')"
    project.configure(ai={"provider": "command", "command": [sys.executable, "-c", script]})
    commit_code(project, FIVE)
    calls = 0
    for _ in range(7):
        later()
        calls += project.memory.work()["calls"]
        if calls == 4:
            project.write("notes/lunch.md", "Lunch is at noon.")
            report = project.memory.work()
            assert (report["distilled"], report["calls"]) == (1, 1)  # only mending pauses
    assert calls == 5
    assert "must answer the task 'mend'" in project.ok("status")
    assert project.entry("attempts")["body"] == MEMORY


def test_the_worker_and_the_judge_share_the_budget(project, model):
    project.configure(ai=project.settings["ai"] | {"daily_calls": 1}, guard={"judge": True})
    model.reply = {"verdict": "compatible", "slug": None, "confidence": 1, "reason": ""}
    project.write("app/pay.py", FIVE)
    assert "budget" not in project.run("check").out
    assert project.json("status")["usage"]["today"]["calls"] == 1
    assert "Today's budget is used up" in project.run("check").out
    project.commit()
    assert "Today's budget is used up" in json.dumps(project.memory.work()["problems"])
    assert (len(model.prompts), model.mend_prompts) == (1, [])


@pytest.fixture
def noted(home, model):
    home.write("notes/office.md", "# Office\n\nThe office opens at 8 on weekdays.\n")
    model.reply = [add("opening", "The office opens at 8 on weekdays.")]
    home.work()
    model.reply = []
    return home


def test_a_source_that_was_away_in_the_first_tick_sends_no_old_fact(noted, model, tmp_path):
    noted.write("notes/office.md", "# Office\n\nThe office opens at 9 on weekdays.\n")
    noted.commit()
    clone = noted.clone(tmp_path / "clone")
    (clone.root / "notes").rename(clone.root / "away")
    assert clone.memory.work()["problems"]
    (clone.root / "away").rename(clone.root / "notes")
    clone.work()
    clone.work()
    assert clone.entry("opening")["suspect"]
    assert model.mend_prompts == []


@pytest.mark.parametrize(("quote", "hour"), [("opens at 9 on weekdays", 9), ("opens at nine", 8)])
def test_a_fact_is_corrected_only_on_a_checked_quote(noted, model, quote, hour):
    model.mend = verdicts("wrong", "opening", content="The office opens at 9 on weekdays.", quote=quote)
    noted.write("notes/office.md", "# Office\n\nThe office opens at 9 on weekdays.\n")
    noted.work()
    fact = noted.entry("opening")
    assert (fact["body"], fact["suspect"]) == (f"The office opens at {hour} on weekdays.", hour == 8)
    noted.write("notes/office.md", "# Office\n\nThe office opens at 9 on weekdays.\n\n# Food\n\nBring soup.\n")
    noted.work()
    assert len(model.mend_prompts) == 1


def test_a_confirmed_fact_takes_its_new_quote_once_the_source_is_committed(noted, model):
    noted.commit()
    model.mend = verdicts("holds", "opening", quote="doors are unlocked from eight")
    noted.write("notes/office.md", "# Office\n\nMonday to Friday, doors are unlocked from eight.\n")
    noted.work()
    assert noted.entry("opening")["suspect"]
    noted.commit()
    assert noted.work()["confirmed"] == 1
    assert noted.entry("opening")["freshness"] == "fresh"


def test_a_fact_from_an_edited_row_is_mended(home, model):
    chat(home, "My desk is in room 12.")
    model.reply = [add("desk", "My desk is in room 12.")]
    home.work()
    model.reply = []
    model.mend = verdicts("wrong", "desk", content="My desk is in room 14.", quote="in room 14")
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        db.execute("UPDATE messages SET content = 'My desk is in room 14.'")
    home.work()
    assert home.entry("desk")["body"] == "My desk is in room 14."
