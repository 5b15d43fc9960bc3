"""Describes the whole store and its worker, for `status` and the explorer."""

from typing import Any

import msgspec

from memhelper.index.catalog import Catalog
from memhelper.store import judge_usage
from memhelper.store.heartbeat import read_heartbeat
from memhelper.store.inbox import open_inbox
from memhelper.store.lock import open_worker_lock


def status(catalog: Catalog) -> dict[str, Any]:
    """Return what `memhelper status --json` prints."""
    config = catalog.config
    ai = config.ai
    beat = read_heartbeat(config.folder)
    sizes = catalog.scope_sizes()
    flawed = catalog.flawed()
    running = open_worker_lock(config).is_taken()
    usage = {
        "today": beat.today + judge_usage.used_today(config.folder),
        "total": beat.total + judge_usage.used_in_all(config.folder),
    }
    return {
        "config": config.file,
        "folder": str(config.folder),
        "entries": sum(sizes.values()),
        "scopes": [{"scope": scope, "entries": count} for scope, count in sizes.items()],
        "passages": sum(catalog.passages.counts().values()),
        "candidates": sum(catalog.candidate_counts().values()),
        "withheld": [{"path": entry.path, "reason": entry.withheld} for entry in flawed if entry.withheld],
        "files_with_warnings": sum(not entry.withheld for entry in flawed),
        "worker": {"running": running, "pid": beat.pid if running else None, "heartbeat": beat.at},
        "inbox": len(open_inbox(config).waiting()),
        "provider": ai.provider if ai else None,
        "budget": {"calls": ai.daily_calls if ai else None, "tokens": ai.daily_tokens if ai else None},
        "usage": msgspec.to_builtins(usage),
        "last_tick": beat.last_tick,
        "progress": msgspec.to_builtins(beat.stage) if running else None,
        "pending": beat.pending,
        "unmended": beat.unmended,
        "parked": beat.parked,
        "inputs": beat.inputs,
        "problems": beat.problems,
    }
