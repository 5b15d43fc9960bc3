"""The benchmarks reach into the package, so a change to it must not leave them broken."""

import glob
import json
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.needs import program

FOLDER = Path(__file__).parent.parent / "benchmarks"
SCRIPTS = sorted(file.stem for file in FOLDER.glob("*.py"))

FILLER = "The office plants are watered on Mondays by whoever arrives first.\n\n"
ANSWER = "The failover standby is called osprey and runs in Dublin."
TURNS = [
    {"dia_id": "D1:1", "speaker": "Ann", "text": "I adopted a greyhound called Biscuit."},
    {"dia_id": "D1:2", "speaker": "Bob", "text": "My saxophone lessons are on Thursdays."},
]
CONVERSATION = {
    "conversation": {"session_1": TURNS, "session_1_date_time": "1:56 pm on 8 May, 2023"},
    "observation": {"session_1_observation": {"Ann": [["Ann has a greyhound called Biscuit.", "D1:1"]]}},
    "qa": [
        {"question": "What is Ann's greyhound called?", "evidence": ["D1:1"], "category": 1},
        {"question": "When are the saxophone lessons?", "evidence": ["D1:2"], "category": 1},
    ],
}


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    """Let the scripts import each other by their bare names, as they do when they are run."""
    monkeypatch.syspath_prepend(FOLDER)
    yield
    for name in SCRIPTS:
        sys.modules.pop(name, None)


@pytest.fixture
def locomo(tmp_path):
    file = tmp_path / "locomo.json"
    file.write_text(json.dumps([CONVERSATION]))
    return file


@pytest.fixture
def run(monkeypatch, capsys):
    """Return a function that runs a script, and gives its first table as a mapping of row, then column, to cell."""

    def run_script(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        import_module(name).main()
        first_table, _, _ = capsys.readouterr().out.strip().partition("\n\n")
        lines = first_table.splitlines()
        header, _, *rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    return run_script


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_script_imports(name):
    assert Path(import_module(name).__file__).parent == FOLDER


def test_an_answer_deep_in_a_note_counts_only_when_it_is_shown(tmp_path, locomo, run):
    notes = [
        {"id": "plants", "title": "Plants", "text": FILLER},
        {"id": "runbook", "title": "Runbook", "text": FILLER * 200 + ANSWER},
    ]
    questions = [
        {"text": "What is the failover standby called?", "relevant": ["runbook"], "answer": ANSWER},
        {"text": "When are the office plants watered?", "relevant": ["runbook"], "answer": ANSWER},
    ]
    file = tmp_path / "office.json"
    file.write_text(json.dumps({"name": "office", "stores": [{"notes": notes, "questions": questions}]}))

    table = run("delivery", file, "--locomo", locomo, "--only", "office", "--ablation")

    assert table["office"]["delivered"] == "0.500"
    assert table["office"]["quiet"] == "1.000"
    assert float(table["office, without the judgement"]["quiet"]) < 1


def test_a_turn_that_was_not_distilled_needs_its_passage(locomo, run):
    table = run("chat", locomo, "--ablation")

    assert table["facts and passages"]["delivered"] == "1.000"
    assert table["without passages of sources"]["delivered"] == "0.500"


def test_the_costs_of_many_scopes_are_measured(run):
    table = run("scopes", "--scopes", 2, 5, "--rounds", 3)

    assert float(table["add, ms"]["Last / first"]) > 0
    assert float(table["add and its tick, ms"]["5"]) > 0


def test_postgres_is_measured_beside_sqlite(run, monkeypatch):
    program("initdb", *glob.glob("/usr/lib/postgresql/*/bin"))
    monkeypatch.setenv("BENCHMARK_SERVER", "")  # which the script sets
    table = run("postgres", "--scopes", 10, "--rows", 100, "--rounds", 2, "--only", "reads")

    assert float(table["inject, median"]["PostgreSQL / SQLite"]) > 0


def test_the_servers_rates_are_measured(run):
    table = run("load", "--scopes", 5, "--clients", 2, "--seconds", 0.1, "--rounds", 1)

    assert float(table["propose"]["Rate / inject"]) > 0
    assert float(table["add"]["Calls a second"]) > 0
