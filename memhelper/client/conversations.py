"""Finds a project's latest captured conversations, and waits until the worker has read them."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice

from memhelper.client.background import tick_in_background
from memhelper.config import Config
from memhelper.disk.projects import ProjectRoot
from memhelper.index.backend import open_reader
from memhelper.index.reader import Reader
from memhelper.model import clock
from memhelper.model.source_id import is_conversation
from memhelper.recall.left_off import LeftOff, left_off
from memhelper.sources.capture.owners import Owners
from memhelper.sources.capture.protocol import is_capturing
from memhelper.sources.model import Input, InputAwayError, Scan, Source
from memhelper.store.inbox import open_inbox
from memhelper.worker.ingest.source_changes import clean_inputs, is_extractive
from memhelper.worker.ingest.upgrade import ledger_signature

RECENT_DAYS = 14
WAIT_SECONDS = 10
_PER_CLIENT = 20
_AWAITED = 3  # older conversations are unread only on the first day, and can follow
_POLLS_PER_SECOND = 10


def catch_up(config: Config, project: ProjectRoot, own: str) -> LeftOff:
    """Have all that was said learned, wait until it can be searched, and tell where the last conversation left off.

    `own` is the client's id of the conversation that starts.
    """
    request_id = tick_in_background(config, patient=False)
    with closing(open_reader(config, warns=False)) as reader:
        conversations = _wait_until_read(reader, project, own, request_id)
        return reader.read(lambda catalog: left_off(catalog, project.scope, conversations))


def _latest_conversations(config: Config, project: ProjectRoot, own: str) -> list[Source]:
    """Return the project's recent conversations but `own`: those of this worktree first, and the latest first."""
    owners = Owners(config)
    found: list[Source] = []
    for source_input in filter(is_capturing, clean_inputs(config)):
        if source_input.has_passages:
            with suppress(InputAwayError):  # the worker reports it
                found += islice(_recent(source_input, owners, project.scope, own), _PER_CLIENT)

    def order(source: Source) -> tuple[bool, float]:
        is_here = source.workplace is not None and owners.project_of(source.workplace) == project
        return not is_here, -(source.modified_at or 0)

    return sorted(found, key=order)


def _wait_until_read(reader: Reader, project: ProjectRoot, own: str, request_id: str) -> list[str]:
    """Return the ids of the latest conversations once the index has them, their tick is over, or the time is up."""
    config = reader.config
    inbox = open_inbox(config)
    conversations = _latest_conversations(config, project, own)
    ids = [source.id for source in conversations]
    by_time = sorted(conversations, key=lambda source: -(source.modified_at or 0))
    wanted = _signatures(config, conversations[:1] + by_time[:_AWAITED])
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        for _ in range(_POLLS_PER_SECOND):
            stored = reader.read(lambda catalog: catalog.passages.signatures(ids))
            if wanted.items() <= stored.items() or inbox.read_receipt(request_id):
                return ids
            time.sleep(1 / _POLLS_PER_SECOND)
        # One that goes on in another window would never be read to its end.
        present = _signatures(config, _latest_conversations(config, project, own))
        wanted = dict(wanted.items() & present.items())
    return ids


def _signatures(config: Config, sources: list[Source]) -> dict[str, str]:
    return {source.id: ledger_signature(source, is_extractive(config)) for source in sources}


def _recent(source_input: Input, owners: Owners, scope: str | None, own: str) -> Iterator[Source]:
    since = time.time() - RECENT_DAYS * clock.DAY
    for source in source_input.sources(Scan(since=since)):
        held_in = source.workplace and owners.project_of(source.workplace)
        if held_in and held_in.scope == scope and not is_conversation(source.id, own):
            yield source
