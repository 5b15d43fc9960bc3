"""Asks for a scope to be erased, and says what remains of it elsewhere."""

from contextlib import closing
from itertools import chain
from typing import Literal, TypedDict

from memhelper.client.submit import send_and_wait
from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.errors import DatabaseAwayError, NewerFormatError, StoreError, UsageError
from memhelper.model import dates
from memhelper.model.operations import Erase
from memhelper.sources.added.input import AddedInput
from memhelper.sources.model import Input, InputAwayError, Scan, SourceError
from memhelper.store.inbox import VERSION, Request
from memhelper.store.layout import checked_scope
from memhelper.worker.ingest.erased import SourceHashes
from memhelper.worker.ingest.source_changes import SourceChanges, clean_inputs
from memhelper.worker.write.erasure import UNWIPED
from memhelper.worker.write.ledger import Ledger, digest_of
from memhelper.worker.write.sql_ledger import scratch_ledger


class EraseReceipt(TypedDict):
    """What an erase removed, and what it could not reach."""

    status: Literal["applied", "rejected", "queued"]  # a queued one is finished by the next worker
    reason: str | None  # why it is not applied
    removed: dict[str, int]  # entries, versions, other_files, passages, turns and tokens
    remains: list[str]  # a sentence for each place that may still have the scope's text or its name


def erase(config: Config, scope: str | None) -> EraseReceipt:
    """Erase a scope, through the running worker or else in this thread."""
    scope = checked_scope(scope or None)
    if scope is None:
        raise UsageError("erase needs the name of a scope. The global store cannot be erased: purge its entries.")
    # The sources are read here, so that a large database does not hold up the worker.
    inputs = [each for each in clean_inputs(config) if not isinstance(each, AddedInput)]
    hashes, unread = _hash_sources(config, inputs, scope)
    operation = Erase(hashes=tuple(sorted(hashes)), has_all_sources=bool(inputs) and not unread)
    answer = send_and_wait(config, Request(VERSION, "person", dates.utc_stamp(), (operation,), scope))
    report = answer.get("report", {})
    remains = []
    if answer["status"] == "applied":
        config.log.clear_if_under(config.folder)
        remains = report.get("remains", []) + _what_remains(config, bool(inputs), unread)
    return EraseReceipt(
        status=answer["status"], reason=answer["reason"], removed=report.get("removed", {}), remains=remains
    )


def _hash_sources(config: Config, inputs: list[Input], scope: str) -> tuple[set[str], list[str]]:
    """Hash what the sources say in the scope, read or not. Also name the inputs that could not be listed in full."""
    hashes: set[str] = set()
    unread: list[str] = []
    if not inputs:
        return hashes, unread
    with closing(_copy_of_ledger(config)) as ledger:
        known = set(ledger.sources_of(scope))
        for source in filter(ledger.signature_of, known):
            digests = map(digest_of, ledger.keys_of(source).split())
            hashes.update(map(SourceHashes(scope, source).of_digest, digests))
        for source_input in inputs:
            scan = Scan()
            try:
                with closing(SourceChanges(config, source_input, ledger)) as changes:
                    for changed in chain.from_iterable(changes.changed(scan, also=known)):
                        try:
                            content = changed.read()
                        except SourceError:
                            continue
                        if content.scope == scope:
                            hashes.update(SourceHashes(scope, changed.id).of_content(content))
            except InputAwayError:
                scan.complete = False
            if not scan.complete:
                unread.append(source_input.name)
    return hashes, unread


def _copy_of_ledger(config: Config) -> Ledger:
    try:
        return scratch_ledger(copy_from=config)
    except (NewerFormatError, DatabaseAwayError):
        raise
    except StoreError:  # without it, every source is read
        return scratch_ledger()


def _what_remains(config: Config, has_inputs: bool, unread: list[str]) -> list[str]:
    remains = []
    if (config.folder / UNWIPED).exists():
        remains.append(
            "Another program holds the index or the ledger in a transaction, so their files still have old pages. "
            "The worker clears them on its first tick after that."
        )
    if checkout_of(str(config.folder.resolve())):
        remains.append("Git's history and other clones still have whatever was committed. Commit the removal.")
    if has_inputs:
        remains.append("Your own databases and files still have the sources. They are not learned again.")
    for name in unread:
        remains.append(f"{name} could not be read in full. Erase again once it can, or undated text may come back.")
    remains.append("A config that names the scope still does, and a log outside the memory folder may.")
    remains.append("Backups and exports of the memory folder still have all that it held.")
    if config.ai and config.ai.provider != "extractive":
        remains.append("The model's provider may keep logs of what it was sent.")
    return remains
