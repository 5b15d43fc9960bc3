"""Defines what a person decides about an entry in a review, together with what they saw of it."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct

from memhelper.model.entry import Anchor, fingerprint

Action = Literal[
    "approve",
    "promote",
    "demote",
    "reject",
    "reopen",  # takes an approval back
    "keep",  # this side of a conflict, in place of `other`
    "keep_both",
    "unresolve",  # takes one of those two back
    "confirm",
    "reanchor",
    "put_back_anchors",  # the undo of "confirm" and "reanchor"
    "edit",
    "forget",
    "restore",
    "share",
    "keep_personal",
]


class Decision(Struct, frozen=True, forbid_unknown_fields=True):
    """It is refused unless the entries and the code are still as the person saw them."""

    action: Action
    slug: str
    revision: str | None  # None: the entry is gone, and only in the archive
    also_seen: dict[str, str] = {}  # the revisions of the other entries that it affects, by slug
    other: str | None = None  # the other side of a conflict
    linking: tuple[str, ...] = ()  # the sides that have a link to the other; none if only their wording conflicts
    files: tuple[str, ...] = ()  # the code to anchor the entry to
    code_hash: str | None = None  # of those files
    anchors: tuple[Anchor, ...] = ()  # to put back, with the hashes that they had
    version: str | None = None  # the revision to restore
    description: str | None = None
    content: str | None = None


def code_hash(anchors: Iterable[Anchor]) -> str:
    """Return a hash that changes with any of the anchored code."""
    return fingerprint(msgspec.json.encode(list(anchors)).decode())
