"""What waits for a person's decision."""

from collections.abc import Sequence
from typing import Any

from memhelper.console import Console
from memhelper.recall.facts import Fact
from memhelper.server.explorer.views.commands import command
from memhelper.server.explorer.views.shared import ScopeArguments, summary

_MAX_REVIEWED = 100  # of each sort


def review(memory: Console, asked: ScopeArguments) -> dict[str, Any]:
    """List what needs review, each item with the commands that would settle it."""
    scope = asked.scope
    queue = memory.review_queue(scope)
    return {
        "candidates": [_item(each, scope, ("approve", "reject")) for each in queue["candidates"][:_MAX_REVIEWED]],
        "conflicts": [_conflict(first, second, scope) for first, second in queue["conflicts"][:_MAX_REVIEWED]],
        "stale": [_item(each, scope, ("confirm", "forget")) for each in queue["stale"][:_MAX_REVIEWED]],
        "misleading": [_item(each, scope, ("confirm", "forget")) for each in queue["misleading"][:_MAX_REVIEWED]],
        "command": command("review", [], scope),
        "total": len(queue["candidates"]) + len(queue["conflicts"]) + len(queue["stale"]) + len(queue["misleading"]),
    }


def _item(fact: Fact, scope: str | None, verbs: Sequence[str]) -> dict[str, Any]:
    commands = {verb.title(): command(verb, [fact["slug"]], scope) for verb in verbs}
    return {"entries": [summary(fact)], "commands": commands}


def _conflict(first: Fact, second: Fact, scope: str | None) -> dict[str, Any]:
    slugs = [first["slug"], second["slug"]]
    commands = {
        "Keep the first": command("resolve", slugs, scope),
        "Keep the second": command("resolve", slugs[::-1], scope),
        "Keep both": command("resolve", slugs, scope, flags=["--both"]),
    }
    return {"entries": [summary(first), summary(second)], "commands": commands}
