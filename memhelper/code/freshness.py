"""Tells whether the code that an entry is anchored to is still what it was."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memhelper.code.anchors import spec_of
from memhelper.code.keys import NoSuchKeyError, has_keys, key_hash
from memhelper.code.lines import locate, range_named
from memhelper.code.paths import AnchorError, on_disk, place, read_source, tidy
from memhelper.code.source import CodeFile
from memhelper.disk.projects import is_absent
from memhelper.disk.stamps import has_settled, state_of
from memhelper.errors import MissingExtraError
from memhelper.model.entry import Anchor, Freshness
from memhelper.text import one_line

_MAX_REMEMBERED = 10_000


class AnchorStatus(NamedTuple):
    """How fresh an anchor is, with a sentence that says why unless it is fresh."""

    state: Freshness
    reason: str | None


FRESH = AnchorStatus("fresh", None)


class _Seen(NamedTuple):
    """The last result for one anchor and file."""

    state: tuple[int, ...] | None  # None: the file was too new for its timestamp to be trusted
    text_hash: str
    result: AnchorStatus


class AnchorChecker:
    """Checks against the live file, at the cost of one stat while that is unchanged. Safe across threads."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, Anchor], _Seen] = {}
        self._last: CodeFile | None = None  # anchors into one file tend to come together, and share its parse
        self._lock = threading.Lock()

    def check(self, roots: Sequence[Path], anchor: Anchor) -> AnchorStatus:
        """Check an anchor in the first of the projects that has its file."""
        if not roots:
            return _unknown(anchor, "its scope has no project. Add one under 'projects'.")
        try:
            path = tidy(anchor.path)
            if path is None:
                root, path = place(roots, anchor.path)
                roots = [root]
            for root in roots:
                result = self._check_in(root, path, anchor)
                if result:
                    return result
        except AnchorError as error:
            return _unknown(anchor, str(error))
        for root in roots:
            if is_absent(root):
                return _unknown(anchor, f"the project folder {root} is missing or empty.")
        return compare(None, anchor)

    def _check_in(self, root: Path, path: str, anchor: Anchor) -> AnchorStatus | None:
        file = on_disk(root, path)
        try:
            status = os.stat(file)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            return _unknown(anchor, f"{error.strerror}.")
        seen = self._seen.get((file, anchor))
        if seen and seen.state == state_of(status):
            return seen.result
        stamp = state_of(status) if has_settled(status) else None
        source = read_source(root, path)
        if source is None:
            return None
        with self._lock:
            if self._last and self._last.path == path and self._last.text_hash == source.text_hash:
                source = self._last
            result = seen.result if seen and seen.text_hash == source.text_hash else compare(source, anchor)
            if len(self._seen) >= _MAX_REMEMBERED:
                del self._seen[next(iter(self._seen))]
            self._seen[file, anchor] = _Seen(stamp, source.text_hash, result)
            self._last = source
        return result


CHECKER = AnchorChecker()  # for all that looks at the live files again and again


def compare(source: CodeFile | None, anchor: Anchor) -> AnchorStatus:
    """Compare an anchor with one version of its file. None stands for a file that is not there."""
    if source is None:
        return AnchorStatus("orphaned", f"{_named(anchor)} is gone: the file no longer exists.")
    result = _compare_reading(source, anchor)
    if result != FRESH and any(_compare_reading(earlier, anchor) == FRESH for earlier in source.earlier_readings):
        return FRESH
    return result


def _compare_reading(source: CodeFile, anchor: Anchor) -> AnchorStatus:
    try:
        if range_named(anchor.symbol):
            return _compare_lines(source, anchor)
        if anchor.symbol and has_keys(source.path):
            return _compare_key(source, anchor, anchor.symbol)
        if anchor.symbol:
            return _compare_symbol(source, anchor, anchor.symbol)
        return _compare_file(source, anchor)
    except MissingExtraError as error:
        return _unknown(anchor, f"{error}.")


def _compare_file(source: CodeFile, anchor: Anchor) -> AnchorStatus:
    if not anchor.hash:
        return _unconfirmed(anchor)
    text_hash, _, code_hash = anchor.hash.partition("-")
    if text_hash == source.text_hash:
        return FRESH
    if code_hash and source.language and code_hash == source.code_hash:
        return FRESH
    return _stale(anchor)


def _compare_symbol(source: CodeFile, anchor: Anchor, name: str) -> AnchorStatus:
    if not source.language:
        return _unknown(anchor, "symbols cannot be read from a file of its type or size.")
    unchanged = name in source.symbols and source.symbol_hash(name) == anchor.hash
    if not source.parses(name) and not (unchanged and source.language != "python"):
        return _unknown(anchor, "the file does not parse.")
    if unchanged and (not anchor.constants or anchor.constants == source.constants_hash(name)):
        return FRESH
    if not anchor.hash and source.named(name):
        return _unconfirmed(anchor)
    if name not in source.symbols:
        return AnchorStatus("orphaned", f"{_named(anchor)} is gone: the file no longer defines it.")
    return _stale(anchor)


def _compare_lines(source: CodeFile, anchor: Anchor) -> AnchorStatus:
    if not anchor.hash:
        return _unconfirmed(anchor)
    located = locate(source, anchor)
    if located is None:
        return AnchorStatus("orphaned", f"{_named(anchor)} is gone: the file no longer has those lines.")
    if located.is_unchanged:
        return FRESH
    return _stale(anchor)


def _compare_key(source: CodeFile, anchor: Anchor, key: str) -> AnchorStatus:
    try:
        present_hash = key_hash(source, key)
    except NoSuchKeyError:
        return AnchorStatus("orphaned", f"{_named(anchor)} is gone: the file no longer has that key.")
    except AnchorError:
        return _unknown(anchor, "the file does not parse.")
    if not anchor.hash:
        return _unconfirmed(anchor)
    if present_hash == anchor.hash:
        return FRESH
    return _stale(anchor)


def _stale(anchor: Anchor) -> AnchorStatus:
    return AnchorStatus("stale", f"{_named(anchor)} has changed since this was written.")


def _unconfirmed(anchor: Anchor) -> AnchorStatus:
    return _unknown(anchor, "the anchor has no hash yet. 'memhelper confirm' takes one.")


def _unknown(anchor: Anchor, why: str) -> AnchorStatus:
    return AnchorStatus("unknown", f"{_named(anchor)} cannot be checked: {why}")


def _named(anchor: Anchor) -> str:
    return one_line(spec_of(anchor))
