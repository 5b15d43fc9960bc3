"""What an import carries, and the export file: JSON Lines, a heading and then one record a line."""

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from msgspec import Struct

from memhelper.model.event import Event

FORMAT, VERSION = "memhelper-export", 1


class Label(Struct, frozen=True):
    """How a note is known again, also by the notes that link to it."""

    key: str  # a hash of its file and its place there
    slug: str  # the one that it would like
    description: str


class Note(Struct, frozen=True, omit_defaults=True):
    """A section, rule, memory or entity of another tool."""

    label: Label
    source: str
    body: str
    kind: str | None = None
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    pinned: bool = False
    updated: str | None = None
    links: dict[str, list[Label]] = {}


class ExportHeader(Struct, frozen=True):
    """The first line of an export."""

    format: str
    version: int
    scope: str | None
    store: str  # tells a later export of the same folder from that of another
    records: int  # so that a file that was cut short is noticed


class Record(Struct, frozen=True, omit_defaults=True, kw_only=True, tag_field="type"):
    """A file's bytes are `text` where they are UTF-8, so that an export can be read and searched."""

    text: str | None = None
    base64: str | None = None

    @property
    def data(self) -> bytes | None:
        if self.base64 is not None:
            return b64decode(self.base64, validate=True)
        return None if self.text is None else self.text.encode()


class EntryRecord(Record, frozen=True, tag="entry"):
    path: str  # below the scope's folder
    slug: str
    modified: float | None = None  # the file's time, which stands in for a missing `updated`
    earlier: tuple[str, ...] = ()  # the revisions that this one grew out of; worked out on import


class HistoryRecord(Record, frozen=True, tag="history"):
    event: Event  # with no scope, and its path below the scope's folder


def content_fields(data: bytes | None) -> dict[str, Any]:
    """`text` and `base64` for a record with these bytes."""
    with suppress(UnicodeDecodeError):
        return {"text": None if data is None else data.decode(), "base64": None}
    return {"text": None, "base64": b64encode(data or b"").decode()}
