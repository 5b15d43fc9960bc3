"""Speed and memory on generated stores, beside plain SQLite FTS5 in the same run. Needs Linux and an idle machine.

python benchmarks/scale.py locomo10.json [--sizes 1000 100000] [--passages 100000] [--config 'semantic: true']
"""

import argparse
import compileall
import json
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

from chat import write_chat
from conversations import Conversation, read_conversations, write_store
from report import print_header, print_row
from synthetic import PlainIndex, synthesize

import memhelper
from memhelper import Memhelper

SIZES = [1000, 100_000]
QUESTIONS = 300
HOOK_ROUNDS = 15
PROGRAM = Path(sys.executable).with_name("memhelper")
ADDED_CODE = "import requests\n\n\ndef fetch_photo(url):\n    return requests.get(url, timeout=5).content\n"

Figures = dict[str, float]


def measure_entries(conversations: list[Conversation], size: int, settings: str) -> Figures:
    memories, questions = synthesize(conversations, size, QUESTIONS)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "project").mkdir()
        config = write_store(Path(scratch), memories, f"projects: [project]\n{settings}")
        figures = in_new_process(measure_worker, config)
        plain_index = timed(PlainIndex(config.with_name("plain.db")).fill, config.with_name("memory"))
        figures["First index / plain parse and insert"] = figures["First index, s"] * 1000 / plain_index
        figures |= in_new_process(measure_reader, config, questions)
        figures |= measure_inject(config, questions)
        figures |= measure_hooks(config, questions[:HOOK_ROUNDS])
    return figures


def measure_passages(conversations: list[Conversation], size: int, settings: str) -> Figures:
    """Measure a store that has no entries, and whose passages are the rows of one chat table."""
    memories, questions = synthesize(conversations, size, QUESTIONS)
    turns = []
    for memory in memories:
        speaker, _, text = memory.body.partition(": ")
        turns.append(memory._replace(description=speaker, body=text))
    with tempfile.TemporaryDirectory() as scratch:
        config = write_chat(Path(scratch), turns, settings)
        figures = in_new_process(measure_worker, config)
        figures |= in_new_process(measure_reader, config, questions)
        figures |= measure_inject(config, questions)
    return figures


def measure_worker(config: Path) -> Figures:
    milliseconds = timed(Memhelper(config).work)
    return {"Worker's peak memory, MB": peak_megabytes(), "First index, s": milliseconds / 1000}


def measure_reader(config: Path, questions: list[str]) -> Figures:
    """Ask a new reader each question once, in turn with the plain index if the store has one."""
    memory = Memhelper(config)
    plain_file = config.with_name("plain.db")
    plain = PlainIndex(plain_file) if plain_file.exists() else None
    grabs = []
    plain_queries = []
    for question in questions:
        grabs.append(timed(memory.grab, question))
        if plain:
            plain_queries.append(timed(plain.ask, question))
    figures = {"`grab`, median, ms": median(grabs), "`grab`, 95th percentile, ms": quantiles(grabs, n=20)[-1]}
    if plain:
        figures["Plain query / `grab`, medians"] = median(plain_queries) / median(grabs)
    for question in questions:
        memory.inject(question)  # so that the peak covers both kinds of read
    figures["Reader's peak memory, MB"] = peak_megabytes()
    return figures


def measure_inject(config: Path, questions: list[str]) -> Figures:
    """Compare the two reads on the questions that get a block. Each has its own reader, and so its own caches."""
    grabbing = Memhelper(config)
    injecting = Memhelper(config)
    grabs = []
    injects = []
    for question in questions:
        start = time.perf_counter()
        block = injecting.inject(question)
        milliseconds = (time.perf_counter() - start) * 1000
        if block:
            injects.append(milliseconds)
            grabs.append(timed(grabbing.grab, question))
    return {"`inject` / `grab`, medians": median(injects) / median(grabs)}


def measure_hooks(config: Path, prompts: list[str]) -> Figures:
    """Time each hook from the start of its process to its exit, in turn with a bare interpreter."""
    compileall.compile_dir(memhelper.__path__[0], quiet=1)  # as an installer does
    project = config.with_name("project")
    edit = {"file_path": str(project / "photos.py"), "content": ADDED_CODE}
    hook = [PROGRAM, "--config", config, "hook"]
    bare = []
    hooks = defaultdict(list)
    for prompt in prompts:
        events = {
            "Start": {"hook_event_name": "SessionStart"},
            "Prompt": {"hook_event_name": "UserPromptSubmit", "prompt": prompt},
            "Edit": {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": edit},
        }
        bare.append(timed(run, [sys.executable, "-c", "pass"], project, ""))
        for name, event in events.items():
            event |= {"session_id": uuid.uuid4().hex, "cwd": str(project)}
            hooks[name].append(timed(run, hook, project, json.dumps(event)))
    return {f"{name} hook / `python -c pass`": median(times) / median(bare) for name, times in hooks.items()}


def run(command: list, folder: Path, given: str) -> None:
    home = {"HOME": str(folder.parent)}  # the hooks keep notes in the cache folder
    done = subprocess.run(command, input=given, cwd=folder, env=home, capture_output=True, text=True, check=True)
    if done.stderr:  # a hook that fails still exits with 0
        raise RuntimeError(done.stderr)


def timed(action: Callable[..., object], *arguments: object) -> float:
    """Return the milliseconds that the call takes."""
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1000


def peak_megabytes() -> float:
    kilobytes = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return int(kilobytes) / 1024


def in_new_process(measure: Callable[..., Figures], *arguments: object) -> Figures:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def print_table(columns: dict[str, Figures]) -> None:
    print_header("", columns)
    names = dict.fromkeys(name for figures in columns.values() for name in figures)
    for name in names:
        print_row(name, [f"{figures[name]:.1f}" if name in figures else "" for figures in columns.values()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=SIZES, help="numbers of entries")
    parser.add_argument("--passages", type=int, metavar="SIZE", help="also a store of so many passages of sources")
    parser.add_argument("--config", default="", help="YAML that is added to each store's config")
    arguments = parser.parse_args()

    conversations = read_conversations(arguments.locomo)
    columns = {}
    for size in arguments.sizes:
        columns[f"{size:,} entries"] = measure_entries(conversations, size, arguments.config)
    if arguments.passages:
        size = arguments.passages
        columns[f"{size:,} passages"] = measure_passages(conversations, size, arguments.config)
    print_table(columns)


if __name__ == "__main__":
    main()
