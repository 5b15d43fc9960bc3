"""Finds the definitions that a diff gives another name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rapidfuzz.distance import Indel

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.source import CodeFile
from memhelper.errors import MissingExtraError

_NAME = re.compile(r"[#\w$]+")
_MIN_LIKENESS = 0.8  # a function that is emptied under a new name has not been renamed


class _Definition(NamedTuple):
    path: str
    symbol: str
    name: str  # without its class
    words: list[str]  # of its body


def renamed_forms(text: str, changes: Sequence[ChangedFile]) -> Iterator[str]:
    """Yield `text` with a new name in place of an old one, for each definition that the changes rename."""
    versions = [change.best_guess() for change in changes]
    before = _definitions(each.before for each in versions)
    after = _definitions(each.after for each in versions)
    named = set(_NAME.findall(text))
    for old in _only_in(before, after):
        if old.name not in named:
            continue
        for new in _only_in(after, before):
            if new.name != old.name and Indel.normalized_similarity(old.words, new.words) >= _MIN_LIKENESS:
                yield re.sub(rf"(?<![#\w$]){re.escape(old.name)}(?![\w$])", new.name, text)


def _only_in(definitions: list[_Definition], others: list[_Definition]) -> list[_Definition]:
    places = {(other.path, other.symbol) for other in others}
    return [each for each in definitions if (each.path, each.symbol) not in places]


def _definitions(sources: Iterable[CodeFile | None]) -> list[_Definition]:
    found: list[_Definition] = []
    for source in filter(None, sources):
        with suppress(MissingExtraError):
            found += [_definition(source, symbol) for symbol in source.symbols]
    return found


def _definition(source: CodeFile, symbol: str) -> _Definition:
    name = symbol.rpartition(".")[2]
    words = []
    for node in source.symbols[symbol].nodes:
        definition = node.child_by_field_name("definition") or node
        body = definition.child_by_field_name("body") or definition
        words += _NAME.findall((body.text or b"").decode(errors="replace"))
    return _Definition(source.path, symbol, name, [word for word in words if word != name])
