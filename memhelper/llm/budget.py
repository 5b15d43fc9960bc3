"""Decides whether a call fits the daily budget, which the worker and the judge share."""

from memhelper.config import Ai
from memhelper.llm.model import ModelRequest
from memhelper.store.heartbeat import Usage, WorkerSettings
from memhelper.text import count_tokens


def tokens_of(request: ModelRequest) -> int:
    return count_tokens(request.system) + count_tokens(request.prompt)


def why_over_budget(ai: Ai | WorkerSettings, spent: Usage, estimate: int) -> str | None:
    """Return why one more call of that many tokens may not be made today, or None if it may."""
    if ai.daily_calls is not None and spent.calls >= ai.daily_calls:
        return _used_up("daily_calls", ai.daily_calls)
    if ai.daily_tokens is None:
        return None
    if estimate > ai.daily_tokens:
        return f"One call sends {estimate:,} tokens, more than ai.daily_tokens. Raise it."
    if spent.tokens + estimate > ai.daily_tokens:
        return _used_up("daily_tokens", ai.daily_tokens)
    return None


def _used_up(key: str, limit: int) -> str:
    return f"Today's budget is used up: ai.{key} is {limit:,}. Raise it, or wait for tomorrow."
