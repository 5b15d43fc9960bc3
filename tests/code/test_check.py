import difflib
import json
import subprocess
import sys

import pytest

from memhelper.api import Memhelper
from memhelper.code.graph.indexer import index_projects
from memhelper.errors import UsageError
from memhelper.text import count_tokens
from tests.code.projects import PAY, configure, decide, edit, git, write
from tests.home import PROGRAMS

FILE, CHARGE, CALL = "src/shop/pay.py", "src/shop/pay.py::charge", "    verify(order.user)\n"
RULES = [{"require": "verify", "paths": ["src/**"]}, {"forbid": "float(", "paths": ["src/shop/*.py"]}]
JUDGE = """
import json, sys
request = json.load(sys.stdin)
open(sys.argv[1], "a").write(json.dumps(request) + "\\n")
print(sys.argv[2])
"""


def check(config, *paths, **options):
    return json.loads(json.dumps(Memhelper(config.file).check(paths, **options)))


def diff_to(text, path=FILE, old=PAY):
    return "".join(difflib.unified_diff(old.splitlines(True), text.splitlines(True), f"a/{path}", f"b/{path}"))


def test_blast_radius(config):
    decide(config, "near", ["src/shop/api.py::checkout"])
    decide(config, "far", ["src/shop/alone.py"])
    decide(config, "unapproved", [CHARGE], trust="candidate")
    index_projects(config)
    result = check(config, CHARGE)
    assert [fact["slug"] for fact in result.pop("memories")] == ["near"]
    assert result == {
        "verdict": "ok",
        "violations": [],
        "dependents": ["src/shop/__init__.py", "src/shop/api.py", "tests/test_api.py"],
        "callers": [{"path": "src/shop/api.py", "symbol": "checkout", "line": 5, "calls": CHARGE}],
        "tests": ["tests/test_api.py"],
        "test_command": "python -m pytest tests/test_api.py",
        "unknown": [],
        "warnings": [],
    }


def test_an_index_that_is_absent_or_behind_is_said_so_and_made_up_for(config, shop):
    result = check(config, FILE)
    assert "tests/test_api.py" in result["dependents"] and "not indexed" in result["warnings"][0]
    assert not list(config.folder.iterdir())
    index_projects(config)
    write(shop, {"late.py": "import shop.alone\n"})
    result = check(config, "src/shop/alone.py")
    assert result["dependents"] == ["late.py"] and "behind" in result["warnings"][0]


@pytest.mark.parametrize("path", ["no.py", "../outside.py", "README.md", FILE + "::nothing"])
def test_an_empty_answer_never_passes_for_safe(config, path):
    result = check(config, path)
    assert (result["verdict"], result["unknown"]) == ("advise", [path])


def test_every_module_depends_on_its_package(config):
    assert "src/shop/alone.py" in check(config, "src/shop/__init__.py")["dependents"]


def test_a_deleted_file_still_shows_its_dependents(config, shop):
    (shop / "src/shop/auth.py").unlink()
    index_projects(config)
    assert FILE in check(config, diff=git(shop, "diff"))["dependents"]


