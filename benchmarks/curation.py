"""Measures what your provider keeps, how much junk it adds and what that costs, on a small mixed sample.

Only the `ai:` section of your config is used. The sample runs in a temporary folder.
"""

import argparse
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
import yaml

from memhelper import Memhelper
from memhelper.config import load_config

SAMPLE = Path(__file__).parent / "curation_sample"


def measure(ai, folder):
    sample = yaml.safe_load((SAMPLE / "sample.yaml").read_text(encoding="utf-8"))
    shutil.copytree(SAMPLE / "notes", folder / "notes")
    inputs = {"input_files": ["notes"], "input_dbs": [{"driver": "sqlite", "path": "chat.db"}]}
    settings = {"output": "memory", "ai": ai, **inputs}
    reports = []
    for place, messages in enumerate(sample["rounds"], 1):
        add_messages(folder / "chat.db", messages)
        if place == len(sample["rounds"]):
            settings["compaction_interval_hours"] = 0
        (folder / "config.yaml").write_text(yaml.safe_dump(settings))
        memory = Memhelper(folder / "config.yaml")
        reports.append(memory.work())
    entries = memory.grab("", 1000)
    missed = [question for question, words in sample["facts"].items() if not answers(memory, question, words)]
    junk = [fact["slug"] for fact in entries if any(word.lower() in fact["body"].lower() for word in sample["junk"])]
    return {
        "facts": len(sample["facts"]),
        "facts_kept": len(sample["facts"]) - len(missed),
        "entries": len(entries),
        "junk_entries": len(junk),
        **{name: sum(report[name] for report in reports) for name in ("refused", "calls", "tokens")},
        "missed": missed,
        "junk": junk,
        "problems": [problem for report in reports for problem in report["problems"]],
    }


def add_messages(database, messages):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, sent_at, role TEXT, content TEXT)")
        db.executemany("INSERT INTO messages (sent_at, role, content) VALUES (?, ?, ?)", messages)


def answers(memory, question, words):
    texts = (f"{fact['body']} {fact['state']}".lower() for fact in memory.grab(question)[:3])
    return any(all(word.lower() in text for word in words) for text in texts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", help="a config whose ai: section names the provider; use absolute paths in it")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="run in this new folder, to read the entries afterwards"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        result = measure(msgspec.to_builtins(load_config(args.config).ai), args.keep or Path(scratch))
    print(json.dumps(result, indent=2, ensure_ascii=False))
