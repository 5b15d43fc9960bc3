"""Requests to the worker and its receipts: one JSON file each, so that any process can leave one durably."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

import msgspec
from msgspec import Struct

from memhelper.errors import StoreError
from memhelper.model import clock
from memhelper.model.operations import AnyOperation
from memhelper.store.atomic import read_if_there, write_file
from memhelper.store.layout import DATA, IGNORE_ALL
from memhelper.store.modes import request_limit

VERSION = 1
INBOX, RECEIPTS = f"{DATA}/inbox", f"{DATA}/receipts"
MAX_WAITING = 10_000
MAX_REQUEST_BYTES = 20_000_000
RECEIPT_SECONDS = 24 * 3600


class Request(Struct, frozen=True):
    version: int
    by: Literal["agent", "person"]
    at: str
    operations: tuple[AnyOperation, ...]
    scope: str | None = None
    holder: str | None = None
    redacted: tuple[str, ...] = ()


class Receipt(TypedDict):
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
    return Receipt(
        id=request_id, status=status, slug=None, reason=reason, revision=None, slugs=[], similar=[], redacted=[]
    )


def new_id(folder: Path) -> str:
    """An id that sorts after those that wait, even if the clock was set back. Requests are applied in that order."""
    times = (request_id.partition("-")[0] for request_id in waiting(folder))
    last = max((int(text) for text in times if text.isdecimal()), default=0)
    return f"{max(time.time_ns(), last + 1):020}-{os.urandom(4).hex()}"


def request_path(request_id: str) -> str:
    return f"{INBOX}/{request_id}.json"


def receipt_path(request_id: str) -> str:
    return f"{RECEIPTS}/{request_id}.json"


def prepare(folder: Path) -> None:
    (folder / INBOX).mkdir(parents=True, exist_ok=True)
    if not (folder / DATA / ".gitignore").exists():
        write_file(folder / DATA / ".gitignore", IGNORE_ALL)


def leave(folder: Path, request_id: str, request: Request) -> None:
    data = msgspec.json.encode(request)
    if len(data) > MAX_REQUEST_BYTES:
        raise StoreError(f"The request is larger than {MAX_REQUEST_BYTES:,} bytes. Split it.")
    if len(waiting(folder)) >= MAX_WAITING:
        raise StoreError(
            f"The inbox is full: {MAX_WAITING:,} requests wait. Start the worker, or run 'memhelper sync'."
        )
    try:
        prepare(folder)
        write_file(folder / request_path(request_id), data, request_limit(folder))
    except OSError as error:
        raise StoreError(f"Cannot write to {folder / INBOX}: {error.strerror}. Free space or fix access.") from None


def waiting(folder: Path) -> list[str]:
    """The ids of the requests that have no receipt yet, oldest first."""
    try:
        names = os.listdir(folder / INBOX)
    except FileNotFoundError:
        return []
    return sorted(name.removesuffix(".json") for name in names if name.endswith(".json") and name[0] != ".")


def read_request(folder: Path, request_id: str) -> Request:
    """Raises ValueError for a file that holds no request of this version."""
    with open(folder / request_path(request_id), "rb") as file:
        data = file.read(MAX_REQUEST_BYTES + 1)
    try:
        request = msgspec.json.decode(data, type=Request)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
    if request.version > VERSION:
        raise ValueError("a newer memhelper wrote it; upgrade the worker")
    return request


def read_receipt(folder: Path, request_id: str) -> Receipt | None:
    data = read_if_there(folder / receipt_path(request_id))
    return None if data is None else msgspec.json.decode(data, type=Receipt)


def drop_old_receipts(folder: Path) -> None:
    with suppress(FileNotFoundError), os.scandir(folder / RECEIPTS) as files:  # a glob would list a day's at once
        for file in files:
            if file.name.endswith(".json") and _is_old(file):
                os.unlink(file)


def _is_old(file: os.DirEntry[str]) -> bool:
    modified = file.stat().st_mtime
    age = clock.age_of(Path(file)) if clock.is_future(modified) else time.time() - modified
    return age > RECEIPT_SECONDS
