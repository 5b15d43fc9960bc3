"""The worker leaves a clean checkout clean, and catches up on its housekeeping with the next change."""

import shutil

import pytest

from tests.clients.shop import PAY
from tests.curation.replies import add, update
from tests.home import Home

DOG = "The dog is called Roger."
GUIDE = "# Guide\n\nRead me.\n\n## Setup\n\nInstall it on your machine.\n\n## Use\n\nRun it every day.\n"


def stays_clean(home):
    """Run a tick that must neither change a file nor call the model."""
    report = home.work()
    assert home.git("status", "--porcelain", "--untracked-files=all") == ""
    assert report["calls"] == 0
    return report


def pull(home):
    home.git("pull", "--no-rebase", "--no-edit")


def test_an_expired_entry_is_hidden_at_once_and_archived_with_the_next_change(home):
    home.note("offer", "Half price.", valid_until="2020-01-01")
    home.note("sale", "All must go.", valid_until="2020-01-01")
    home.commit()
    assert [stays_clean(home)["expired"] for _ in range(2)] == [2, 0]
    assert home.slugs() == [] and home.memory.inject("half price") == ""
    home.ok("remember", "Full price.", "--slug", "offer")
    assert home.slugs() == ["offer"] and not (home.folder / "sale.md").exists()
    assert "Half price." in home.archived() and "All must go." in home.archived()


def test_news_does_not_go_into_an_expired_entry_that_waits(home, model):
    home.note("permit", "The permit is valid.", valid_until="2020-01-01")
    home.commit()
    stays_clean(home)
    home.write("notes/a.md", "The permit is valid.")
    model.reply = [add("permit", "The permit is valid.", valid_until="2999-01-01")]
    home.work()
    assert home.entry("permit")["valid_until"] == "2999-01-01"


@pytest.mark.parametrize("change", [["rm", "memory/dog.md"], ["mv", "memory/dog.md", "memory/roger.md"]])
def test_a_deletion_or_rename_that_was_committed_is_recorded_with_the_next_change(home, tmp_path, change):
    home.ok("remember", "The dog is Rex.", "--slug", "dog")
    home.ok("update", "dog", DOG)
    home.commit()
    clone = home.clone(tmp_path / "clone")
    stays_clean(clone)
    home.git(*change)
    home.commit()
    stays_clean(home)
    pull(clone)
    stays_clean(clone)

    home.ok("remember", "Lunch is at noon.")
    home.commit()
    event = "deleted" if change[0] == "rm" else "renamed"
    assert (
        f"-{event}-" in home.git("show", "--name-only")
        and home.git("status", "--porcelain", "--ignored", "memory/.archive") == ""
    )


@pytest.mark.parametrize(("provider", "edited"), [("model", "your machine."), ("extractive", "every day.")])
def test_an_entry_that_a_reviewer_deleted_comes_back_in_no_clone(home, model, tmp_path, provider, edited):
    if provider == "extractive":
        home.configure(ai={"provider": "extractive"})
    home.write("notes/guide.md", GUIDE)
    model.reply = [add("guide-setup", "Install it on your machine."), add("guide-use", "Run it every day.")]
    home.work()
    home.commit()
    reviewer = home.clone(tmp_path / "reviewer")
    reviewer.git("rm", "memory/guide-setup.md")
    reviewer.commit()

    home.git("pull", "--no-rebase", str(reviewer.root), "main")
    fresh = home.clone(tmp_path / "fresh")
    for clone in (home, fresh):
        stays_clean(clone)
        clone.write("notes/guide.md", GUIDE.replace(edited, f"{edited} Now."))
        clone.work()
        assert "guide-setup" not in clone.slugs() and "guide-use" in clone.slugs()


def test_a_folder_that_was_emptied_starts_afresh(home, tmp_path):
    home.configure(ai={"provider": "extractive"}, input_files=["notes"]).write("notes/guide.md", GUIDE)
    home.work()
    home.commit()
    shutil.rmtree(home.folder)
    home.commit()
    assert home.clone(tmp_path / "clone").work()["added"] == 3


@pytest.mark.parametrize("autocrlf", ["false", "true"])
def test_a_fresh_clone_pays_for_nothing_again(home, model, tmp_path, autocrlf):
    home.configure(compaction_interval_hours=0, projects=[{"path": "."}]).write("src/pay.py", PAY)
    home.write("notes/a.md", f"# Dog\n\n{DOG}\n\n# Weather\n\nIt was raining all day, as it had on the day before.\n")
    home.write("notes/b.md", "Nothing in this file is worth keeping for anyone at all.\n")
    home.ok("remember", "The dog likes long walks.", "--file", home.root / "src/pay.py::charge")
    home.ok("remember", "The dog likes long walks at night.", "--scope", "New Client")
    home.ok("remember", "The dog likes walks in the park.")
    model.reply = lambda prompt: [add("dog", DOG)] if DOG in prompt and "raining" in prompt else []
    home.work()
    home.commit()
    home.git("clone", "--config", f"core.autocrlf={autocrlf}", ".", str(tmp_path / "clone"))
    clone = Home(tmp_path / "clone").configure(**home.settings)
    clone.git("checkout", "memhelper.yaml")
    assert clone.json("sync", "--dry-run")["calls"] == 0
    stays_clean(clone)
    assert clone.entry("dog")["freshness"] == clone.entry("the-dog-likes-long-walks")["freshness"] == "fresh"
    clone.ok("remember", "Lunch is at noon.")
    assert clone.work()["calls"] == 0