def test_other_projects_count_but_other_scopes_stay_unseen(tmp_path, shop):
    write(tmp_path / "web", {"view.py": "import shop.alone\n", "test_view.py": "import view\n"})
    result = check(configure(tmp_path, projects=["shop", "web"]), "src/shop/alone.py")
    assert result["dependents"] == ["view.py", "test_view.py"]
    assert result["test_command"] == "(cd ../web && python -m pytest test_view.py)"
    apart = configure(tmp_path, projects=["shop", {"path": "web", "scope": "web"}])
    assert "view" not in json.dumps(check(apart, "src/shop/alone.py"))


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {"w/a.ts": "", "w/a.test.ts": "", "w/package.json": '{"devDependencies": {"vitest": "1"}}'},
            "(cd w && npx vitest run a.test.ts)",
        ),
        ({"p/a.go": "package p", "p/b_test.go": "package p"}, "go test ./p"),
        ({"tests/conftest.py": ""}, "python -m pytest tests/test_api.py"),
    ],
)
def test_the_command_that_runs_the_tests(config, shop, files, command):
    write(shop, files)
    assert check(config, next(iter(files)))["test_command"] == command


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (PAY.replace(CALL, ""), "block"),
        (PAY.replace(CALL, "    # verify(order.user)\n"), "block"),
        (PAY.replace(CALL, '    """verify(order.user)"""\n'), "block"),
        (PAY.replace(CALL, "    log('no verify')\n"), "block"),
        (PAY.replace("order.total", "float(order.total)"), "block"),
        (PAY + "        float(3)\n", "block"),
        (PAY.replace(CALL, "    allow(order)\n") + "\n\ndef allow(order):\n" + CALL, "ok"),
        (PAY.replace("100", "1000"), "ok"),
    ],
)
def test_rules(config, shop, text, verdict, applied):
    decide(config, "verified", [CHARGE], rules=RULES)
    if applied:
        write(shop, {FILE: text})
    result = check(config, diff=diff_to(text))
    assert result["verdict"] == verdict
    assert [(each["slug"], each["path"]) for each in result["violations"]] == [("verified", FILE)] * (verdict != "ok")


@pytest.mark.parametrize(("helper", "verdict"), [("src/shop/guard.py", "ok"), ("tests/guard.py", "block")])
def test_a_check_may_move_to_another_file_under_the_paths(config, shop, helper, verdict):
    decide(config, "verified", [CHARGE], rules=RULES)
    removal, text = diff_to(PAY.replace(CALL, "")), "def allow(order):\n" + CALL
    assert (
        check(config, diff=removal + diff_to(text, helper, "").replace(f"a/{helper}", "/dev/null"))["verdict"]
        == verdict
    )
    write(shop, {helper: text})
    assert check(config, diff=removal)["verdict"] == verdict


@pytest.mark.parametrize(
    ("path", "required", "old", "new", "verdict"),
    [
        ("a.sql", "tenant_id", "where tenant_id = 1\n", "-- where tenant_id = 1\n", "block"),
        ("a.yml", "verify: true", "verify: true\n", "a: 1 # verify: true\n", "block"),
        ("a.ts", "auth(", "auth(a)\n", "/*\nauth(a)\n*/\n", "block"),
        ("a.js", "auth", "const auth = require('x')\nauth()\n", "const auth = require('x')\n", "block"),
        ("a.ts", "can(a, 'b')", "can(a, 'b')\n", 'can(\n  a,\n  "b",\n);\n', "ok"),
        ("a.py", "SPDX", "# SPDX\na = 1\n", "a = 1\n", "block"),
        ("a.py", "X-Key", "h = {'X-Key': 1}\n", "K = 'X-Key'\n", "ok"),
    ],
)
def test_what_counts_as_a_use(config, shop, path, required, old, new, verdict):
    write(shop, {path: old})
    decide(config, "needed", rules=[{"require": required, "paths": [path]}])
    assert check(config, diff=diff_to(new, path, old))["verdict"] == verdict


def test_only_promoted_decisions_that_are_not_suspect_block(config, shop):
    decide(config, "normal", [CHARGE], rules=RULES, trust="normal")
    decide(config, "candidate", [CHARGE], rules=RULES, trust="candidate")
    decide(config, "expired", [CHARGE], rules=RULES, valid_until="2001-01-01")
    decide(config, "other-scope", rules=RULES, scope="other")
    decide(config, "stale", [CHARGE, "src/shop/alone.py"], rules=RULES)
    decide(config, "superseded", rules=RULES)
    decide(config, "successor", links={"supersedes": ["superseded"]})
    edit(shop / "src/shop/alone.py", "3", "4")
    result = check(config, diff=diff_to(PAY.replace(CALL, "")))
    assert result["verdict"] == "advise"
    assert {each["slug"]: each["blocking"] for each in result["violations"]} == {"normal": False, "stale": False}


def test_staged_changes_are_judged_without_the_unstaged(config, shop):
    decide(config, "verified", [CHARGE], rules=RULES)
    edit(shop / FILE, CALL, "")
    git(shop, "add", "-A")
    edit(shop / FILE, "100", "7")
    assert check(config, diff=git(shop, "diff", "--staged"))["verdict"] == "block"


