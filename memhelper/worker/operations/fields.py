"""Checks the values in a request, and brings them into the form in which they are stored."""

import re
from datetime import datetime

from memhelper.model import dates
from memhelper.model.entry import Rule
from memhelper.model.work import NEXT_STATUS
from memhelper.store.block import strip_blocks
from memhelper.text import did_you_mean, one_line
from memhelper.worker.write.changes import Refusal


def content(text: str) -> str:
    if not (own := strip_blocks(text).strip()):
        raise Refusal("content is empty, or holds only injected memory.")
    return own


def rules(given: tuple[Rule, ...]) -> tuple[Rule, ...]:
    if any(bool(rule.forbid) == bool(rule.require) for rule in given):
        raise Refusal("Each rule needs either forbid or require, with the text to look for.")
    if any("[REDACTED:" in (rule.forbid or rule.require or "") for rule in given):
        raise Refusal("A rule's text looks like a secret, and could never match once redacted. Use a part of it.")
    return given


def status(word: str) -> str:
    known = word.lower().replace("-", "_").replace(" ", "_")
    if known not in NEXT_STATUS:
        raise Refusal(f"There is no status '{word}'. {did_you_mean(known, list(NEXT_STATUS))}")
    return known


def tags(given: tuple[str, ...]) -> list[str]:
    each = (tag.strip().lstrip("#").lower() for text in given for tag in re.split("[,;]", text))
    return list(dict.fromkeys(filter(None, each)))


def last_day(text: str | None) -> str | None:
    return time("valid_until", text).date().isoformat() if text else None


def time(name: str, text: str) -> datetime:
    try:
        return dates.read_time(text)
    except ValueError as error:
        raise Refusal(f"{name} '{one_line(text, 40)}' {error}. Write it as YYYY-MM-DD.") from None
