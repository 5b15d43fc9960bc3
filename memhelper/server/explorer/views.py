"""Gathers what each part of the page shows. The routes have checked that the caller reaches the scope."""

import os
import shlex
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from memhelper.console import Console
from memhelper.recall.facts import Fact
from memhelper.server.access import Access
from memhelper.server.explorer.markdown import outline, plain_text
from memhelper.store.lock import open_worker_lock
from memhelper.text import one_line

_MAX_REVIEWED = 100  # of each sort
_EXCERPT_CHARACTERS = 400


class ScopeArguments(Struct, forbid_unknown_fields=True):
    scope: str | None


class SearchArguments(ScopeArguments):
    query: str
    limit: int
    tags: list[str]


class EntryArguments(ScopeArguments):
    slug: str


def scopes(memory: Console, access: Access, default_scope: str | None) -> dict[str, Any]:
    """List the scopes that the caller reaches. The page starts in the first."""
    sizes = memory.scope_sizes()
    filled = {*sizes, *memory.passage_counts()}
    known = dict.fromkeys([default_scope, None, *access.named_scopes(), *sorted(filled, key=str)])
    reached = [{"scope": scope, "entries": sizes.get(scope, 0)} for scope in known if access.reaches(scope)]
    return {"token": access.name, "scopes": reached}


def search(memory: Console, asked: SearchArguments) -> list[dict[str, Any]]:
    facts = memory.grab_explained(asked.query, asked.limit, scope=asked.scope, tags=asked.tags)
    return [_summary(fact) for fact in facts]


def entry(memory: Console, asked: EntryArguments) -> dict[str, Any]:
    return memory.show_page(asked.slug, asked.scope, outline)


def review(memory: Console, asked: ScopeArguments) -> dict[str, Any]:
    """List what needs review, each item with the commands that would settle it."""
    scope = asked.scope
    queue = memory.review_queue(scope)
    return {
        "candidates": [_item(each, scope, ("approve", "reject")) for each in queue["candidates"][:_MAX_REVIEWED]],
        "conflicts": [_conflict(first, second, scope) for first, second in queue["conflicts"][:_MAX_REVIEWED]],
        "stale": [_item(each, scope, ("confirm", "forget")) for each in queue["stale"][:_MAX_REVIEWED]],
        "misleading": [_item(each, scope, ("confirm", "forget")) for each in queue["misleading"][:_MAX_REVIEWED]],
        "command": _command("review", [], scope),
        "total": len(queue["candidates"]) + len(queue["conflicts"]) + len(queue["stale"]) + len(queue["misleading"]),
    }


def status(memory: Console, access: Access) -> dict[str, Any]:
    """Give the store's status. Its figures are sums over every scope, so a limited token gets none of them."""
    if access.limits is None:
        return memory.status()
    return {"worker": {"running": open_worker_lock(memory.config).is_taken()}}


def _item(fact: Fact, scope: str | None, verbs: Sequence[str]) -> dict[str, Any]:
    commands = {verb.title(): _command(verb, [fact["slug"]], scope) for verb in verbs}
    return {"entries": [_summary(fact)], "commands": commands}


def _conflict(first: Fact, second: Fact, scope: str | None) -> dict[str, Any]:
    slugs = [first["slug"], second["slug"]]
    commands = {
        "Keep the first": _command("resolve", slugs, scope),
        "Keep the second": _command("resolve", slugs[::-1], scope),
        "Keep both": _command("resolve", slugs, scope, flags=["--both"]),
    }
    return {"entries": [_summary(first), _summary(second)], "commands": commands}


def _command(verb: str, slugs: list[str], scope: str | None, flags: Sequence[str] = ()) -> str:
    """Spell a command for the person to paste into a shell."""
    options = list(flags)
    if scope:
        options.append(f"--scope={scope}")
    words = [*slugs, *options]
    if any(slug.startswith("-") for slug in slugs):  # it would be taken for an option
        words = [*options, "--", *slugs]
    return " ".join(["memhelper", verb, *map(_quoted, words)])


def _quoted(word: str) -> str:
    """Quote a word for a shell. A control character is spelled out, since pasting one could end the quotes."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = "".join(f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{escaped}'"


def _summary(fact: Fact) -> dict[str, Any]:
    start = plain_text(fact["body"][: 2 * _EXCERPT_CHARACTERS])
    return {**fact, "body": one_line(start, _EXCERPT_CHARACTERS)}
