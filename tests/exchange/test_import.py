import json

import pytest

from memhelper.exchange import importing
from tests.code.projects import commit, git

INSTRUCTIONS = "# Shop\n\nA web shop.\n\n## Build\n\nRun `make all`.\n\n## Tests\n\nRun pytest before each push.\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def claude_md(home):
    home.note("own", "A note that was here before.")
    return home.write("shop/CLAUDE.md", INSTRUCTIONS)


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and ".data" not in file.parts}


def entity(name, *observations, kind="person"):
    return json.dumps({"type": "entity", "name": name, "entityType": kind, "observations": observations})


def relation(origin, kind, to):
    return json.dumps({"type": "relation", "from": origin, "to": to, "relationType": kind})


def test_each_section_becomes_an_entry_and_a_rerun_changes_nothing(home, claude_md):
    assert home.json("import", claude_md, "--scope", "shop")["added"] == ["shop", "build", "tests"]
    build = home.entry("build", scope="shop")
    assert (build["body"], build["kind"]) == ("Run `make all`.", "convention")
    assert build["sources"] == ["import:shop/CLAUDE.md"]
    assert home.slugs("pytest") == []
    before = files(home.root)
    assert len(home.json("import", claude_md.parent, "--scope", "shop")["unchanged"]) == 3
    assert files(home.root) == before
    assert claude_md.read_text() == INSTRUCTIONS


def test_a_dry_run_writes_nothing_and_foretells_the_import(home, claude_md):
    foretold = home.json("import", claude_md, "--dry-run")
    assert [file.name for file in home.folder.iterdir()] == ["own.md"]
    assert foretold | {"dry_run": False} == home.json("import", claude_md)


def test_entries_follow_the_original(home, claude_md):
    home.ok("import", claude_md)
    claude_md.write_text("# Shop\n\nA web shop.\n\n## Build\n\nRun `just build`.\n")
    report = home.json("import", claude_md)
    assert (report["updated"], report["archived"], report["added"]) == (["build"], ["tests"], [])
    assert home.entry("build")["body"] == "Run `just build`."
    assert "make all" in home.archived()
    claude_md.write_text(INSTRUCTIONS)
    assert home.json("import", claude_md)["added"] == ["tests"]


@pytest.mark.parametrize(("old", "new"), [("make all", "make -j8"), ("Shop > Build", "Mine")])
def test_an_edited_entry_is_the_persons(home, claude_md, old, new):
    home.ok("import", claude_md)
    file = home.folder / "build.md"
    file.write_text(edited := file.read_text().replace(old, new))
    assert home.json("import", claude_md)["added"] == []
    claude_md.write_text(INSTRUCTIONS.replace("make all", "ninja"))
    assert home.json("import", claude_md)["kept"] == ["build"]
    claude_md.write_text("# Shop\n\nA web shop.\n")
    home.ok("import", claude_md)
    assert file.read_text() == edited


@pytest.mark.parametrize("how", ["forget", "purge", "delete"])
def test_what_a_person_removed_stays_away(home, claude_md, how):
    home.ok("import", claude_md)
    if how == "delete":
        (home.folder / "build.md").unlink()
        home.index_edits()
    else:
        home.ok(how, "build")
    assert home.json("import", claude_md, "--dry-run")["left_out"] == ["build"]
    assert home.json("import", claude_md)["left_out"] == ["build"]
    assert home.json("import", home.write("copy/AGENTS.md", INSTRUCTIONS))["added"] == []
    claude_md.write_text(INSTRUCTIONS.replace("make all", "ninja"))
    assert home.json("import", claude_md)["left_out"] == ["build"]


def test_a_running_worker_serves_the_import_and_knows_of_a_fresh_deletion(home, claude_md):
    with home.worker():
        assert len(home.json("import", claude_md)["added"]) == 3
        (home.folder / "build.md").unlink()
        assert home.json("import", claude_md)["left_out"] == ["build"]


def test_two_projects_in_one_scope_leave_each_other_alone(home, claude_md):
    other = home.write("blog/CLAUDE.md", "## Build\n\nRun hugo.\n\n## Deploy\n\nRun `make all`.\n")
    for path in (claude_md, other, claude_md, other):
        home.ok("import", path)
    assert len(home.slugs()) == 6
    assert home.entry("build")["body"] == "Run `make all`."


def test_a_moved_project_keeps_its_entries(home, claude_md):
    home.ok("import", claude_md)
    moved = claude_md.parent.rename(home.root / "store")
    assert home.json("import", moved)["added"] == []
    (moved / "CLAUDE.md").write_text(INSTRUCTIONS.replace("make all", "ninja"))
    assert home.json("import", moved)["updated"] == ["build"]


