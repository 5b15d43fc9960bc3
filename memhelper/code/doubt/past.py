"""Searches git for the code that an anchor was taken from, and for the commit that changed it."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from memhelper.code.doubt import allowance
from memhelper.code.doubt.excerpts import Excerpt, anchored_excerpt
from memhelper.code.freshness import FRESH, compare
from memhelper.code.lines import range_named
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import can_parse
from memhelper.disk.history import Commit, Version, head_of, read_objects, versions_of
from memhelper.model import dates
from memhelper.model.entry import Anchor

_BLOBS_AT_ONCE = 8
_MAX_PARSED = 60  # different versions of one anchor's code


class Origin(NamedTuple):
    """Where a change comes from. Without git there is no commit, and every change counts as committed."""

    commit: Commit | None
    is_committed: bool  # nothing of the change is only in the working tree


class _Past(NamedTuple):
    version: Version
    source: CodeFile | None
    is_repeat: bool  # the anchored code is as in the version that was listed before it


def find_earlier(root: Path, anchor: Anchor, also: Collection[str], written: str | None) -> Excerpt | None:
    """Return the code that has the anchor's hash. If a squash has dropped that, code of the same logic will do.

    `written` is when the anchor's entry was last written, which says where to look first.
    """
    tried: set[str | None] = set()
    sources = []
    for everywhere in (False, True):
        listed = _likeliest_first(_versions(root, anchor, everywhere), written)
        untried = {each.blob: each for each in listed if each.blob not in tried}
        tried.update(untried)
        for _, source, is_repeat in _read(root, anchor, list(untried.values())):
            if source and not is_repeat and _may_have(source, anchor):
                if compare(source, anchor) == FRESH:
                    return anchored_excerpt(source, anchor, also)
                sources.append(source)
    for source in sources:
        if anchor.logic and source.logic_hash(anchor.symbol) == anchor.logic:
            return anchored_excerpt(source, anchor, also)
    return None


def first_commit_with(
    root: Path, anchor: Anchor, has_change: Callable[[CodeFile | None], bool], written: str | None
) -> Commit | None:
    """Return the commit that brought a change to the anchor's file, or None if the last commit lacks the change."""
    versions = _versions(root, anchor)

    def lacks_change(version: Version) -> bool:
        (past,) = _read(root, anchor, [version])
        return not has_change(past.source)

    if not versions or lacks_change(versions[0]):
        return None
    for version, source, is_repeat in _read(root, anchor, _likeliest_first(versions, written)):
        if source and not is_repeat and _may_have(source, anchor) and compare(source, anchor) == FRESH:
            unchanged = bisect_left(versions, True, lo=1, hi=versions.index(version), key=lacks_change)
            return versions[unchanged - 1].commit
    # The anchored code was never committed on this branch, so nothing marks the end of a span to halve.
    first = None
    for version, source, is_repeat in _read(root, anchor, versions):
        if not is_repeat and not has_change(source):
            return first
        first = version.commit
    return None  # a history that is cut short does not show where the change began


def is_committed(root: Path, anchor: Anchor, now: Excerpt | None, also: Collection[str]) -> bool:
    """Whether the last commit has the anchor's code as it is now. That is so wherever there are no commits."""
    allowance.spend(2 * allowance.GIT_CALL)
    if head_of(root) is None:
        return True
    (data,) = read_objects(root, [f"HEAD:./{anchor.path}"])
    if data is None:
        return now is None
    committed = anchored_excerpt(CodeFile(anchor.path, data), anchor, also)
    if committed is None or now is None:
        return committed is now
    return committed.text == now.text and committed.statements == now.statements


def _versions(root: Path, anchor: Anchor, everywhere: bool = False) -> list[Version]:
    allowance.spend(allowance.GIT_CALL)
    return versions_of(root, anchor.path, everywhere=everywhere)


def _likeliest_first(versions: list[Version], written: str | None) -> list[Version]:
    """Lead with the last version from before the entry was written, and the next, which was perhaps in the making."""
    moment = dates.seconds(written)
    if moment is None:
        return versions
    earlier = [version for version in versions if version.time <= moment]
    later = [version for version in versions if version.time > moment]
    return [*earlier[:1], *later[-1:], *later[:-1], *earlier[1:]]


def _may_have(source: CodeFile, anchor: Anchor) -> bool:
    """Whether a version is worth parsing, which it is not if the symbol's name is nowhere in it."""
    if not anchor.symbol or not source.language or range_named(anchor.symbol):
        return True
    return anchor.symbol.rpartition(".")[2] in source.text


def _read(root: Path, anchor: Anchor, versions: Sequence[Version]) -> Iterator[_Past]:
    """Yield each version. Most commits leave a symbol alone, which shows in the text and saves parsing it."""
    last_parsed = None
    parsed = 0
    for start in range(0, len(versions), _BLOBS_AT_ONCE):
        batch = versions[start : start + _BLOBS_AT_ONCE]
        allowance.spend(allowance.GIT_CALL)
        contents = read_objects(root, [version.blob or "0" * 40 for version in batch])
        for version, data in zip(batch, contents, strict=True):
            source = None if data is None else _shared(anchor.path, data)
            if source is None or not _may_have(source, anchor):
                last_parsed = None
                yield _Past(version, source, is_repeat=False)
                continue
            passages = _passages(last_parsed, anchor.symbol)
            if passages and all(passage in source.text for passage in passages):
                yield _Past(version, source, is_repeat=True)
                continue
            if parsed == _MAX_PARSED:
                return
            parsed += 1
            allowance.spend(len(source.text))
            last_parsed = source
            yield _Past(version, source, is_repeat=False)


@lru_cache(maxsize=2 * _MAX_PARSED)
def _shared(path: str, data: bytes) -> CodeFile:
    """Return one object for a version, so that all the searches through a file's history share its parse."""
    return CodeFile(path, data)


@lru_cache(maxsize=1)
def _passages(source: CodeFile | None, symbol: str | None) -> list[str]:
    """Return the text of a symbol and of its constants, each with enough lines around it to show where it ends."""
    if not (source and symbol and source.language and can_parse(source.language)) or symbol not in source.symbols:
        return []
    lines = source.text.split("\n")
    passages = []
    for name in (symbol, *source.constants_of(symbol)):
        for span in source.symbols[name].spans:
            following = next((at for at in range(span.stop - 1, len(lines)) if _is_code(lines[at])), None)
            if following is None:
                return []  # at the end of a file, nothing shows that a longer version does not go on
            passages.append("\n".join(lines[max(span.start - 2, 0) : following + 1]))
    return passages


def _is_code(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "//"))
