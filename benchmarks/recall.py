"""Ranking quality: evidence recall at 10 on LoCoMo, and mean reciprocal rank on the coding notes.

python benchmarks/recall.py locomo10.json [--semantic] [--ablation]
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import yaml
from conversations import Memory, Question, read_conversations, write_store

from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.index.backend import open_reader
from memhelper.index.catalog import View
from memhelper.recall import pipeline
from memhelper.recall import question as asking
from memhelper.recall.question import Weights

CODING_NOTES = Path(__file__).parent.parent / "tests" / "ranking" / "coding_notes.yaml"
TOP = 10
ABLATIONS = {
    "kindred words and typos": {"guess": 0},
    "phrases": {"phrase": 0},
    "titles": {"title": 0},
    "dates": {"date": 0},
    "links": {"link": 0, "second_link": 0},
    "second links": {"second_link": 0},
    "sources": {"source": 0},
    "degree and recency": {"degree": 0, "recency": 0},
}

Ask = Callable[[str], list[str]]


class Store(NamedTuple):
    config: Path
    evidence: dict[str, frozenset[str]]  # by slug
    questions: list[Question]


def report(locomo: Path, semantic: bool, ablation: bool) -> None:
    with indexed_stores(locomo, semantic) as stores:
        print(f"\n| {'semantic' if semantic else 'default'} | chat turns | distilled facts | coding notes |")
        print("|---|---|---|---|")
        print(row("all signals", stores, by_grab), flush=True)
        for name, without in ABLATIONS.items() if ablation else ():
            print(row(f"without {name}", stores, partial(by_weights, Weights(**without))), flush=True)
        kept = [mean(kept_by_pruning(s.config, [q.text for q in s.questions]) for s in group) for group in stores]
        print(f"| share of the top ten kept by pruning | {' | '.join(f'{share:.3f}' for share in kept)} |")


@contextmanager
def indexed_stores(locomo: Path, semantic: bool) -> Iterator[list[list[Store]]]:
    """Each conversation as a store of turns and as a store of facts, and the coding notes."""
    with tempfile.TemporaryDirectory() as scratch:

        def indexed(memories: list[Memory], questions: list[Question]) -> Store:
            config = write_store(Path(tempfile.mkdtemp(dir=scratch)), memories, f"semantic: {semantic}")
            Memhelper(config).work()
            return Store(config, {memory.slug: memory.evidence for memory in memories}, questions)

        conversations = read_conversations(locomo)
        yield [
            [indexed(each.turns, each.questions) for each in conversations],
            [indexed(each.facts, each.questions) for each in conversations],
            [indexed(*coding_notes())],
        ]


def coding_notes() -> tuple[list[Memory], list[Question]]:
    notes = yaml.safe_load(CODING_NOTES.read_bytes())
    memories = [Memory(slug, *note, "2026-01-01", frozenset([slug])) for slug, note in notes["memories"].items()]
    asked = [pair for group in notes["questions"].values() for pair in group.items()]
    return memories, [Question(text, frozenset(slugs)) for text, slugs in asked if slugs]


def row(name: str, stores: list[list[Store]], asker: Callable[[Path], Ask]) -> str:
    cells = [
        mean(measure(found, question) for store in group for found, question in answers(store, asker(store.config)))
        for group, measure in zip(stores, (recall, recall, reciprocal_rank), strict=True)
    ]
    return f"| {name} | {' | '.join(f'{cell:.3f}' for cell in cells)} |"


def answers(store: Store, ask: Ask) -> Iterator[tuple[list[frozenset[str]], Question]]:
    return (([store.evidence[slug] for slug in ask(question.text)[:TOP]], question) for question in store.questions)


def recall(found: list[frozenset[str]], question: Question) -> float:
    return len(question.evidence & frozenset().union(*found)) / len(question.evidence)


def reciprocal_rank(found: list[frozenset[str]], question: Question) -> float:
    return next((1 / place for place, evidence in enumerate(found, 1) if evidence & question.evidence), 0)


def kept_by_pruning(config: Path, questions: list[str]) -> float:
    """The share of the top ten that is the same when every match is scored in full."""
    pruned, whole = (
        by_weights(Weights(), config),
        by_weights(Weights(pool=10**9, nearest=10**9, max_words=10**4), config),
    )
    tops = [(set(pruned(text)[:TOP]), set(whole(text)[:TOP])) for text in questions]
    return sum(len(ours & all) for ours, all in tops) / sum(len(all) for _, all in tops)


def by_grab(config: Path) -> Ask:
    memory = Memhelper(config)
    return lambda text: [fact["slug"] for fact in memory.grab(text, TOP)]


def by_weights(weights: Weights, config: Path) -> Ask:
    reader = open_reader(load_config(config))

    def ask(text: str) -> list[str]:
        asked = asking.Question(text, View(), TOP, preset=weights)
        return [fact["slug"] for fact in pipeline.grab(reader, asked)]

    return ask


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("locomo", type=Path)
    parser.add_argument("--semantic", action="store_true", help="with local embeddings")
    parser.add_argument("--ablation", action="store_true", help="also without each signal in turn")
    report(**vars(parser.parse_args()))
