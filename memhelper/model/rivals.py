"""Presents the texts under an entry's `conflicting_texts` as entries, so that they conflict like any two entries.

A merge of two branches leaves such a text there when both wrote one file. `retry~2` names the first one of `retry`.
"""

import re

from msgspec import structs

from memhelper.model.entry import Entry, fingerprint
from memhelper.model.policy import is_promoted

_RIVAL_SLUG = re.compile(r"(.+)~\d+")
_RIVAL_PATH = re.compile(r"(.+)#\d+")  # no entry's file ends like this


def rivals_in(entry: Entry) -> list[Entry]:
    """Return an entry for each conflicting text. They have no file, and bind nobody."""
    rivals = []
    for number, rival in enumerate(entry.conflicting_texts, start=2):
        if fingerprint(rival.text) == fingerprint(entry.body):
            continue
        named = structs.replace(entry, slug=f"{entry.slug}~{number}", path=f"{entry.path}#{number}")
        worded = structs.replace(named, body=rival.text, description=rival.description, conflicting_texts=())
        rivals.append(structs.replace(worded, rules=(), trust="normal" if is_promoted(entry) else entry.trust))
    return rivals


def holder_slug(slug: str) -> str | None:
    """Return the slug of the entry whose conflicting text this slug would name."""
    found = _RIVAL_SLUG.fullmatch(slug)
    return found[1] if found else None


def holder_path(entry: Entry) -> str | None:
    """Return the file that holds a conflicting text, or None for an ordinary entry."""
    found = _RIVAL_PATH.fullmatch(entry.path)
    return found[1] if found else None
