"""The state of the whole store and its worker, for `status` and the explorer."""

from typing import Any

import msgspec

from memhelper.index.catalog import Catalog
from memhelper.store import inbox
from memhelper.store.heartbeat import read_heartbeat
from memhelper.store.lock import is_worker_running


def status(catalog: Catalog) -> dict[str, Any]:
    config, ai = catalog.config, catalog.config.ai
    beat = msgspec.to_builtins(read_heartbeat(config.folder))
    sizes, flawed = catalog.scope_sizes(), catalog.flawed()
    running = is_worker_running(config.folder)
    return {
        "config": config.file,
        "folder": str(config.folder),
        "entries": sum(sizes.values()),
        "scopes": [{"scope": scope, "entries": count} for scope, count in sizes.items()],
        "candidates": sum(catalog.candidate_counts().values()),
        "withheld": [{"path": entry.path, "reason": entry.withheld} for entry in flawed if entry.withheld],
        "files_with_warnings": sum(not entry.withheld for entry in flawed),
        "worker": {"running": running, "pid": beat["pid"] if running else None, "heartbeat": beat["at"]},
        "inbox": len(inbox.waiting(config.folder)),
        "provider": ai and ai.provider,
        "budget": {"calls": ai and ai.daily_calls, "tokens": ai and ai.daily_tokens},
        "usage": {"today": beat["today"], "total": beat["total"]},
        **{name: beat[name] for name in ("last_tick", "pending", "parked", "inputs", "problems")},
    }
