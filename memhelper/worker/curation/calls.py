"""Calls the model within the daily budget, and leaves a failing provider alone for a while."""

import time
from datetime import date, datetime
from typing import NamedTuple

from msgspec import structs

from memhelper.config import Ai
from memhelper.errors import MemhelperError
from memhelper.llm.budget import tokens_of, why_over_budget
from memhelper.llm.model import BadReplyError, ContextOverflowError, ModelError, ModelRequest, ModelUnavailableError
from memhelper.llm.needs import destination
from memhelper.llm.providers import open_model
from memhelper.model import clock, dates
from memhelper.model.entry import fingerprint
from memhelper.store.heartbeat import Trouble, Usage
from memhelper.store.judge_usage import open_judge_usage
from memhelper.worker.curation.actions import MAX_ACTIONS
from memhelper.worker.mending.answers import retry_mending
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.ledger import Ledger
from memhelper.worker.write.workspace import Workspace

_LONGEST_WAIT_SECONDS = 3600
_LONGEST_PAUSE_SECONDS = 24 * 3600  # when the provider asks for it
_BAD_REPLIES_BEFORE_WAITING = 3
_KEYS_AFTER_FORMAT_1 = Ai.__struct_fields__[Ai.__struct_fields__.index("daily_tokens") + 1 :]
# The ledger's keys for pauses. Mending has one of its own, so that a command without that task still distills.
_SHARED_PAUSE = "backoff"
_MENDING_PAUSE = "mending backoff"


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


class Calls:
    """The worker's one way to the model. It books every call in the ledger."""

    def __init__(self, workspace: Workspace, ai: Ai) -> None:
        self._workspace = workspace
        self._ledger = workspace.ledger
        self._ai = ai
        self._model = open_model(workspace.config)
        self._settings = _settings_fingerprint(ai)

    def close(self) -> None:
        self._model.close()

    def resume(self) -> None:
        """End any pause that failures have caused."""
        self._ledger.put(_SHARED_PAUSE, None)
        self._ledger.put(_MENDING_PAUSE, None)

    def notice_new_settings(self) -> None:
        """Try everything again at once if the provider, the model or the key has changed."""
        with self._workspace.locked():
            if self._ledger.get("model") != self._settings:
                self._ledger.put("model", self._settings)
                self._ledger.retry()
                retry_mending(self._ledger, with_earlier=False)
                self.resume()

    def ask(self, request: ModelRequest, progress: TickProgress) -> list[object]:
        """Return the reply's actions or verdicts, unchecked. Raises Paused or ModelError."""
        estimate = tokens_of(request)
        pause_key = _MENDING_PAUSE if request.task == "mend" else _SHARED_PAUSE
        # A call is counted before it is made, so that no crash loop can run up a bill.
        with self._workspace.locked():
            self._check_pause(pause_key)
            self.check(estimate)
            self._ledger.spend(1, estimate)
        progress.count("calls")
        try:
            reply = self._model.ask(request)
        except ModelError as error:
            self._correct_spending(estimate, error.tokens, progress)
            self._note_failure(pause_key, error)
            raise
        self._correct_spending(estimate, reply.tokens, progress)
        (list_name,) = request.schema["required"]
        try:
            items = _as_objects(list_name, reply.data.get(list_name))
        except BadReplyError as error:
            self._note_failure(pause_key, error)
            raise
        self._ledger.put(pause_key, None)
        return items

    def check(self, estimate: int) -> None:
        """Raise Paused unless a call of that many tokens may be made now."""
        with self._workspace.locked():
            self._check_pause(_SHARED_PAUSE)
            self._check_budget(estimate)
        self._check_environment()

    def _check_environment(self) -> None:
        """A process that lacks the key or the program books nothing, or it would hold up the next one, which has it."""
        try:
            destination(self._workspace.config, self._ai)
        except MemhelperError as error:
            raise Paused(str(error)) from None

    def _check_pause(self, key: str) -> None:
        pause = _pause(self._ledger, key)
        began = max(self._ledger.get(f"{key} began", 0), pause.until - _LONGEST_PAUSE_SECONDS)
        if time.time() < pause.until and not clock.is_future(began):
            until = datetime.fromtimestamp(pause.until)
            raise Paused(f"The model is left alone until {until:%H:%M:%S}. {pause.reason}")

    def _check_budget(self, estimate: int) -> None:
        own = Usage(*self._ledger.spent(date.today().isoformat()))
        judge = open_judge_usage(self._workspace.config, self._workspace.connection).used_today()
        reason = why_over_budget(self._ai, own + judge, estimate)
        if reason:
            raise Paused(reason)

    def _correct_spending(self, estimate: int, tokens: int, progress: TickProgress) -> None:
        """Replace the booked estimate with what the call really took."""
        with self._workspace.locked():
            self._ledger.spend(0, tokens - estimate)
            progress.count("tokens", tokens)

    def _note_failure(self, key: str, error: ModelError) -> None:
        """Lengthen the pause. An overflow is no fault of the provider, and does not count."""
        if isinstance(error, ContextOverflowError):
            return
        with self._workspace.locked():
            failures = _pause(self._ledger, key).failures + 1
            until = time.time() + _seconds_to_wait(error, failures)
            self._ledger.put(key, list(_Pause(failures, until, str(error))))
            self._ledger.put(f"{key} began", time.time())


def trouble_with_model(ledger: Ledger, was_held_up: bool) -> Trouble:
    """Describe the last calls for the status."""
    pause = _pause(ledger, _SHARED_PAUSE)
    if not pause.failures:
        return Trouble(was_held_up=was_held_up)
    return Trouble(pause.failures, dates.stamp(datetime.fromtimestamp(pause.until).astimezone()), was_held_up)


def _pause(ledger: Ledger, key: str) -> _Pause:
    stored = ledger.get(key) or ()
    return _Pause(*stored)


def _as_objects(name: str, items: object) -> list[object]:
    if not isinstance(items, list) or len(items) > MAX_ACTIONS:
        raise BadReplyError(f"The reply's '{name}' is not a list of at most {MAX_ACTIONS}.")
    if items and not any(isinstance(item, dict) for item in items):
        raise BadReplyError(f"The reply's '{name}' holds no {name.removesuffix('s')}.")
    return items


def _settings_fingerprint(ai: Ai) -> str:
    """Hash the settings as format version 1 did. A later key counts once it is set, so an upgrade retries nothing."""
    settings = structs.asdict(ai) | {"daily_calls": None, "daily_tokens": None}
    spelled = [f"{key}={value!r}" for key, value in settings.items() if value or key not in _KEYS_AFTER_FORMAT_1]
    return fingerprint(f"Ai({', '.join(spelled)})")


def _seconds_to_wait(error: ModelError, failures: int) -> float:
    if isinstance(error, ModelUnavailableError):
        return min(max(backoff(failures), error.retry_after or 0), _LONGEST_PAUSE_SECONDS)
    if failures < _BAD_REPLIES_BEFORE_WAITING:
        return 0
    return backoff(failures - _BAD_REPLIES_BEFORE_WAITING + 1)