def test_review_all_hides_what_is_imported(home, claude_md):
    home.configure(review="all")
    assert "candidates" in home.ok("import", claude_md)
    assert home.slugs() == ["own"]
    home.ok("approve", "build")
    home.ok("import", claude_md)
    assert sorted(home.slugs()) == ["build", "own"]


def test_no_secret_reaches_the_memory_folder(home):
    home.write("p/AGENTS.md", f"# Key {TOKEN}\n\nUse {TOKEN}.\n")
    home.write("p/.cursor/rules/a.mdc", f"---\ndescription: {TOKEN} is it\n---\nCall with {TOKEN}.\n")
    home.write("p/memory/MEMORY.md", f"- [{TOKEN}](b.md) — {TOKEN}\n")
    home.write("p/memory/b.md", f"---\nname: {TOKEN} too\n---\nSend {TOKEN}.\n")
    home.write("p/memory.jsonl", "\n".join((entity(TOKEN, TOKEN, kind=TOKEN), relation(TOKEN, TOKEN, TOKEN))))
    report = home.json("import", home.root / "p")
    assert len(report["added"]) == 4
    assert report["redacted"]
    for file in filter(lambda file: file.is_file(), home.folder.rglob("*")):
        assert TOKEN[4:].lower().encode() not in (file.read_bytes() + file.name.encode()).lower()


def test_a_project_folder(home):
    home.write("p/AGENTS.md", "## Root\r\n\r\nGrüße. See @docs/git.md and @../outside.md.\r\n".encode("utf-16"))
    (home.root / "p/CLAUDE.md").symlink_to("AGENTS.md")
    home.write("p/.claude/CLAUDE.md", "@../AGENTS.md\n")
    for path in ("CLAUDE.local.md", "api/agents.md", ".cursorrules", ".claude/rules/x.md", "MEMORY.md"):
        home.write(f"p/{path}", f"From {path}")
    home.write("p/docs/git.md", "From the included file")
    for path in ("README.md", "node_modules/x/AGENTS.md", ".venv/CLAUDE.md", "../outside.md", "AGENTS.md.orig"):
        home.write(f"p/{path}", f"Never {path}")
    home.ok("import", home.root / "p")
    bodies = [fact["body"] for fact in home.memory.grab("", 100)]
    assert sorted(body.split()[0] for body in bodies) == ["From"] * 6 + ["Grüße."]


@pytest.mark.parametrize(
    "globs",
    ["globs: *.{ts,tsx},src/**", 'globs: ["*.{ts,tsx}", "src/**"]', "paths:\n  - '*.{ts,tsx}'\n  - src/**"],
)
def test_a_rule_keeps_its_description_and_globs(home, globs):
    rule = f"---\ndescription: Style: be brief\n{globs}\nalwaysApply: false\n---\n# Style\n\nUse tabs.\n"
    home.ok("import", home.write("p/.cursor/rules/style.mdc", rule))
    entry = home.entry("style")
    assert entry["description"] == "Style: be brief"
    assert entry["body"] == "# Style\n\nUse tabs.\n\nApplies to: `*.{ts,tsx}`, `src/**`"


def test_a_rule_that_always_applies_is_pinned(home):
    home.write("p/.cursor/rules/tone/RULE.md", "---\ndescription:\nglobs: # none\nalwaysApply: true\n---\nBe kind.\n")
    assert home.json("import", home.root / "p/.cursor/rules")["added"] == ["tone"]
    assert "Be kind." in home.memory.inject("something else")


def test_a_claude_code_memory_folder(home):
    index = "# Memory\n\n- [Her role](user_role.md) — who she is\n- [Mocks](feedback_db.md)\n\n## Ports\n\nUse 8081.\n"
    home.write("cc/MEMORY.md", index + "## Only pointers\n- [Mocks](feedback_db.md)\n")
    home.write("cc/user_role.md", "---\nname: User role\ntype: user\n---\n\nShe is a data scientist.\n")
    typed = "---\nname: no-mocks\ndescription: Why: an incident\nmetadata:\n  type: feedback\n---\n"
    home.write("cc/feedback_db.md", typed + "Use a real database. See [[User role]].\n")
    assert sorted(home.json("import", home.root / "cc")["added"]) == ["feedback_db", "ports", "user_role"]
    assert (home.entry("Her role")["description"], home.entry("user_role")["kind"]) == ("who she is", "user")
    assert (home.entry("no-mocks")["description"], home.entry("no-mocks")["kind"]) == ("Why: an incident", "feedback")
    assert home.slugs("real database") == ["feedback_db", "user_role"]


