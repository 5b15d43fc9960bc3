"""The named values of a row or record: as text, and the time that they give."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time
from functools import lru_cache

from memhelper.model.dates import read_time, stamp
from memhelper.redact.fields import redact_fields
from memhelper.sources.epochs import as_number, fitting_epochs
from memhelper.text import decode

# When the row was written, best first. A due date or a birthday is not that.
_TIME_NAMES = tuple(
    re.compile(pattern)
    for pattern in (
        r"(date)?(created?|creation|sent|posted|inserted|written|recorded|logged|added)(at|on|time|date|ts)?(ms|utc)?",
        r"(timestamp|datetime|ts|date|datum|zeitstempel|erstelltam)(ms|utc)?",
        r"time|at|when|(message|event|post|entry)(date|time|timestamp)|(published|received|occurred)(at|on)?",
        r"(date|last)?(updated?|modified|changed|edited)(at|on|time|date|ts)?(ms|utc)?",
    )
)
_TRUTHS = {
    **dict.fromkeys(("1", "1.0", "\x01", "t", "true", "y", "yes"), True),
    **dict.fromkeys(("0", "0.0", "\x00", "f", "false", "n", "no"), False),
}


def words_of(name: str) -> list[str]:
    """The lower-case words of snake_case, camelCase and the like."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower())


@lru_cache(maxsize=256)
def time_fields(names: tuple[str, ...]) -> tuple[str, ...]:
    """The names that plainly hold a row's own time, best first."""
    return tuple(name for pattern in _TIME_NAMES for name in names if pattern.fullmatch("".join(words_of(name))))


def is_time_of_change(name: str) -> bool:
    """Whether the name says when a row was last changed, as `updated_at` does."""
    return bool(_TIME_NAMES[-1].fullmatch("".join(words_of(name))))


def first_time(values: Iterable[object]) -> str | None:
    """The first clear moment among dates, texts and epoch numbers, in ISO form."""
    for value in values:
        moment = moment_of(value)
        if moment:
            return stamp(moment)
    return None


def moment_of(value: object) -> datetime | None:
    """The moment that a value names by itself, if that is clear."""
    text = text_of(value)
    number = as_number(text)
    if number:
        epochs = fitting_epochs([number])
        if len(epochs) == 1:
            return epochs[0].moment(number)
    if 0 < len(text) < 80:
        with suppress(ValueError):
            return read_time(text)
    return None


def text_of(value: object) -> str:
    """A value as a person would read it. Null and binary data are empty."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bytes | memoryview):
        text = decode(bytes(value))
        if looks_binary(text):
            return ""
        return text
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return value.date().isoformat()
    if isinstance(value, date):
        return value.isoformat()
    return str(value)


def truth_of(value: object) -> bool | None:
    """A flag's value, however a database or a file spells it. None if it is null or no flag."""
    if isinstance(value, bytes):  # MySQL's BIT
        value = value.decode("latin-1")
    return _TRUTHS.get(text_of(value).strip().lower())


def looks_binary(text: str) -> bool:
    sample = text[:4096].rstrip("\0")
    return len(re.findall("[\0-\x08\x0e-\x19\x1c-\x1f]", sample)) > max(1, len(sample) / 50)


def lines_of(fields: Iterable[tuple[str, object]], under: str = "") -> str:
    """A "name: value" line for each value that is not empty, without secrets. `under` is the fields' outer key."""
    texts = redact_fields([(name, text_of(value).strip()) for name, value in fields], under)
    return "\n".join(f"{name}: {text}" if name else text for name, text in texts if text)
