"""Keeps the actions that `max_retirements` put off in the ledger, so that the model is not paid again."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from memhelper.index.catalog import Catalog
from memhelper.model.entry import Entry, fingerprint
from memhelper.worker.curation.actions import Action


class HeldAction(Struct, frozen=True):
    """An action that waits with its part for a later run."""

    action: dict[str, Any]  # in the form of a reply, to be checked like one
    seen: dict[str, str]  # by path: what the entries that it changes said at the time


def hold(action: Action, seen: Iterable[Entry]) -> HeldAction:
    return HeldAction(msgspec.to_builtins(action), {entry.path: _statement(entry) for entry in seen})


def still_as_seen(catalog: Catalog, held: Iterable[HeldAction]) -> dict[str, Entry]:
    """Return by path the entries that the actions may change: those that no one has corrected or confirmed since."""
    unchanged = {}
    for each in held:
        for path, statement in each.seen.items():
            entry = catalog.at_path(path)
            if entry and _statement(entry) == statement:
                unchanged[path] = entry
    return unchanged


def encode_held(held: Sequence[HeldAction]) -> str:
    return msgspec.json.encode(held).decode()


def decode_held(text: str) -> list[HeldAction]:
    return msgspec.json.decode(text, type=list[HeldAction])


def _statement(entry: Entry) -> str:
    """Hash what the entry says. Unlike the revision, this stays the same when it only gains a link or a tag."""
    quotes = [f"{evidence.source} {evidence.quote}" for evidence in entry.evidence]
    return fingerprint("\n".join([entry.body, *quotes]))
