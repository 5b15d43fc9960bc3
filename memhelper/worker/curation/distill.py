"""Sends pending parts to the model, scope by scope and in order, and writes what code accepts of the answers."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from memhelper.llm.model import ContextOverflowError, ModelError, ModelUnavailableError
from memhelper.model.dates import seconds
from memhelper.model.entry import Entry
from memhelper.worker.curation.actions import apply_each
from memhelper.worker.curation.batches import MAX_PARTS, Repeat, first_batch, halves, repeats, with_credible_times
from memhelper.worker.curation.calls import Calls, Paused, backoff, tokens_of
from memhelper.worker.curation.edit_policy import EditPolicy
from memhelper.worker.curation.fact_writer import FactWriter, MissingQuote, Outcome, cite
from memhelper.worker.curation.held import HeldAction, decode_held, encode_held, still_as_seen
from memhelper.worker.curation.prompting import distill_request, memory_room
from memhelper.worker.ingest.ingester import Ingester
from memhelper.worker.maintain.deletions import archive_deleted
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.runtime.threads import for_each
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.ledger import PARKED_AFTER, Pending, Settled
from memhelper.worker.write.workspace import Workspace

_DAY = 24 * 3600


class Distiller:
    """One tick's distillation. Scopes run side by side; within one, each batch sees what the last one wrote."""

    def __init__(self, workspace: Workspace, calls: Calls, ingester: Ingester, progress: TickProgress) -> None:
        self._workspace, self._config, self._calls, self._tally = workspace, workspace.config, calls, progress
        self._ingester = ingester
        self._tombstones = workspace.tombstones()
        self._retired = Counter[str | None]()  # by scope
        self._held_halves: dict[int, list[HeldAction]] = {}  # by part: from the pieces of it that are done
        self._max_bytes = workspace.config.max_source_bytes  # both shrink when the model's context overflows
        self._memory_bytes = memory_room(workspace.config)
        self._done = self._total = 0

    def run(self) -> None:
        self._calls.notice_new_settings()
        with self._workspace.locked():
            ledger = self._workspace.ledger
            scopes = list(dict.fromkeys([*ledger.held_scopes(), *ledger.due_scopes(time.time())]))
            self._total = self._workspace.ledger.backlog()[0]
        for_each(scopes, self._distill_scope, self._config.ai.concurrency if self._config.ai else 1)

    def _distill_scope(self, scope: str | None) -> None:
        with self._workspace.step("Distilling", self._tally):
            self._apply_held(scope)
            after, started = 0, time.time()
            while batch := self._next_batch(scope, after, started):
                after = batch[-1].id
                try:
                    self._distill(self._without_repeats(batch))
                except Paused as pause:
                    return self._tally.problem(str(pause))
                except ModelError as error:
                    self._postpone(batch, error)
                self._done += len(batch)
                self._tally.advance("Distilling", self._done, self._total)
        return None

    def _retirements_left(self, scope: str | None) -> int:
        return self._config.max_retirements - self._retired[scope]

    def _apply_held(self, scope: str | None) -> None:
        """Take up the actions that the cap put off, oldest first."""
        workspace = self._workspace
        after = 0
        while self._retirements_left(scope) > 0:
            with workspace.locked():
                waiting = workspace.ledger.next_held(scope, after)
                if waiting is None:
                    return
                part, stored = waiting
                held = decode_held(stored)
                seen = still_as_seen(workspace.catalog, held)
                self._write([each.action for each in held], with_credible_times([part]), seen, settles=True)
            after = part.id

    def _next_batch(self, scope: str | None, after: int, now: float) -> list[Pending]:
        with self._workspace.locked():
            parts = self._workspace.ledger.due(scope, now, after, MAX_PARTS)
        return first_batch(with_credible_times(parts), self._max_bytes) if parts else []

    def _without_repeats(self, batch: list[Pending]) -> list[Pending]:
        def settle(changes: Changes) -> dict[Pending, Repeat]:
            found = repeats(batch, changes.catalog, self._workspace.ledger, self._tombstones)
            for part, repeat in found.items():
                for entry, evidence in repeat:
                    with suppress(Refusal), changes.undone_on_refusal():
                        cite(changes, changes.latest(entry) or entry, part, evidence)
                had_facts = self._workspace.ledger.had_facts(part) is not False
                changes.settled.append(Settled(part.source, part.key, part.scope, had_facts))
            changes.counts["distilled"] += len(found)
            return found

        with self._workspace.locked():
            found = self._workspace.change(settle, self._tally)
            self._workspace.index.set_quote_states((each, "fresh") for repeat in found.values() for _, each in repeat)
        return sorted((part for part in batch if part not in found), key=lambda part: seconds(part.time) or 0)

    def _distill(self, parts: list[Pending], settles: bool = True) -> None:
        """`settles` is false for the first half of a part that had to be split."""
        if not parts:
            return
        with self._workspace.locked():
            asked = distill_request(self._workspace.catalog, parts, self._memory_bytes)
        self._calls.check(tokens_of(asked.request))  # first, so that a paused model costs the databases nothing
        current = self._ingester.still_current(parts, self._tally)
        if not current:
            return
        if current != parts:
            parts = current
            with self._workspace.locked():
                asked = distill_request(self._workspace.catalog, parts, self._memory_bytes)
        try:
            actions = self._calls.ask(asked.request, self._tally)
        except ContextOverflowError:
            smaller = halves(parts)
            if not smaller and not asked.seen:
                raise
            self._memory_bytes = self._memory_bytes // 2 if smaller else 0
            self._max_bytes = min(self._max_bytes, sum(len(part.whole_text.encode()) for part in parts) // 2)
            for half in smaller or [parts]:
                self._distill(half, settles and (len(parts) > 1 or not smaller or half is smaller[-1]))
        else:
            self._write(actions, parts, asked.seen, settles)

    def _write(self, actions: Sequence[object], parts: list[Pending], seen: dict[str, Entry], settles: bool) -> None:
        workspace = self._workspace
        scope = parts[0].scope

        def plan(changes: Changes) -> tuple[Outcome, EditPolicy, bool]:
            mandate = EditPolicy(changes, seen, self._retirements_left(scope))
            writer = FactWriter(mandate, self._tombstones)
            refusals = apply_each(actions, changes, lambda action: writer.apply(action, parts))
            writer.outcome.objections += map(str, refusals)
            changes.counts["refused"] += len(writer.outcome.objections)
            misquoted = 0 < len(actions) == sum(isinstance(each.__cause__, MissingQuote) for each in refusals)
            for part in parts if settles and not misquoted else ():
                had_facts = part in writer.outcome.fruitful or bool(refusals)
                held = [*self._held_halves.get(part.id, ()), *writer.outcome.held.get(part, ())]
                if held:
                    changes.settled.append(Settled(part.source, part.key, scope, had_facts, encode_held(held)))
                else:
                    changes.settled.append(Settled(part.source, part.key, scope, had_facts))
                    changes.counts["distilled"] += 1
            return writer.outcome, mandate, misquoted

        with workspace.locked():
            # What a person did during the call counts, whether or not an event has told of it yet.
            self._tally.count("edited", workspace.index.sync(seen))
            if any(not workspace.catalog.at_path(path) for path in seen):
                archive_deleted(workspace, self._tally, quiet_seconds=0)
            outcome, mandate, misquoted = workspace.change(plan, self._tally)
            self._retired[scope] = self._config.max_retirements - mandate.retirements
            for part in parts:
                earlier = self._held_halves.pop(part.id, [])
                if not settles:
                    self._held_halves[part.id] = earlier + outcome.held.get(part, [])
            workspace.index.set_quote_states((evidence, "fresh") for evidence in outcome.evidence)
            if misquoted:  # asking again unbidden would pay for the same answer
                workspace.ledger.postpone(parts, math.inf, "No quote in the reply is in the source.", PARKED_AFTER)
        for objection in outcome.objections:
            workspace.config.log.info(objection)

    def _postpone(self, batch: list[Pending], error: ModelError) -> None:
        attempts = max(part.attempts for part in batch) + 1
        wait = backoff(attempts)
        if attempts >= PARKED_AFTER:
            # An outage is no fault of the part, so it gets another chance unasked.
            wait = _DAY if isinstance(error, ModelUnavailableError) else math.inf
        with self._workspace.locked():
            self._workspace.ledger.postpone(batch, time.time() + wait, str(error))
        self._tally.problem(f"{batch[0].source} stays pending. {error}")
