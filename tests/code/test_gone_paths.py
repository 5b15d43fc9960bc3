"""Passages and copied documents that name a path which is gone."""

import pytest

from memhelper import Memhelper
from tests.code.projects import commit, configure, git, write

GONE = "src/shop/alone.py"


def fact_about(folder, text, **settings):
    write(folder / "docs", {"guide.md": f"# Guide\n\nThe zebra limit. {text}\n"})
    memory = Memhelper(configure(folder, input_files=["docs"], **settings).file)
    memory.work()
    return memory, memory.grab("zebra")[0]


@pytest.mark.parametrize("settings", [{"passages": True}, {"ai": {"provider": "extractive"}}], ids=["passage", "copy"])
def test_a_text_says_that_its_path_is_gone(tmp_path, shop, settings):
    git(shop, "rm", "-q", GONE)
    commit(shop)
    memory, fact = fact_about(tmp_path, f"It is set in `{GONE}`.", **settings)
    assert fact["freshness"] == "stale"
    assert fact["suspect"]
    assert fact["warnings"] == [f"It names {GONE}, which is gone from the project."]
    assert memory.show(fact["slug"])["entry"]["warnings"] == fact["warnings"]
    write(shop, {GONE: ""})
    assert not memory.grab("zebra")[0]["suspect"]


def test_a_removal_is_noticed_without_git_and_before_the_next_tick(tmp_path):
    write(tmp_path / "shop", {"bin/old/run.sh": "", "README.md": ""})
    memory, fact = fact_about(tmp_path, "See bin/old/.", passages=True)
    assert not fact["suspect"]
    (tmp_path / "shop/bin/old/run.sh").unlink()
    (tmp_path / "shop/bin/old").rmdir()
    assert memory.grab("zebra")[0]["suspect"]
    memory.work()
    assert memory.grab("zebra")[0]["suspect"]


def test_other_paths_are_no_finding(tmp_path, shop):
    commit(write(shop, {"dist/app.js": "", "setup.py": "", "lib/a.js": "", "web/lib/a.js": ""}))
    git(shop, "rm", "-q", GONE, "dist/app.js", "setup.py", "lib/a.js")
    commit(write(shop, {".gitignore": "dist/\n"}))
    text = (
        f"Try src/example.py, ../other/{GONE} or https://example.org/{GONE}. We removed {GONE} in May. "
        "Edit your setup.py, and build dist/app.js from lib/a.js."
    )
    _, fact = fact_about(tmp_path, text, passages=True)
    assert fact["warnings"] == []
