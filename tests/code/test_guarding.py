"""The guard in the ways that people work: branches, the index, hooks and several projects."""

import json
import os
import subprocess

import pytest

from memhelper.config import load_config
from tests.code.projects import SHOP, commit, decide, edit, git, write
from tests.home import PROGRAMS

FILE, CALL = "src/shop/pay.py", "    verify(order.user)\n"
RULES = [{"require": "verify(", "paths": ["src/**"]}]


@pytest.fixture
def repo(home, monkeypatch):
    write(home.root, SHOP)
    home.configure(projects=["."]).folder.mkdir()
    decide(load_config(home.config), "verified", [FILE + "::charge", "src/shop/alone.py"], rules=RULES)
    commit(home.root)
    monkeypatch.chdir(home.root)
    return home


def checked(home, *arguments):
    result = json.loads(home.run("check", "--json", *arguments).out)
    return result["verdict"], " ".join(result["warnings"])


def forbid_eval(home, scope=None):
    home.note(f"no-eval-{scope}", "No eval.", trust="promoted", scope=scope, rules=[{"forbid": "eval("}])


def git_commit(folder, flags="-am", **variables):
    command = ["git", "-c", "user.name=Ana", "-c", "user.email=ana@example.org", "commit", flags, "Change"]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.parametrize(("worker_commits", "flags"), [(False, "-am"), (True, "-am"), (True, "-m")])
def test_the_hook_takes_an_override_from_the_environment(repo, worker_commits, flags):
    repo.configure(git={"commit": worker_commits}).ok("setup", "pre-commit")
    repo.git("config", "user.name", "Ana")
    repo.git("config", "user.email", "ana@example.org")
    edit(repo.root / FILE, CALL, "")
    repo.git("add", "src")
    refused = git_commit(repo.root, flags, MEMHELPER_OVERRIDE=" ")
    assert refused.returncode == 1 and "MEMHELPER_OVERRIDE=REASON git commit" in refused.stderr
    done = git_commit(repo.root, flags, MEMHELPER_OVERRIDE="The gateway verifies")
    assert done.returncode == 0, done.stderr
    assert repo.ok("why", "verified").count("The gateway verifies") == 1
    assert repo.git("status", "--porcelain", "src") == ""


@pytest.mark.parametrize("how", ["confirms", "removes", "demotes", "moves", "supersedes"])
def test_a_change_is_held_to_the_entry_as_it_was(repo, how):
    entry = repo.folder / "verified.md"
    repo.git("checkout", "-b", "work")
    if how == "confirms":
        edit(repo.root / FILE, "100", "10")
        repo.ok("confirm", "verified")
    elif how == "removes":
        entry.unlink()
    elif how == "demotes":
        edit(entry, "promoted", "normal")
    elif how == "moves":
        entry.rename(repo.root / "verified.md")
    else:
        repo.note("newer", "Anything goes.", trust="promoted", links={"supersedes": ["verified"]})
    repo.commit()
    verdict, warnings = checked(repo, "--base", "main")
    assert verdict == "advise" and "the promoted entry verified, and was checked" in warnings
    assert "blocks nothing" not in warnings and "memory/" not in warnings
    edit(repo.root / FILE, CALL, "")
    repo.commit()
    assert checked(repo, "--base", "main")[0] == "block"
    result = repo.memory.check(diff=repo.git("diff", "main"))
    assert [each["blocking"] for each in result["violations"]] == [True]


def test_an_entry_outside_the_project_is_held_as_it_was(repo):
    repo.configure(projects=["src"])
    decide(load_config(repo.config), "verified", ["shop/pay.py::charge"], rules=[{"require": "verify("}])
    repo.commit()
    (repo.folder / "verified.md").unlink()
    edit(repo.root / FILE, CALL, "")
    assert checked(repo)[0] == repo.memory.check(diff=repo.git("diff"))["verdict"] == "block"


def test_a_harmless_edit_leaves_the_rule_armed(repo):
    edit(repo.root / FILE, "return 3", "return 4")
    assert "blocks nothing" not in checked(repo)[1]
    edit(repo.root / FILE, "100", "10")
    verdict, warnings = checked(repo)
    assert verdict == "ok"
    assert "blocks nothing" not in warnings
    repo.commit()
    edit(repo.root / FILE, CALL, "")
    assert checked(repo)[0] == "block"


