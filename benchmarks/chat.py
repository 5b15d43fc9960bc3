"""The whole pipeline on LoCoMo: chat rows go in, a replayed model distills them, and inject answers.

python benchmarks/chat.py locomo10.json [--ablation [--every 3]] [--config 'semantic: true']

The model's replies are the observations that come with the data set. A turn of a question's evidence is delivered if
the block of 6,000 bytes has twelve of the turn's words in a row, or the whole of a fact that cites it.
"""

import argparse
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from ablations import with_weights, without_judgement, without_source_passages
from conversations import Conversation, Memory, facts_as_actions, read_conversations, write_store
from delivery import BLOCK_BYTES
from report import print_header, print_row
from wording import flattened, stretches

from memhelper import Memhelper

MODEL = Path(__file__).resolve().with_name("replayed_model.py")
TURN_STRETCH = 12  # words in a row
ABLATIONS = {
    "without passages of sources": without_source_passages,
    "without support from neighbours": partial(with_weights, before=0, after=0, second_link=0),
    "without the gain where a fact and its passage both match": partial(with_weights, agreement=0),
    "without the discount on a passage whose fact is shown": partial(with_weights, quoted=1),
    "without the judgement": without_judgement,
}


class Ingested(NamedTuple):
    conversation: Conversation
    memory: Memhelper


def write_chat(root: Path, turns: list[Memory], settings: str = "") -> Path:
    """Write the turns as the rows of a database, and a config that reads it. Return the config's path."""
    inputs = "passages: true\ninput_dbs: [{driver: sqlite, path: chat.db}]"
    config = write_store(root, [], f"{inputs}\n{settings}")
    with closing(sqlite3.connect(root / "chat.db")) as db, db:
        db.execute("CREATE TABLE messages (id INTEGER PRIMARY KEY, created_at TEXT, speaker TEXT, content TEXT)")
        for turn in turns:
            db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (turn.written, turn.description, turn.body))
    return config


def prepare_model(file: Path, conversation: Conversation) -> str:
    """Write the replies to a file, and return the settings of a model that gives them."""
    file.write_text(json.dumps(facts_as_actions(conversation)))
    ai = {"provider": "command", "command": [sys.executable, str(MODEL), str(file)]}
    return f"ai: {json.dumps(ai)}"


def ingest(conversation: Conversation, scratch: str, settings: str, has_model: bool) -> Ingested:
    root = Path(tempfile.mkdtemp(dir=scratch))
    settings += f"\ninjection_max_bytes: {BLOCK_BYTES}\n"
    if has_model:
        settings += prepare_model(root / "replies.json", conversation)
    memory = Memhelper(write_chat(root, conversation.turns, settings))
    for problem in memory.work()["problems"]:
        print(problem, file=sys.stderr)
    return Ingested(conversation, memory)


def signs_of_turns(conversation: Conversation) -> dict[str, set[str]]:
    """Return, for the id of each turn, the wordings of which one has to be in a block."""
    signs: dict[str, set[str]] = {}
    for turn in conversation.turns:
        for name in turn.evidence:
            signs[name] = stretches(turn.body, TURN_STRETCH)
    for fact in conversation.facts:
        for name in fact.evidence.intersection(signs):
            signs[name].add(flattened(fact.body))
    return signs


def measure(stores: list[Ingested], every: int = 1) -> list[str]:
    """Return the share of the evidence that is delivered and the mean size of a block, as cells."""
    delivered = []
    sizes = []
    for conversation, memory in stores:
        signs = signs_of_turns(conversation)
        for question in conversation.questions[::every]:
            block = memory.inject(question.text)
            sizes.append(len(block.encode()))
            shown = flattened(block)
            found = [name for name in question.evidence if any(sign in shown for sign in signs.get(name, ()))]
            delivered.append(len(found) / len(question.evidence))
    assert max(sizes) <= BLOCK_BYTES
    return [f"{mean(delivered):.3f}", f"{mean(sizes):,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--ablation", action="store_true", help="also without each signal in turn, and without a model")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask every Nth question in the ablation")
    parser.add_argument("--config", default="", help="YAML that is added to each store's config")
    arguments = parser.parse_args()

    conversations = read_conversations(arguments.locomo)
    print_header("", ("delivered", "bytes"))
    with tempfile.TemporaryDirectory() as scratch:
        stores = [ingest(each, scratch, arguments.config, has_model=True) for each in conversations]
        print_row("facts and passages", measure(stores))
        if not arguments.ablation:
            return
        every = arguments.every
        if every > 1:
            print_row(f"the same, on one question in {every}", measure(stores, every))
        for name, turned_off in ABLATIONS.items():
            with turned_off():
                print_row(name, measure(stores, every))
        stores = [ingest(each, scratch, arguments.config, has_model=False) for each in conversations]
        print_row("without a model, and so without facts", measure(stores, every))


if __name__ == "__main__":
    main()
