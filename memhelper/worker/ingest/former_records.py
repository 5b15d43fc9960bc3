"""Tells which turns of a chat file the first release distilled, although it read them as records.

A log that has grown since, or an export that was replaced by a newer one, then costs only what is new.
"""

from collections import Counter
from collections.abc import Set

from memhelper.model import dates
from memhelper.model.entry import fingerprint
from memhelper.model.wording import wording
from memhelper.sources.model import Content
from memhelper.worker.write.ledger import PendingPart


def distilled_as_records(content: Content, parts: list[PendingPart], digests: Set[str]) -> list[str]:
    """Return the keys of the turns all of whose lines stood in records with these digests."""
    if not digests or content.first_reading is None:
        return []
    lines = Counter[str]()
    for record in content.first_reading():
        if fingerprint("\n".join((*record.headings, record.text))) in digests:
            for line in record.text.splitlines():
                without_field_name = line.partition(": ")[2]
                lines.update({wording(line), wording(without_field_name)})
    keys = []
    for part in sorted(parts, key=lambda part: dates.seconds(part.time) or 0):
        said = Counter(wording(line) for line in part.said.splitlines() if wording(line).strip())
        if part.conversation and all(lines[line] >= count for line, count in said.items()):
            lines.subtract(said)  # so that an old "Yes" does not stand for a later one too
            keys.append(part.key)
    return keys
