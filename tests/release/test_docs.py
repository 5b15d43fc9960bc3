import os
import re
import shutil
import subprocess
import sys

import msgspec
import pytest

from memhelper.cli.commands import COMMANDS
from memhelper.config.tidying import NOT_KEYS
from memhelper.model.operations import FOR_AGENTS
from tests.home import PROGRAMS, PROJECT
from tests.release.surface import PINNED, SECTIONS

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def test_every_command_is_documented():
    assert [name for name in COMMANDS if not re.search(rf"memhelper {name}\b", MANUAL)] == []


def test_every_config_key_is_documented():
    keys = {field.name for section in SECTIONS.values() for field in msgspec.structs.fields(section)} - set(NOT_KEYS)
    assert [key for key in keys if not re.search(rf"`{key}[`:]", MANUAL)] == []


def test_every_metric_is_documented():
    names = re.findall(r"(?m)^metric (\w+?)(?:_bucket|_count|_sum)? ", PINNED.read_text())
    assert names and [name for name in names if f"`{name}`" not in MANUAL] == []


def test_every_field_of_a_proposal_is_documented():
    for name, operation in FOR_AGENTS.items():
        (row,) = re.findall(rf"(?m)^\| `{name}` \|.*`memhelper .*", MANUAL)
        assert [f for f in operation.__struct_fields__ if f"`{f}`" not in row and f not in ("anchors", "pinned")] == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))
        for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not heading or f"#-{heading}\n" in target.read_text(encoding="utf-8").lower().replace(" ", "-")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("page", ["README.md", "docs/getting-started.md"])
def test_the_examples_run(page, home):
    """Apart from the install, which CI does, and bin/test, which is running."""
    home.config.unlink()
    home.write("docs/deploys.md", "# Deploys\nWe deploy on Tuesdays.\n")
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}", "HOME": str(home.root)}
    output = ""
    for language, code in re.findall(r"(?s)```(sh|python)\n(.*?)```", (PROJECT / page).read_text(encoding="utf-8")):
        script = re.sub(r"(?m)^(pip install|bin/test).*|^bin/", "", code)
        program = ["sh", "-ec", script] if language == "sh" else [sys.executable, "-c", code]
        output = (
            subprocess.run(program, cwd=home.root, env=environment, check=True, capture_output=True).stdout or output
        )
    assert b"We deploy on Tuesdays." in output


def test_the_example_config_works_as_shipped(home):
    shutil.copy(PROJECT / "config.example.yaml", home.config)
    home.ok("remember", "Lunch is at noon.")
    assert home.json("sync")["problems"] == [] and "noon" in home.ok("grab", "lunch")
