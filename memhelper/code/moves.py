"""Finds code that is gone from its place: moved as it was, or renamed or moved with small edits."""

import posixpath
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from memhelper.code.anchors import anchor_in
from memhelper.code.doubt import allowance
from memhelper.code.doubt.edits import Edit, bare_name
from memhelper.code.doubt.excerpts import Excerpt, excerpt_of
from memhelper.code.doubt.past import first_commit_with
from memhelper.code.freshness import FRESH, AnchorChecker, compare
from memhelper.code.graph.queries import CodeGraph
from memhelper.code.paths import AnchorError, read_source
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import can_parse, language_of
from memhelper.config import Config
from memhelper.disk.history import paths_changed, read_objects
from memhelper.model.entry import Anchor

# The share of its tokens that code must keep to be taken for the same.
_KEPT_UNDER_ITS_NAME = 0.6
_KEPT_UNDER_ANOTHER_NAME = 0.8
_CLEAR_LEAD = 0.05  # over the second most similar
_MAX_FILES_READ = 300
_MAX_FILES_PARSED = 12
_COMPARING = 4  # how much more work it is to compare code than to parse it


class Moved(NamedTuple):
    """Code in its new place."""

    anchor: Anchor
    excerpt: Excerpt | None


class _Place(NamedTuple):
    source: CodeFile
    symbol: str | None