@pytest.mark.parametrize(
    "unstaged",
    [
        {"src/scratch.py": "verify(1)\n"},
        {"src/shop/api.py": "verify(1)\n"},
        {"src/shop/alone.py": "LIMIT = 4\n"},
        {"memory/verified.md": "Nothing.\n"},
    ],
)
def test_what_is_not_staged_does_not_count(repo, unstaged):
    edit(repo.root / FILE, CALL, "")
    repo.git("add", "src")
    write(repo.root, unstaged)
    assert checked(repo, "--staged")[0] == "block"


def test_a_use_that_only_the_index_has_counts(repo):
    write(repo.root, {"src/other.py": "verify(1)\n"})
    repo.commit()
    edit(repo.root / FILE, CALL, "")
    repo.git("add", "src")
    (repo.root / "src/other.py").unlink()
    assert checked(repo, "--staged")[0] == "ok"


@pytest.fixture
def two_repositories(home, monkeypatch):
    for name in "ab":
        commit(
            write(home.root / name, {"src/u.py": f"def f():\n    return '{name}'\n", f"{name}.py": "import src.u\n"})
        )
    monkeypatch.chdir(home.root)
    return home.configure(projects=["a", "b"])


def test_every_repository_is_diffed_but_a_hook_minds_its_own(two_repositories, monkeypatch):
    home = two_repositories
    forbid_eval(home)
    home.write("b/b.py", "eval(x)\n")
    git(home.root / "b", "add", "-A")
    assert checked(home)[0] == checked(home, "--staged")[0] == "block"
    monkeypatch.chdir("a")
    assert checked(home)[0] == "block"
    git(home.root / "a", "branch", "only-here")
    verdict, warnings = checked(home, "--base", "only-here")
    assert verdict == "advise" and "b was not checked" in warnings
    home.ok("setup", "pre-commit")
    home.write("a/a.py", "fine = 1\n")
    assert git_commit(home.root / "a").returncode == 0


def test_a_shadowed_path_is_never_taken_for_the_other(two_repositories, monkeypatch):
    home = two_repositories
    monkeypatch.chdir("b/src")
    for spec in ("u.py::f", "src/u.py"):
        assert "comes first in this scope" in home.run("remember", "It returns b.", "--file", spec).err
    assert home.json("check", "u.py")["dependents"] == ["b.py"]
    assert home.json("code", "u.py")["importers"] == ["b.py"]


@pytest.mark.parametrize("first", [".", {"path": "a", "scope": "a"}])
def test_every_scope_that_owns_a_changed_path_is_checked(home, monkeypatch, first):
    write(home.root, {"a/x.py": "x = 1\n", "b/y.py": "y = 1\n"})
    forbid_eval(home.configure(projects=[first, {"path": "b", "scope": "b"}]), "b")
    home.commit()
    write(home.root, {"a/x.py": "x = 2\n", "b/y.py": "eval(y)\n"})
    home.git("add", "-A")
    diff = home.write("../change.diff", home.git("diff", "--staged"))
    for folder in (home.root, home.root / "a"):
        monkeypatch.chdir(folder)
        verdict, warnings = checked(home, "--staged")
        assert verdict == checked(home, "--diff", diff)[0] == "block" and "outside" not in warnings
    assert home.run("check", "--staged", "--override", "Trusted input").status == 0
    assert "Trusted input" in home.ok("why", "no-eval-b", "--scope", "b")


def test_a_change_wholly_outside_the_project_is_not_ok(repo):
    repo.configure(projects=["src"]).commit()
    (repo.root / "README.md").unlink()
    verdict, warnings = checked(repo)
    assert verdict == "advise" and "No file of this change is inside" in warnings


@pytest.mark.parametrize("project", [".", "src"])
def test_a_move_brings_its_lines_in_and_takes_its_uses_out(repo, project):
    repo.configure(projects=[project]).write("old/x.py", "a = 1\nb = float(a)\n")
    rules = [{kind: text, "paths": ["**/shop/**"]} for kind, text in (("forbid", "float("), ("require", "verify("))]
    decide(load_config(repo.config), "verified", rules=rules)
    repo.commit()
    repo.git("mv", "old/x.py", "src/shop/x.py")
    assert [each["line"] for each in json.loads(repo.run("check", "--staged", "--json").out)["violations"]] == [2]
    repo.commit()
    repo.git("mv", "src/shop/x.py", "src/shop/y.py")
    assert checked(repo, "--staged")[0] == "ok"
    repo.git("mv", FILE, "pay.py")
    assert checked(repo, "--staged")[0] == "block"


