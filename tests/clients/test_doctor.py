import json
import sqlite3
from contextlib import closing

import pytest

from memhelper.store.lock import FolderLock
from tests.clients.shop import snapshot


def results(home, *flags):
    ran = home.run("doctor", "--json", *flags)
    checks = json.loads(ran.out)["checks"]
    assert ran.status == any(each["status"] == "failure" for each in checks)
    assert all(bool(each["fix"]) == (each["status"] != "ok") for each in checks)
    return checks


def having(status, home, *flags):
    return {
        each["check"]: f"{each['message']} {each['fix']}" for each in results(home, *flags) if each["status"] == status
    }


def test_a_sound_installation_passes_and_nothing_changes(shop, user):
    shop.write("notes/a.md", "The kiln is hot.")
    with closing(sqlite3.connect(shop.root / "chat.db")) as db:
        db.executescript(
            "CREATE TABLE messages (id INTEGER PRIMARY KEY, body TEXT); INSERT INTO messages VALUES (1, 'Hi')"
        )
    databases = [{"driver": "sqlite", "path": "chat.db"}]
    shop.configure(
        ai={"provider": "extractive"}, input_files=["notes"], input_dbs=databases, redact=["email", "phone"]
    ).work()
    shop.ok("setup", "claude", "--hooks")
    shop.ok("setup", "codex", "--user")
    before = snapshot(user.parent)
    assert set(having("warning", shop)) == {"worker"} and "0 failures" in shop.ok("doctor")
    assert snapshot(user.parent) == before
    with shop.worker():
        assert {each["status"] for each in results(shop)} == {"ok"}


@pytest.mark.parametrize(
    ("settings", "check", "fix"),
    [
        ({"output": "gone"}, "folder", "memhelper sync"),
        ({"output": "${NOWHERE}"}, "config", "Export NOWHERE"),
        ({"input_files": ["gone"]}, "source", "correct input_files"),
        ({"input_dbs": [{"driver": "sqlite", "path": "gone.db"}]}, "source", "correct input_dbs"),
        ({"projects": ["gone"]}, "project", "correct 'projects'"),
        ({"ai": {"provider": "xai", "model": "m"}}, "provider", "Export XAI_API_KEY"),
        ({"ai": {"provider": "command", "command": ["./gone"]}}, "provider", "Check ai.command"),
    ],
)
def test_each_failure_has_its_fix(shop, settings, check, fix):
    assert fix in having("failure", shop.configure(**settings))[check]


def test_a_broken_config_is_one_failure_among_the_other_checks(home):
    home.config.write_text("output: memory\ninput_file: x\n")
    assert "input_files" in having("failure", home)["config"] and "redaction" in having("ok", home)


def test_an_index_that_is_behind_or_damaged(shop):
    shop.note("new", "Not indexed.")
    assert "behind by 1 file" in having("warning", shop)["index"]
    shop.write("memory/.data/index.db", b"rubbish" * 999)
    assert "memhelper sync" in having("failure", shop)["index"]
    shop.ok("sync")
    assert "index" in having("ok", shop)


def test_a_ledger_from_a_newer_release(home):
    home.work()
    with closing(sqlite3.connect(home.folder / ".data/ledger.db")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "Upgrade it" in having("failure", home)["folder"]


def test_a_worker_that_hangs(shop):
    shop.write("memory/.data/status.json", '{"pid": 1, "at": "2020-01-01T00:00:00+00:00"}')
    with FolderLock(shop.folder).hold(0):
        assert "restart" in having("failure", shop)["worker"]


def test_client_entries_that_went_stale(shop):
    shop.ok("setup", "cursor")
    shop.configure(ai={"provider": "extractive", "api_key": "${PATH}"})
    assert "does not pass on PATH" in having("failure", shop)["client"]
    shop.ok("setup", "cursor")
    shop.ok("setup", "claude", "--hooks")
    assert having("failure", shop) == {}
    file = shop.root / ".claude/settings.json"
    file.write_text(file.read_text().replace("/bin/memhelper", "/moved/memhelper"))
    assert "setup claude --hooks" in having("failure", shop)["client"]
    file.write_text(file.read_text()[:-9])
    assert "cannot be read" in having("failure", shop)["client"]


def test_the_model_is_called_only_when_asked(home, model):
    home.work()
    assert "provider" in having("ok", home) and model.prompts == []
    assert "answered" in having("ok", home, "--ask-model")["provider"] and len(model.prompts) == 1
    model.reply = lambda prompt: 401
    assert "401" in having("failure", home, "--ask-model")["provider"]
