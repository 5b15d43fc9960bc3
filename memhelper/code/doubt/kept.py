"""Holds what the worker has worked out about anchors, so that readers need no git. All of it can be deleted."""

import os
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from memhelper.code.doubt.excerpts import Excerpt
from memhelper.code.doubt.past import Origin
from memhelper.config import Config
from memhelper.model.entry import Anchor, Entry
from memhelper.store.atomic import replace_file
from memhelper.store.layout import ANCHORS

_VERSION = 2  # raise it when excerpts are made differently

T = TypeVar("T")


class Trace(Struct, frozen=True):
    """What became of the code of a changed anchor."""

    text_hashes: dict[str, str | None]  # of the files that this was read from; None for one that is gone
    head: str | None
    graph_time: int  # when the code graph had last changed
    before: Excerpt | None
    after: Excerpt | None
    moved_to: Anchor | None
    origin: Origin | None  # only for a doubt


def excerpt_file(config: Config, anchor: Anchor) -> Path:
    """Return where the code is kept that the anchor was taken from. It may never have been committed."""
    return _file(config, anchor)


def trace_file(config: Config, root: Path, entry: Entry, anchor: Anchor) -> Path:
    return _file(config, anchor, os.fsencode(root), entry.text)


def load_excerpt(config: Config, anchor: Anchor) -> Excerpt | None:
    """Return the code that the anchor was taken from, if this host keeps it."""
    if not config.has_folder:
        return None
    return load(excerpt_file(config, anchor), Excerpt)


def has_trace(config: Config, root: Path, entry: Entry, anchor: Anchor) -> bool:
    return config.has_folder and trace_file(config, root, entry, anchor).exists()


def load_trace(config: Config, root: Path, entry: Entry, anchor: Anchor) -> Trace | None:
    if not config.has_folder:
        return None
    return load(trace_file(config, root, entry, anchor), Trace)


def load(file: Path, kind: type[T]) -> T | None:
    """Return what a file holds, or None if it is missing or damaged."""
    try:
        return msgspec.msgpack.decode(file.read_bytes(), type=kind)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def save(file: Path, content: Excerpt | Trace, mode_limit: int) -> None:
    replace_file(file, msgspec.msgpack.encode(content), mode_limit)


def drop_all_but(config: Config, wanted: Collection[Path]) -> None:
    with suppress(FileNotFoundError):
        for file in (config.folder / ANCHORS).iterdir():
            if file not in wanted:
                file.unlink()


def _file(config: Config, *key: object) -> Path:
    whole_key = msgspec.msgpack.encode([_VERSION, sorted(config.redact), *key])
    return config.folder / ANCHORS / sha256(whole_key).hexdigest()[:32]
