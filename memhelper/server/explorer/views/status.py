"""The worker, its sources and what the model has cost."""

import heapq
from typing import Any

from memhelper.console import Console
from memhelper.model.stage import Stage
from memhelper.server.access import Access
from memhelper.server.explorer.commands import command_line, worker_line
from memhelper.store.lock import open_worker_lock

_SCOPES_SHOWN = 12


def status(memory: Console, access: Access) -> dict[str, Any]:
    """Give the store's status. Its figures are sums over every scope, so a limited token gets none of them."""
    if access.limits is not None:
        sizes = {scope: size for scope, size in memory.scope_sizes().items() if access.reaches(scope)}
        return {"worker": {"running": open_worker_lock(memory.config).is_taken()}, **_scopes(sizes)}

    whole = memory.status()
    whole |= _scopes({each["scope"]: each["entries"] for each in whole["scopes"]})
    del whole["worker"]["heartbeat"]  # the page would be drawn anew for each
    if whole["progress"]:
        whole["progress"]["line"] = str(Stage(**whole["progress"]))
    config = memory.config
    whole["commands"] = {
        "worker": worker_line(config) if config.has_folder else None,
        "sync": command_line(config, access, "sync"),
        "retry": command_line(config, access, "sync", flags=["--retry"]),
        "lint": command_line(config, access, "lint") if config.has_folder else "memhelper lint",
    }
    return whole


def _scopes(sizes: dict[str | None, int]) -> dict[str, Any]:
    largest = heapq.nsmallest(_SCOPES_SHOWN, sizes, key=lambda scope: (-sizes[scope], scope or ""))
    return {
        "entries": sum(sizes.values()),
        "scope_count": len(sizes),
        "scopes": [{"scope": scope, "entries": sizes[scope]} for scope in largest],
    }
