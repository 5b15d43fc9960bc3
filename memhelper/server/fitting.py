"""Keeps the results of MCP calls within a budget, and names what was left out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, cast

from memhelper.recall.budget import facts_within, tokens_as_json
from memhelper.recall.facts import Fact, Groups
from memhelper.text import counted

if TYPE_CHECKING:
    from memhelper.guard.check import CheckResult

DEFAULT_TOKENS = 2000

_NAMES_SHARE = 0.06  # of the budget, kept for the slugs of what is left out
_LIST_SHARE = 0.15  # of the budget, for each of a check's lists of code

T = TypeVar("T")


class LeftOut(TypedDict):
    """How many entries did not fit, and the slugs of the best of them."""

    count: int
    slugs: list[str]


def grab_within(groups: Groups, tokens: int) -> dict[str, Any]:
    """Give the result of `grab`."""
    return _with_facts({}, "result", groups, tokens)


def check_within(result: "CheckResult", tokens: int) -> dict[str, Any]:
    """Give the result of `check`. The verdict, the violations, the doubts and the test command always stay whole."""
    fitted: dict[str, Any] = dict(result)
    if tokens_as_json(fitted) <= tokens:
        return fitted
    for name in ("dependents", "callers", "tests"):
        items = fitted[name]
        fitted[name] = _first_fitting(items, tokens * _LIST_SHARE)
        missing = len(items) - len(fitted[name])
        if missing:
            warning = f"{counted(missing, 'item')} of {name} did not fit. Raise max_tokens for all."
            fitted["warnings"] = [*fitted["warnings"], warning]
    broken = {violation["slug"] for violation in result["violations"]}
    broken_first = sorted(result["memories"], key=lambda fact: fact["slug"] not in broken)
    return _with_facts(fitted, "memories", [[fact] for fact in broken_first], tokens)


def without_data(value: T) -> T:
    """Return a result without the `data` of its facts, which is for the application and never for a model."""
    if isinstance(value, list):
        return cast(T, [without_data(item) for item in value])
    if isinstance(value, dict):
        kept = {key: without_data(item) for key, item in value.items()}
        if kept.get("data"):  # an empty one stays, so that such a fact is the same as in Python
            del kept["data"]
        return cast(T, kept)
    return value


def _with_facts(result: dict[str, Any], key: str, groups: Groups, tokens: int) -> dict[str, Any]:
    """Put as many facts under the key as the rest of the result leaves room for."""
    room = tokens - tokens_as_json(result | {key: []})
    facts = facts_within(groups, room)
    if not _missing(groups, facts):
        return result | {key: facts}
    result = result | {key: [], "left_out": LeftOut(count=len(_missing(groups, [])), slugs=[])}
    names_room = int(tokens * _NAMES_SHARE)
    facts = facts_within(groups, tokens - tokens_as_json(result) - names_room)
    missing = _missing(groups, facts)
    return result | {key: facts, "left_out": LeftOut(count=len(missing), slugs=_first_fitting(missing, names_room))}


def _missing(groups: Groups, facts: list[Fact]) -> list[str]:
    given = {(fact["scope"], fact["slug"]) for fact in facts}
    return [fact["slug"] for group in groups for fact in group if (fact["scope"], fact["slug"]) not in given]


def _first_fitting(items: Sequence[T], room: float) -> list[T]:
    taken = []
    for item in items:
        room -= tokens_as_json([item])
        if room < 0:
            break
        taken.append(item)
    return taken
