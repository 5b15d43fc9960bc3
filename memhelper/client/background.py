"""Has a tick done without waiting for it, by a process that ends when the inbox is empty.

A hook may not wait for the model, and its client may end at any moment and take its children with it.
"""

import subprocess
import sys
import time
from contextlib import suppress

from memhelper.client.submit import leave_request
from memhelper.config import Config
from memhelper.errors import StoreError, WorkerRunningError
from memhelper.model.operations import Sync
from memhelper.store.inbox import open_inbox
from memhelper.store.lock import open_worker_lock

_LOCK_WAIT_SECONDS = 5  # outlasts a command that took the lock for one request
_POLL_SECONDS = 0.1
_MAX_TICKS = 20  # in case the requests cannot be answered, as on a full disk


def tick_in_background(config: Config, *, patient: bool) -> str:
    """Leave a request for a tick, start a process to serve it, and return the request's id."""
    queued = leave_request(config, "person", "sync", None, {"patient": patient})
    if queued["status"] != "queued":
        raise StoreError(str(queued["reason"]))
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    # -P keeps the current folder off the import path. The client would wait for any pipe that stayed open.
    subprocess.Popen(
        [sys.executable, "-P", "-m", "memhelper.cli.background", config.file],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=config.base,
        start_new_session=True,
        creationflags=flags,
    )
    return queued["id"]


def tick_while_asked(config: Config) -> None:
    """Tick until no request waits. A worker that keeps the lock serves the requests itself."""
    inbox = open_inbox(config)
    lock = open_worker_lock(config)
    for _ in range(_MAX_TICKS):
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while inbox.waiting() and lock.is_taken():
            if time.monotonic() > deadline:
                return
            time.sleep(_POLL_SECONDS)
        if not inbox.waiting():
            return
        from memhelper.worker.runtime.loop import Worker  # which is slow to import, and often not needed

        with suppress(WorkerRunningError):
            Worker(config).once(Sync(patient=True))
