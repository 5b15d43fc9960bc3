"""Runs a real worker beside edits, proposals and four reader processes, and watches errors, memory and open files.

The store's size and vocabulary stay level, so once the caches are warm any growth is a leak.
It reads /proc, and so needs Linux.
"""

import argparse
import json
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from memhelper import Memhelper

WORDS = [f"{start}{end}" for start in "ka lo mi nu pe ra si to".split() for end in "bar den fil gor hum jak".split()]
SAMPLE_SECONDS = 5
READERS = 4
KEPT_PROPOSALS = 50


class Footprint(NamedTuple):
    megabytes: float  # resident
    files: int  # open


class Sample(NamedTuple):
    worker: Footprint
    reader: Footprint  # the most that any reader has of each


class Waits(NamedTuple):
    edit: float  # seconds until it is found
    proposal: float  # seconds until it is applied


def write_note(folder, number, rng, entries, extra=""):
    text = f"{' '.join(rng.choices(WORDS, k=20))} anchor {extra} [[n{rng.randrange(entries)}]]\n"
    (folder / f"n{number}.md").write_text(text)


def read(config, stop, reads, errors):
    memory = Memhelper(config)
    rng = random.Random(os.getpid())
    while not stop.is_set():
        try:
            query = " ".join(rng.sample(WORDS, 3))
            assert memory.grab(query) and memory.inject(query) and memory.show("steady")
        except Exception as error:
            errors.put(repr(error))
        with reads.get_lock():
            reads.value += 1
        time.sleep(0.02)


def footprint(process):
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return Footprint(pages * os.sysconf("SC_PAGE_SIZE") / 1e6, len(os.listdir(f"/proc/{process.pid}/fd")))


def take_sample(worker, readers):
    of_readers = [footprint(reader) for reader in readers]
    largest = Footprint(max(each.megabytes for each in of_readers), max(each.files for each in of_readers))
    return Sample(footprint(worker), largest)


def seconds_until(condition):
    start = time.perf_counter()
    while not condition():
        if time.perf_counter() - start > 60:
            raise TimeoutError("a change never showed")
        time.sleep(0.002)
    return time.perf_counter() - start


def change_once(memory, root, turn, rng, entries):
    """Edit an entry and a source, make a proposal, and return how long the edit and the proposal took."""
    number = rng.randrange(entries)
    word = f"mark{turn % 100}x"
    write_note(root / "memory", number, rng, entries, word)
    text = (root / f"memory/n{number}.md").read_text().strip()
    edit = seconds_until(lambda: any(fact["body"] == text for fact in memory.grab(word, 100)))
    (root / "notes" / f"{turn % 20}.md").write_text(f"# Log {turn % 20}\nThe count is {turn % 100}.\n")
    operations = [{"op": "remember", "slug": f"p{turn}", "content": f"Proposal {turn % 100}."}]
    if turn >= KEPT_PROPOSALS:
        operations.append({"op": "forget", "slug": f"p{turn - KEPT_PROPOSALS}"})
    start = time.perf_counter()
    receipt = memory.propose(operations)
    assert receipt["status"] == "applied", receipt
    return Waits(edit, time.perf_counter() - start)


def write_store(root, rng, entries):
    """Write the entries and a config, and return the config's path."""
    for name in ("memory", "notes"):
        (root / name).mkdir()
    for number in range(entries):
        write_note(root / "memory", number, rng, entries)
    (root / "memory/steady.md").write_text("This one never changes.\n")
    config = root / "config.yaml"
    config.write_text("output: memory\ninterval_seconds: 5\nai: {provider: extractive}\ninput_files: [notes]\n")
    return config


def soak(root, seconds, entries):
    rng = random.Random(1)
    config = write_store(root, rng, entries)
    memory = Memhelper(config)
    memory.work()

    spawn = multiprocessing.get_context("spawn")
    stop = spawn.Event()
    reads = spawn.Value("i")
    errors = spawn.Queue()
    readers = [spawn.Process(target=read, args=(config, stop, reads, errors)) for _ in range(READERS)]
    log = root / "worker.log"
    worker = subprocess.Popen([Path(sys.executable).with_name("memhelper-worker"), config, log])
    samples = []
    waits = []
    end = time.monotonic() + seconds
    sample_at = 0
    try:
        for reader in readers:
            reader.start()
        seconds_until(lambda: log.exists() and "Working on" in log.read_text())
        while time.monotonic() < end:
            waits.append(change_once(memory, root, len(waits), rng, entries))
            if time.monotonic() > sample_at:
                sample_at = time.monotonic() + SAMPLE_SECONDS
                samples.append(take_sample(worker, readers))
            time.sleep(0.1)
    finally:
        stop.set()
        worker.terminate()
        worker.wait()
    problems = [line for line in log.read_text().splitlines() if " INFO " not in line]
    problems += [errors.get() for _ in range(errors.qsize())]
    return summary(samples, waits) | {"reads": reads.value, "worker_exit": worker.returncode, "errors": problems[:20]}


def summary(samples, waits):
    return {
        "edits_and_proposals": len(waits),
        "worker_mb": by_quarter([sample.worker.megabytes for sample in samples]),
        "worker_files": by_quarter([sample.worker.files for sample in samples]),
        "reader_mb": by_quarter([sample.reader.megabytes for sample in samples]),
        "reader_files": by_quarter([sample.reader.files for sample in samples]),
        "edit_visible_ms_p50_p99_max": spread([wait.edit for wait in waits]),
        "proposal_applied_ms_p50_p99_max": spread([wait.proposal for wait in waits]),
    }


def by_quarter(values):
    """Return the median of each quarter of the run. A very short run has fewer."""
    count = len(values)
    quarters = [values[count * number // 4 : count * (number + 1) // 4] for number in range(4)]
    return [round(median(quarter), 1) for quarter in quarters if quarter]


def spread(seconds):
    """Return the median, the 99th percentile and the maximum, in milliseconds."""
    p99 = quantiles(seconds, n=100, method="inclusive")[-1]
    return [round(each * 1000) for each in (median(seconds), p99, max(seconds))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--entries", type=int, default=5000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(soak(Path(scratch), args.minutes * 60, args.entries)))