@pytest.mark.parametrize(
    ("text", "old", "new", "verdict"),
    [
        ("float(", "a=float('1')", 'a = float("1")  # why', "ok"),
        ("float(", "f(a, float(b), c)", "f(\n    a,\n    float(b),\n    c,\n)", "ok"),
        ("float(", "f(\n    a,\n    float(b),\n)", "if a:\n    f(a, float(b))", "ok"),
        ("verify=False", "get(verify = False)", "get(verify=False)", "ok"),
        ("float(", "", "a = 1  # never float( here\n# float(a)", "ok"),
        ("float(", "", 'def f():\n    """Not\n    float(a)\n    """', "ok"),
        ("float(", "", "a = to_float(2)", "ok"),
        ("eval", "", "evaluate(a)  # not eval", "ok"),
        ("float(", "a = float(b)", "a = float(c)", "block"),
        ("float(", "a = float(b)", "a = float(b)\na = float(b) ", "block"),
        ("float(", "a=float(b)", "a = float(b)\na = float(b)", "block"),
        ("float(", "# a = float(b)", "a = float(b)", "block"),
        ("float(", "a = to_float(b)", "a = float(b)", "block"),
        ("float(", "", "a = to_float(np.float(b))  # float(", "block"),
        ("SELECT *", "", "q = 'SELECT * FROM t'", "block"),
        ("sk_live_", "", "key = 'sk_live_1'", "block"),
        ("# noqa", "a = 1", "a = 1  # noqa: E1", "block"),
        ("type: ignore", "", "a = 1  # type: ignore", "block"),
        ("TODO", "", "# a TODO for later", "block"),
    ],
)
def test_what_forbid_takes_for_a_new_use(repo, text, old, new, verdict):
    repo.note("never", "Never.", trust="promoted", rules=[{"forbid": text}])
    repo.write("a.py", old + "\n")
    repo.commit()
    repo.write("a.py", new + "\n")
    assert checked(repo)[0] == verdict


def test_files_count_from_the_current_folder_and_choose_their_scope(repo, monkeypatch):
    repo.configure(projects=[".", {"path": "src", "scope": "shop"}])
    monkeypatch.chdir("src/shop")

    def anchors():
        return [
            line.split(": ")[1] for line in repo.ok("why", "n", "--scope", "shop").splitlines() if "Anchor (" in line
        ]

    assert "scope 'shop'" in repo.ok("remember", "A note.", "--slug", "n", "--file", "pay.py::charge")
    repo.ok("anchor", "n", "auth.py", "../shop/api.py")
    assert anchors() == ["shop/pay.py::charge", "shop/auth.py", "shop/api.py"]
    repo.ok("anchor", "n", "--remove", "auth.py")
    os.remove("api.py")
    repo.ok("anchor", "n", "--remove", "api.py", "--scope", "shop")
    assert anchors() == ["shop/pay.py::charge"]
    repo.ok("confirm", "n", "--file", "alone.py")
    assert anchors() == ["shop/alone.py"]
    repo.ok("update", "n", "--file", "shop/auth.py")
    assert "shop/auth.py" in anchors()
    repo.ok("remember", "For all.", "--slug", "global")
    repo.ok("anchor", "global", "auth.py")
    assert "src/shop/auth.py" in repo.ok("why", "global")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.svelte", "<script>\nimport {f} from './only'\n</script><p>{f}</p>"),
        ("c.vue", '<template/>\n<script setup lang="ts" generic="T extends A<B>">import {f} from "./only"</script>'),
        ("d.vue", '<script src="./only.ts"></script>'),
        ("c.astro", "---\nimport {f} from './only'\n---\n<p/>"),
        ("c.mdx", "# It's here\n\nimport {f} from './only'\n\nText"),
        ("c.html", '<script type="module" src="/only.ts"></script>'),
    ],
)
def test_components_are_dependents(repo, name, text):
    repo.write("web/only.ts", "export const f = 1\n")
    assert "No import of this was found" in checked(repo, "web/only.ts")[1]
    repo.write(f"web/{name}", text)
    assert repo.json("check", "web/only.ts")["dependents"] == [f"web/{name}"]


