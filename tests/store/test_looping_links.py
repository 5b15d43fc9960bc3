"""A symbolic link that leads nowhere costs only itself, in every folder that is walked."""

import pytest

from memhelper.code.scan import project_files

TARGETS = {"loop": "{name}", "through a file": "{file}/below", "too long": "x" * 300, "dangling": "gone"}


@pytest.fixture(params=TARGETS)
def plant(request):
    def plant_links(file, *names):
        """Enough links beside a file that one is listed early, in any order."""
        for name in (*names, *(f"link-{number}{file.suffix}" for number in range(10))):
            (file.parent / name).symlink_to(TARGETS[request.param].format(name=name, file=file.name))

    return plant_links


@pytest.mark.parametrize("scope", [None, "ana"])
def test_in_the_memory_folder(home, plant, scope):
    folder = f"scopes/{scope}/" if scope else ""
    notes = [home.note(f"{folder}note-{number}", f"Note {number}.") for number in range(20)]
    plant(notes[0], "folder")
    assert len(home.slugs(scope=scope)) == 20
    home.memory.work()
    notes[1].unlink()
    home.ok("remember", "Lunch is at noon.", "--scope", "new")
    home.memory.work()
    assert len(home.slugs(scope=scope)) == 19 and "Note 1." in home.archived()


def test_lint_names_a_loop(home):
    home.note("note", "A note.")
    (home.folder / "loop.md").symlink_to("loop.md")
    assert "loop.md" in home.run("lint").out


def test_in_a_source_folder(home, model, plant):
    notes = [home.write(f"notes/note-{number}.md", f"Note number {number} is here.") for number in range(20)]
    plant(notes[0], "folder", ".gitignore", ".git", "chat.jsonl")
    assert home.json("sync", "--dry-run")["parts"] == 20


def test_in_an_imported_folder(home, plant):
    rules = home.write("project/CLAUDE.md", "# Style\n\nIndent with tabs.\n\n@link-0.md\n")
    home.write("project/web/AGENTS.md", "# Web\n\nServe gzip only.\n")
    home.write("project/README.md", "A project.")
    plant(rules, "AGENTS.md", "folder", ".gitignore", "MEMORY.md", "memory.json")
    home.run("import", rules.parent)
    assert len(home.slugs()) == 2


def test_in_a_project(home, plant):
    files = [home.write(f"project/module_{number}.py", "import module_0\n") for number in range(20)]
    plant(files[0], "folder", ".gitignore", "package.json", "pyproject.toml")
    assert len(list(project_files(files[0].parent))) == 20
    assert len(home.configure(projects=["project"]).memory.check(["module_0.py"])["dependents"]) == 19
