import subprocess
from dataclasses import replace

import pytest
import yaml

from memhelper.cli.commands import COMMANDS
from memhelper.llm.services import SERVICES
from tests.home import PROGRAMS
from tests.openai_stand_in import OpenAIStandIn


def test_the_demo_shows_the_main_job_and_the_guard(home):
    shown = home.ok("demo")
    for expected in ("called Roger", "kept for 35 days", "the check): block", "a helper): ok", "charge has changed"):
        assert expected in shown
    harmless, _, breaking = shown.partition("== The check is dropped")
    assert "charge has changed" not in harmless
    assert "- verify_signature(order)" in breaking


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_explains_itself(home, name):
    assert f"usage: memhelper {name}" in home.ok(name, "--help")


@pytest.mark.parametrize(("flags", "files"), [((), 0), (("--extractive",), 1)])
def test_init_without_a_key_runs_the_first_tick_and_copies_only_if_asked(home, flags, files):
    home.config.unlink()
    home.write("docs/a.md", "# Deploys\nWe deploy on Tuesdays.\n")
    assert "!" not in home.ok("init", "--from", home.root / "docs", *flags)
    assert len(list(home.folder.glob("*.md"))) == files
    assert yaml.safe_load(home.config.read_text())["input_files"] == ["docs"]
    assert home.json("grab", "deploy")[0]["body"] == "We deploy on Tuesdays."
    assert "exists already" in home.run("init").err


def test_init_takes_a_provider_from_the_environment_with_a_budget_and_without_its_key(home, monkeypatch):
    home.config.unlink()
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    with OpenAIStandIn(lambda body: 500, models=["claude-haiku-5-5"]) as server:
        monkeypatch.setitem(SERVICES, "anthropic", replace(SERVICES["anthropic"], url=server.url))
        assert home.json("init")["provider"] == "anthropic"
    ai = yaml.safe_load(home.config.read_text())["ai"]
    assert (ai["api_key"], ai["daily_calls"]) == ("${ANTHROPIC_API_KEY}", 200)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("output: memory\ninput_file: [docs]", "unknown key 'input_file'. Did you mean 'input_files'?"),
        ("output: memory\nai: {provider: opnai}", "ai.provider cannot be 'opnai'. Did you mean 'openai'?"),
        ("output: memory\ninterval_seconds: soon", "interval_seconds: must be a number"),
        ("output: memory\ninput_dbs: [{driver: sqlite}]", "input_dbs[0]: driver 'sqlite' needs 'path'"),
        ("semantic: true", "add the key 'output'"),
        ("output: a\noutput: b", "'output' is given twice"),
        ("output: [memory", "line "),
        ("output: ${NO_SUCH_VARIABLE}", "output uses ${NO_SUCH_VARIABLE}, which is not set"),
    ],
)
def test_a_bad_config_gets_one_message(home, text, message):
    home.config.write_text(text)
    ran = home.run("grab", "x")
    assert ran.status == 1 and message in ran.err and ran.err.count("\n") == 1


def test_a_variable_that_is_not_set_fails_no_reader(home):
    home.configure(ai={"provider": "openai", "api_key": "${UNSET}"}, input_files=["${UNSET}"], projects=["${UNSET}"])
    home.note("a", "Backups run nightly.", anchors=[{"path": "a.py", "hash": "0"}])
    assert home.json("grab", "backups")[0]["freshness"] == "unknown"


def test_a_query_may_start_with_a_dash_or_come_from_standard_input(home):
    home.note("a", "Never push with --force.")
    assert "Never push" in home.ok("grab", "--", "--force") and "Never push" in home.ok(
        "grab", "--limit=1", "--", "--force"
    )
    program = [PROGRAMS / "memhelper", "inject", "-", "--config", home.config]
    assert "Never push" in subprocess.run(program, input="push", capture_output=True, text=True, check=True).stdout


def test_a_misspelled_command_or_slug_gets_a_hint(home):
    assert "Did you mean 'grab'?" in home.run("grap").err
    home.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    home.ok("forget", "lunch")
    assert "it was forgotten" in home.run("show", "lunch").err
    assert home.run("forget", "lunch").status == 1
