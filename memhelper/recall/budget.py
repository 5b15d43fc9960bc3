"""Fits things into a budget. Whole items are taken while they fit."""

import json
from collections.abc import Callable, Iterable
from typing import TypeVar

from memhelper.recall.excerpts import excerpt
from memhelper.recall.facts import Fact, Groups, without_passages
from memhelper.text import count_tokens

_CUT = "Cut short to fit max_tokens; 'show' has the whole entry."

T = TypeVar("T")


def take_fitting(items: Iterable[T], room: float, cost: Callable[[T], float]) -> list[T]:
    """Take the items in order. One that is too large for the room that is left is passed over."""
    taken = []
    for item in items:
        needed = cost(item)
        if needed <= room:
            taken.append(item)
            room -= needed
    return taken


def facts_within(groups: Groups, tokens: int) -> list[Fact]:
    """Return whole groups while they fit as JSON. Only the best fact is ever cut, so a small budget gets an answer."""
    if groups and _tokens_as_json(groups[0]) > tokens:
        groups = [_cut_to_fit(groups[0][0], tokens), *groups[1:]]
    return [without_passages(fact) for group in take_fitting(groups, tokens, _tokens_as_json) for fact in group]


def _cut_to_fit(fact: Fact, tokens: int) -> list[Fact]:
    """Return a group of this one fact, or an empty one if there is no room for any of its body."""
    if _tokens_as_json([fact]) <= tokens:
        return [fact]
    cut = fact | {"warnings": [*fact["warnings"], _CUT]}
    cut["body"] = excerpt(fact, tokens, cost=lambda body: _tokens_as_json([cut | {"body": body}]))
    if cut["body"] == "…":
        return []
    return [cut]


def _tokens_as_json(facts: list[Fact]) -> int:
    return count_tokens(json.dumps([without_passages(fact) for fact in facts], ensure_ascii=False))
