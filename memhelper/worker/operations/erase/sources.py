"""Looks beyond the store for an erase: at what the sources say, and at what remains elsewhere.

The caller does this where it can, so that a large database does not hold up the worker.
"""

from contextlib import closing
from itertools import chain

from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.sources.added.input import AddedInput
from memhelper.sources.model import Input, InputAwayError, Scan, SourceError
from memhelper.worker.ingest.erased import SourceHashes
from memhelper.worker.ingest.source_changes import SourceChanges, clean_inputs
from memhelper.worker.write.ledger import digest_of
from memhelper.worker.write.sql_ledger import copy_or_empty_ledger


def users_inputs(config: Config) -> list[Input]:
    """Return the inputs that an erase cannot change."""
    return [each for each in clean_inputs(config) if not isinstance(each, AddedInput)]


def hash_sources(config: Config, inputs: list[Input], scope: str) -> tuple[set[str], list[str]]:
    """Hash what the sources say in the scope, read or not. Also name the inputs that could not be listed in full."""
    hashes: set[str] = set()
    unread: list[str] = []
    if not inputs:
        return hashes, unread
    ledger, _ = copy_or_empty_ledger(config)  # with an empty one, every source is read
    with closing(ledger):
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


def what_remains(config: Config, has_inputs: bool, unread: list[str]) -> list[str]:
    """Return a sentence for each place that may still have the scope's text or its name."""
    remains = []
    if checkout_of(str(config.folder.resolve())):
        remains.append("Git's history and other clones still have whatever was committed. Commit the removal.")
    if has_inputs:
        remains.append("Your own databases and files still have the sources. They are not learned again.")
    for name in unread:
        remains.append(f"{name} could not be read in full. Erase again once it can, or undated text may come back.")
    remains.append("A config that names the scope still does, and a log outside the memory folder may.")
    remains.append("Backups and exports of the memory folder still have all that it held.")
    if config.database:
        remains.append("PostgreSQL keeps deleted rows on disk until it reuses the space, and in its WAL and backups.")
        remains.append("The folder of a worker that is not running keeps the scope until that worker starts again.")
    if config.ai and config.ai.provider != "extractive":
        remains.append("The model's provider may keep logs of what it was sent.")
    return remains
