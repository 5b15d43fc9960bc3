"""Two clones and a worktree, with real git. Nobody sets the merge driver up by hand."""

import json
import subprocess

import pytest

from tests.clients.shop import PAY
from tests.curation.replies import add
from tests.home import PROGRAMS, Home

LUNCH = "Lunch is at noon in the canteen."
BILLING = "Invoices go out on the first Monday. They are sent as PDF files."
WAYS = {
    "merge": ["merge", "--no-edit", "FETCH_HEAD"],
    "rebase": ["rebase", "FETCH_HEAD"],
    "cherry-pick": ["cherry-pick", "FETCH_HEAD"],
}


@pytest.fixture
def team(home, model, tmp_path):
    home.configure(projects=[{"path": "."}]).write("src/pay.py", PAY)
    home.write("notes/lunch.md", LUNCH)
    home.ok("remember", "Charges are whole cents.", "--slug", "cents", "--file", home.root / "src/pay.py::charge")
    model.reply = [add("lunch", LUNCH)]
    home.work()
    home.write("src/pay.py", PAY.replace("int(cents)", "round(cents)"))
    home.commit()
    return home.clone(tmp_path / "ana's 100%"), home.clone(tmp_path / "bo")


def take(ours, theirs, way="merge"):
    """Bring the other clone's last commit in, and return the files in conflict."""
    ours.git("fetch", str(theirs.root), theirs.git("branch", "--show-current").strip())
    try:
        ours.git(*WAYS[way])
    except subprocess.CalledProcessError as error:
        conflicts = ours.git("diff", "--name-only", "--diff-filter=U").split()
        assert conflicts, error.stderr
        return conflicts
    assert ours.work()["calls"] == 0 and ours.git("status", "--porcelain") == ""
    return []


def a_day(clone, model, name, wording, retries):
    clone.ok("confirm", "cents")
    clone.ok("update", "cents", "--tag", name)
    clone.ok("remember", "Reviews need two approvals.", "--tag", name)
    clone.ok("remember", f"Retry {retries} times.")
    clone.ok("remember", f"The upload timeout is {10 * retries} seconds.", "--slug", "timeout")
    clone.write("notes/billing.md", BILLING)
    clone.write(f"notes/{name}.md", f"{name} agrees. {LUNCH}")
    model.reply = [add("lunch", LUNCH), add("invoices", wording, quote="Invoices go out on the first Monday.")]
    clone.work()
    clone.commit(f"A day of {name}")


def conflicts(clone):
    return sorted(sorted(side["body"] for side in pair) for pair in clone.json("conflicts"))


def hook(clone, prompt):
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "cwd": str(clone.root), "prompt": prompt})
    return subprocess.run([PROGRAMS / "memhelper", "hook"], input=event, capture_output=True, text=True).stdout


@pytest.mark.parametrize("way", WAYS)
def test_two_clones_and_a_worktree(team, model, way):
    ana, bo = team
    bo.git("worktree", "add", "-b", "feature", "../tree")
    tree = Home(bo.root.parent / "tree").configure(**bo.settings)
    for checkout in (ana, bo, tree):
        assert "canteen" in hook(checkout, "When is lunch in the canteen?")
        assert checkout.work()["calls"] == 0 and checkout.git("status", "--porcelain") == ""

    a_day(ana, model, "ana", "Invoices go out on the first Monday of a month.", retries=3)
    a_day(tree, model, "bo", "On the first Monday, invoices go out.", retries=5)
    assert bo.git("status", "--porcelain") == "" and sorted(bo.slugs()) == ["cents", "lunch"]
    assert take(bo, tree) == []
    assert take(ana, bo, way) == []

    assert ana.entry("cents")["freshness"] == "fresh"
    assert (
        sorted(ana.entry("cents")["tags"]) == sorted(ana.entry("reviews-need-two-approvals")["tags"]) == ["ana", "bo"]
    )
    assert len(ana.memory.show("lunch")["evidence"]) == 3
    assert ana.entry("invoices")["body"] == "Invoices go out on the first Monday of a month."
    timeouts = ["The upload timeout is 30 seconds.", "The upload timeout is 50 seconds."]
    assert conflicts(ana) == [["Retry 3 times.", "Retry 5 times."], timeouts]
    assert len(ana.json("review")["conflicts"]) == 2
    for told in (hook(ana, "What is the upload timeout?"), ana.memory.inject("What is the upload timeout?")):
        assert all(text in told for text in timeouts) and "Conflicts with" in told
    assert "Conflicts with retry-5-times" in ana.memory.inject("How many times do we retry?")
    assert ana.git("status", "--porcelain") == "" and ana.ok("lint") == "No findings.\n"

    ana.ok("resolve", "retry-5-times")
    ana.ok("resolve", "timeout~2")
    ana.commit("Settle")
    assert take(tree, ana) == [] and conflicts(tree) == []


def test_both_confirm_an_entry_that_lost_its_quote(team, model):
    ana, bo = team
    model.reply = []
    for clone in team:
        clone.work()
        clone.write("notes/lunch.md", "Ask the cook.")
        clone.work()
        clone.ok("confirm", "lunch")
        clone.commit()
    assert take(ana, bo) == [] and len(ana.memory.show("lunch")["history"]) == 2


def test_people_who_disagree_in_prose_get_markers(team):
    ana, bo = team
    for clone, text in ((ana, "We eat at our desks."), (bo, "Everyone goes out.")):
        clone.ok("update", "lunch", text, "--tag", clone.root.name[:2])
        clone.commit()
    assert take(ana, bo) == ["memory/lunch.md"]
    header, _, body = (ana.folder / "lunch.md").read_text().partition("\n---\n")
    assert "<<<<<<<" not in header and "tags: [an, bo]" in header
    assert body.strip() == "<<<<<<< ours\nWe eat at our desks.\n=======\nEveryone goes out.\n>>>>>>> theirs"


def test_without_memhelper_git_merges_as_usual_until_the_worker_finds_itself_again(team):
    ana, bo = team
    for clone in team:
        clone.ok("update", "lunch", "--tag", clone.root.name[:2])
        clone.ok("confirm", "cents")
    for clone, old, new in ((ana, "name: cents", "name: Cents"), (bo, "whole cents", "cents")):
        clone.write("memory/cents.md", (clone.folder / "cents.md").read_text().replace(old, new))
        clone.commit()
    driver = ana.git("config", "merge.memhelper.driver").strip()
    ana.git("config", "merge.memhelper.driver", driver.replace(str(PROGRAMS), "/gone"))
    assert "lacks the merge driver" in ana.run("doctor").out
    assert take(ana, bo) == ["memory/lunch.md"]
    assert "<<<<<<<" in (ana.folder / "lunch.md").read_text()
    assert "name: Cents" in (text := (ana.folder / "cents.md").read_text()) and "Charges are cents." in text

    ana.git("merge", "--abort")
    ana.work()
    assert "with memhelper's driver" in ana.run("doctor").out and take(ana, bo) == []
