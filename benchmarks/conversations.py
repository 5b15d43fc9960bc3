"""Reads a LoCoMo file (locomo10.json, which you download) as memories and questions with known evidence."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

_UNANSWERABLE = 5  # LoCoMo's category for trick questions


class Memory(NamedTuple):
    slug: str
    description: str
    body: str
    source: str | None
    written: str
    evidence: frozenset[str] = frozenset()  # the chat turns that it stands for
    links: tuple[str, ...] = ()

    def markdown(self) -> str:
        lines = ["---", f"name: {self.slug}", f"description: {json.dumps(self.description, ensure_ascii=False)}"]
        lines.append("metadata:")
        if self.source:
            lines.append(f"  sources: ['{self.source}']")
        lines += [f"  created: '{self.written}'", f"  updated: '{self.written}'", "---"]
        links = " ".join(f"[[{link}]]" for link in self.links)
        return "\n".join([*lines, "", self.body, "", links])


class Question(NamedTuple):
    text: str
    evidence: frozenset[str]


class Conversation(NamedTuple):
    turns: list[Memory]  # each links to the one before it
    facts: list[Memory]  # the observations that come with the data set; no links
    questions: list[Question]


def read_conversations(file: Path) -> list[Conversation]:
    return [_conversation(sample) for sample in json.loads(file.read_bytes())]


def facts_as_actions(conversation: Conversation) -> list[dict]:
    """Return the conversation's facts as a model would propose them, each quoting its first turn."""
    actions = []
    for fact in conversation.facts:
        cited = [turn for turn in conversation.turns if turn.evidence & fact.evidence]
        if cited:
            fields = {"slug": fact.slug, "description": fact.description, "content": fact.body}
            actions.append({"action": "add", **fields, "quote": cited[0].body})
    return actions


def write_store(root: Path, memories: list[Memory], settings: str = "") -> Path:
    """Write the memories and a config, and return the config's path."""
    folder = root / "memory"
    folder.mkdir(parents=True, exist_ok=True)
    for memory in memories:
        (folder / f"{memory.slug}.md").write_text(memory.markdown(), encoding="utf-8")
    config = root / "memhelper.yaml"
    config.write_text(f"output: memory\n{settings}\n")
    return config


def _conversation(sample: dict) -> Conversation:
    chat = sample["conversation"]
    sessions = [key for key in chat if re.fullmatch(r"session_\d+", key)]
    turns = []
    facts = []
    for session in sessions:
        source = f"attached:{session}"
        began = datetime.strptime(chat[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
        written = began.replace(tzinfo=UTC).isoformat()
        links = ()
        for turn in chat[session]:
            slug = f"t{len(turns)}"
            turns.append(Memory(slug, turn["speaker"], _text(turn), source, written, _ids(turn["dia_id"]), links))
            links = (slug,)
        for speaker, observations in sample["observation"].get(f"{session}_observation", {}).items():
            for text, *cited in observations:
                facts.append(Memory(f"o{len(facts)}", speaker, text, source, written, _ids(cited)))
    return Conversation(turns, facts, _questions(sample))


def _text(turn: dict) -> str:
    text = turn["text"].strip()
    caption = turn.get("blip_caption")
    if caption:
        return f"{text} (photo: {caption})"
    return text


def _questions(sample: dict) -> list[Question]:
    questions = []
    for asked in sample["qa"]:
        evidence = _ids(asked["evidence"])
        if evidence and asked["category"] != _UNANSWERABLE:
            questions.append(Question(asked["question"], evidence))
    return questions


def _ids(cited: object) -> frozenset[str]:
    """Find the ids of turns, which the data set writes as lists, nested lists or one string."""
    return frozenset(re.findall(r"D\d+:\d+", repr(cited)))
