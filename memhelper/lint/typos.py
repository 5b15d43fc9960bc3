"""For `lint`: slips that leave a note readable but not as it was meant, and links that only look broken."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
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
    **dict.fromkeys(("scope", "tags", "aliases", "description", "kind", "status", "metadata", "anchors"), ""),
}
_LIKENESS = 0.85  # any field is allowed, so `score` must not be taken for `scope`
_MARKDOWN_LINK = r"""\](?:\( ?|: +)(?:<([^<>\n#]+)[^<>\n]*>|((?:[^\s()#]|\([^\s()]*\)| (?!["']))+))"""


def mistyped_keys(text: str) -> Iterator[tuple[str, str]]:
    """Each header field that has no effect but is nearly a key that the header lacks, with that key."""
    fields = split(text)[0].fields
    for name in fields:
        for key, others in _KEYS.items():
            right = field_name(key)
            is_typo = sorted(name) == sorted(right) or get_close_matches(name, [right], cutoff=_LIKENESS)
            if right not in fields and (is_typo or name in others.split()):
                yield name, key


def without_links_to_files(text: str, folder: Path, root: Path) -> str:
    """The text, line for line, without Markdown links to what is on disk. A leading slash means the root."""

    def kept(link: re.Match[str]) -> str:
        name = unquote(link[1] or link[2]).strip()
        file = root / name.lstrip("/") if name.startswith("/") else folder / name
        return "]" if os.path.exists(file) else link[0]

    return re.sub(_MARKDOWN_LINK, kept, text)


def misnamed_notes(folder: Path) -> Iterator[str]:
    """Files such as `note.md.txt`, to whose name an editor has added its own ending."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if is_entry_path(f"{name}/a.md")]
        for name in names:
            if name.lower().endswith((".txt", ".rtf")) and is_entry_path(name[:-4]):
                yield Path(parent, name).relative_to(folder).as_posix()
