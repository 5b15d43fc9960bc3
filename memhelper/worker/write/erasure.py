"""Describes what a purge or an erase takes out of the ledger and the index, beyond the files that it removes."""

import re
from typing import TypeVar

from msgspec import Struct

from memhelper.model.source_id import is_added, is_file, is_row
from memhelper.store.layout import DATA, scope_label

T = TypeVar("T")

PLACEHOLDER = "[purged]"
COMMIT_NOTE = "Purge an entry"
ERASE_NOTE = "Erase a scope"
UNWIPED = f"{DATA}/unwiped"  # exists while the databases' files may still have pages of an erased scope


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


class ScopeErasure(Struct, frozen=True):
    """An erased scope, and the names that it had. The journal stores this, so the field names are fixed."""

    scope: str
    slugs: tuple[str, ...]
    paths: tuple[str, ...]  # of its files, present and former
    folders: tuple[str, ...]  # innermost first

    def may_concern(self, message: str) -> bool:
        """Whether a message names the scope or one of its entries, or any source, which may be the scope's."""
        if any(name in message for name in (self.scope, scope_label(self.scope))):
            return True
        if not set(re.findall(r"[\w-]+", message)).isdisjoint(self.slugs):
            return True
        return any(is_file(word) or is_row(word) or is_added(word) for word in re.split(r"[\s'\"(]", message))

    def other_lines(self, lines: list[T]) -> list[T]:
        """Return the problems that are surely not about the scope."""
        return [line for line in lines if not self.may_concern(str(line))]
