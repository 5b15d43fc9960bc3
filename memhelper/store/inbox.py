"""Carries requests to the worker, and its receipts back. Any process can leave a request, and none is lost."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NotRequired, Protocol, TypedDict

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.errors import StoreError
from memhelper.model import clock
from memhelper.model.operations import AnyOperation
from memhelper.store.atomic import flush_file, read_if_there, write_draft, write_file, write_unflushed
from memhelper.store.database_mark import require_unmarked
from memhelper.store.layout import DATA, IGNORE_ALL, INBOX
from memhelper.store.modes import request_limit
from memhelper.store.overlap import overlapped

VERSION = 1
RECEIPTS = f"{DATA}/receipts"
MAX_WAITING = 10_000
MAX_REQUEST_BYTES = 20_000_000
RECEIPT_SECONDS = 24 * 3600
SCOPE_HASH = "scope_hash"  # the key by which a stored receipt tells an erase whose it is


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
    Its journal names requests and receipts by the paths of their files, also where they are rows.
    """

    def new_id(self) -> str:
        """Return the id for a request that is to be applied after those that wait."""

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

    def answer(self, answers: Mapping[str, bytes | None]) -> None:
        """Store receipts, and remove the requests whose paths have None, in the order given. It may be repeated."""

    def stored_receipts(self) -> Iterator[tuple[str, bytes]]:
        """Yield the path and the JSON of each receipt."""

    def receipts_about(self, scope: str | None) -> Iterator[tuple[str, bytes]]:
        """Like `stored_receipts`, but it may leave out those that are known to be of another scope."""

    def rejected_requests(self) -> Iterator[tuple[str, bytes]]:
        """Yield the path and the bytes of each request that was set aside as unreadable."""


def open_inbox(config: Config, connection: Connection | None = None) -> Inbox:
    """Return the inbox of the config's store. The worker passes its own connection."""
    if config.database is None:
        return FolderInbox(config.folder)
    from memhelper.store.postgres.inbox import PostgresInbox

    return PostgresInbox(config, connection)


def new_request_id(earliest: int = 0) -> str:
    """Return an id that starts with the time in nanoseconds, or with `earliest` if that is later."""
    return f"{max(time.time_ns(), earliest):020}-{os.urandom(4).hex()}"


def request_path(request_id: str) -> str:
    return f"{INBOX}/{request_id}.json"


def receipt_path(request_id: str) -> str:
    return f"{RECEIPTS}/{request_id}.json"


def rejected_path(request_id: str) -> str:
    return f"{INBOX}/{request_id}.rejected"


def encode_request(request: Request) -> bytes:
    data = msgspec.json.encode(request)
    if len(data) > MAX_REQUEST_BYTES:
        raise StoreError(f"The request is larger than {MAX_REQUEST_BYTES:,} bytes. Split it.")
    return data


def decode_request(data: bytes) -> Request:
    request = msgspec.json.decode(data, type=Request)
    if request.version > VERSION:
        raise ValueError("a newer memhelper wrote it; upgrade the worker")
    return request


def check_room(waiting: int) -> None:
    """Raise StoreError if no further request may join those that wait."""
    if waiting >= MAX_WAITING:
        raise StoreError(
            f"The inbox is full: {MAX_WAITING:,} requests wait. Start the worker, or run 'memhelper sync'."
        )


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
        require_unmarked(self._folder)
        data = encode_request(request)
        check_room(len(self.waiting()))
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
            with open(file, "rb") as stream:
                return decode_request(stream.read(MAX_REQUEST_BYTES + 1))
        except FileNotFoundError:
            return None
        except (ValueError, msgspec.DecodeError, RecursionError, PermissionError, IsADirectoryError) as error:
            aside = file.replace(self._folder / rejected_path(request_id))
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

    def answer(self, answers: Mapping[str, bytes | None]) -> None:
        # The journal's replay clears up after a failure, and its writer flushes the folders.
        receipts = {path: data for path, data in answers.items() if data is not None}
        drafts = overlapped(lambda path: write_draft(self._folder / path, receipts[path]), receipts)
        for path in answers:
            if path in drafts:
                os.replace(drafts[path], self._folder / path)
            else:
                (self._folder / path).unlink(missing_ok=True)

    def stored_receipts(self) -> Iterator[tuple[str, bytes]]:
        return self._files_in(RECEIPTS, ".json")

    def receipts_about(self, scope: str | None) -> Iterator[tuple[str, bytes]]:
        return self.stored_receipts()

    def rejected_requests(self) -> Iterator[tuple[str, bytes]]:
        return self._files_in(INBOX, ".rejected")

    def _files_in(self, inner: str, suffix: str) -> Iterator[tuple[str, bytes]]:
        for file in (self._folder / inner).glob(f"*{suffix}"):
            with suppress(FileNotFoundError, PermissionError, IsADirectoryError):
                yield f"{inner}/{file.name}", file.read_bytes()


def _age_of(file: os.DirEntry[str]) -> float:
    modified = file.stat().st_mtime
    if clock.is_future(modified):
        return clock.age_of(Path(file))
    return time.time() - modified
