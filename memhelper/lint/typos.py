"""Finds typos that leave a note readable but not as it was meant, and links that only look broken."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from memhelper.store.format.fences import split
from memhelper.store.format.header import field_name
from memhelper.store.layout import is_entry_path

# Each key that changes what happens to an entry, with the other words that people try for it.
_KEYS = {
    "valid_until": "expires expire expiry expiration expiresat expireson expirydate until validto validtill",
    "pinned": "pin ispinned sticky",
    "trust": "trusted promoted",
    "rules": "forbid require",
    "scope": "",
    "tags": "",
    "aliases": "",
    "description": "",
    "kind": "",
    "status": "",
    "metadata": "",
    "anchors": "",
}
_LIKENESS = 0.85  # any field is allowed, so `score` must not be taken for `scope`
# The target of an inline or reference link: in angle brackets (group 1), or bare (group 2).
_MARKDOWN_LINK = r"""\](?:\( ?|: +)(?:<([^<>\n#]+)[^<>\n]*>|((?:[^\s()#]|\([^\s()]*\)| (?!["']))+))"""


class MistypedKey(NamedTuple):
    """A header field that has no effect, and the key that it was probably meant to be."""

    typed: str
    meant: str


def mistyped_keys(text: str) -> Iterator[MistypedKey]:
    """Find the header fields that are nearly a key which the header lacks."""
    header, _ = split(text)
    for typed in header.fields:
        for key, other_words in _KEYS.items():
            if field_name(key) in header.fields:
                continue
            if _is_typo_of(field_name(key), typed) or typed in other_words.split():
                yield MistypedKey(typed, key)


def _is_typo_of(name: str, typed: str) -> bool:
    has_swapped_letters = sorted(typed) == sorted(name)
    return has_swapped_letters or bool(get_close_matches(typed, [name], cutoff=_LIKENESS))


def without_links_to_files(text: str, folder: Path, root: Path) -> str:
    """Remove the targets of Markdown links to what is on disk, and keep the lines. A leading slash means the root."""

    def replacement(link: re.Match[str]) -> str:
        name = unquote(link[1] or link[2]).strip()
        file = folder / name
        if name.startswith("/"):
            file = root / name.lstrip("/")
        if os.path.exists(file):
            return "]"
        return link[0]

    return re.sub(_MARKDOWN_LINK, replacement, text)


def misnamed_notes(folder: Path) -> Iterator[str]:
    """Find files such as `note.md.txt`, to whose name an editor has added its own ending."""
    for parent, folders, names in os.walk(folder):
        # Enter only the folders in which an entry could stand.
        folders[:] = [name for name in folders if is_entry_path(f"{name}/a.md")]
        for name in names:
            stem, ending = os.path.splitext(name)
            if ending.lower() in (".txt", ".rtf") and is_entry_path(stem):
                yield Path(parent, name).relative_to(folder).as_posix()
