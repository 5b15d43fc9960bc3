"""Anchors to a key of a data file and to a range of lines."""

import pytest

from memhelper import Memhelper
from memhelper.code.anchors import take_anchor
from memhelper.code.freshness import compare
from memhelper.code.paths import AnchorError
from memhelper.code.source import CodeFile
from tests.code.projects import commit, edit, write

TOML = '[project]\nname = "shop"\ndependencies = ["flask>=3", "redis"]\n'
JSON = '{"exports": {"./a.js": "x"}, "scripts": {"test:unit": "ava"}}'
YAML = "on: push\njobs:\n  test:\n    steps:\n      - run: make\n      - run: lint\n"
SCRIPT = "set -e\ncd app\nbuild\nretries=3\nupload\nnotify\nclean\n"


def state_after(folder, spec, before, after):
    path = spec.partition(":")[0].partition("#")[0]
    anchor = take_anchor([write(folder, {path: before})], spec)
    return compare(CodeFile(path, after.encode()), anchor).state


@pytest.mark.parametrize(
    ("spec", "text", "old", "new", "state"),
    [
        ("a.toml::project.dependencies", TOML, '"shop"', '"till"', "fresh"),
        ("a.toml::project.dependencies", TOML, ' "redis"]', "\n  'redis',  # queue\n]", "fresh"),
        ("a.toml::project.dependencies", TOML, ">=3", ">=4", "stale"),
        ("a.toml::project.dependencies", TOML, "dependencies", "dynamic", "orphaned"),
        ("a.toml::project.dependencies", TOML, "[project]", "[project", "unknown"),
        ("a.json::exports../a.js", JSON, '"x"', '"y"', "stale"),
        ("a.json::scripts.test:unit", JSON, '"x"}', '"y"} /* built */', "fresh"),
        ("a.yml::on", YAML, "push", "pull_request", "stale"),
        ("a.yml::jobs.test.steps.0", YAML, "lint", "ruff", "fresh"),
        ("a.sh::3-5", SCRIPT, "set -e\n", "#!/bin/sh\n\nset -e\n", "fresh"),
        ("a.sh:3-5", SCRIPT, "build\nretries=3\nupload\n", "fetch\nbuild\nretries=3\nupload\nwait\n", "fresh"),
        ("a.sh#L3-L5", SCRIPT, "=3", "=4", "stale"),
        ("a.sh::3-5", SCRIPT, "build\n", "build\nsign\n", "stale"),
        ("a.sh::3-5", SCRIPT, "build\n", "make\n", "stale"),
        ("a.sh:4", SCRIPT, "3\nupload\nnotify\nclean\n", "4\nupload\nnotify\nclean\nretries=3\n", "stale"),
        ("a.sh::3-5", SCRIPT, "build\nretries=3\nupload\n", "", "orphaned"),
    ],
)
def test_what_an_edit_does_to_the_anchor(tmp_path, spec, text, old, new, state):
    assert old in text
    assert state_after(tmp_path, spec, text, text.replace(old, new)) == state


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("a.toml::project.dependences", "The nearest are: project.dependencies"),
        ("a.toml::3-9", "from 1 to 3"),
        ("a.toml::2-1", "has no lines 2-1"),
    ],
)
def test_a_wrong_name_is_explained(tmp_path, spec, message):
    with pytest.raises(AnchorError, match=message):
        take_anchor([write(tmp_path, {"a.toml": TOML})], spec)


def remembered(config, content, spec):
    memory = Memhelper(config.file)
    memory.propose("remember", slug="note", content=content, files=[spec])
    memory.work()
    return memory


def test_a_key_warns_with_what_changed(config, shop):
    commit(write(shop, {"pyproject.toml": TOML}))
    memory = remembered(config, "The queue runs on redis.", "pyproject.toml::project.dependencies")
    edit(shop / "pyproject.toml", "redis", "pika")
    entry = memory.show("note")["entry"]
    assert entry["suspect"]
    assert "pika" in entry["warnings"][0]


def test_confirming_a_range_takes_it_where_it_now_is(config, shop):
    commit(write(shop, {"deploy.sh": SCRIPT}))
    memory = remembered(config, "A deploy has 3 retries.", "deploy.sh:3-5")
    edit(shop / "deploy.sh", "set -e\n", "#!/bin/sh\n# Deploys.\nset -e\n")
    edit(shop / "deploy.sh", "=3", "=5")
    assert "retries=5" in memory.show("note")["entry"]["warnings"][0]
    memory.propose("confirm", slug="note")
    memory.work()
    assert memory.show("note")["anchors"] == [{"path": "deploy.sh", "symbol": "5-7", "freshness": "fresh"}]


def test_a_warning_shows_no_private_line_of_a_range(config, shop):
    commit(write(shop, {"deploy.sh": f"# <private>\n{SCRIPT}# </private>\n"}))
    memory = remembered(config, "A deploy has 3 retries.", "deploy.sh:4-6")
    edit(shop / "deploy.sh", "=3", "=5")
    entry = memory.show("note")["entry"]
    assert entry["freshness"] == "stale"
    assert "retries=" not in " ".join(entry["warnings"])
