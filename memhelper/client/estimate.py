"""`sync --dry-run`: what the next tick would send to the model. It works on a copy of the ledger."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import TypedDict

from memhelper.config import Config
from memhelper.index.backend import scratch_index
from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.llm.budget import tokens_of
from memhelper.model import dates
from memhelper.model.entry import Entry
from memhelper.sources.capture.withheld import withheld_notices
from memhelper.sources.model import Input, InputAwayError, Scan, SourceError
from memhelper.store.database_mark import require_matching
from memhelper.store.erased import read_erased
from memhelper.worker.curation.batches import repeats
from memhelper.worker.curation.prompting import distill_request, memory_room
from memhelper.worker.curation.schedule import Schedule
from memhelper.worker.ingest.erased import without_erased
from memhelper.worker.ingest.source_changes import (
    SourceChanges,
    clean_inputs,
    is_extractive,
    pending_parts,
    upgrade_of,
)
from memhelper.worker.ingest.upgrade import ledger_signature
from memhelper.worker.mending.answers import Answers
from memhelper.worker.mending.cases import CaseFinder
from memhelper.worker.mending.questions import batches, mend_request
from memhelper.worker.write.ledger import Ledger
from memhelper.worker.write.sql_ledger import copy_or_empty_ledger
from memhelper.worker.write.tombstones import Tombstones


class Estimate(TypedDict):
    sources: int  # new or changed
    parts: int  # that would be sent
    memories: int  # changed ones that the model would be asked about
    calls: int
    tokens: int  # sent; replies and compaction come on top
    problems: list[str]


def estimate(config: Config, reader: Reader) -> Estimate:
    config.check_has_folder()  # any other host may not know the worker's inputs, and would count nothing
    require_matching(config)
    result = Estimate(sources=0, parts=0, memories=0, calls=0, tokens=0, problems=[])
    ledger, damage = copy_or_empty_ledger(config)
    if damage:
        result["problems"].append(f"{damage}, so this counts on the entries' evidence.")
    with closing(ledger):
        for source_input in clean_inputs(config):
            _queue(config, source_input, ledger, reader, result)
        if not is_extractive(config) and not config.has_only_passages:
            with closing(scratch_index(config)) as scratch:  # a dry run must not write to the stored index
                tombstones = Tombstones(scratch.archived, config)
                costs = reader.read(lambda catalog: list(_costs(catalog, ledger, tombstones)))
            result["calls"] = len(costs)
            result["parts"], result["tokens"] = sum(parts for parts, _ in costs), sum(tokens for _, tokens in costs)
        if config.ai and not is_extractive(config):
            _add_mending(config, ledger, reader, result)
    return result


def _add_mending(config: Config, ledger: Ledger, reader: Reader, result: Estimate) -> None:
    """Count the changed memories. A fact whose source has yet to be read is not among them."""
    answers = Answers(ledger)
    if answers.is_new:
        return
    cases = CaseFinder(config, reader.read, ledger, clean_inputs(config), answers).cases()
    due = [case for case in cases if case.is_due(answers)]
    for batch in batches(due, answers):
        result["memories"] += len(batch)
        result["calls"] += 1
        result["tokens"] += tokens_of(mend_request(config, batch))


def _queue(config: Config, source_input: Input, ledger: Ledger, reader: Reader, result: Estimate) -> None:
    """Queue the input's new parts in the scratch ledger, as a tick would."""
    scan = Scan()
    upgrade = upgrade_of(config, ledger, source_input.name)
    with closing(SourceChanges(config, source_input, ledger)) as changes, ledger.transaction():
        try:
            for source in chain.from_iterable(changes.changed(scan, set())):
                if source.is_withheld:
                    continue
                try:
                    content = source.read()
                except SourceError as error:
                    scan.problems.append(f"{source.id}: {error}")
                    continue
                content = without_erased(source.id, content, read_erased(config.folder, content.scope))
                parts = pending_parts(source.id, content, dates.stamp())
                upgrade.carry_over(source, content, parts, partial(_citing, reader, source.id)).record(ledger)
                signature = ledger_signature(source, is_extractive(config))
                ledger.record(source_input.name, source.id, signature, content.scope, parts)
                result["sources"] += 1
        except InputAwayError as error:
            scan.problems.append(str(error))
        for source in scan.withheld:
            ledger.record_gone(source.id)  # so that what waits from it does not count
    result["problems"] += scan.problems + withheld_notices(source_input.name, scan)


def _citing(reader: Reader, source: str) -> list[Entry]:
    return reader.read(lambda catalog: catalog.citing(source))


def _costs(catalog: Catalog, ledger: Ledger, tombstones: Tombstones) -> Iterator[tuple[int, int]]:
    """The parts and tokens of each call."""
    config, now = catalog.config, time.time()
    schedule = Schedule(config, ledger, clean_inputs(config))
    for scope in ledger.due_scopes(now):
        for batch in schedule.batches(scope, lambda: config.max_source_bytes):
            settled = repeats(batch, catalog, ledger, tombstones)
            if parts := [part for part in batch if part not in settled]:
                prompt = schedule.with_its_instructions(distill_request(catalog, parts, memory_room(config)), parts)
                yield len(parts), tokens_of(prompt.request)
