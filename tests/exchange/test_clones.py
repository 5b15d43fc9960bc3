"""Two clones, a worker in each, and then a merge by git."""

import subprocess

import pytest

from tests.home import backdate
from tests.needs import program

GUIDE = "# Guide\n\nRead me.\n\n## Setup\n\nInstall it.\n\n## Notes\n\nOne.\n\n### Notes\n\nTwo.\n"


@pytest.fixture
def clones(home, tmp_path):
    """Call it once the shared files are written."""

    def clones():
        program("git")
        home.note("shared", "Both have this.")
        home.note("spare", "And this, too.")
        home.commit()
        return home.clone(tmp_path / "ana"), home.clone(tmp_path / "bo")

    return clones


def merge(ours, theirs, *options):
    """The files in conflict. After a merge without any, a tick finds nothing to change."""
    ours.commit("Ours")
    theirs.commit("Theirs")
    try:
        ours.git("pull", "--no-rebase", "--no-edit", *options, str(theirs.root), "main")
    except subprocess.CalledProcessError:
        conflicts = ours.git("diff", "--name-only", "--diff-filter=U").split()
        assert conflicts
        return conflicts
    ours.work()
    assert ours.git("status", "--porcelain") == ""
    return []


@pytest.mark.parametrize("scope", [None, "New Client"])
def test_both_remember_different_things(clones, scope):
    ana, bo = clones()
    for clone, text in ((ana, "Ana likes tea."), (bo, "Bo likes coffee.")):
        clone.ok("remember", text, *(["--scope", scope] if scope else []))
    assert merge(ana, bo) == []
    assert sorted(ana.slugs("likes", scope=scope)) == ["ana-likes-tea", "bo-likes-coffee"]


def test_both_expire_the_same_entry(home, clones):
    home.note("offer", "Half price.", valid_until="2020-01-01")
    ana, bo = clones()
    assert ana.work()["expired"] == bo.work()["expired"] == 1
    assert merge(ana, bo) == []
    ana.ok("restore", "offer")
    assert ana.slugs("price") == ["offer"]


def test_both_extract_the_same_source_and_its_next_version(home, clones):
    home.configure(ai={"provider": "extractive"}, input_files=["docs"])
    home.write("docs/guide.md", GUIDE)
    ana, bo = clones()
    backdate(bo.root / "docs/guide.md", "2021-01-01")
    ana.work(), bo.work()
    assert merge(ana, bo) == merge(bo, ana) == []
    home.write("docs/guide.md", GUIDE.replace("Install it.", "Build it."))
    home.commit()
    for clone in (ana, bo):
        clone.git("pull", "--no-rebase", "--no-edit")
        clone.work()
    assert merge(ana, bo) == []
    assert (len(ana.slugs()), ana.entry("guide-setup")["body"]) == (6, "Build it.")


def test_both_import_the_same_files(home, clones):
    home.write("CLAUDE.md", GUIDE)
    home.write("memory.jsonl", '{"type":"entity","name":"shared","entityType":"word","observations":["Taken"]}')
    home.ok("remember", "One.", "--scope", "far")
    home.ok("update", "one", "Two.", "--scope", "far")
    home.ok("export", "--scope", "far", home.root / "far.jsonl")
    ana, bo = clones()
    backdate(bo.root / "CLAUDE.md", "2021-01-01")
    for clone in (ana, bo):
        clone.ok("import", clone.root)
        clone.ok("import", clone.root / "far.jsonl", "--scope", "near")
    assert merge(ana, bo) == []
    assert len(ana.slugs()) == 7
    assert len(ana.memory.show("one", scope="near")["history"]) == 1


def test_one_deletes_an_entry_and_it_stays_deleted_for_both(home, clones):
    home.write("AGENTS.md", GUIDE)
    home.ok("import", home.root)
    ana, bo = clones()
    ana.work(), bo.work()
    (bo.folder / "setup.md").unlink()
    bo.work()
    ana.ok("remember", "Something else.")
    assert merge(ana, bo) == []
    assert ana.json("import", ana.root)["left_out"] == ["setup"]


def test_both_remove_the_same_entry(clones):
    ana, bo = clones()
    bo.work()
    ana.ok("forget", "shared")
    (bo.folder / "shared.md").unlink()
    bo.work()
    assert merge(ana, bo) == []
    assert ana.slugs() == ["spare"]


def test_one_archives_the_last_entry_of_a_folder_to_which_the_other_adds(home, clones):
    home.note("trips/rome", "Rome in May.")
    ana, bo = clones()
    ana.ok("forget", "rome")
    bo.note("trips/oslo", "Oslo in June.")
    assert merge(ana, bo) == []
    assert ana.slugs("oslo") == ["oslo"]


def test_a_clone_that_has_pulled_does_not_distill_again(home, model, clones):
    home.write("notes/a.md", "The dog is called Roger.")
    ana, bo = clones()
    model.reply = [{"action": "add", "slug": "dog", "content": "The dog is Roger.", "quote": "dog is called Roger"}]
    bo.work()
    calls = len(model.prompts)
    assert merge(ana, bo) == []
    assert (ana.slugs("roger"), len(model.prompts)) == (["dog"], calls)


def test_two_texts_under_one_slug_conflict_and_both_stay_readable(clones):
    ana, bo = clones()
    ana.ok("remember", "Deploy on Mondays.", "--slug", "deploy")
    bo.ok("remember", "Deploy on Fridays.", "--slug", "deploy")
    assert merge(ana, bo) == ["memory/deploy.md"]
    ana.memory.work()
    (fact,) = ana.memory.grab("deploy")
    assert ("Mondays" in fact["body"], "Fridays" in fact["body"], "conflict" in fact["warnings"][0]) == (True,) * 3


def test_without_the_driver_the_same_text_conflicts_only_in_its_times_and_either_side_will_do(clones):
    ana, bo = clones()
    ana.ok("remember", "Deploy on Mondays.", "--slug", "deploy")
    bo.write("memory/deploy.md", (ana.folder / "deploy.md").read_text().replace(": '20", ": '19"))  # at another time
    ana.git("config", "--remove-section", "merge.memhelper")
    assert merge(ana, bo) == ["memory/deploy.md"]
    ana.memory.work()
    assert ana.entry("deploy")["body"] == "Deploy on Mondays."
    ana.git("checkout", "--ours", "memory/deploy.md")
    ana.commit()
    ana.work()
    assert ana.entry("deploy")["warnings"] == []


@pytest.mark.parametrize("options", [(), ("-s", "resolve")])
def test_an_edit_of_an_entry_that_the_other_archived_is_not_lost(clones, options):
    ana, bo = clones()
    ana.ok("forget", "shared")
    bo.note("shared", "Both have this.\n\nBo added this.")
    if options:
        assert merge(ana, bo, *options) == ["memory/shared.md"]
        ana.git("checkout", "--theirs", "memory/shared.md")
    else:
        assert merge(ana, bo) == []  # git follows the file into the archive
        ana.ok("restore", "shared")
    assert "Bo added this." in (ana.folder / "shared.md").read_text()