def test_a_new_worktree_does_not_pay_for_what_the_main_checkout_has_yet_to_commit(home, model, tmp_path):
    home.write("notes/a.md", DOG)
    home.commit()
    model.reply = [add("dog", DOG)]
    home.work()
    home.git("worktree", "add", str(tmp_path / "tree"))
    stays_clean(Home(tmp_path / "tree").configure(**home.settings))


def test_switching_branches_costs_nothing(home, model):
    home.write("notes/a.md", DOG)
    model.reply = [add("dog", DOG)]
    home.work()
    home.write("notes/b.md", "Roger is a beagle.")
    model.reply = [update("dog", f"{DOG} He is a beagle.", quote="Roger is a beagle.")]
    home.work()
    home.commit()
    home.git("checkout", "-b", "feature")
    home.write("notes/a.md", "The dog is called Rex.")
    model.reply = [update("dog", "The dog is called Rex. He is a beagle.", quote="The dog is called Rex.")]
    home.work()
    home.commit()
    for branch, name in (("main", "Roger"), ("feature", "Rex"), ("main", "Roger")):
        home.git("checkout", branch)
        stays_clean(home)
        assert name in home.entry("dog")["body"] and home.entry("dog")["freshness"] == "fresh"

    home.git("checkout", "feature")
    home.work()
    home.write("notes/a.md", DOG)  # going back on the same branch is news
    home.commit()
    model.reply = [update("dog", f"{DOG} He is a beagle.", quote=DOG)]
    home.work()
    assert "Roger" in home.entry("dog")["body"]


def test_the_sources_of_a_rebase_that_is_under_way_are_not_distilled(home, model):
    home.write("notes/a.md", "The dog is called Rex.")
    home.commit()
    home.write("notes/a.md", DOG)
    model.reply = [add("dog", DOG)]
    home.work()
    home.commit()
    home.git("-c", "sequence.editor=sed -i.old 1s/pick/edit/", "rebase", "--interactive", "--root")
    stays_clean(home)
    home.git("rebase", "--continue")
    stays_clean(home)


@pytest.fixture
def anchored(home):
    home.configure(projects=[{"path": "."}]).write("src/pay.py", PAY)
    home.ok("remember", "Charges are whole cents.", "--slug", "cents", "--file", home.root / "src/pay.py::charge")
    home.commit()
    home.work()
    return home


def anchor_of(home):
    (anchor,) = home.memory.show("cents")["anchors"]
    return anchor["path"], anchor["freshness"]


def test_an_anchor_follows_a_committed_move_before_its_file_does(anchored):
    home = anchored
    home.git("checkout", "-b", "moved")
    home.git("mv", "src/pay.py", "src/billing.py")
    home.commit()
    for branch, path in (("moved", "src/billing.py"), ("main", "src/pay.py"), ("moved", "src/billing.py")):
        home.git("checkout", branch)
        stays_clean(home)
        assert anchor_of(home) == (path, "fresh") and home.slugs(files=[home.root / path]) == ["cents"]
    home.ok("remember", "Lunch is at noon.")
    assert "src/billing.py" in (home.folder / "cents.md").read_text()


def test_an_anchor_joins_the_commit_of_a_move_that_is_being_made(anchored):
    anchored.git("mv", "src/pay.py", "src/billing.py")
    anchored.work()
    assert "src/billing.py" in (anchored.folder / "cents.md").read_text()


def test_a_models_confirmation_waits_too_and_outlasts_the_index(anchored, model):
    home = anchored
    home.commit()
    home.work()
    home.write("src/pay.py", PAY.replace("int(cents)", "round(cents)"))
    home.commit()
    assert home.entry("cents")["suspect"]
    model.mend = {"verdicts": [{"slug": "cents", "verdict": "holds"}]}
    assert home.work()["confirmed"] == 1 and home.git("status", "--porcelain") == ""
    assert not home.entry("cents")["suspect"]
    (home.folder / ".data/index.db").unlink()
    stays_clean(home)
    assert not home.entry("cents")["suspect"]


def test_compaction_waits_for_a_change(home, model):
    home.configure(compaction_interval_hours=0).work()
    home.note("a", "The dog likes long walks.")
    home.note("b", "The dog likes long walks in the park.")
    home.commit()
    stays_clean(home)
    home.ok("remember", "Lunch is at noon.")
    assert home.work()["calls"] == 1


def test_a_board_stays_out_of_git(home):
    home.note("lunch", "Lunch is at noon.")
    home.commit()
    home.ok("remember", "Scratch.", "--slug", "x", "--scope", "board:task")
    home.ok("forget", "x", "--scope", "board:task")
    stays_clean(home)
