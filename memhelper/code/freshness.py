"""Whether the code that an entry is anchored to is still what it was."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memhelper.code.anchors import spec_of
from memhelper.code.paths import AnchorError, on_disk, place, read_source, tidy
from memhelper.code.source import CodeFile
from memhelper.disk.projects import is_absent
from memhelper.disk.stamps import has_settled, state_of
from memhelper.errors import MissingExtraError
from memhelper.model.entry import Anchor, Freshness
from memhelper.text import one_line

Finding = tuple[Freshness, str | None]
FRESH: Finding = ("fresh", None)
_MAX_REMEMBERED = 10_000


class _Seen(NamedTuple):
    state: tuple[int, ...] | None  # None: the file was too new for its timestamp to be trusted
    text_hash: str
    finding: Finding


class AnchorChecker:
    """Checks against the live file, at the cost of one stat while that is unchanged. Safe across threads."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, Anchor], _Seen] = {}
        self._last: CodeFile | None = None  # anchors into one file tend to come together, and share its parse
        self._lock = threading.Lock()

    def check(self, roots: Sequence[Path], anchor: Anchor) -> Finding:
        try:
            if not roots:
                return _unknown(anchor, "its scope has no project. Add one under 'projects'.")
            if (path := tidy(anchor.path)) is None:
                root, path = place(roots, anchor.path)
                roots = [root]
            for root in roots:
                if finding := self._check_in(root, path, anchor):
                    return finding
        except AnchorError as error:
            return _unknown(anchor, str(error))
        if absent := next((root for root in roots if is_absent(root)), None):
            return _unknown(anchor, f"the project folder {absent} is missing or empty.")
        return compare(None, anchor)

    def _check_in(self, root: Path, path: str, anchor: Anchor) -> Finding | None:
        file = on_disk(root, path)
        try:
            status = os.stat(file)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return _unknown(anchor, f"{error.strerror}.")
        seen = self._seen.get((file, anchor))
        if seen and seen.state == state_of(status):
            return seen.finding
        stamp = state_of(status) if has_settled(status) else None
        if (source := read_source(root, path)) is None:
            return None
        with self._lock:
            if self._last and (self._last.path, self._last.text_hash) == (path, source.text_hash):
                source = self._last
            finding = seen.finding if seen and seen.text_hash == source.text_hash else compare(source, anchor)
            if len(self._seen) >= _MAX_REMEMBERED:
                del self._seen[next(iter(self._seen))]
            self._seen[file, anchor], self._last = _Seen(stamp, source.text_hash, finding), source
        return finding


def compare(source: CodeFile | None, anchor: Anchor) -> Finding:
    """An anchor against one version of its file. None stands for a file that is not there."""
    if source is None:
        return "orphaned", f"{_named(anchor)} is gone: the file no longer exists."
    finding = _compare_reading(source, anchor)
    if finding != FRESH and any(_compare_reading(earlier, anchor) == FRESH for earlier in source.earlier_readings):
        return FRESH
    return finding


def _compare_reading(source: CodeFile, anchor: Anchor) -> Finding:
    try:
        return _compare_symbol(source, anchor, anchor.symbol) if anchor.symbol else _compare_file(source, anchor)
    except MissingExtraError as error:
        return _unknown(anchor, f"{error}.")


def _compare_file(source: CodeFile, anchor: Anchor) -> Finding:
    if not anchor.hash:
        return _unconfirmed(anchor)
    text_hash, _, code_hash = anchor.hash.partition("-")
    if text_hash == source.text_hash:
        return FRESH
    if code_hash and source.language and code_hash == source.code_hash:
        return FRESH
    return _stale(anchor)


def _compare_symbol(source: CodeFile, anchor: Anchor, name: str) -> Finding:
    if not source.language:
        return _unknown(anchor, "symbols cannot be read from a file of its type or size.")
    unchanged = name in source.symbols and source.symbol_hash(name) == anchor.hash
    if not source.parses(name) and not (unchanged and source.language != "python"):
        return _unknown(anchor, "the file does not parse.")
    if unchanged:
        return FRESH
    if not anchor.hash and source.named(name):
        return _unconfirmed(anchor)
    if name not in source.symbols:
        return "orphaned", f"{_named(anchor)} is gone: the file no longer defines it."
    return _stale(anchor)


def _stale(anchor: Anchor) -> Finding:
    return "stale", f"{_named(anchor)} has changed since this was written."


def _unconfirmed(anchor: Anchor) -> Finding:
    return _unknown(anchor, "the anchor has no hash yet. 'memhelper confirm' takes one.")


def _unknown(anchor: Anchor, why: str) -> Finding:
    return "unknown", f"{_named(anchor)} cannot be checked: {why}"


def _named(anchor: Anchor) -> str:
    return one_line(spec_of(anchor))