@pytest.mark.parametrize(
    ("metadata", "why"),
    [
        ({"rules": [{"forbid": "float(", "paths": ["scr/"]}]}, "no file matches scr/"),
        ({"rules": [{"require": "verifySignature("}]}, "has that text"),
        ({"rules": [{"require": "verify(", "paths": ["tests/"]}]}, "has that text"),
        ({"rules": [{"forbid": "float("}], "scope": "other"}, "no project"),
    ],
)
def test_lint_finds_rules_that_cannot_fire(repo, metadata, why):
    assert repo.json("lint") == []
    lines = repo.note("idle", "Idle.", **metadata).read_text().splitlines()
    (finding,) = json.loads(repo.run("lint", "--json").out)
    assert finding["kind"] == "rule" and why in finding["message"] and "(" in lines[finding["line"] - 1]


def test_grab_takes_a_folder(repo):
    assert [fact["slug"] for fact in repo.memory.grab("zebra", files=["src/shop"])] == ["verified"]
    assert repo.memory.grab("zebra", files=["tests/"]) == []


def test_the_index_is_not_behind_for_the_files_of_the_diff(repo):
    repo.work()
    edit(repo.root / FILE, "return 3", "return 4")
    assert checked(repo) == ("ok", "")


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["check"], 1), (["check", "--json"], 1), (["check", "--base", "nowhere"], 2), (["check", "README.md"], 0)],
)
def test_the_exit_status_does_not_depend_on_anyone_reading(repo, arguments, status, unbuffered):
    edit(repo.root / FILE, CALL, "")
    reading, writing = os.pipe()
    os.close(reading)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run([PROGRAMS / "memhelper", *arguments], stdout=writing, stderr=writing, env=environment)
    os.close(writing)
    assert done.returncode == status


@pytest.mark.parametrize(
    ("attribute", "setting"),
    [
        ("-diff", {}),
        ("binary", {}),
        ("diff=own", {"diff.own.binary": "true"}),
        ("diff=own", {"diff.own.textconv": "true"}),
        ("diff=own", {"diff.own.command": "true"}),
        ("text", {"diff.external": "true"}),
        ("text", {"core.bigFileThreshold": "1"}),
    ],
)
def test_no_git_setting_hides_a_line(repo, attribute, setting):
    forbid_eval(repo)
    repo.write(".gitattributes", f"*.py {attribute}\n")
    repo.commit()
    for name, value in setting.items():
        repo.git("config", name, value)
    edit(repo.root / FILE, "return 3", "return 4")
    assert checked(repo)[0] == "ok"
    edit(repo.root / FILE, CALL, "")
    repo.write("src/new.py", "one = 1\neval(one)\n")
    repo.git("add", "src")
    for arguments in ([], ["--staged"], ["--base", "main"]):
        found = json.loads(repo.run("check", "--json", *arguments).out)["violations"]
        assert {(each["path"], each["line"], each["blocking"]) for each in found} == {
            (FILE, 6, True),
            ("src/new.py", 2, True),
        }


@pytest.mark.parametrize("data", ["eval(one)\n".encode("utf-16"), b"# \0\neval(one)\n"], ids=["utf-16", "nul"])
def test_source_code_that_git_takes_for_binary_is_checked(repo, data):
    forbid_eval(repo)
    repo.write("logo.png", b"\x89PNG\0\neval(one)\n")
    repo.commit()
    repo.write("logo.png", b"\x89PNG\0\neval(two)\n")
    assert checked(repo)[0] == "ok"
    repo.write("src/new.py", data)
    assert checked(repo)[0] == "block"
    repo.git("add", "src")
    assert checked(repo, "--staged")[0] == "block"


def test_a_given_diff_that_shows_no_lines_is_checked_or_says_that_it_was_not(repo):
    repo.write(".gitattributes", "*.py -diff\n")
    repo.commit()
    edit(repo.root / FILE, CALL, "")
    diff = repo.git("diff")
    assert repo.memory.check(diff=diff)["verdict"] == "block"
    repo.git("checkout", FILE)
    result = repo.memory.check(diff=diff)
    assert result["verdict"] == "advise" and "its lines were not checked" in result["warnings"][0]
