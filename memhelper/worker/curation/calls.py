"""Calls the model within the daily budget, and leaves a failing provider alone for a while."""

import time
from datetime import date, datetime

from msgspec import structs

from memhelper.config import Ai
from memhelper.errors import MemhelperError
from memhelper.llm.model import BadReplyError, ContextOverflowError, ModelError, ModelRequest, ModelUnavailableError
from memhelper.llm.providers import open_model
from memhelper.model import clock
from memhelper.model.entry import fingerprint
from memhelper.text import count_tokens
from memhelper.worker.curation.actions import MAX_ACTIONS
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.workspace import Workspace

_LONGEST_WAIT_SECONDS = 3600
_LONGEST_PAUSE_SECONDS = 24 * 3600  # when the provider asks for it
_BAD_REPLIES_BEFORE_WAITING = 3


class Paused(MemhelperError):
    """No call may be made right now."""


def backoff(failures: int) -> float:
    return float(min(2 ** min(failures, 20), _LONGEST_WAIT_SECONDS))


def tokens_of(request: ModelRequest) -> int:
    return count_tokens(request.system) + count_tokens(request.prompt)


class Calls:
    def __init__(self, workspace: Workspace, ai: Ai) -> None:
        self._workspace, self._ledger, self._ai = workspace, workspace.ledger, ai
        self._model = open_model(workspace.config)
        self._settings = fingerprint(repr(structs.replace(ai, daily_calls=None, daily_tokens=None)))

    def close(self) -> None:
        self._model.close()

    def resume(self) -> None:
        with self._workspace.locked():
            self._ledger.put("backoff", None)

    def notice_new_settings(self) -> None:
        """Another provider, model or key is a reason to try everything again at once."""
        with self._workspace.locked():
            if self._ledger.get("model") != self._settings:
                self._ledger.put("model", self._settings)
                self._ledger.retry()
                self.resume()

    def ask(self, request: ModelRequest, progress: TickProgress) -> list[object]:
        """The reply's actions, unchecked. Raises Paused or ModelError."""
        estimate = tokens_of(request)
        self._book(estimate)
        progress.count("calls")
        try:
            reply = self._model.ask(request)
        except ModelError as error:
            self._settle(estimate, error.tokens, error, progress)
            raise
        actions, problem = reply.data.get("actions"), None
        if not isinstance(actions, list) or len(actions) > MAX_ACTIONS:
            problem = BadReplyError(f"The reply's 'actions' is not a list of at most {MAX_ACTIONS}.")
        elif actions and not any(isinstance(action, dict) for action in actions):
            problem = BadReplyError("The reply's 'actions' holds no action.")
        self._settle(estimate, reply.tokens, problem, progress)
        if problem:
            raise problem
        return list(actions or ())

    def _book(self, estimate: int) -> None:
        """A call is counted before it is made, so that no crash loop can run up a bill."""
        with self._workspace.locked():
            self.check(estimate)
            self._ledger.spend(1, estimate)

    def check(self, estimate: int) -> None:
        """Raises Paused unless a call of that many tokens may be made now."""
        with self._workspace.locked():
            _, until, reason = self._ledger.get("backoff") or (0, 0, "")
            began = max(self._ledger.get("backoff began", 0), until - _LONGEST_PAUSE_SECONDS)
            if time.time() < until and not clock.is_future(began):
                raise Paused(f"The model is left alone until {datetime.fromtimestamp(until):%H:%M:%S}. {reason}")
            calls, tokens = self._ledger.spent(date.today().isoformat())
            for key, used, most in (
                ("daily_calls", calls + 1, self._ai.daily_calls),
                ("daily_tokens", tokens + estimate, self._ai.daily_tokens),
            ):
                if key == "daily_tokens" and most is not None and estimate > most:
                    raise Paused(f"One call sends {estimate:,} tokens, more than ai.daily_tokens. Raise it.")
                if most is not None and used > most:
                    raise Paused(f"Today's budget is used up: ai.{key} is {most:,}. Raise it, or wait for tomorrow.")

    def _settle(self, estimate: int, tokens: int, error: ModelError | None, progress: TickProgress) -> None:
        with self._workspace.locked():
            self._ledger.spend(0, tokens - estimate)
            progress.count("tokens", tokens)
            if error is None:
                self.resume()
            elif not isinstance(error, ContextOverflowError):
                failures = (self._ledger.get("backoff") or [0])[0] + 1
                if isinstance(error, ModelUnavailableError):
                    wait = min(max(backoff(failures), error.retry_after or 0), _LONGEST_PAUSE_SECONDS)
                else:
                    waits = failures - _BAD_REPLIES_BEFORE_WAITING + 1
                    wait = backoff(waits) if waits > 0 else 0
                self._ledger.put("backoff", [failures, time.time() + wait, str(error)])
                self._ledger.put("backoff began", time.time())
