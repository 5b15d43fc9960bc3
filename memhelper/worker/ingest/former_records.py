"""Tells which turns of a chat file the first release distilled, although it read them as records.

A log that has grown since, or an export that was replaced by a newer one, then costs only what is new.
"""

from collections import Counter
from collections.abc import Iterable

from memhelper.model import dates
from memhelper.model.entry import fingerprint
from memhelper.model.wording import wording
from memhelper.sources.model import Content, Part
from memhelper.worker.write.ledger import PendingPart


def record_digests(content: Content) -> list[str]:
    """Return the digests that the first release would give the file as it is now."""
    return [_digest_of(record) for record in _records(content)]


def distilled_as_records(content: Content, parts: list[PendingPart], digests: Iterable[str]) -> list[str]:
    """Return the keys of the turns that stood in distilled records. `digests` has one for each of those."""
    left = Counter(digests)
    if not left:
        return []
    distilled = []
    new_times = set()
    for record in _records(content):
        if left[_digest_of(record)] > 0:
            left[_digest_of(record)] -= 1
            distilled.append(record)
        else:
            new_times.add(record.time)

    lines = _lines_of(distilled)
    records_at = Counter(record.time for record in distilled if record.time not in new_times)
    turns = sorted((part for part in parts if part.conversation), key=lambda turn: dates.seconds(turn.time) or 0)
    turns_at = Counter(time for time, _, _ in {(turn.time, turn.conversation, turn.order) for turn in turns})
    keys = []
    for turn in turns:
        said = Counter(wording(line) for line in turn.said.splitlines() if wording(line).strip())
        has_same_lines = all(lines[line] >= count for line, count in said.items())
        has_same_time = turns_at[turn.time] <= records_at[turn.time]  # for a turn whose markup is now spelled out
        if has_same_lines or has_same_time:
            lines.subtract(said)  # so that an old "Yes" does not stand for a later one too
            keys.append(turn.key)
    return keys


def _records(content: Content) -> tuple[Part, ...]:
    if content.first_reading is None:
        return ()
    return content.first_reading()


def _digest_of(record: Part) -> str:
    return fingerprint("\n".join((*record.headings, record.text)))


def _lines_of(records: list[Part]) -> Counter[str]:
    """Count the wording of each line, with and without the name of a field before it."""
    lines = Counter[str]()
    for record in records:
        for line in record.text.splitlines():
            lines.update({wording(line), wording(line.partition(": ")[2])})
    return lines
