"""Reads sets of notes with questions, from LoCoMo or from a JSON file that may be gzipped. The file looks like this:

{"name": "handbook", "stores": [{
    "notes": [{"id": "leave.md", "title": "Leave", "text": "You get 25 days a year. Ask your manager first."}],
    "questions": [{"text": "How much leave do I get?", "relevant": ["leave.md"], "answer": "You get 25 days a year."}]
}]}

`answer` is optional, and quotes the note.
"""

import gzip
import json
from pathlib import Path
from typing import NamedTuple

from conversations import Memory, Question, read_conversations

_UNDATED = "2026-01-01"


class LabelledQuestion(NamedTuple):
    text: str
    relevant: frozenset[str]  # slugs
    answer: str = ""


class Store(NamedTuple):
    notes: list[Memory]
    questions: list[LabelledQuestion]


class NoteSet(NamedTuple):
    name: str
    file: Path
    stores: list[Store]


def read_set(file: Path) -> NoteSet:
    data = file.read_bytes()
    if file.suffix == ".gz":
        data = gzip.decompress(data)
    described = json.loads(data)
    return NoteSet(described["name"], file, [_described_store(store) for store in described["stores"]])


def read_locomo_sets(file: Path) -> list[NoteSet]:
    """Return the conversations twice: with their turns as notes, and with their distilled facts."""
    conversations = read_conversations(file)
    turns = [_chat_store(each.turns, each.questions) for each in conversations]
    facts = [_chat_store(each.facts, each.questions) for each in conversations]
    return [NoteSet("locomo-turns", file, turns), NoteSet("locomo-facts", file, facts)]


def _described_store(store: dict) -> Store:
    # A note's id is often a telling file name. It is replaced, so that both rankers see the same words.
    slugs = {note["id"]: f"n{number}" for number, note in enumerate(store["notes"])}
    notes = [Memory(slugs[note["id"]], note["title"], note["text"], None, _UNDATED) for note in store["notes"]]
    questions = []
    for question in store["questions"]:
        relevant = frozenset(slugs[name] for name in question["relevant"])
        questions.append(LabelledQuestion(question["text"], relevant, question.get("answer", "")))
    return Store(notes, questions)


def _chat_store(memories: list[Memory], asked: list[Question]) -> Store:
    notes = [memory._replace(links=()) for memory in memories]
    questions = []
    for question in asked:
        relevant = frozenset(note.slug for note in notes if note.evidence & question.evidence)
        if relevant:
            questions.append(LabelledQuestion(question.text, relevant))
    return Store(notes, questions)
