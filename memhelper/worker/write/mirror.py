"""Keeps a copy in line with its original, until a person edits or removes the copy.

Three kinds of original are mirrored: a part of a source under `provider: extractive`, another tool's note, and an entry
of an export. Each kind says how its copy is found and written. `mirror` alone decides what happens.
"""

import os
from pathlib import Path
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

from memhelper.config import Config
from memhelper.model import policy, source_id
from memhelper.model.entry import Entry
from memhelper.worker.write.changes import Changes

CopyT = TypeVar("CopyT")

# "kept" means that a person has edited the copy, and "left_out" that one has removed it.
MirrorOutcome = Literal["added", "updated", "unchanged", "kept", "left_out"]


class Original(Protocol[CopyT]):
    """Something outside the memory folder that has a copy inside it."""

    def find_copy(self) -> CopyT | None:
        """Return the copy that was made earlier, if it is still there."""

    def was_removed(self) -> bool:
        """Whether a copy was removed, and must not come back."""

    def matches(self, copy: CopyT) -> bool:
        """Whether the copy already says what the original does."""

    def may_update(self, copy: CopyT) -> bool:
        """Whether the copy is as it was written, so that nobody's work is lost with it."""

    def add(self) -> CopyT:
        """Stage a first copy."""

    def update(self, copy: CopyT) -> CopyT:
        """Stage the copy's next version."""


class Mirrored(NamedTuple, Generic[CopyT]):
    outcome: MirrorOutcome
    copy: CopyT | None  # as it is now; None if it was left out


def mirror(original: Original[CopyT]) -> Mirrored[CopyT]:
    """Add or update the original's copy, unless that would undo what a person did."""
    copy = original.find_copy()
    if copy is None:
        if original.was_removed():
            return Mirrored("left_out", None)
        return Mirrored("added", original.add())
    if original.matches(copy):
        return Mirrored("unchanged", copy)
    if not original.may_update(copy):
        return Mirrored("kept", copy)
    return Mirrored("updated", original.update(copy))


def withdraw(entries: list[Entry], reason: str, changes: Changes) -> list[Entry]:
    """Archive entries whose original is gone. Return those that stay, because a person has had a hand in them."""
    kept = []
    for entry in filter(None, map(changes.latest, entries)):
        if policy.may_withdraw(entry):
            changes.remove(entry, "replaced", reason)
            changes.counts["retired"] += 1
        else:
            kept.append(entry)
    return kept


def review_fields(config: Config) -> dict[str, str]:
    """Return the header fields that make a copy wait for approval, where the config asks for that."""
    trust = policy.initial_trust(config.review)
    if trust:
        return {"trust": trust}
    return {}


def original_file(config: Config, source: str) -> Path:
    """Return the file that the id of an attached or imported file names."""
    return config.base / os.path.expanduser(source_id.name_of(source))
