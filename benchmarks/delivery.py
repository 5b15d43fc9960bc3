"""What reaches the prompt, on any sets of notes with questions. note_sets.py describes their format.

python benchmarks/delivery.py [SET.json...] [--locomo locomo10.json] [--ablation] [--config 'semantic: true']

recall, MRR   of the first ten results of grab; a plain FTS5 query's figure follows in brackets
delivered     the share of the relevant notes that inject shows in 6,000 bytes, with the answer's words if known
bytes         the mean size of the block
quiet         the share of the other files' questions that get no block
"""

import argparse
import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

from ablations import with_weights, without_entry_passages, without_judgement
from conversations import Memory, write_store
from note_sets import LabelledQuestion, NoteSet, Store, read_locomo_sets, read_set
from report import print_header, print_row
from wording import flattened, stretches, words_of

from memhelper import Memhelper
from memhelper.index.analysis.passages import MAX_UNCUT

BLOCK_BYTES = 6000
TOP = 10
UNRELATED_QUESTIONS = 120
NOTE_STRETCH = 8  # words in a row
ANSWER_STRETCH = 5
LONG_NOTES_SHARE = 0.1  # a set with fewer long notes says nothing about passages
COLUMNS = ("recall", "MRR", "delivered", "bytes", "quiet")

PASSAGE_ABLATIONS = {
    "ranked by the whole text": partial(with_weights, passage=0),
    "without passages": without_entry_passages,
}


class Ranked(NamedTuple):
    recall: float
    reciprocal_rank: float


class Figures(NamedTuple):
    recall: float
    mrr: float
    delivered: float
    block_bytes: float
    quiet: float | None  # None without unrelated questions


class IndexedStore(NamedTuple):
    store: Store
    memory: Memhelper


def report(note_set: NoteSet, unrelated: list[str], folder: Path, settings: str, ablation: bool) -> None:
    """Index the set's stores once, and print a row for the default and for each ablation."""
    indexed = []
    for number, store in enumerate(note_set.stores):
        root = folder / f"{note_set.name}-{number}"
        memory = Memhelper(write_store(root, store.notes, f"injection_max_bytes: {BLOCK_BYTES}\n{settings}"))
        memory.work()
        indexed.append(IndexedStore(store, memory))

    plain = [ranked for store in note_set.stores for ranked in rank_plainly(store)]
    cells = cells_of(measure(indexed, unrelated))
    cells[0] += f" ({mean(each.recall for each in plain):.3f})"
    cells[1] += f" ({mean(each.reciprocal_rank for each in plain):.3f})"
    print_row(note_set.name, cells)
    if not ablation:
        return

    ablations = {"without the judgement": without_judgement}
    if has_long_notes(note_set):
        ablations |= PASSAGE_ABLATIONS
    for name, turned_off in ablations.items():
        with turned_off():
            print_row(f"{note_set.name}, {name}", cells_of(measure(indexed, unrelated)))


def measure(indexed: list[IndexedStore], unrelated: list[str]) -> Figures:
    rankings = []
    delivered = []
    sizes = []
    silences = []
    for place, (store, memory) in enumerate(indexed):
        notes = {note.slug: note for note in store.notes}
        for question in store.questions:
            found = [fact["slug"] for fact in memory.grab(question.text, TOP)]
            rankings.append(score(found[:TOP], question))
            block = memory.inject(question.text)
            sizes.append(len(block.encode()))
            delivered.append(mean(is_shown(notes[slug], question.answer, block) for slug in question.relevant))
        for text in unrelated[place :: len(indexed)]:  # the stores share them out
            silences.append(memory.inject(text) == "")
    assert max(sizes) <= BLOCK_BYTES
    return Figures(
        recall=mean(each.recall for each in rankings),
        mrr=mean(each.reciprocal_rank for each in rankings),
        delivered=mean(delivered),
        block_bytes=mean(sizes),
        quiet=mean(silences) if silences else None,
    )


def score(found: list[str], question: LabelledQuestion) -> Ranked:
    places = [place for place, slug in enumerate(found, 1) if slug in question.relevant]
    if not places:
        return Ranked(0, 0)
    return Ranked(len(places) / len(question.relevant), 1 / places[0])


def is_shown(note: Memory, answer: str, block: str) -> bool:
    """Whether the block has the note's heading, and words of the answer or, if the note has none, of the note."""
    if not re.search(rf"(?m)^## {note.slug}\b", block):
        return False
    body = flattened(note.body)
    wanted = {stretch for stretch in stretches(answer, ANSWER_STRETCH) if stretch in body}
    if not wanted:
        wanted = stretches(note.body, NOTE_STRETCH)
    shown = flattened(block)
    return any(stretch in shown for stretch in wanted)


def rank_plainly(store: Store) -> Iterator[Ranked]:
    """Answer each question with one FTS5 query for any of its words, in bm25 order."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE plain USING fts5(slug UNINDEXED, title, body, tokenize = 'porter unicode61')")
        for note in store.notes:
            db.execute("INSERT INTO plain VALUES (?, ?, ?)", (note.slug, note.description, note.body))
        for question in store.questions:
            quoted = sorted(f'"{word}"' for word in set(words_of(question.text)))
            rows = db.execute(
                "SELECT slug FROM plain WHERE plain MATCH ? ORDER BY rank LIMIT ?", (" OR ".join(quoted), TOP)
            )
            yield score([slug for (slug,) in rows], question)


def unrelated_to(note_set: NoteSet, all_sets: list[NoteSet]) -> list[str]:
    """Draw the same number of questions from each of the other files."""
    by_file: dict[Path, set[str]] = {}
    for other in all_sets:
        if other.file != note_set.file:
            texts = by_file.setdefault(other.file, set())
            texts.update(question.text for store in other.stores for question in store.questions)
    drawn = []
    for texts in by_file.values():
        count = min(len(texts), UNRELATED_QUESTIONS // len(by_file))
        drawn += Random(1).sample(sorted(texts), count)
    return drawn


def has_long_notes(note_set: NoteSet) -> bool:
    is_long = [len(note.body) > MAX_UNCUT for store in note_set.stores for note in store.notes]
    return mean(is_long) >= LONG_NOTES_SHARE


def cells_of(figures: Figures) -> list[str]:
    quiet = ""
    if figures.quiet is not None:
        quiet = f"{figures.quiet:.3f}"
    shares = [f"{share:.3f}" for share in (figures.recall, figures.mrr, figures.delivered)]
    return [*shares, f"{figures.block_bytes:,.0f}", quiet]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", type=Path, help="each on a subject of its own")
    parser.add_argument("--locomo", type=Path, help="adds its turns and its facts as two sets")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="measure these sets; the others only lend questions")
    parser.add_argument("--ablation", action="store_true", help="also without passages and without the judgement")
    parser.add_argument("--config", default="", help="YAML that is added to each store's config")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the stores here, and reuse their indexes")
    arguments = parser.parse_args()

    all_sets = [read_set(file) for file in arguments.sets]
    if arguments.locomo:
        all_sets += read_locomo_sets(arguments.locomo)
    if not all_sets:
        parser.error("name at least one set, or pass --locomo")
    print_header("Set", COLUMNS)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        for note_set in all_sets:
            if not arguments.only or note_set.name in arguments.only:
                report(note_set, unrelated_to(note_set, all_sets), folder, arguments.config, arguments.ablation)


if __name__ == "__main__":
    main()