def test_a_diff_that_does_not_fit_is_still_checked(config):
    decide(config, "verified", [CHARGE], rules=RULES)
    result = check(config, diff=f"--- a/{FILE}\n+++ b/{FILE}\n@@\n def charge(o):\n-{CALL}")
    assert result["verdict"] == "block" and "does not fit" in result["warnings"][0]


def test_an_entry_neither_breaks_nor_keeps_its_own_rule(shop):
    config = configure(shop, projects=["."])
    decide(config, "verified", rules=[{"forbid": "float("}, {"require": "verify(order"}])
    git(shop, "add", "-A")
    assert check(config, diff=git(shop, "diff", "--staged"))["verdict"] == "ok"
    assert check(config, diff=diff_to(PAY.replace(CALL, "")))["verdict"] == "block"


def test_a_decision_without_rules_is_pointed_out(config):
    decide(config, "cents", [CHARGE])
    assert check(config, diff=diff_to(PAY.replace("100", "1")))["verdict"] == "advise"
    assert check(config, diff=diff_to(PAY.replace("return 3", "return 1")))["verdict"] == "ok"


def test_nothing_to_check(config):
    assert check(config, diff="")["verdict"] == "ok"
    assert check(config, diff=diff_to(""), scope="other")["verdict"] == "advise"
    with pytest.raises(UsageError):
        check(config)


def test_rules_hold_without_the_extra(config):
    decide(config, "verified", [FILE], rules=RULES)
    script = """
import sys
sys.modules["tree_sitter"] = None
from memhelper.api import Memhelper
result = Memhelper(sys.argv[1]).check(diff=sys.stdin.read())
print(result["verdict"], result["unknown"], "pip install" in result["warnings"][-1])
"""
    diff = diff_to(PAY.replace(CALL, "    # verify(order.user)\n"))
    output = subprocess.check_output([sys.executable, "-c", script, config.file], input=diff, text=True)
    assert output == f"block ['{FILE}'] True\n"


def judged(tmp_path, answer, enabled=True):
    reply = json.dumps({"verdict": "contradiction", "slug": "cents", "confidence": 0.9, "reason": "No."} | answer)
    write(tmp_path, {"judge.py": JUDGE})
    command = [sys.executable, str(tmp_path / "judge.py"), str(tmp_path / "asked"), reply]
    config = configure(tmp_path, guard={"judge": enabled}, ai={"provider": "command", "command": command})
    decide(config, "cents", [CHARGE], body="Amounts are in cents. " * 500)
    return config


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ({}, "block"),
        ({"confidence": 0.89}, "advise"),
        ({"confidence": 95}, "advise"),
        ({"slug": "invented"}, "advise"),
        ({"verdict": "unsure"}, "advise"),
        ({"verdict": "block"}, "advise"),
        ({"verdict": "compatible"}, "ok"),
    ],
)
def test_the_judge_reports_and_code_decides(tmp_path, shop, answer, verdict):
    assert check(judged(tmp_path, answer), diff=diff_to(PAY.replace("100", "1")))["verdict"] == verdict


def test_the_judge_is_opt_in_and_its_failure_is_advice(tmp_path, shop):
    diff = diff_to(PAY.replace("100", "1"))
    assert check(judged(tmp_path, {}, enabled=False), diff=diff)["verdict"] == "advise"
    assert not (tmp_path / "asked").exists()
    config = judged(tmp_path, {})
    write(tmp_path, {"judge.py": "raise SystemExit(1)"})
    result = check(config, diff=diff)
    assert result["verdict"] == "advise" and "judge failed" in result["warnings"][0]


def test_the_judge_sees_little_and_no_secret(tmp_path, shop):
    long = PAY + 'password = "hunter2-Xy9!"\n' + "".join(f"value_{number} = {number}\n" for number in range(3000))
    result = check(judged(tmp_path, {"verdict": "compatible"}), diff=diff_to(long))
    prompts = [json.loads(line)["prompt"] for line in (tmp_path / "asked").read_text().splitlines()]
    assert len(prompts) == 12 and max(map(count_tokens, prompts)) <= 820
    assert "[REDACTED" in prompts[0] and "hunter2" not in "".join(prompts)
    assert result["verdict"] == "advise" and "did not read" in result["warnings"][0]


