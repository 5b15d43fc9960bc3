"""What each part of the page shows. The routes have checked that the caller reaches the scope."""

import os
import shlex
from typing import Any

from msgspec import Struct

from memhelper.api import question, view
from memhelper.client.status import status as full_status
from memhelper.index.catalog import Catalog
from memhelper.model.policy import is_visible
from memhelper.recall.facts import Fact
from memhelper.recall.grab import grab
from memhelper.recall.listing import review_queue
from memhelper.recall.show import ShownEntry, show
from memhelper.server.access import Access
from memhelper.server.explorer.markdown import outline, plain_text
from memhelper.store.lock import is_worker_running
from memhelper.text import one_line

_MAX_REVIEWED = 100  # of each sort
_EXCERPT = 400


class InScope(Struct, forbid_unknown_fields=True):
    scope: str | None


class SearchResults(InScope):
    query: str
    limit: int
    tags: list[str]


class Slug(InScope):
    slug: str


def scopes(catalog: Catalog, access: Access, default_scope: str | None) -> dict[str, Any]:
    """The scopes that the caller reaches, the one to start in first."""
    sizes = catalog.scope_sizes()
    expected = [default_scope, None, *access.named_scopes()]
    reached = [scope for scope in dict.fromkeys([*expected, *sorted(sizes, key=str)]) if access.reaches(scope)]
    return {"token": access.name, "scopes": [{"scope": scope, "entries": sizes.get(scope, 0)} for scope in reached]}


def search(catalog: Catalog, asked: SearchResults) -> list[dict[str, Any]]:
    facts = grab(catalog, question(asked.query, asked.limit, view(asked.scope, tags=asked.tags), explain=True))
    return [_summary(fact) for fact in facts]


def entry(catalog: Catalog, asked: Slug) -> dict[str, Any]:
    shown = show(catalog, asked.slug, asked.scope, depth=2)
    found = catalog.at_path(shown["entry"]["path"])
    assert found

    def slug_of(name: str) -> str | None:
        target = catalog.find(found.scope, name, found.path)
        return target.slug if target else None

    backlinks = [
        {"slug": other.slug, "type": link_type, "description": one_line(other.description or other.body)}
        for other, link_type, outgoing in catalog.neighbours(found)
        if not outgoing and is_visible(other)
    ]
    return {**shown, "markdown": outline(found.body, slug_of), "backlinks": backlinks}


def review(catalog: Catalog, asked: InScope) -> dict[str, Any]:
    def command(verb: str, *entries: ShownEntry, flags: tuple[str, ...] = ()) -> str:
        slugs, options = [each["slug"] for each in entries], [*flags, *[f"--scope={asked.scope}"] * bool(asked.scope)]
        looks_like_flag = any(slug.startswith("-") for slug in slugs)
        words = [*options, "--", *slugs] if looks_like_flag else [*slugs, *options]
        return " ".join(["memhelper", verb, *map(_quoted, words)])

    def single(each: ShownEntry, *verbs: str) -> dict[str, Any]:
        return {"entries": [_summary(each)], "commands": {verb.title(): command(verb, each) for verb in verbs}}

    def conflict(first: ShownEntry, second: ShownEntry) -> dict[str, Any]:
        commands = {
            "Keep the first": command("resolve", first, second),
            "Keep the second": command("resolve", second, first),
            "Keep both": command("resolve", first, second, flags=("--both",)),
        }
        return {"entries": [_summary(first), _summary(second)], "commands": commands}

    queue = review_queue(catalog, asked.scope)
    return {
        "candidates": [single(each, "approve", "reject") for each in queue["candidates"][:_MAX_REVIEWED]],
        "conflicts": [conflict(*pair) for pair in queue["conflicts"][:_MAX_REVIEWED]],
        "stale": [single(each, "confirm", "forget") for each in queue["stale"][:_MAX_REVIEWED]],
        "command": command("review"),
        "total": len(queue["candidates"]) + len(queue["conflicts"]) + len(queue["stale"]),
    }


def status(catalog: Catalog, access: Access) -> dict[str, Any]:
    """Backlog, sources, problems and model use are sums over every scope, so a limited token gets none of them."""
    if access.limits is None:
        return full_status(catalog)
    return {"worker": {"running": is_worker_running(catalog.config.folder)}}


def _quoted(word: str) -> str:
    """For a shell. A control character is spelled out, since pasting one could end the quotes."""
    return shlex.quote(word) if word.isprintable() else "$'" + "".join(f"\\x{b:02x}" for b in os.fsencode(word)) + "'"


def _summary(fact: Fact) -> dict[str, Any]:
    return {**fact, "body": one_line(plain_text(fact["body"][: 2 * _EXCERPT]), _EXCERPT)}
