"""What waits for a person's decision, and the decisions that they make in the page."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from memhelper.console import Console
from memhelper.errors import AccessError, NotFoundError, UsageError
from memhelper.model.decision import Decision
from memhelper.recall.cards import Card, Sort
from memhelper.recall.show import ShownEntry
from memhelper.server.access import Access, confined
from memhelper.server.explorer.commands import command_line
from memhelper.server.explorer.views import cards
from memhelper.server.explorer.views.shared import ScopeArguments


class ReviewArguments(ScopeArguments):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 20  # of each sort


class ChoicesArguments(ScopeArguments):
    slug: str


class DecisionArguments(ScopeArguments):
    decision: Decision


def review(memory: Console, asked: ReviewArguments, access: Access) -> dict[str, Any]:
    """Give the first cards of each sort, and how many wait in all."""
    queue = _queue(memory, asked.scope)
    answer: dict[str, Any] = {
        "totals": {sort: len(items) for sort, items in queue.items()},
        "may_review": access.may_review,
        "commands": {
            "review": command_line(memory.config, access, "review", scope=asked.scope),
            "serve": command_line(memory.config, access, "serve", scope=asked.scope, flags=["--open"]),
        },
    }
    for sort, items in queue.items():
        made = _cards(memory, sort, items[: asked.limit], asked.scope)
        answer[sort] = [cards.as_json(card, memory.config, access, asked.scope) for card in made]
    return answer


def waiting(memory: Console, asked: ScopeArguments, access: Access) -> dict[str, Any]:
    return {"total": sum(map(len, _queue(memory, asked.scope).values()))}


def choices(memory: Console, asked: ChoicesArguments, access: Access) -> dict[str, Any]:
    """Say what the caller may do with an entry. It has no card if it is gone, or is a passage of a source."""
    card = None
    if access.may_review:
        with suppress(NotFoundError):
            card = cards.as_json(memory.card("any", [asked.slug], asked.scope), memory.config, access, asked.scope)
    return {"may_review": access.may_review, "card": card}


def decide(memory: Console, asked: DecisionArguments, access: Access) -> dict[str, Any]:
    """Apply a decision, and return what there is to say about it, with the decision that would undo it."""
    if not access.may_review:
        raise AccessError(
            "Only a person decides this. Run 'memhelper serve --open', or use a token made with --allow-review."
        )
    files = [*asked.decision.files, *(anchor.path for anchor in asked.decision.anchors)]
    confined(access, {"scope": asked.scope, "files": files}, None)
    receipt, undo = memory.decide(asked.decision, asked.scope)
    if receipt is None:
        return {"waits": False, "note": None, "redacted": [], "undo": None}
    if receipt["status"] == "rejected":
        raise UsageError(receipt["reason"])
    return {
        "waits": receipt["status"] == "queued",
        "note": receipt["reason"],
        "redacted": receipt["redacted"],
        "undo": msgspec.to_builtins(undo),
    }


def _queue(memory: Console, scope: str | None) -> dict[Sort, Sequence[list[ShownEntry]]]:
    """List the entries of each card that waits."""
    queue = memory.review_queue(scope)
    return {
        "candidates": [[entry] for entry in queue["candidates"]],
        "conflicts": queue["conflicts"],
        "stale": [[entry] for entry in queue["stale"]],
        "misleading": [[entry] for entry in queue["misleading"]],
        "unshared": [[entry] for entry in memory.unshared(scope)],
    }


def _cards(memory: Console, sort: Sort, items: Sequence[list[ShownEntry]], scope: str | None) -> Iterator[Card]:
    for entries in items:
        with suppress(NotFoundError):  # it has gone since the queue was read
            card = memory.card(sort, [entry["slug"] for entry in entries], scope)
            if sort == "misleading":  # only the queue has the complaints
                card.sides[0].shown["entry"]["warnings"] = entries[0]["warnings"]
            yield card
