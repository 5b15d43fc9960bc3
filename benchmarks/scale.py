"""Speed and memory on generated stores, beside plain SQLite FTS5 in the same run. Needs Linux.

python benchmarks/scale.py locomo10.json [--sizes 1000 10000 100000] [--semantic SIZE] [--plot FILE]
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from conversations import Conversation, Memory, read_conversations, write_store
from recall import kept_by_pruning
from synthetic import PlainIndex, synthesize

from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.index.backend import open_writer

SIZES = [1000, 10_000, 30_000, 100_000]
QUESTIONS = 300
PROGRAMS = Path(sys.executable).parent

Figures = dict[str, float]


def report(locomo: Path, sizes: list[int], semantic: int, plot: Path | None) -> None:
    conversations = read_conversations(locomo)
    by_size = {size: measure_store(conversations, size) for size in sizes}
    if by_size:
        print_table({f"{size:,} entries": figures for size, figures in by_size.items()})
    if plot:
        draw(by_size, plot)
    print_table({"1,000-entry scope": measure_scopes(conversations, max(sizes, default=0) // 1000)})
    if semantic:
        print_table({f"{semantic:,} entries, semantic": measure_semantic(conversations, semantic)})


def measure_store(conversations: list[Conversation], size: int) -> Figures:
    memories, questions = synthesize(conversations, size, QUESTIONS)
    with tempfile.TemporaryDirectory() as scratch:
        config = write_store(Path(scratch), memories)
        return (
            in_new_process(measure_worker, config)
            | in_new_process(measure_reader, config, questions)
            | {"top ten kept by pruning, %": 100 * kept_by_pruning(config, questions[:100])}
            | measure_new_process(config, questions[:20])
            | measure_edits(config, memories, questions)
            | measure_while_reindexing(config, memories, questions)
        )


def measure_worker(config: Path) -> Figures:
    folder, memory = config.parent / "memory", Memhelper(config)
    first, peak = timed(memory.work), peak_megabytes()
    plain = timed(PlainIndex(config.parent / "plain.db").fill, folder)
    scans = [
        (timed(memory.work), timed(lambda: sum(file.stat().st_size for file in folder.iterdir()))) for _ in range(3)
    ]
    idle, bare = map(min, zip(*scans, strict=True))
    return {
        "first index, s": first / 1000,
        "first index / bare parse and insert": first / plain,
        "idle tick / bare stat of each file": idle / bare,
        "worker peak, MB": peak,
    }


def measure_reader(config: Path, questions: list[str]) -> Figures:
    """Each question once, of a new reader."""
    memory, plain = Memhelper(config), PlainIndex(config.parent / "plain.db")
    ours, theirs = zip(*[(timed(memory.grab, each), timed(plain.ask, each)) for each in questions], strict=True)
    return {
        "grab median, ms": median(ours),
        "grab p95, ms": p95(ours),
        "plain median, ms": median(theirs),
        "plain p95, ms": p95(theirs),
        "plain / grab, median": median(theirs) / median(ours),
        "plain / grab, p95": p95(theirs) / p95(ours),
        "reader peak, MB": peak_megabytes(),
    }


def measure_new_process(config: Path, questions: list[str]) -> Figures:
    def run(*command: object) -> float:
        return timed(lambda: subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True))

    run(sys.executable, "-m", "compileall", "-q", *sys.modules["memhelper"].__path__)  # as an installer does
    inject = (PROGRAMS / "memhelper", "--config", config, "inject")
    ratios = [run(*inject, question) / run(sys.executable, "-c", "pass") for question in questions]
    return {"inject as a new process / python -c pass": median(ratios)}


def measure_edits(config: Path, memories: list[Memory], questions: list[str]) -> Figures:
    memory, indexing, asking = Memhelper(config), [], []
    with closing(open_writer(load_config(config), print)) as index:
        for number, edited in enumerate(memories[:: len(memories) // 50]):
            write_store(config.parent, [edited._replace(body=f"{memories[number].body} edit{number}x")])
            indexing.append(timed(index.sync, [f"{edited.slug}.md"]))
            asking.append(timed(memory.grab, questions[number]))
            assert memory.grab(f"edit{number}x")[0]["slug"] == edited.slug
    return {"indexing one edit, ms": median(indexing), "the next grab, ms": median(asking)}


def measure_while_reindexing(config: Path, memories: list[Memory], questions: list[str]) -> Figures:
    """A worker process indexes a change to every fifth file."""
    memory, asked = Memhelper(config), cycle(questions)
    quiet = [timed(memory.grab, next(asked)) for _ in range(2 * len(questions))][len(questions) :]
    write_store(config.parent, [each._replace(body=f"{each.body} Again.") for each in memories[::5]])
    with subprocess.Popen(
        [PROGRAMS / "memhelper-worker", config, "--once"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as worker:
        busy = []
        while worker.poll() is None:
            busy.append(timed(memory.grab, next(asked)))
    assert worker.returncode == 0
    return {"grab p95 while reindexing / at rest": p95(busy) / p95(quiet)}


def measure_scopes(conversations: list[Conversation], others: int) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        memories, questions = synthesize(conversations, 1000, QUESTIONS)
        alone = Memhelper(write_store(Path(scratch, "alone"), memories, folder="scopes/s5"))
        crowded = Memhelper(write_store(Path(scratch, "crowded"), memories, folder="scopes/s5"))
        for number in range(others):
            write_store(Path(scratch, "crowded"), memories, folder=f"scopes/s{number}x")
        alone.work()
        crowded.work()
        times = [[timed(lambda m=m, q=q: m.grab(q, scope="s5")) for m in (alone, crowded)] for q in questions]
    one, many = map(median, zip(*times, strict=True))
    return {"grab median alone, ms": one, f"beside {others} such scopes, ms": many}


def measure_semantic(conversations: list[Conversation], size: int) -> Figures:
    memories, questions = synthesize(conversations, size, QUESTIONS)
    with tempfile.TemporaryDirectory() as scratch:
        config = write_store(Path(scratch), memories, "semantic: true")
        figures = in_new_process(measure_worker, config) | in_new_process(measure_reader, config, questions)
        return figures | {"top ten kept by pruning, %": 100 * kept_by_pruning(config, questions[:30])}


def timed(action: Callable[..., object], *arguments: object) -> float:
    """Milliseconds."""
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1000


def p95(times: Any) -> float:
    return quantiles(times, n=20)[-1]


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def in_new_process(measure: Callable[..., Figures], *arguments: object) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def print_table(columns: dict[str, Figures]) -> None:
    print(f"\n| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(f'{figures[name]:.1f}' for figures in columns.values())} |", flush=True)


def draw(by_size: dict[int, Figures], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 4), dpi=110, layout="tight")
    axes = figure.subplots()
    for name, label, colour in (("plain", "plain FTS5 query", "tab:gray"), ("grab", "memhelper grab", "tab:blue")):
        for figure_name, style in (("p95", "--"), ("median", "-")):
            times = [figures[f"{name} {figure_name}, ms"] for figures in by_size.values()]
            axes.loglog(list(by_size), times, style, marker="o", color=colour, label=f"{label}, {figure_name}")
    axes.set(xlabel="entries", ylabel="milliseconds")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(file)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=SIZES)
    parser.add_argument("--semantic", type=int, default=0, metavar="SIZE", help="also a store with embeddings")
    parser.add_argument("--plot", type=Path, help="draw latency against size into this PNG")
    report(**vars(parser.parse_args()))
