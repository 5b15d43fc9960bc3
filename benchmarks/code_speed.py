"""What indexing a project costs, and what anchors add to a warm grab.

python benchmarks/code_speed.py FOLDER...    they are copied into one project, of which one file is then edited
"""

import argparse
import json
import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import msgspec

from memhelper import Memhelper
from memhelper.code.anchors import take_anchor
from memhelper.code.graph.indexer import index_projects
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import language_of
from memhelper.config import load_config

TOPICS = 20
ENTRIES_A_TOPIC = 10
ROUNDS = 50


def timed(label, action):
    started = time.perf_counter()
    used = time.process_time()
    result = action()
    print(f"{label}: {time.perf_counter() - started:.2f} s ({time.process_time() - used:.2f} s of CPU), {result}")


def measure_indexing(config, files):
    def index():
        return f"{index_projects(config)} parsed"

    timed("first index", index)
    timed("nothing changed", index)
    file = next(file for file in files if file.suffix == ".py" and file.stat().st_size > 5000)
    for label, line in (("one body changed", b"print(1)"), ("one import added", b"import this")):
        file.write_bytes(file.read_bytes() + b"\n" + line + b"\n")
        timed(label, index)
    memory = Memhelper(config.file)
    memory.work()
    timed("check of that file", lambda: f"{len(memory.check([file])['dependents'])} dependents")


def some_anchor(root, files, chance):
    while True:
        file = chance.choice(files)
        source = CodeFile(file.name, file.read_bytes())
        if source.symbols and not source.broken:
            return take_anchor([root], f"{file}::{chance.choice(list(source.symbols))}")


def measure_grabs(config, root, files):
    """Two sets of entries that differ only in their anchors, asked in turn."""
    chance = random.Random(1)
    for number in range(TOPICS * ENTRIES_A_TOPIC):
        anchor = some_anchor(root, files, chance)
        for kind, anchors in (("plain", []), ("anchored", [msgspec.to_builtins(anchor)])):
            header = f"---\nmetadata: {json.dumps({'anchors': anchors})}\n---\n"
            (config.folder / f"{kind}-{number}.md").write_text(f"{header}{kind}{number % TOPICS}x is fact {number}.\n")
    memory = Memhelper(config.file)
    memory.work()
    seconds = {"plain": [], "anchored": []}
    freshness = {"plain": None, "anchored": "fresh"}
    for query in range(TOPICS * ROUNDS):
        for kind, taken in seconds.items():
            started = time.perf_counter()
            facts = memory.grab(f"{kind}{query % TOPICS}x")
            taken.append(time.perf_counter() - started)
            assert [fact["freshness"] for fact in facts] == [freshness[kind]] * ENTRIES_A_TOPIC
    # The first round reads the anchored files, and so is not warm.
    plain = statistics.median(seconds["plain"][TOPICS:]) * 1000
    anchored = statistics.median(seconds["anchored"][TOPICS:]) * 1000
    print(
        f"warm grab of {ENTRIES_A_TOPIC}: {plain:.2f} ms plain, {anchored:.2f} anchored ({anchored / plain:.1f} times)"
    )
    print(f"first grab of {ENTRIES_A_TOPIC} anchored: {statistics.median(seconds['anchored'][:TOPICS]) * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    folders = parser.parse_args().folders
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project")
        for folder in folders:
            shutil.copytree(folder, root / folder.name)
        Path(scratch, "memory").mkdir()
        Path(scratch, "memhelper.yaml").write_text("output: memory\nprojects: [project]\n")
        config = load_config(Path(scratch, "memhelper.yaml"))
        files = sorted(file for file in root.rglob("*") if file.is_file() and language_of(file.name))
        print(f"{len(files)} source files of {sum(file.stat().st_size for file in files) / 1e6:.1f} MB")
        measure_indexing(config, files)
        measure_grabs(config, root, files)
