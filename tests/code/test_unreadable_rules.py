"""A promoted rule that cannot be read never passes for one that was kept."""

import pytest

DIFF = "--- a/src/a.py\n+++ b/src/a.py\n@@ -1 +1,2 @@\n x = 1\n+y = float(x)\n"


def decide(home, path, rule, trust="promoted"):
    home.configure(projects=["."])
    home.write("src/a.py", "x = 1\n")
    home.write(f"memory/{path}.md", f"---\nmetadata:\n  trust: {trust}\n  rules:\n  - {rule}\n---\nNo floats.\n")


@pytest.mark.parametrize("rule", ["{forbid: 'float(', path: src/}", "forbidden: float(", "forbid: [ float(", "float("])
def test_the_check_says_which_rule_it_could_not_read(home, rule):
    decide(home, "no-floats", rule)
    result = home.memory.check(diff=DIFF)
    assert result["verdict"] == "advise"
    assert "A rule of no-floats was not checked." in " ".join(result["warnings"])


@pytest.mark.parametrize(("path", "trust"), [("scopes/ann/no-floats", "promoted"), ("no-floats", "candidate")])
def test_a_rule_that_would_not_bind_is_not_named(home, path, trust):
    decide(home, path, "forbidden: float(", trust)
    result = home.memory.check(diff=DIFF)
    assert result["verdict"] == "ok"
    assert "no-floats" not in " ".join(result["warnings"])
