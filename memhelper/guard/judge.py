"""The opt-in model that reads a diff hunk by hunk. It sees little, and nothing unredacted."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.resources import files
from itertools import islice
from typing import Annotated, Literal, NamedTuple

import msgspec

from memhelper.code.diffs.changes import ChangedFile
from memhelper.config import Config
from memhelper.llm.model import ModelError, ModelRequest, ModelUnavailableError
from memhelper.llm.providers import open_model
from memhelper.model.entry import Entry
from memhelper.recall.budget import shorten
from memhelper.redact import redact
from memhelper.text import count_tokens, one_line

MAX_CALLS = 12
_HUNK_TOKENS, _DECISION_TOKENS, _DECISIONS_A_CALL = 440, 330, 3
_SCHEMA = {
    "type": "object",
    "properties": {
        "verdict": {"type": "string", "enum": ["contradiction", "compatible", "unsure"]},
        "slug": {"type": ["string", "null"]},
        "confidence": {"type": "number"},
        "reason": {"type": "string"},
    },
    "required": ["verdict", "slug", "confidence", "reason"],
    "additionalProperties": False,
}


class Contradiction(NamedTuple):
    entry: Entry
    path: str
    line: int
    confidence: float
    reason: str


class _Answer(msgspec.Struct):
    verdict: Literal["contradiction", "compatible", "unsure"]
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)]
    slug: str | None = None
    reason: str | None = None


class _Case(NamedTuple):
    path: str
    line: int
    entries: Sequence[Entry]
    prompt: str


def judge(config: Config, governed: Sequence[tuple[ChangedFile, list[Entry]]]) -> tuple[list[Contradiction], list[str]]:
    """The contradictions, and warnings about all that the judge left open."""
    system = (files(__package__) / "judge.txt").read_text(encoding="utf-8")
    cases = (case for change, entries in governed if entries for case in _cases(config, change, entries))
    found, doubts = [], []
    with closing(open_model(config)) as model:
        for case in islice(cases, MAX_CALLS):
            place = f"{case.path}:{case.line}"
            try:
                answer = msgspec.convert(model.ask(ModelRequest("judge", system, case.prompt, _SCHEMA)).data, _Answer)
            except (ModelError, msgspec.ValidationError) as error:
                doubts.append(f"The judge failed on {place}: {one_line(redact(str(error)))}")
                if isinstance(error, ModelUnavailableError):
                    break
                continue
            cited = next((entry for entry in case.entries if entry.slug == answer.slug), None)
            reason = one_line(redact(answer.reason or "", config.redact), 300)
            if answer.verdict == "contradiction" and cited:
                found.append(Contradiction(cited, case.path, case.line, answer.confidence, reason))
            elif answer.verdict == "contradiction":
                doubts.append(f"The judge objects to {place}, but cites no entry that it was shown: {reason}")
            elif answer.verdict == "unsure":
                doubts.append(f"The judge is unsure about {place}: {reason}")
    if rest := next(cases, None):
        doubts.append(f"The judge did not read the change from {rest.path}:{rest.line} on. Check it in smaller parts.")
    return found, doubts


def _cases(config: Config, change: ChangedFile, entries: list[Entry]) -> Iterator[_Case]:
    path = change.diff.path
    for hunk in change.diff.hunks:
        line = next(hunk.changed("+"), (hunk.new_start + 1, ""))[0]
        for piece in _pieces(redact("\n".join(hunk.lines), config.redact)):
            for at in range(0, len(entries), _DECISIONS_A_CALL):
                some = entries[at : at + _DECISIONS_A_CALL]
                decisions = "\n".join(_decision(config, entry, _DECISION_TOKENS // len(some)) for entry in some)
                yield _Case(path, line, some, f"Decisions:\n{decisions}\n\nChange to {one_line(path, 80)}:\n{piece}")


def _decision(config: Config, entry: Entry, tokens: int) -> str:
    words = " ".join(redact(f"{entry.description}\n{entry.body}", config.redact).split())
    return f"- {entry.slug}: {shorten(words, tokens - count_tokens(entry.slug))}"


def _pieces(hunk: str) -> Iterator[str]:
    piece: list[str] = []
    for line in (shorten(line, _HUNK_TOKENS // 2) for line in hunk.split("\n")):
        if count_tokens("\n".join([*piece, line])) > _HUNK_TOKENS:
            yield "\n".join(piece)
            piece = []
        piece.append(line)
    yield "\n".join(piece)
