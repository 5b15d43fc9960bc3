"""Answers the tools `list` and `code`, whose results are short lines with a bounded number of items."""

from typing import Any

from memhelper.console import Console, Scope
from memhelper.errors import UsageError
from memhelper.recall.attention import NEEDS, Listed
from memhelper.redact import redact
from memhelper.text import counted, did_you_mean, one_line

LIST_LIMIT = 20
CODE_LIMIT = 50
MAX_LIMIT = 500


def list_result(
    memory: Console, only: str, scope: Scope, limit: int = LIST_LIMIT, after: str | None = None
) -> dict[str, Any]:
    """Give one page of the entries that need attention, in the order of their slugs."""
    if only not in NEEDS:
        raise UsageError(f"There is no list '{one_line(only, 40)}'. {did_you_mean(only[:40], NEEDS)}")
    _check_limit(limit)
    entries = memory.needing_attention(only, scope)
    rest: list[Listed] = [entry for entry in entries if after is None or entry["slug"] > after]
    page = rest[:limit]
    next_after = page[-1]["slug"] if len(rest) > limit else None
    return {"entries": page, "total": len(entries), "after": next_after}


def code_result(memory: Console, scope: Scope, path: str = ".", limit: int = CODE_LIMIT) -> dict[str, Any]:
    """Give what the graph knows of a file or a folder, with at most `limit` items in each list."""
    _check_limit(limit)
    overview = memory.code_overview(path, scope)
    if "memories" in overview:
        overview["memories"] = [fact["slug"] for fact in overview["memories"]]
    for name, items in overview.items():
        if isinstance(items, list) and name != "warnings" and len(items) > limit:
            overview[name] = items[:limit]
            missing = counted(len(items) - limit, "more item")
            overview["warnings"].append(f"{missing} of {name}. Raise limit, or name a narrower path.")
    for dependency in overview["dependencies"]:  # a version may be a URL with a password
        dependency["version"] = one_line(redact(dependency["version"], memory.config.redact))
    return overview


def _check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_LIMIT:
        raise UsageError(f"limit must be a whole number from 1 to {MAX_LIMIT}, not {limit}.")
