"""Leaves a request in the inbox, and waits for its receipt."""

import time
from collections.abc import Callable
from typing import Any

from memhelper.client.requests import Caller, Operations, build_request
from memhelper.config import Config
from memhelper.errors import DatabaseAwayError, MemhelperError, WorkerRunningError
from memhelper.model.operations import Sync
from memhelper.model.stage import Stage
from memhelper.redact import redact
from memhelper.store.heartbeat import read_heartbeat
from memhelper.store.inbox import Inbox, Receipt, Request, open_inbox, receipt
from memhelper.store.lock import GRACE_SECONDS, open_worker_lock

WAIT_SECONDS = 5.0
_WORKER_CHECK_SECONDS = 0.5
_TAKEOVER_SECONDS = GRACE_SECONDS + 2  # in which a waiting worker takes a lock that has come free
_NO_WORKER = "No worker is running. The request is safe in the inbox until memhelper-worker or 'memhelper sync' runs."
_NO_WORKER_ELSEWHERE = (
    "No worker is running, and this host has no memory folder, so it cannot be one. "
    "The request is safe in the inbox until a worker runs."
)
_NO_DATABASE = "The request is safe in the inbox and will be applied once, but its answer cannot be fetched."
_NO_ANSWER = "The worker has not answered yet. The request is safe in the inbox and will be applied once."

ShowProgress = Callable[[Stage], None]


def propose(
    config: Config, op: Operations, scope: str | None, fields: dict[str, Any], has_own_worker: bool = False
) -> Receipt:
    """Submit an agent's request. It waits briefly, and only if a worker is there to answer.

    A worker that this process has only just started may not have the lock yet.
    """
    # The worker's journal makes an answered request durable, so only one that stays in the inbox needs a flush.
    queued = leave_request(config, "agent", op, scope, fields, flush=False)
    if queued["status"] != "queued":
        return queued
    try:
        return _await_briefly(config, queued, has_own_worker)
    except DatabaseAwayError as error:
        return queued | {"reason": f"{_NO_DATABASE} {error}"}


def _await_briefly(config: Config, queued: Receipt, has_own_worker: bool) -> Receipt:
    inbox = open_inbox(config)
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        if not has_own_worker and open_worker_lock(config).is_taken(patience=0) is False:
            return inbox.read_receipt(queued["id"]) or _left_waiting(inbox, queued, _NO_WORKER)
        answer = inbox.wait_for_receipt(queued["id"], _WORKER_CHECK_SECONDS)
        if answer:
            return answer
    return _left_waiting(inbox, queued, _NO_ANSWER)


def _left_waiting(inbox: Inbox, queued: Receipt, reason: str) -> Receipt:
    """Flush a request that has no answer yet, before its caller is told that it is safe."""
    try:
        inbox.flush_request(queued["id"])
    except OSError as error:
        reason = f"The request waits in the inbox, but a power cut may lose it: {error.strerror}. Check the disk."
    return queued | {"reason": reason}


def command(config: Config, op: Operations, scope: str | None, fields: dict[str, Any]) -> Receipt:
    """Submit a person's request. It waits for the answer, and does the worker's job while no worker runs."""
    queued = leave_request(config, "person", op, scope, fields)
    if queued["status"] != "queued":
        return queued
    return _await_receipt(config, queued, needs_tick=op == "sync")


def ask_for_tick(config: Config, options: Sync, progress: ShowProgress) -> Receipt:
    """Have the running worker do a tick, and pass on its progress while waiting as `command` does."""
    fields = {"retry": options.retry, "find_conflicts": options.find_conflicts}
    queued = leave_request(config, "person", "sync", None, fields)
    if queued["status"] != "queued":
        return queued
    return _await_receipt(config, queued, needs_tick=True, progress=progress)


def send_and_wait(config: Config, request: Request) -> Receipt:
    """Submit a request that is already checked and redacted, and wait as `command` does."""
    inbox = open_inbox(config)
    request_id = inbox.new_id()
    inbox.leave(request_id, request)
    return _await_receipt(config, receipt(request_id, "queued"), needs_tick=False)


def _await_receipt(config: Config, queued: Receipt, needs_tick: bool, progress: ShowProgress | None = None) -> Receipt:
    """Return the answer to a request in the inbox, or say why there is none."""
    try:
        if config.has_folder:
            return _await_or_work(config, queued, needs_tick, progress)
        return _await_worker(config, queued, progress)
    except DatabaseAwayError as error:
        return queued | {"reason": f"{_NO_DATABASE} {error}"}


def _await_worker(config: Config, queued: Receipt, progress: ShowProgress | None) -> Receipt:
    """Wait for as long as a worker runs on some other host."""
    inbox = open_inbox(config)
    lock = open_worker_lock(config)
    seen_at = time.monotonic()
    while time.monotonic() - seen_at < _TAKEOVER_SECONDS:
        answer = inbox.wait_for_receipt(queued["id"], _WORKER_CHECK_SECONDS)
        if answer:
            return answer
        if lock.is_taken(patience=0) is not False:
            seen_at = time.monotonic()
            _show_progress(config, progress)
    return inbox.read_receipt(queued["id"]) or queued | {"reason": _NO_WORKER_ELSEWHERE}


def _show_progress(config: Config, progress: ShowProgress | None) -> None:
    if progress and (stage := read_heartbeat(config).stage):
        progress(stage)


def _await_or_work(config: Config, queued: Receipt, needs_tick: bool, progress: ShowProgress | None) -> Receipt:
    """Wait for the answer. Whenever the lock is free, this process becomes the worker."""
    from memhelper.worker.runtime.loop import Worker  # an agent's proposal does not pay for importing the worker

    inbox = open_inbox(config)
    while True:
        worker = Worker(config)
        try:
            if needs_tick:  # it does no more than the requests in the inbox ask for
                report = worker.once(Sync(patient=True, skip_code=True), progress, patience=0)
            else:
                report = worker.serve_inbox()
        except WorkerRunningError:
            answer = inbox.wait_for_receipt(queued["id"], seconds=1)
            if answer:
                return answer
            _show_progress(config, progress)
        else:
            return inbox.read_receipt(queued["id"]) or queued | {"reason": " ".join(report["problems"])}


def leave_request(
    config: Config, by: Caller, op: Operations, scope: str | None, fields: dict[str, Any], flush: bool = True
) -> Receipt:
    """Put a request in the inbox. The receipt says "queued", or why the request was rejected before that.

    Raises DatabaseAwayError, whose message says whether the request may have been stored.
    """
    inbox = open_inbox(config)
    request_id = inbox.new_id()
    try:
        request = build_request(config, by, op, scope, fields)
        inbox.leave(request_id, request, flush=flush)
    except DatabaseAwayError:
        raise
    except MemhelperError as error:
        return receipt(request_id, "rejected", redact(str(error)))
    return receipt(request_id, "queued") | {"redacted": list(request.redacted)}
