"""Replays a repository's history under anchored memories, with no model, and counts alarms and catches.

The labels are a JSON file with the commits `start` and `end`, and a list of `memories`. Each has a `slug`, its
`content`, the `file` or symbol that it is anchored to, and `wrong_at`: the commit that made it wrong, or null.
"""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from memhelper import Memhelper


def git(folder, *arguments):
    return subprocess.run(["git", *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=True).stdout


class Replay:
    """A store whose owner confirms each false alarm, and drops each memory once it is wrong."""

    def __init__(self, folder, memories, alarm):
        (folder / "memhelper.yaml").write_text("output: memory\nprojects: [project]\n")
        self.store = Memhelper(folder / "memhelper.yaml")
        self.alarm = alarm
        self.true_until = {memory["slug"]: memory["wrong_at"] for memory in memories}
        self.unconfirmable = set()  # their code is gone, which counts as one alarm however long it lasts
        self.counts = Counter(false_alarms=0, caught=0, missed=0)
        for memory in memories:
            self.store.propose("remember", slug=memory["slug"], content=memory["content"], files=[memory["file"]])
        self.store.work()

    def step(self, commit):
        """Count what the store says at a commit that has just been checked out."""
        self.store.work()
        to_confirm = []
        for slug, wrong_at in list(self.true_until.items()):
            has_alarm = self.has_alarm(slug)
            if wrong_at == commit:
                self.counts["caught" if has_alarm else "missed"] += 1
                del self.true_until[slug]
            elif not has_alarm:
                self.unconfirmable.discard(slug)
            elif slug not in self.unconfirmable:
                to_confirm.append(slug)
        if to_confirm:
            self.counts["false_alarms"] += len(to_confirm)
            for slug in to_confirm:
                self.store.propose("confirm", slug=slug)
            self.store.work()
            self.unconfirmable.update(filter(self.has_alarm, to_confirm))

    def has_alarm(self, slug):
        fact = self.store.show(slug)["entry"]
        if self.alarm == "changed":
            return fact["freshness"] in ("stale", "orphaned")
        return fact["suspect"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("repository", type=Path, help="a clone that has the commits")
    parser.add_argument("--alarm", choices=("suspect", "changed"), default="suspect", help="what counts as an alarm")
    args = parser.parse_args()
    labels = json.loads(args.labels.read_text())
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        project = folder / "project"
        git(folder, "clone", "--no-checkout", args.repository.resolve(), project)
        git(project, "checkout", labels["start"])
        commits = git(project, "rev-list", "--first-parent", "--reverse", f"{labels['start']}..{labels['end']}").split()
        replay = Replay(folder, labels["memories"], args.alarm)
        for commit in commits:
            git(project, "checkout", commit)
            replay.step(commit)
        archived = [file for file in (folder / "memory/.archive").rglob("*") if file.is_file()]
    sizes = {"commits": len(commits), "memories": len(labels["memories"])}
    print(json.dumps(sizes | dict(replay.counts) | {"archive_files": len(archived)}))


if __name__ == "__main__":
    main()
