"""Asks a model, hunk by hunk, whether a diff contradicts an entry. It sees little, and nothing unredacted."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.resources import files
from itertools import islice
from typing import Annotated, Literal, NamedTuple

import msgspec

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.parse import Hunk
from memhelper.config import Config
from memhelper.guard.judge_calls import ask_within_budget
from memhelper.guard.private_lines import public_hunks
from memhelper.llm.model import ModelError, ModelRequest, ModelUnavailableError
from memhelper.llm.providers import open_model
from memhelper.model.entry import Entry
from memhelper.recall.excerpts import cut
from memhelper.redact import redact
from memhelper.text import count_tokens, one_line

MAX_CALLS = 12
_HUNK_TOKENS = 440
_DECISION_TOKENS = 330
_DECISIONS_A_CALL = 3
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
    """A place that the judge holds to go against an entry."""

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
    """One question to the judge."""

    path: str
    line: int
    entries: Sequence[Entry]
    prompt: str


def judge(config: Config, governed: Sequence[tuple[ChangedFile, list[Entry]]]) -> tuple[list[Contradiction], list[str]]:
    """Return the contradictions, and warnings about all that the judge left open."""
    system = (files(__package__) / "judge.txt").read_text(encoding="utf-8")
    found: list[Contradiction] = []
    doubts: list[str] = []
    cases = _all_cases(config, governed, doubts)
    with closing(open_model(config)) as model:
        for case in islice(cases, MAX_CALLS):
            place = f"{case.path}:{case.line}"
            try:
                reply = ask_within_budget(config, model, ModelRequest("judge", system, case.prompt, _SCHEMA))
                answer = msgspec.convert(reply.data, _Answer)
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
    rest = next(cases, None)
    if rest:
        doubts.append(f"The judge did not read the change from {rest.path}:{rest.line} on. Check it in smaller parts.")
    return found, doubts


def _all_cases(
    config: Config, governed: Sequence[tuple[ChangedFile, list[Entry]]], doubts: list[str]
) -> Iterator[_Case]:
    """Yield the questions to ask, and add to `doubts` each file that may not be shown."""
    for change, entries in governed:
        if not entries:
            continue
        hunks = public_hunks(change, config.redact)
        if hunks is None:
            path = one_line(change.diff.path)
            doubts.append(f"The judge did not read {path}, since it cannot be told which of its lines are private.")
            continue
        for hunk in hunks:
            yield from _cases(config, change.diff.path, hunk, entries)


def _cases(config: Config, path: str, hunk: Hunk, entries: list[Entry]) -> Iterator[_Case]:
    """Pair each piece of a hunk with each small group of entries."""
    added_lines = (number for number, _ in hunk.changed("+"))
    line = next(added_lines, hunk.new_start + 1)
    for piece in _pieces(redact("\n".join(hunk.lines), config.redact)):
        for start in range(0, len(entries), _DECISIONS_A_CALL):
            group = entries[start : start + _DECISIONS_A_CALL]
            tokens_each = _DECISION_TOKENS // len(group)
            decisions = "\n".join(_decision(config, entry, tokens_each) for entry in group)
            prompt = f"Decisions:\n{decisions}\n\nChange to {one_line(path, 80)}:\n{piece}"
            yield _Case(path, line, group, prompt)


def _decision(config: Config, entry: Entry, tokens: int) -> str:
    words = " ".join(redact(f"{entry.description}\n{entry.body}", config.redact).split())
    return f"- {entry.slug}: {cut(words, tokens - count_tokens(entry.slug))}"


def _pieces(hunk: str) -> Iterator[str]:
    """Divide a hunk between its lines into pieces that fit one question."""
    piece: list[str] = []
    for line in (cut(line, _HUNK_TOKENS // 2) for line in hunk.split("\n")):
        if count_tokens("\n".join([*piece, line])) > _HUNK_TOKENS:
            yield "\n".join(piece)
            piece = []
        piece.append(line)
    yield "\n".join(piece)
