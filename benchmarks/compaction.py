"""Measures which entries compaction shows the model together, and in how many calls.

python benchmarks/compaction.py locomo10.json [--conversation 1]

The labelled pairs of rival_pairs.yaml are put among the facts of a LoCoMo conversation. The model answers nothing.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

import yaml
from conversations import Memory, read_conversations, write_store
from cost import HERE, LOG, read_calls, replaying_command, tokens_by_purpose
from report import print_header, print_row

from memhelper import Memhelper


def compact(root: Path, memories: list[Memory]) -> list[dict]:
    """Compact a store of these memories, and return the calls."""
    command = [sys.executable, str(HERE / "recording_model.py"), str(root / LOG), *replaying_command(root, [])]
    ai = {"provider": "command", "command": command}
    Memhelper(write_store(root, memories, f"ai: {json.dumps(ai)}\ncompaction_interval_hours: 0")).work()
    return read_calls(root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--conversation", type=int, default=0, metavar="N", help="which one to use, counted from 0")
    arguments = parser.parse_args()

    facts = read_conversations(arguments.locomo)[arguments.conversation].facts
    labelled = yaml.safe_load((HERE / "rival_pairs.yaml").read_text(encoding="utf-8"))
    entries = [entry for pairs in labelled.values() for pair in pairs for entry in pair]
    planted = [Memory(slug, description, body, None, "2026-01-01") for slug, description, body in entries]
    with tempfile.TemporaryDirectory() as scratch:
        calls = compact(Path(scratch), facts + planted)

    shown = [set(re.findall(r'<memory slug="(.+?)"', call["prompt"])) for call in calls]
    print_header("", ["shown together"])
    for label, pairs in labelled.items():
        together = [first for first, second in pairs if any({first[0], second[0]} <= slugs for slugs in shown)]
        print_row(label, [f"{len(together)} of {len(pairs)}"])
    sent = set().union(*shown).intersection(fact.slug for fact in facts)
    tokens = sum(tokens_by_purpose(call).total() for call in calls)
    print(f"\nThe {len(calls)} calls took {tokens:,} tokens, and showed {len(sent)} of the {len(facts)} other facts.")


if __name__ == "__main__":
    main()