def test_a_graph_becomes_entries_with_typed_links_across_chunks(home, monkeypatch):
    monkeypatch.setattr(importing, "CHUNK_ITEMS", 1)
    home.note("acme", "Another Acme, in the cartoons.")
    lines = [entity("Ana Díaz", "Lives in Berlin", "Plays oboe"), entity("Bo", "Lives in Berlin")]
    lines += [entity("Cy", "Lives in Berlin"), entity("Acme", kind="company"), entity("C++"), entity("C#")]
    lines += [relation("Ana Díaz", "works at", "Acme"), relation("Ana Díaz", "trust", "C#")]
    graph = home.write("graph.json", "\n".join(lines))
    added = home.json("import", graph)["added"]
    assert len(added) == 6
    assert home.entry("Ana Díaz")["body"] == "- Lives in Berlin\n- Plays oboe"
    assert f"works_at: [{added[3]}]" in (home.folder / "ana-díaz.md").read_text()
    assert set(home.slugs("oboe")) == {"ana-díaz", added[3], added[5]}
    assert len(home.json("import", graph)["unchanged"]) == 6
    graph.write_text("\n".join(lines[:-1]))
    assert home.json("import", graph)["updated"] == ["ana-díaz"]
    assert set(home.slugs("oboe")) == {"ana-díaz", added[3]}


def test_bad_lines_are_reported_and_cost_nothing_else(home):
    graph = home.write("memory.jsonl", "\n".join((entity("Ana", "Sings"), entity("Bo", "Rows"))))
    home.ok("import", graph)
    bad = [entity("Ana", "Sings")[:-9], "", "[]", relation("Bo", "knows", "Nobody"), '{"type": "entity"}']
    graph.write_text("\n".join((*bad, entity("Bo", "Rows"), entity("Cy", "Runs"))))
    ran = home.run("import", graph)
    assert ran.status == 1
    assert [number for number in range(1, 8) if f"memory.jsonl, line {number}:" in ran.out] == [1, 3, 4, 5]
    assert sorted(home.slugs()) == ["ana", "bo", "cy"]


@pytest.mark.parametrize("name", ["notes/todo.md", "notes/data.jsonl", "notes/image.png", "notes", "absent"])
def test_an_unknown_format_is_refused(home, name):
    home.write("notes/todo.md", "Buy milk.")
    home.write("notes/data.jsonl", '{"type": "user"}\n')
    home.write("notes/image.png", b"\x89PNG\0\0\0\xff")
    ran = home.run("import", home.root / name)
    assert (ran.status, "import takes CLAUDE.md" in ran.err, home.folder.exists()) == (2, True, False)


@pytest.mark.sqlite_only("it writes a request's file")
def test_an_agent_cannot_import(home):
    assert home.memory.propose("import", notes=[])["status"] == "rejected"
    request = {"version": 1, "by": "agent", "at": "2026-01-01", "operations": [{"op": "import"}]}
    home.write("memory/.data/inbox/1.json", json.dumps(request))
    home.work()
    assert "Only a person" in (home.folder / ".data/receipts/1.json").read_text()


def said(home):
    return {fact["slug"]: (fact["description"], fact["body"]) for fact in home.memory.grab("", 100)}


@pytest.mark.parametrize(("title", "shown"), [("", ""), ("# Shop\n", "Shop > "), ("# AGENTS.md\n", "")])
def test_a_section_keeps_its_headings_when_a_namesake_comes_above_it(home, title, shown):
    backend = "## Backend\n### Testing\nRun pytest.\n"
    home.ok("import", file := home.write("AGENTS.md", title + backend))
    file.write_text(f"{title}## Frontend\n### Testing\nRun vitest.\n{backend}")
    report = home.json("import", file)
    assert (report["added"], report["unchanged"], report["updated"]) == (["frontend-testing"], ["backend-testing"], [])
    assert said(home) == {
        "backend-testing": (f"{shown}Backend > Testing", "Run pytest."),
        "frontend-testing": (f"{shown}Frontend > Testing", "Run vitest."),
    }


def test_a_long_trail_keeps_its_end_in_the_slug(home):
    file = home.write("AGENTS.md", f"## {'Long ' * 12}\n### Backend\n#### Testing\nRun pytest.\n")
    assert home.json("import", file)["added"] == ["backend-testing"]