def private_notes(secret):
    filler = "# filler\n" * 10
    return f"{PAY}# <private>\n{filler}# payroll is {secret}\n{filler}# </private>\n"


def test_the_judge_sees_no_hunk_from_the_middle_of_a_private_span(tmp_path, shop):
    config = judged(tmp_path, {"verdict": "compatible"})
    write(shop, {FILE: private_notes("late")})
    git(shop, "add", "-A")
    write(shop, {FILE: private_notes("frozen").replace("100", "1234")})
    diff = git(shop, "diff")
    assert "payroll" in diff and "private" not in diff
    check(config, diff=diff)
    asked = (tmp_path / "asked").read_text()
    assert "1234" in asked and "payroll" not in asked and "filler" not in asked


KEY_LINES = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 10
LONG_SECRETS = {
    "key": f"-----BEGIN PRIVATE KEY-----\n{KEY_LINES}SECRET\n{KEY_LINES}-----END PRIVATE KEY-----\n",
    "table": "| user | password |\n|---|---|\n" + "| ann | Zq8rT2mmx41 |\n" * 10 + "| bob | SECRET |\n",
}


@pytest.mark.parametrize("kind", LONG_SECRETS)
def test_the_judge_sees_no_secret_whose_beginning_is_outside_the_hunk(tmp_path, shop, kind):
    config = judged(tmp_path, {"verdict": "compatible"})
    code = f"{PAY}NOTES = '''\n{LONG_SECRETS[kind]}'''\n"
    write(shop, {FILE: code.replace("SECRET", "Kw7pLx93vTq2Zr8mBn4c")})
    git(shop, "add", "-A")
    write(shop, {FILE: code.replace("SECRET", "Hd5sYu61gJe9Qa3fVo7k").replace("100", "1234")})
    diff = git(shop, "diff")
    assert "Hd5s" in diff and "BEGIN" not in diff and "password" not in diff
    check(config, diff=diff)
    asked = (tmp_path / "asked").read_text()
    assert "1234" in asked
    assert [part for part in ("Kw7p", "Hd5s", "MIIE", "Zq8r") if part in asked] == []


def test_the_judge_is_not_shown_a_hunk_that_may_be_private(tmp_path, shop):
    config = judged(tmp_path, {"verdict": "compatible"})
    write(shop, {FILE: private_notes("late")})
    result = check(config, diff=f"--- a/{FILE}\n+++ b/{FILE}\n@@\n no such line\n-# payroll is late\n")
    assert not (tmp_path / "asked").exists()
    assert result["verdict"] == "advise" and "which of its lines are private" in result["warnings"][0]


@pytest.mark.parametrize("way", ["library", "hook"])
def test_the_judge_is_asked_once_though_a_write_lands_meanwhile(tmp_path, shop, way):
    config = judged(tmp_path, {})
    Memhelper(config.file).work()
    remember = [str(PROGRAMS / "memhelper"), "--config", config.file, "remember"]
    writes = f"subprocess.run({remember!r} + [os.urandom(8).hex()], capture_output=True, check=True)"
    write(tmp_path, {"judge.py": f"import os, subprocess{JUDGE}{writes}"})
    if way == "library":
        assert check(config, diff=diff_to(PAY.replace("100", "1")))["verdict"] == "block"
    else:
        change = {"file_path": str(shop / FILE), "old_string": "100", "new_string": "1"}
        event = {"hook_event_name": "PreToolUse", "cwd": str(shop), "tool_name": "Edit", "tool_input": change}
        command = [PROGRAMS / "memhelper", "hook", "--config", config.file]
        assert '"deny"' in subprocess.run(command, input=json.dumps(event), capture_output=True, text=True).stdout
    assert len((tmp_path / "asked").read_text().splitlines()) == 1
