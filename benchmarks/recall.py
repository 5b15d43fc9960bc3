"""What each ranking signal is worth: evidence recall at 10 on LoCoMo, and mean reciprocal rank on the coding notes.

python benchmarks/recall.py locomo10.json [--semantic] [--ablation]
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import yaml
from ablations import with_weights
from conversations import Memory, Question, read_conversations, write_store
from report import print_header, print_row

from memhelper import Memhelper

CODING_NOTES = Path(__file__).parent.parent / "tests" / "ranking" / "coding_notes.yaml"
TOP = 10
ABLATIONS = {
    "without longer forms and typos": {"guess": 0},
    "without phrases": {"phrase": 0},
    "without titles": {"title": 0},
    "without dates": {"date": 0},
    "without links": {"link": 0, "second_link": 0},
    "without second links": {"second_link": 0},
    "without sources": {"source": 0},
    "without degree and recency": {"degree": 0, "recency": 0},
    "without pruning": {"pool": 10**9, "nearest": 10**9, "max_words": 10**4},
}

Found = list[frozenset[str]]  # the evidence that each result stands for


class Store(NamedTuple):
    memory: Memhelper
    evidence: dict[str, frozenset[str]]  # by slug
    questions: list[Question]


class Column(NamedTuple):
    name: str
    stores: list[Store]
    score: Callable[[Found, Question], float]


def index_columns(locomo: Path, scratch: str, semantic: bool) -> list[Column]:
    """Index each conversation as a store of turns and as a store of facts, and the coding notes."""

    def indexed(memories: list[Memory], questions: list[Question]) -> Store:
        root = Path(tempfile.mkdtemp(dir=scratch))
        memory = Memhelper(write_store(root, memories, f"semantic: {semantic}"))
        memory.work()
        return Store(memory, {each.slug: each.evidence for each in memories}, questions)

    conversations = read_conversations(locomo)
    return [
        Column("linked chat turns", [indexed(each.turns, each.questions) for each in conversations], recall),
        Column("distilled facts", [indexed(each.facts, each.questions) for each in conversations], recall),
        Column("coding notes", [indexed(*coding_notes())], reciprocal_rank),
    ]


def coding_notes() -> tuple[list[Memory], list[Question]]:
    """Return the notes, and those of their questions that have an answer."""
    notes = yaml.safe_load(CODING_NOTES.read_bytes())
    memories = []
    for slug, (description, body, source) in notes["memories"].items():
        memories.append(Memory(slug, description, body, source, "2026-01-01", frozenset([slug])))
    questions = []
    for group in notes["questions"].values():
        questions += [Question(text, frozenset(slugs)) for text, slugs in group.items() if slugs]
    return memories, questions


def measure(column: Column) -> str:
    scores = []
    for store in column.stores:
        for question in store.questions:
            facts = store.memory.grab(question.text, TOP)[:TOP]
            found = [store.evidence[fact["slug"]] for fact in facts]
            scores.append(column.score(found, question))
    return f"{mean(scores):.3f}"


def recall(found: Found, question: Question) -> float:
    covered = frozenset().union(*found)
    return len(question.evidence & covered) / len(question.evidence)


def reciprocal_rank(found: Found, question: Question) -> float:
    for place, evidence in enumerate(found, 1):
        if evidence & question.evidence:
            return 1 / place
    return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--semantic", action="store_true", help="with local embeddings")
    parser.add_argument("--ablation", action="store_true", help="also without each signal in turn")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        columns = index_columns(arguments.locomo, scratch, arguments.semantic)
        print_header("", [column.name for column in columns])
        print_row("all signals", map(measure, columns))
        if not arguments.ablation:
            return
        for name, weights in ABLATIONS.items():
            with with_weights(**weights):
                print_row(name, map(measure, columns))


if __name__ == "__main__":
    main()
