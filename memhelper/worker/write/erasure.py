"""Describes what a purge takes out of the ledger and the index, beyond the files that it removes."""

import re

from msgspec import Struct

PLACEHOLDER = "[purged]"
COMMIT_NOTE = "Purge an entry"


class Erasure(Struct, frozen=True):
    """The texts, source parts and paths of a purged entry. The journal stores this, so the field names are fixed."""

    scope: str | None
    texts: tuple[str, ...]  # with white space collapsed, the longest first
    digests: tuple[str, ...]  # of the source parts that the entry came from
    paths: tuple[str, ...]  # every file that had its name
    vanished: dict[str, bytes] = {}  # other entries that were just deleted, without their links to it
    sources: tuple[str, ...] = ()  # that any of its versions names

    def cut_from(self, text: str) -> str:
        """Return the text with a placeholder for each purged passage."""
        for passage in self.texts:
            if passage in " ".join(text.split()):
                words = r"\s+".join(map(re.escape, passage.split()))
                text = re.sub(rf"(?<![A-Za-z0-9]){words}(?![A-Za-z0-9])", PLACEHOLDER, text)
        return text