class Search:
    """Looks for the code of one orphaned anchor. It is found only if one place is clearly the best."""

    def __init__(
        self, config: Config, scope: str | None, roots: list[Path], anchor: Anchor, written: str | None = None
    ) -> None:
        self._written = written
        self._config = config
        self._scope = scope
        self._roots = roots
        self._anchor = anchor

    def find(self, root: Path, source: CodeFile | None, before: Excerpt | None) -> Moved | None:
        """Look in `source`, which is what is left of the anchor's file, and then in the rest of the project."""
        if before and source:
            moved = self._most_similar(before, list(self._new_symbols(source, before.neighbours)))
            if moved:
                return moved
        places = [*self._namesakes(), *self._added_with_the_removal(root)]
        places = list({(place.source.path, place.symbol): place for place in places}.values())
        unchanged = [place for place in places if self._is_unchanged(place)]
        if len(unchanged) == 1:
            anchor = structs.replace(self._anchor, path=unchanged[0].source.path)
            moved = Moved(anchor, excerpt_of(unchanged[0].source, anchor.symbol, self._config.redact))
        elif before and not unchanged:
            moved = self._most_similar(before, places)
        else:
            return None
        # This check fails where an earlier project of the scope has a file of that path.
        if moved and AnchorChecker().check(self._roots, moved.anchor) == FRESH:
            return moved
        return None

    def _is_unchanged(self, place: _Place) -> bool:
        if not place.source.text.strip() and not place.source.binary:
            return False  # one empty file is no sign of another
        return place.symbol == self._anchor.symbol and compare(place.source, self._anchor) == FRESH

    def _most_similar(self, before: Excerpt, places: list[_Place]) -> Moved | None:
        scored = []
        for place in places:
            excerpt = excerpt_of(place.source, place.symbol, self._config.redact)
            allowance.spend(_COMPARING * len(excerpt.text) if excerpt else 0)
            if excerpt and excerpt.text.strip():
                share = Edit(before.renamed(self._anchor.symbol, place.symbol), excerpt).share_kept()
                lead = share - self._least_share(place)
                if lead >= 0:
                    scored.append((lead, place, excerpt))
        if not scored:
            return None
        scored.sort(key=lambda each: each[0], reverse=True)
        lead, place, excerpt = scored[0]
        if len(scored) > 1 and lead - scored[1][0] < _CLEAR_LEAD:
            return None
        return Moved(anchor_in(place.source, place.symbol), excerpt)

    def _least_share(self, place: _Place) -> float:
        anchor = self._anchor
        if anchor.symbol is None or place.symbol is None:
            has_same_name = posixpath.basename(place.source.path) == posixpath.basename(anchor.path)
        elif place.source.path == anchor.path and place.symbol in _spellings(anchor.symbol):
            return 0
        else:
            has_same_name = bare_name(place.symbol) == bare_name(anchor.symbol)
        return _KEPT_UNDER_ITS_NAME if has_same_name else _KEPT_UNDER_ANOTHER_NAME

    def _new_symbols(self, source: CodeFile, known: list[str]) -> Iterator[_Place]:
        """Yield the symbols that a file has gained. One that was there before is a sibling, however similar."""
        for name in _symbols_in(source):
            if name not in known:
                yield _Place(source, name)

    def _namesakes(self) -> list[_Place]:
        """List the places that the graph knows under the anchor's name, and the files that have its text."""
        anchor = self._anchor
        files = []
        with suppress(sqlite3.Error), closing(CodeGraph.stored(self._config, self._scope)) as graph:
            if anchor.symbol:
                files = [file for name in _spellings(anchor.symbol) for file in graph.defining(name)]
            else:
                name = posixpath.basename(anchor.path)
                files = graph.with_text((anchor.hash or "").partition("-")[0])
                files += [file for file in graph.files() if posixpath.basename(file.path) == name]
        places = []
        for file in files[:_MAX_FILES_READ]:
            source = _read(Path(file.root), file.path)
            allowance.spend(len(source.text) if source else 0)
            if source and anchor.symbol:
                places += [_Place(source, name) for name in _spellings(anchor.symbol) if name in _symbols_in(source)]
            elif source:
                places.append(_Place(source, None))
        if len(places) > 1:  # a common name, such as `main`, is no sign of a move
            return list(filter(self._is_unchanged, places))
        return places

    def _added_with_the_removal(self, root: Path) -> list[_Place]:
        """List the symbols or files that came with the commit, or the uncommitted edit, that removed the code."""
        anchor = self._anchor

        def is_gone(source: CodeFile | None) -> bool:
            return compare(source, anchor).state == "orphaned"

        commit = first_commit_with(root, anchor, is_gone, self._written)
        changed = paths_changed(root, commit.id if commit else None)
        paths = [path for path in changed if path != anchor.path and _is_same_kind(path, anchor.path)]
        sources = list(filter(None, (_read(root, path) for path in islice(paths, _MAX_FILES_READ))))
        base = f"{commit.id}^" if commit else "HEAD"
        earlier = dict(zip(sources, read_objects(root, [f"{base}:./{each.path}" for each in sources]), strict=True))
        if anchor.symbol is None:
            name = posixpath.basename(anchor.path)
            new_files = [source for source in sources if earlier[source] is None]
            new_files.sort(key=lambda source: posixpath.basename(source.path) != name)
            return [_Place(source, None) for source in new_files[:_MAX_FILES_PARSED]]
        name = bare_name(anchor.symbol)
        sources.sort(key=lambda source: name not in source.text)
        places: list[_Place] = []
        for source in sources[:_MAX_FILES_PARSED]:
            allowance.spend(2 * len(source.text))
            places += self._new_symbols(source, _symbols_in(CodeFile(source.path, earlier[source] or b"")))
        return places


def _spellings(symbol: str) -> list[str]:
    """Return a qualified name as it is written when it is public and when it is private."""
    owner, dot, _ = symbol.rpartition(".")
    names = [f"{owner}{dot}{mark}{bare_name(symbol)}" for mark in ("", "_", "__", "#")]
    return list(dict.fromkeys([symbol, *names]))


def _is_same_kind(path: str, other: str) -> bool:
    if language_of(path) and language_of(other):
        return (language_of(path) == "python") == (language_of(other) == "python")
    return posixpath.splitext(path)[1] == posixpath.splitext(other)[1]


def _symbols_in(source: CodeFile) -> list[str]:
    if source.language and can_parse(source.language):
        return list(source.symbols)
    return []


def _read(root: Path, path: str) -> CodeFile | None:
    try:
        return read_source(root, path)
    except AnchorError:
        return None
