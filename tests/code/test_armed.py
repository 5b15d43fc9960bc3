"""The guard through a project's life: renamed calls, code that changes, and what a check tells."""

import json

import pytest

from memhelper import Memhelper
from memhelper.config import load_config
from tests.code.projects import SHOP, commit, decide, edit, git, write

PAY = "src/shop/pay.py"
AUTH = "src/shop/auth.py"
RULES = [{"require": "verify(", "paths": ["src/**"]}]


@pytest.fixture
def memory(config):
    return Memhelper(config.file)


def rename_verify(shop, name):
    for path in (PAY, AUTH):
        edit(shop / path, "verify", name)


@pytest.mark.parametrize("name", ["_verify", "check_user"])
def test_a_call_that_is_renamed_with_its_definition_is_no_violation(config, shop, memory, name):
    decide(config, "verified", rules=RULES)
    rename_verify(shop, name)
    result = memory.check(diff=git(shop, "diff"))
    assert result["violations"] == []
    assert result["verdict"] == "advise"
    assert f"Change the rule to '{name}(' in verified.md" in result["warnings"][0]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (AUTH, "return user.active", "return True"),
        (PAY, "    check_user(order.user)\n", ""),
        (AUTH, "def check_user", "def verify(user):\n    return user.active\n\n\ndef check_user"),
    ],
    ids=["emptied", "no longer called", "copied"],
)
def test_a_new_name_does_not_hide_a_violation(config, shop, memory, path, old, new):
    decide(config, "verified", rules=RULES)
    rename_verify(shop, "check_user")
    edit(shop / path, old, new)
    assert memory.check(diff=git(shop, "diff"))["verdict"] == "block"


def test_check_and_grab_find_the_memories_that_name_a_file(config, shop, memory):
    decide(config, "by-name", body="Amounts in pay.py are cents.")
    decide(config, "by-path", body="Never log from `shop/src/shop/pay.py`.")
    decide(config, "namesake", body="billing/pay.py is generated.")
    decide(config, "topic", body="We pay in py-coins.")
    decide(config, "unapproved", body="pay.py may go.", trust="candidate")
    for file in (PAY, f"{PAY}::charge", shop / PAY):
        assert {fact["slug"] for fact in memory.grab("", files=[file])} == {"by-name", "by-path"}
        assert {fact["slug"] for fact in memory.check([file])["memories"]} == {"by-name", "by-path"}


SCRIPT_TESTS = {"a.ts": "", "a.test.ts": ""}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"Makefile": "lint:\n\truff .\ntest: lint\n\tpytest\n"}, "make test"),
        ({"Makefile": "test := 1\nlint:\n\truff .\n"}, "python -m pytest tests/test_api.py"),
        ({"scripts/test": '#!/bin/sh\ncoverage run -m pytest "$@"\n'}, "./scripts/test tests/test_api.py"),
        ({"scripts/test.sh": "#!/bin/sh\npytest\n"}, "./scripts/test.sh"),
        ({"pyproject.toml": '[tool.pdm.scripts]\ntest = "pytest"\n'}, "pdm run test"),
        ({"pyproject.toml": "[tool", "uv.lock": ""}, "uv run python -m pytest tests/test_api.py"),
        (SCRIPT_TESTS | {"package.json": '{"scripts": {"test": "xo && ava"}}'}, "npm test -- a.test.ts"),
        (SCRIPT_TESTS | {"package.json": '{"scripts": {"test": "jest && tsd"}}'}, "npm test"),
        (SCRIPT_TESTS | {"package.json": '{"scripts": {"test": "jest --ci"}}', "yarn.lock": ""}, "yarn test a.test.ts"),
    ],
)
def test_the_test_command_is_the_projects_own(shop, memory, files, command):
    commit(write(shop, files))
    assert memory.check(["a.ts" if "a.ts" in files else PAY])["test_command"] == command


def test_a_rule_blocks_until_its_entry_is_suspect_and_then_all_say_so(home, monkeypatch):
    write(home.root, SHOP)
    home.configure(projects=["."]).folder.mkdir()
    rules = [{"forbid": "float(", "paths": ["src/"]}]
    decide(load_config(home.config), "cents", [f"{PAY}::charge"], "charge multiplies the total by 100.", rules=rules)
    commit(home.root)
    monkeypatch.chdir(home.root)

    def said():
        return [home.run(command).out for command in ("check", "status", "doctor")]

    def verdict():
        write(home.root, {"src/shop/tax.py": "RATE = float(3)\n"})
        result = json.loads(home.run("check", "--json").out)
        (home.root / "src/shop/tax.py").unlink()
        return result["verdict"]

    edit(home.root / PAY, "charge(order):", 'charge(order: "Order") -> int:')
    home.commit()
    assert home.entry("cents")["freshness"] == "stale"
    assert verdict() == "block"
    assert not any("off for" in text for text in said())

    edit(home.root / PAY, " * 100", "")
    assert "This makes the promoted entry cents suspect" in home.run("check").out
    home.commit()
    assert verdict() == "advise"
    for text in said():
        assert "is off for cents" in text
        assert "memhelper confirm cents" in text

    home.ok("confirm", "cents")
    home.commit()
    assert verdict() == "block"
