"""Describes the whole store and its worker, for `status` and the explorer."""

from typing import Any

import msgspec

from memhelper.client.worker_settings import worker_settings
from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.llm.budget import why_over_budget
from memhelper.store.heartbeat import Heartbeat, Usage, WorkerSettings, read_heartbeat, recent_days
from memhelper.store.inbox import open_inbox
from memhelper.store.judge_usage import open_judge_usage
from memhelper.store.lock import open_worker_lock


def status(reader: Reader) -> dict[str, Any]:
    """Return what `memhelper status --json` prints."""
    config = reader.config
    settings = worker_settings(config)
    contents = reader.read(_contents)
    beat = read_heartbeat(config)
    running = open_worker_lock(config).is_taken()
    judge_usage = open_judge_usage(config)
    usage = {
        "today": beat.today + judge_usage.used_today(),
        "total": beat.total + judge_usage.used_in_all(),
    }
    return {
        "config": config.file,
        "folder": str(config.folder) if config.has_folder else None,
        "database": _database(config),
        **contents,
        "worker": {
            "running": running,
            "pid": beat.pid if running else None,
            "host": beat.host if running else None,
            "heartbeat": beat.at,
        },
        "inbox": len(open_inbox(config).waiting()),
        "provider": settings.provider,
        "model": _model(settings, beat, usage["today"], usage["total"]),
        "budget": {"calls": settings.daily_calls, "tokens": settings.daily_tokens},
        "usage": msgspec.to_builtins(usage),
        "usage_by_day": _usage_by_day(beat, usage["today"]),
        "last_tick": beat.last_tick,
        "progress": msgspec.to_builtins(beat.stage) if running else None,
        "pending": beat.pending,
        "unmended": beat.unmended,
        "parked": beat.parked,
        "inputs": beat.inputs,
        "problems": beat.problems,
    }


def _contents(catalog: Catalog) -> dict[str, Any]:
    sizes = catalog.scope_sizes()
    flawed = catalog.flawed()
    return {
        "entries": sum(sizes.values()),
        "scopes": [{"scope": scope, "entries": count} for scope, count in sizes.items()],
        "passages": sum(catalog.passages.counts().values()),
        "candidates": sum(catalog.candidate_counts().values()),
        "withheld": [{"path": entry.path, "reason": entry.withheld} for entry in flawed if entry.withheld],
        "files_with_warnings": sum(not entry.withheld for entry in flawed),
    }


def _database(config: Config) -> str | None:
    """Name the database, without the password."""
    if config.database is None:
        return None
    from memhelper.database.postgres import place_of  # psycopg is slow to import

    return place_of(config)


def _usage_by_day(beat: Heartbeat, today: Usage) -> list[dict[str, Any]]:
    days = {day: beat.days.get(day, Usage()) for day in recent_days()}
    days[max(days)] = today
    return [{"day": day, "calls": used.calls, "tokens": used.tokens} for day, used in days.items()]


def _model(settings: WorkerSettings, beat: Heartbeat, today: Usage, total: Usage) -> dict[str, Any] | None:
    """Say how the model is doing, as far as the worker's own calls tell. No call is made to find out."""
    if settings.provider in (None, "extractive"):
        return None
    trouble = beat.trouble
    if why_over_budget(settings, today, estimate=1):
        state = "over_budget"
    elif trouble.failures:
        state = "failing"
    elif trouble.was_held_up:
        state = "held_up"
    elif total.calls:
        state = "working"
    else:
        state = "unused"
    return {"name": settings.model, "state": state, "failures": trouble.failures, "next_try": trouble.until}
