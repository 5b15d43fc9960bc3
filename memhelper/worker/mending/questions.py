"""Puts cases together into requests for the model."""

from collections.abc import Iterator, Sequence

from memhelper.config import Config
from memhelper.llm.model import ModelRequest
from memhelper.model.entry import Entry
from memhelper.redact import redact
from memhelper.worker.curation.actions import object_schema
from memhelper.worker.curation.prompting import element, free_tag, instructions
from memhelper.worker.mending.answers import Answers
from memhelper.worker.mending.cases import Case

_MAX_CASES = 16
_MAX_CHARACTERS = 40_000
_MAX_MEMORY_CHARACTERS = 6000
_MAX_CHANGES = 4  # of one memory

_TEXT = {"type": "string"}
_VERDICT = object_schema(
    {
        "slug": _TEXT,
        "reason": _TEXT,
        "verdict": {"type": "string", "enum": ["holds", "wrong", "unsure"]},
        "quote": _TEXT,
        "description": _TEXT,
        "content": _TEXT,
    }
)
_SCHEMA = object_schema({"verdicts": {"type": "array", "items": _VERDICT}})


def batches(cases: Sequence[Case], answers: Answers) -> Iterator[list[Case]]:
    """Divide the cases into calls, each within one scope. Those that have failed come last, in smaller calls."""
    groups: dict[tuple[int, str], list[Case]] = {}
    for case in sorted(cases, key=lambda case: case.changes[0].name):
        groups.setdefault((answers.attempts(case.key), case.entry.scope or ""), []).append(case)
    for (attempts, _), group in sorted(groups.items()):
        max_cases = max(_MAX_CASES // 4**attempts, 1)
        batch: list[Case] = []
        for case in group:
            if batch and (len(batch) == max_cases or _size_of([*batch, case]) > _MAX_CHARACTERS):
                yield batch
                batch = []
            batch.append(case)
        yield batch


def mend_request(config: Config, cases: Sequence[Case]) -> ModelRequest:
    """Show each change once, and then the memories that they bear on."""
    numbers: dict[tuple[str, str], str] = {}
    changes = []
    memories = []
    for case in cases:
        own_numbers = []
        for change in case.changes[:_MAX_CHANGES]:
            identity = (change.name, change.text)
            if identity not in numbers:
                numbers[identity] = str(len(numbers) + 1)
                attributes = {"id": numbers[identity], "of": change.name, "cut": "yes" if change.is_cut else None}
                text = redact(change.text, config.redact)  # an old quote may predate a rule of redaction
                changes.append(element(free_tag("change", text), attributes, text, config))
            own_numbers.append(numbers[identity])
        memories.append(_show_memory(config, case.entry, own_numbers))
    prompt = "\n".join(["Changes:", *changes, "", "Memories:", *memories])
    return ModelRequest("mend", instructions("mend"), prompt, _SCHEMA)


def is_shown_in_full(case: Case) -> bool:
    """Whether the model sees enough of the case to clear the memory or to rewrite it."""
    if len(case.entry.text) > _MAX_MEMORY_CHARACTERS or len(case.changes) > _MAX_CHANGES:
        return False
    return not any(change.is_cut for change in case.changes)


def _show_memory(config: Config, entry: Entry, change_numbers: list[str]) -> str:
    text = redact(entry.body, config.redact)[:_MAX_MEMORY_CHARACTERS]
    attributes = {
        "slug": entry.slug,
        "kind": entry.kind,
        "description": entry.description,
        "changes": " ".join(change_numbers),
    }
    return element(free_tag("memory", text), attributes, text, config)


def _size_of(cases: Sequence[Case]) -> int:
    changes = {change.text for case in cases for change in case.changes[:_MAX_CHANGES]}
    memories = [case.entry.text[:_MAX_MEMORY_CHARACTERS] for case in cases]
    return sum(len(text) for text in (*changes, *memories))
