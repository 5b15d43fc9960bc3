"""Makes the judge's calls within the daily budget."""

from contextlib import suppress
from datetime import date

from memhelper.config import Config
from memhelper.errors import StoreError
from memhelper.llm.budget import tokens_of, why_over_budget
from memhelper.llm.model import Model, ModelError, ModelRequest, ModelUnavailableError, Reply
from memhelper.store.heartbeat import Usage, read_heartbeat
from memhelper.store.judge_usage import open_judge_usage


def ask_within_budget(config: Config, model: Model, request: ModelRequest) -> Reply:
    """Count a call and make it. Raises ModelUnavailableError if the budget does not allow it."""
    estimate = tokens_of(request)
    _reserve(config, estimate)
    try:
        reply = model.ask(request)
    except ModelError as error:
        _correct(config, 0, error.tokens - estimate)
        raise
    _correct(config, 0, reply.tokens - estimate)
    return reply


def _reserve(config: Config, estimate: int) -> None:
    """Book the call before looking at the total, so that two checks at once cannot both take the last call."""
    ai = config.ai
    assert ai
    try:
        spent = _book(config, 1, estimate)
    except (OSError, StoreError) as error:
        if ai.daily_calls is None and ai.daily_tokens is None:
            return
        if isinstance(error, StoreError):
            raise ModelUnavailableError(f"The call cannot be counted towards the budget. {error}") from None
        problem = f"The call cannot be counted towards the budget in {config.folder}: {error.strerror}."
        raise ModelUnavailableError(f"{problem} Fix its access.") from None
    spent += read_heartbeat(config).today
    reason = why_over_budget(ai, Usage(spent.calls - 1, spent.tokens - estimate), estimate)
    if reason:
        _correct(config, -1, -estimate)
        raise ModelUnavailableError(reason)


def _correct(config: Config, calls: int, tokens: int) -> None:
    with suppress(OSError, StoreError):  # the estimate then stands
        _book(config, calls, tokens)


def _book(config: Config, calls: int, tokens: int) -> Usage:
    """Add to the judge's use today, and return the sum."""
    return open_judge_usage(config).book(date.today().isoformat(), Usage(calls, tokens))
