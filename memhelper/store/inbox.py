"""Carries requests to the worker, and its receipts back. Any process can leave a request, and none is lost."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NotRequired, Protocol, TypedDict

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.errors import StoreError
from memhelper.model import clock
from memhelper.model.operations import AnyOperation
from memhelper.store.atomic import flush_file, read_if_there, write_file, write_unflushed
from memhelper.store.layout import DATA, IGNORE_ALL
from memhelper.store.modes import request_limit

VERSION = 1
INBOX = f"{DATA}/inbox"
RECEIPTS = f"{DATA}/receipts"
MAX_WAITING = 10_000
MAX_REQUEST_BYTES = 20_000_000
RECEIPT_SECONDS = 24 * 3600


class Request(Struct, frozen=True):
    """Operations that are applied together or not at all, with who asked for them."""

    version: int
    by: Literal["agent", "person"]
    at: str
    operations: tuple[AnyOperation, ...]
    scope: str | None = None
    holder: str | None = None
    redacted: tuple[str, ...] = ()


class Receipt(TypedDict):
    """What became of a request."""

    id: str
    status: Literal["applied", "rejected", "queued"]
    slug: str | None
    reason: str | None
    revision: str | None  # of `slug`, for the next update
    slugs: list[str]  # every entry that the request named or made, in order
    similar: list[str]
    redacted: list[str]  # the types of secret that were taken out
    report: NotRequired[dict[str, Any]]


def receipt(request_id: str, status: Literal["applied", "rejected", "queued"], reason: str | None = None) -> Receipt:
    """Make a receipt that names no entry."""
    return Receipt(
        id=request_id, status=status, slug=None, reason=reason, revision=None, slugs=[], similar=[], redacted=[]
    )


class UnreadableRequestError(StoreError):
    """What was left in the inbox is no request that this worker can read. It has been set aside."""


class Inbox(Protocol):
    """The queue of requests, and their receipts.

    The worker answers through `Changes.answer`, so that a receipt is written in one step with the request's changes.
    """

    def new_id(self) -> str:
        """Return an id that sorts after those that wait. Requests are applied in that order."""

    def leave(self, request_id: str, request: Request, *, flush: bool = True) -> None:
        """Store a request durably. Raises StoreError if it is too large, or the inbox is full or cannot be written.

        Without `flush`, a power cut may lose it until it has a receipt or `flush_request` has been called.
        """

    def flush_request(self, request_id: str) -> None:
        """Make a request durable, unless it has been answered. Raises OSError."""

    def waiting(self) -> list[str]:
        """Return the ids of the requests that have no receipt yet, oldest first."""

    def read_request(self, request_id: str) -> Request | None:
        """Return a request to the worker, or None if it has been answered. Raises UnreadableRequestError."""

    def read_receipt(self, request_id: str) -> Receipt | None:
        """Return a request's receipt, or None if there is none yet."""

    def wait_for_receipt(self, request_id: str, seconds: float) -> Receipt | None:
        """Return a request's receipt as soon as there is one, or None after that long."""

    def drop_old_receipts(self) -> None:
        """Remove the receipts that are over a day old."""


def open_inbox(config: Config) -> Inbox:
    """Return the inbox of the config's store."""
    return FolderInbox(config.folder)


def new_request_id(earliest: int = 0) -> str:
    """Return an id that starts with the time in nanoseconds, or with `earliest` if that is later."""
    return f"{max(time.time_ns(), earliest):020}-{os.urandom(4).hex()}"


def request_path(request_id: str) -> str:
    return f"{INBOX}/{request_id}.json"


def receipt_path(request_id: str) -> str:
    return f"{RECEIPTS}/{request_id}.json"


def prepare(folder: Path) -> None:
    """Make `.data/` with the inbox in it, and keep it out of git."""
    (folder / INBOX).mkdir(parents=True, exist_ok=True)
    if not (folder / DATA / ".gitignore").exists():
        write_file(folder / DATA / ".gitignore", IGNORE_ALL)


class FolderInbox(Inbox):
    """Keeps each request and each receipt as one JSON file in the memory folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def new_id(self) -> str:
        for request_id in reversed(self.waiting()):
            stamp = request_id.partition("-")[0]
            if stamp.isdecimal():  # it is later than now if the clock was set back
                return new_request_id(earliest=int(stamp) + 1)
        return new_request_id()

    def leave(self, request_id: str, request: Request, *, flush: bool = True) -> None:
        data = msgspec.json.encode(request)
        if len(data) > MAX_REQUEST_BYTES:
            raise StoreError(f"The request is larger than {MAX_REQUEST_BYTES:,} bytes. Split it.")
        if len(self.waiting()) >= MAX_WAITING:
            raise StoreError(
                f"The inbox is full: {MAX_WAITING:,} requests wait. Start the worker, or run 'memhelper sync'."
            )
        write = write_file if flush else write_unflushed
        try:
            prepare(self._folder)
            write(self._folder / request_path(request_id), data, request_limit(self._folder))
        except OSError as error:
            message = f"Cannot write to {self._folder / INBOX}: {error.strerror}. Free space or fix access."
            raise StoreError(message) from None

    def flush_request(self, request_id: str) -> None:
        with suppress(FileNotFoundError):
            flush_file(self._folder / request_path(request_id))

    def waiting(self) -> list[str]:
        try:
            names = os.listdir(self._folder / INBOX)
        except FileNotFoundError:
            return []
        requests = [name for name in names if name.endswith(".json") and not name.startswith(".")]
        return sorted(name.removesuffix(".json") for name in requests)

    def read_request(self, request_id: str) -> Request | None:
        file = self._folder / request_path(request_id)
        try:
            return _request_in(file)
        except FileNotFoundError:
            return None
        except (ValueError, msgspec.DecodeError, RecursionError, PermissionError, IsADirectoryError) as error:
            aside = file.replace(file.with_suffix(".rejected"))
            raise UnreadableRequestError(f"The request is unreadable ({error}). See {aside}.") from None

    def read_receipt(self, request_id: str) -> Receipt | None:
        data = read_if_there(self._folder / receipt_path(request_id))
        if data is None:
            return None
        return msgspec.json.decode(data, type=Receipt)

    def wait_for_receipt(self, request_id: str, seconds: float) -> Receipt | None:
        start = time.monotonic()
        # Most answers come at once, so look often at first. With many waiting, all that looking would slow the worker.
        first_pause = 0.002 * max(1, len(self.waiting()))
        file = os.fspath(self._folder / receipt_path(request_id))
        while not os.access(file, os.F_OK):  # a failed open would cost more
            waited = time.monotonic() - start
            if waited >= seconds:
                break
            time.sleep(min(0.05, first_pause + waited / 10))
        return self.read_receipt(request_id)

    def drop_old_receipts(self) -> None:
        # A glob would list a whole day's receipts at once.
        with suppress(FileNotFoundError), os.scandir(self._folder / RECEIPTS) as files:
            for file in files:
                if file.name.endswith(".json") and _age_of(file) > RECEIPT_SECONDS:
                    os.unlink(file)


def _request_in(file: Path) -> Request:
    with open(file, "rb") as stream:
        request = msgspec.json.decode(stream.read(MAX_REQUEST_BYTES + 1), type=Request)
    if request.version > VERSION:
        raise ValueError("a newer memhelper wrote it; upgrade the worker")
    return request


def _age_of(file: os.DirEntry[str]) -> float:
    modified = file.stat().st_mtime
    if clock.is_future(modified):
        return clock.age_of(Path(file))
    return time.time() - modified