def test_a_bare_heading_makes_no_entry_and_one_that_may_be_a_rule_is_not_lost(home):
    home.write("p/CLAUDE.md", "# CLAUDE.md\n## NEVER force-push to main\n## Build\nRun make.\n## Sign each commit\n")
    home.write("p/web/CLAUDE.md", "# Web Shop\n## Build\n## Code Style\n")
    home.write("p/api/CLAUDE.md", "## Notes\n## Tests\nRun pytest.\n")
    home.write("p/.claude/rules/empty.md", "# Style Guide\n")
    home.write("p/.cursorrules", "# Use tabs\n# Never edit generated files\n")
    home.write("p/AGENTS.md", "# AGENTS.md\n")
    home.write("p/memory/MEMORY.md", "# Index\n## People\n- [Ana](ana.md)\n## Port 8081 is ours\n")
    home.write("p/memory/ana.md", "Ana sings.")
    home.ok("import", home.root / "p")
    bodies = {body for _, body in said(home).values()}
    assert bodies == {
        "## NEVER force-push to main\n\nRun make.\n\n## Sign each commit",
        "Run pytest.\n\nApplies to: `api/`",
        "Use tabs\nNever edit generated files",
        "Port 8081 is ours",
        "Ana sings.",
    }


def test_a_project_brings_its_claude_memory_folder(home):
    home.write("p/.claude/memory/deploys.md", "---\nname: deploys\ntype: project\n---\nWe deploy on Tuesdays.\n")
    home.write("p/.claude/memory/db/replica.md", "The replica is called osprey.\n")
    home.write("p/.claude/commands/ship.md", "Ship it.\n")
    assert sorted(home.json("import", home.root / "p")["added"]) == ["deploys", "replica"]


def test_a_nested_file_says_which_folder_it_applies_to(home):
    for folder in ("pkg/api", "pkg/web", ".claude"):
        home.write(f"p/{folder}/AGENTS.md", "## Testing\nRun it.\n")
    home.write("p/pkg/api/CLAUDE.md", "@AGENTS.md\n@docs/db.md\n")
    home.write("p/pkg/api/docs/db.md", "## Tables\nPlural.\n")
    home.write("p/pkg/web/.cursor/rules/style.mdc", "---\nglobs: *.ts\n---\nTabs.\n")
    home.write("p/.cursor/rules/tone/short.mdc", "Be brief.\n")
    home.ok("import", commit(home.root / "p"))
    assert said(home) == {
        "testing": ("Testing", "Run it."),
        "pkg-api-testing": ("pkg/api: Testing", "Run it.\n\nApplies to: `pkg/api/`"),
        "pkg-web-testing": ("pkg/web: Testing", "Run it.\n\nApplies to: `pkg/web/`"),
        "pkg-api-tables": ("pkg/api: Tables", "Plural.\n\nApplies to: `pkg/api/`"),
        "pkg-web-style": ("pkg/web: style", "Tabs.\n\nApplies to: `*.ts` in `pkg/web/`"),
        "short": ("short", "Be brief."),
    }
    for path in ("pkg/api/AGENTS.md", "pkg/web", ".cursor/rules"):
        report = home.json("import", home.root / "p" / path)
        assert report["unchanged"] and not report["added"] + report["updated"] + report["archived"]


@pytest.mark.parametrize("patterns", ["p/.gitignore", "p/.git/info/exclude", "config/git/ignore", "no repository"])
def test_what_git_ignores_is_imported_only_by_name(home, monkeypatch, patterns):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home.root / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home.write("config/empty", "")))
    project = home.write("p/CLAUDE.md", "## Shared\nFor all. See @mine.md\n").parent
    if patterns == "no repository":
        patterns = "p/.gitignore"
    else:
        git(project, "init", "-q")
    home.write(patterns, "CLAUDE.local.md\nmine.md\nscratch/\n")
    private = ["CLAUDE.local.md", "clone/scratch/AGENTS.md", "scratch/repo/AGENTS.md", "mine.md"]
    for number, path in enumerate(private):
        home.write(f"p/{path}", f"## Private {number}\nSecret {number}.\n")
    git(project / "scratch/repo", "init", "-q")
    assert "as git ignores them (4)" in home.ok("import", project)
    assert home.json("import", project)["ignored"] == [str(project / path) for path in private]
    assert home.slugs() == ["shared"]
    assert home.json("import", project / "CLAUDE.local.md")["added"] == ["private-0"]
    assert len(home.json("import", project / "clone/scratch")["added"]) == 1
    assert home.json("import", project)["archived"] == []


def test_a_tracked_file_is_not_ignored(home):
    project = commit(home.write("p/CLAUDE.md", "## Shared\nFor all.\n").parent)
    home.write("p/.gitignore", "*.md\n")
    assert home.json("import", project)["added"] == ["shared"]
