"""Makes the judge's calls within the daily budget."""

from contextlib import suppress

from memhelper.config import Config
from memhelper.llm.budget import tokens_of, why_over_budget
from memhelper.llm.model import Model, ModelError, ModelRequest, ModelUnavailableError, Reply
from memhelper.store import judge_usage
from memhelper.store.heartbeat import Usage, read_heartbeat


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
        judge_usage.book(config.folder, 1, estimate)
    except OSError as error:
        if ai.daily_calls is None and ai.daily_tokens is None:
            return
        problem = f"The call cannot be counted towards the budget in {config.folder}: {error.strerror}."
        raise ModelUnavailableError(f"{problem} Fix its access.") from None
    spent = read_heartbeat(config.folder).today + judge_usage.used_today(config.folder)
    reason = why_over_budget(ai, Usage(spent.calls - 1, spent.tokens - estimate), estimate)
    if reason:
        _correct(config, -1, -estimate)
        raise ModelUnavailableError(reason)


def _correct(config: Config, calls: int, tokens: int) -> None:
    with suppress(OSError):  # the estimate then stands
        judge_usage.book(config.folder, calls, tokens)
