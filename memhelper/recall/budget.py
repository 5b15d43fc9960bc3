"""Fits things into a budget. Whole items are taken while they fit."""

import json
from collections.abc import Callable, Iterable
from typing import TypeVar

from memhelper.recall.excerpts import excerpt
from memhelper.recall.facts import Fact, Groups, without_passages
from memhelper.text import count_tokens

_CUT = "Cut short to fit max_tokens; 'show' has the whole entry."
_LEADING = 4  # groups that share the room before any later one gets some
_SHORT_BODY = 250  # tokens, which is about one passage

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
    """Return the groups that fit as JSON. A long body gives way to its matching passages, and a short one is whole."""
    if sum(map(_cost, groups)) <= tokens:
        return [without_passages(fact) for group in groups for fact in group]
    body_tokens = tokens
    leading = _with_excerpts(groups[:_LEADING], body_tokens)
    while sum(map(_cost, leading)) > tokens and body_tokens > _SHORT_BODY:
        body_tokens = max(_SHORT_BODY, body_tokens * 3 // 4)
        leading = _with_excerpts(groups[:_LEADING], body_tokens)
    if leading and _cost(leading[0]) > tokens:  # even a small budget gets an answer
        leading[0] = _cut_to_fit(groups[0][0], tokens)

    taken = take_fitting(leading, tokens, _cost)
    room = tokens - sum(map(_cost, taken))
    for group in groups[_LEADING:]:
        if _cost(group) > room:
            group = [_with_excerpt(fact, _SHORT_BODY) for fact in group]
        if _cost(group) <= room:
            taken.append(group)
            room -= _cost(group)
    return [without_passages(fact) for group in taken for fact in group]


def tokens_as_json(value: object) -> int:
    return count_tokens(json.dumps(value, ensure_ascii=False))


def _with_excerpts(groups: Groups, body_tokens: int) -> Groups:
    """Limit each body. The best group is likeliest to hold the answer, and gets twice the room."""
    shortened = []
    for rank, group in enumerate(groups):
        most = body_tokens if rank else 2 * body_tokens
        shortened.append([_with_excerpt(fact, most) for fact in group])
    return shortened


def _with_excerpt(fact: Fact, body_tokens: int) -> Fact:
    if count_tokens(fact["body"]) <= body_tokens + count_tokens(_CUT):
        return fact
    return fact | {"body": excerpt(fact, body_tokens), "warnings": [*fact["warnings"], _CUT]}


def _cut_to_fit(fact: Fact, tokens: int) -> list[Fact]:
    """Return a group of this one fact, or an empty one if there is no room for any of its body."""
    if _cost([fact]) <= tokens:
        return [fact]
    cut = fact | {"warnings": [*fact["warnings"], _CUT]}
    cut["body"] = excerpt(fact, tokens, cost=lambda body: _cost([cut | {"body": body}]))
    if cut["body"] == "…":
        return []
    return [cut]


def _cost(facts: list[Fact]) -> int:
    if not facts:
        return 0
    return tokens_as_json([without_passages(fact) for fact in facts])
