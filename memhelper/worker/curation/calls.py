"""Calls the model within the daily budget, and leaves a failing provider alone for a while."""

import time
from datetime import date, datetime
from typing import NamedTuple

from msgspec import structs

from memhelper.config import Ai
from memhelper.errors import MemhelperError
from memhelper.llm.model import BadReplyError, ContextOverflowError, ModelError, ModelRequest, ModelUnavailableError
from memhelper.llm.providers import open_model
from memhelper.model import clock
from memhelper.model.entry import fingerprint
from memhelper.text import count_tokens
from memhelper.worker.curation.prompting import MAX_ACTIONS
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.workspace import Workspace

_LONGEST_WAIT_SECONDS = 3600
_LONGEST_PAUSE_SECONDS = 24 * 3600  # when the provider asks for it
_BAD_REPLIES_BEFORE_WAITING = 3


class Paused(MemhelperError):
    """No call may be made right now."""


class _Pause(NamedTuple):
    """How the last calls failed. The ledger stores it as a list, in this order."""

    failures: int = 0
    until: float = 0
    reason: str = ""


def backoff(failures: int) -> float:
    """Return the seconds to wait, which double with each failure."""
    return float(min(2 ** min(failures, 20), _LONGEST_WAIT_SECONDS))


def tokens_of(request: ModelRequest) -> int:
    return count_tokens(request.system) + count_tokens(request.prompt)


class Calls:
    """The worker's one way to the model. It books every call in the ledger."""

    def __init__(self, workspace: Workspace, ai: Ai) -> None:
        self._workspace = workspace
        self._ledger = workspace.ledger
        self._ai = ai
        self._model = open_model(workspace.config)
        self._settings = fingerprint(repr(structs.replace(ai, daily_calls=None, daily_tokens=None)))

    def close(self) -> None:
        self._model.close()

    def resume(self) -> None:
        """End any pause that failures have caused."""
        self._ledger.put("backoff", None)

    def notice_new_settings(self) -> None:
        """Try everything again at once if the provider, the model or the key has changed."""
        with self._workspace.locked():
            if self._ledger.get("model") != self._settings:
                self._ledger.put("model", self._settings)
                self._ledger.retry()
                self.resume()

    def ask(self, request: ModelRequest, progress: TickProgress) -> list[object]:
        """Return the reply's actions, unchecked. Raises Paused or ModelError."""
        estimate = tokens_of(request)
        # A call is counted before it is made, so that no crash loop can run up a bill.
        with self._workspace.locked():
            self.check(estimate)
            self._ledger.spend(1, estimate)
        progress.count("calls")
        try:
            reply = self._model.ask(request)
        except ModelError as error:
            self._correct_spending(estimate, error.tokens, progress)
            self._note_failure(error)
            raise
        self._correct_spending(estimate, reply.tokens, progress)
        try:
            actions = _as_actions(reply.data.get("actions"))
        except BadReplyError as error:
            self._note_failure(error)
            raise
        self.resume()
        return actions

    def check(self, estimate: int) -> None:
        """Raise Paused unless a call of that many tokens may be made now."""
        with self._workspace.locked():
            self._check_pause()
            self._check_budget(estimate)

    def _check_pause(self) -> None:
        pause = self._pause()
        began = max(self._ledger.get("backoff began", 0), pause.until - _LONGEST_PAUSE_SECONDS)
        if time.time() < pause.until and not clock.is_future(began):
            until = datetime.fromtimestamp(pause.until)
            raise Paused(f"The model is left alone until {until:%H:%M:%S}. {pause.reason}")

    def _check_budget(self, estimate: int) -> None:
        spent = self._ledger.spent(date.today().isoformat())
        max_calls = self._ai.daily_calls
        if max_calls is not None and spent.calls >= max_calls:
            raise _used_up("daily_calls", max_calls)
        max_tokens = self._ai.daily_tokens
        if max_tokens is not None and estimate > max_tokens:
            raise Paused(f"One call sends {estimate:,} tokens, more than ai.daily_tokens. Raise it.")
        if max_tokens is not None and spent.tokens + estimate > max_tokens:
            raise _used_up("daily_tokens", max_tokens)

    def _pause(self) -> _Pause:
        stored = self._ledger.get("backoff") or ()
        return _Pause(*stored)

    def _correct_spending(self, estimate: int, tokens: int, progress: TickProgress) -> None:
        """Replace the booked estimate with what the call really took."""
        with self._workspace.locked():
            self._ledger.spend(0, tokens - estimate)
            progress.count("tokens", tokens)

    def _note_failure(self, error: ModelError) -> None:
        """Lengthen the pause. An overflow is no fault of the provider, and does not count."""
        if isinstance(error, ContextOverflowError):
            return
        with self._workspace.locked():
            failures = self._pause().failures + 1
            until = time.time() + _seconds_to_wait(error, failures)
            self._ledger.put("backoff", list(_Pause(failures, until, str(error))))
            self._ledger.put("backoff began", time.time())


def _as_actions(actions: object) -> list[object]:
    if not isinstance(actions, list) or len(actions) > MAX_ACTIONS:
        raise BadReplyError(f"The reply's 'actions' is not a list of at most {MAX_ACTIONS}.")
    if actions and not any(isinstance(action, dict) for action in actions):
        raise BadReplyError("The reply's 'actions' holds no action.")
    return actions


def _seconds_to_wait(error: ModelError, failures: int) -> float:
    if isinstance(error, ModelUnavailableError):
        return min(max(backoff(failures), error.retry_after or 0), _LONGEST_PAUSE_SECONDS)
    if failures < _BAD_REPLIES_BEFORE_WAITING:
        return 0
    return backoff(failures - _BAD_REPLIES_BEFORE_WAITING + 1)


def _used_up(key: str, limit: int) -> Paused:
    return Paused(f"Today's budget is used up: ai.{key} is {limit:,}. Raise it, or wait for tomorrow.")
