"""Reads one side of a merge, with its private spans."""

from typing import Any, NamedTuple

from memhelper.model.entry import Entry, fingerprint
from memhelper.store.format.fences import split
from memhelper.store.format.frontmatter import find_frontmatter
from memhelper.store.format.header import mended
from memhelper.store.format.parse import parse_entry
from memhelper.text import decode_as_saved


class Version(NamedTuple):
    """An entry's file as one commit has it. The base of two new files is empty."""

    data: bytes
    header: str  # the lines between the fences, as valid YAML
    fields: dict[str, Any]  # by `field_name`
    body: str
    entry: Entry

    @property
    def is_by_model(self) -> bool:
        """Whether a model wrote the body, and no person has changed it."""
        return self.entry.model_body_hash == fingerprint(self.body)

    @property
    def is_copy(self) -> bool:
        return self.entry.copied_body_hash == fingerprint(self.body)


def read_version(data: bytes) -> Version | None:
    """Return None for a file that is only partly readable, since a rewrite could lose some of it."""
    entry = parse_entry(data, "entry.md", None, 0)
    if entry.damaged:
        return None
    saved = decode_as_saved(data)
    text = saved.normalized()
    header, body = split(text)
    if header.unclear or saved.may_be_misread:
        return None
    found = find_frontmatter(text)
    header_text = ""
    if found and body != text:
        header_text = mended(found.header)
    return Version(data, header_text, header.fields, body.strip("\n").rstrip(), entry)
