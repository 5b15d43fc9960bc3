"""Makes anchors from a name, from a diff, or from the paths that a text mentions."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from memhelper.code.keys import has_keys, key_hash
from memhelper.code.lines import anchor_lines, locate, range_named
from memhelper.code.paths import NO_PROJECT_ADVICE, AnchorError, on_disk, place, read_source, shadowing, split_spec
from memhelper.code.source import CodeFile
from memhelper.errors import MemhelperError, MissingExtraError
from memhelper.model.entry import Anchor
from memhelper.text import one_line

MAX_NAMED = 20
_MAX_WORDS_TRIED = 500
_WORD = re.compile(r"[\w./\\@~+$\[\]-]+(?:::[\w$]+(?:(?:\.|::)[\w$]+)*)?")


def spec_of(anchor: Anchor) -> str:
    """Write an anchor as `PATH` or `PATH::SYMBOL`."""
    return f"{anchor.path}::{anchor.symbol}" if anchor.symbol else anchor.path


def take_anchor(roots: Sequence[Path], spec: str) -> Anchor:
    """Anchor `pay.py`, `pay.py::Cart.total`, `pay.py::10-20` or `package.json::scripts.test` as it is now."""
    given, symbol = split_spec(spec)
    root, path = place(roots, given)
    _refuse_if_shadowed(roots, root, path)
    source = read_source(root, path)
    if source is None:
        raise AnchorError(f"There is no file '{one_line(path)}' in {root}. {_similar_file(root, path)}")
    if symbol is None or range_named(symbol) or has_keys(path):
        return anchor_in(source, symbol)
    try:
        name = _symbol_meant(source, symbol)
    except MissingExtraError as error:
        raise AnchorError(f"{error}. Or anchor the whole of {path}.") from None
    return anchor_in(source, name)


def anchor_in(source: CodeFile, name: str | None) -> Anchor:
    """Anchor a symbol that the file has, a key or a range of lines, or else the whole file."""
    if name is None:
        return Anchor(source.path, hash=source.file_hash(), logic=source.logic_hash(None))
    lines = range_named(name)
    if lines:
        return anchor_lines(source, lines)
    if has_keys(source.path):
        return Anchor(source.path, name, key_hash(source, name))
    return Anchor(source.path, name, source.symbol_hash(name), source.constants_hash(name), source.logic_hash(name))


def present_spec(roots: Sequence[Path], anchor: Anchor) -> str:
    """Name what an anchor stands for today, to take it again. Only a range of lines can have shifted."""
    if not range_named(anchor.symbol) or not anchor.hash:
        return spec_of(anchor)
    source = read_source(*place(roots, anchor.path))
    located = locate(source, anchor) if source else None
    if located is None:
        raise AnchorError(f"The lines that were {one_line(spec_of(anchor))} are gone. Name other code to anchor to.")
    return f"{anchor.path}::{located.lines}"


def anchors_in_diff(roots: Sequence[Path], diff: str, working_folder: str | None = None) -> list[Anchor]:
    """Anchor the symbols, else the files, that a diff touches, as it leaves them. Raises UsageError for no diff."""
    from memhelper.code.diffs.changes import changes_in

    if not roots:
        raise AnchorError(f"The diff has no project in this scope. {NO_PROJECT_ADVICE}")
    anchors = []
    for change in changes_in(roots, diff, working_folder=working_folder).inside:
        source = change.after or change.live
        if change.diff.new and source:
            _refuse_if_shadowed(roots, change.root, source.path)
            names = [name for name in change.touched_symbols() if name in source.symbols and source.parses(name)]
            symbols = [anchor_in(source, name) for name in names]
            anchors += symbols or [anchor_in(source, None)]
    return list(dict.fromkeys(anchors))


def anchors_named_in(roots: Sequence[Path], text: str) -> list[Anchor]:
    """Anchor the existing files and symbols that a text names. A missing symbol falls back to its file."""
    if not roots:
        return []
    words = dict.fromkeys(word.rstrip(".") for word in _WORD.findall(text))
    paths = [word for word in words if _looks_like_path(word)]
    anchors: dict[Anchor, None] = {}
    for word in paths[:_MAX_WORDS_TRIED]:
        file, _ = split_spec(word)
        for spec in dict.fromkeys((word, file, word.strip("[]@"))):
            with suppress(MemhelperError):
                anchors[take_anchor(roots, spec)] = None
                break
    return list(anchors)[:MAX_NAMED]


def _refuse_if_shadowed(roots: Sequence[Path], root: Path, path: str) -> None:
    if root not in roots:
        return
    earlier = shadowing(roots, root, path)
    if earlier:
        raise AnchorError(
            f"'{one_line(path)}' in {root} cannot be anchored: {earlier} comes first in this scope and has that path "
            "too. Give each project a scope of its own, or make the folder above them the project."
        )


def _looks_like_path(word: str) -> bool:
    return not word.startswith("//") and (any(mark in word for mark in "./\\") or word in ("Makefile", "Dockerfile"))


def _symbol_meant(source: CodeFile, symbol: str) -> str:
    """Return the qualified name of the one symbol that `symbol` can mean, or raise an error that says why not."""
    path = source.path
    if not source.language:
        raise AnchorError(f"Symbols cannot be read from {path} (its type or size). Anchor the whole file.")
    names = source.named(symbol)
    if len(names) > 1:
        raise AnchorError(f"{path} has several '{symbol}': {', '.join(names[:8])}. Name one of them.")
    if source.broken and (not names or source.language == "python"):
        raise AnchorError(f"{path} does not parse. Fix its syntax, or anchor the whole file.")
    if not names:
        nearest = get_close_matches(symbol[:200], source.symbols, n=5, cutoff=0.4) or list(source.symbols)[:5]
        advice = f"The nearest are: {', '.join(nearest)}." if nearest else "It has none: anchor the whole file."
        raise AnchorError(f"{path} has no symbol '{one_line(symbol)}'. {advice}")
    return names[0]


def _similar_file(root: Path, path: str) -> str:
    """Give advice for a path that does not exist."""
    folder, _, name = path.rpartition("/")
    with suppress(OSError):
        for nearest in get_close_matches(name, os.listdir(on_disk(root, folder)), n=1, cutoff=0.8):
            return f"Did you mean '{path.removesuffix(name)}{nearest}'?"
    return "Give its path from the project's root."
