"""Counts where the tokens go when a chat in a table is distilled and compacted.

python benchmarks/cost.py locomo10.json [--conversation 1] [--sittings] [--model PROGRAM] [--keep DIR] [--replay DIR]

The chat arrives all at once, or with --sittings one sitting in each sync. Compaction runs after every sync. Without
--model, a program replies with the facts that come with the data set, or with those of the run that --replay names.
"""

import argparse
import json
import re
import shlex
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing
from itertools import groupby
from pathlib import Path

from conversations import Conversation, Memory, facts_as_actions, read_conversations, write_store
from report import print_header, print_row

from memhelper import Memhelper
from memhelper.text import count_tokens

HERE = Path(__file__).resolve().parent
LOG = "calls.jsonl"
COLUMNS = ("instructions", "schema", "entries", "wrappers", "sources", "replies", "compaction")


def read_calls(root: Path) -> list[dict]:
    """Return the calls of a run, each with its reply parsed."""
    calls = [json.loads(line) for line in (root / LOG).read_text(encoding="utf-8").splitlines()]
    for call in calls:
        reply = call["reply"]
        call["reply"] = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])
    return calls


def replaying_command(root: Path, actions: list[dict]) -> list[str]:
    file = root / "replies.json"
    file.write_text(json.dumps(actions))
    return [sys.executable, str(HERE / "replayed_model.py"), str(file)]


def add_rows(database: Path, turns: list[Memory]) -> None:
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, created_at, speaker, content TEXT)")
        rows = [(turn.written, turn.description, turn.body) for turn in turns]
        db.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?)", rows)


def run(root: Path, syncs: list[list[Memory]], model: list[str]) -> Memhelper:
    """Add each list of turns to the table, and sync after each."""
    command = [sys.executable, str(HERE / "recording_model.py"), str(root / LOG), *model]
    ai = {"provider": "command", "command": command, "timeout_seconds": 1800}
    settings = f"ai: {json.dumps(ai)}\ninput_dbs: [{{driver: sqlite, path: chat.db}}]\ncompaction_interval_hours: 0"
    memory = Memhelper(write_store(root, [], settings))
    for turns in syncs:
        add_rows(root / "chat.db", turns)
        for problem in memory.work()["problems"]:
            print(problem, file=sys.stderr)
    return memory


def json_tokens(value: object) -> int:
    """Count JSON without indentation, so that a model's habits of layout do not count."""
    return count_tokens(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def tokens_by_purpose(call: dict) -> Counter[str]:
    prompt = call["prompt"]
    tokens = Counter(instructions=count_tokens(call["system"]), schema=json_tokens(call["schema"]))
    tokens["entries"] = count_tokens("".join(re.findall(r"(?s)<memory .*?</memory>\n?", prompt)))
    tokens["sources"] = count_tokens("".join(re.findall(r"(?s)<source [^\n]*\n(.*?)\n</source>", prompt)))
    tokens["wrappers"] = count_tokens(prompt) - tokens["entries"] - tokens["sources"]
    tokens["replies"] = json_tokens(call["reply"])
    if call["task"] == "compact":
        return Counter(compaction=tokens.total())
    return tokens


def share_of_evidence_quoted(memory: Memhelper, conversation: Conversation) -> float:
    """Return the share of the turns that the questions need which some entry cites."""
    cited = set()
    for fact in memory.grab("", 1000):
        for source in fact["sources"]:
            row = int(source.rpartition(":")[2])
            cited |= conversation.turns[row - 1].evidence
    needed = {turn for question in conversation.questions for turn in question.evidence}
    return len(needed & cited) / len(needed)


def report(root: Path, memory: Memhelper, conversation: Conversation) -> None:
    calls = read_calls(root)
    tokens = sum(map(tokens_by_purpose, calls), Counter())
    compactions = [call for call in calls if call["task"] == "compact"]
    empty = [call for call in compactions if not call["reply"]["actions"]]
    print_header("", ["tokens"])
    for column in COLUMNS:
        print_row(column, [f"{tokens[column]:,}"])
    print_row("total", [f"{tokens.total():,}"])
    print(f"\nCalls: {len(calls) - len(compactions)} to distill, {len(compactions)} to compact ({len(empty)} empty).")
    print(f"Entries: {len(memory.grab('', 1000))}.")
    print(f"Evidence turns that an entry quotes: {share_of_evidence_quoted(memory, conversation):.3f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--conversation", type=int, default=0, metavar="N", help="which one to use, counted from 0")
    parser.add_argument("--sittings", action="store_true", help="sync after each sitting")
    parser.add_argument("--model", type=shlex.split, metavar="PROGRAM", help="a command, as for provider: command")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="run in this new folder, which keeps the calls")
    parser.add_argument("--replay", type=Path, metavar="DIR", help="reply with the facts of a run that was kept")
    arguments = parser.parse_args()

    conversation = read_conversations(arguments.locomo)[arguments.conversation]
    syncs = [conversation.turns]
    if arguments.sittings:
        syncs = [list(turns) for _, turns in groupby(conversation.turns, key=lambda turn: turn.source)]
    actions = facts_as_actions(conversation)
    if arguments.replay:
        distillations = [call for call in read_calls(arguments.replay) if call["task"] == "distill"]
        actions = [action for call in distillations for action in call["reply"]["actions"]]

    with tempfile.TemporaryDirectory() as scratch:
        root = (arguments.keep or Path(scratch, "store")).resolve()
        root.mkdir(parents=True)
        memory = run(root, syncs, arguments.model or replaying_command(root, actions))
        report(root, memory, conversation)


if __name__ == "__main__":
    main()
