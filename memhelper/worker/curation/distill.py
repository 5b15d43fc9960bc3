"""Sends pending parts to the model, scope by scope and in order, and writes what code accepts of the answers."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from memhelper.llm.budget import tokens_of
from memhelper.llm.model import ContextOverflowError, ModelError, ModelUnavailableError
from memhelper.model import clock, dates
from memhelper.model.entry import Entry
from memhelper.worker.curation.batches import MAX_PARTS, Repeat, first_batch, halves, repeats, with_credible_times
from memhelper.worker.curation.calls import Calls, Paused, backoff
from memhelper.worker.curation.editor import Editor
from memhelper.worker.curation.fact_writer import FactWriter, Outcome, cite
from memhelper.worker.curation.held import HeldAction, decode_held, encode_held, still_as_seen
from memhelper.worker.curation.prompting import Prompt, distill_request, memory_room
from memhelper.worker.ingest.ingester import Ingester
from memhelper.worker.maintain.deletions import archive_deleted
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.runtime.threads import for_each
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.ledger import PARKED_AFTER, PendingPart, SettledPart
from memhelper.worker.write.workspace import Workspace


class Distiller:
    """One tick's distillation. Scopes run side by side; within one, each batch sees what the last one wrote."""

    def __init__(self, workspace: Workspace, calls: Calls, ingester: Ingester, progress: TickProgress) -> None:
        self._workspace = workspace
        self._ledger = workspace.ledger
        self._config = workspace.config
        self._calls = calls
        self._ingester = ingester
        self._progress = progress
        self._tombstones = workspace.tombstones()
        self._retired = Counter[str | None]()  # by scope
        self._held_halves: dict[int, list[HeldAction]] = {}  # by part: from the pieces of it that are done
        # Both of these shrink when the model's context overflows.
        self._source_bytes = workspace.config.max_source_bytes
        self._memory_bytes = memory_room(workspace.config)
        self._done = 0
        self._total = 0

    def run(self) -> None:
        """Distill every part that is due."""
        self._calls.notice_new_settings()
        scopes = dict.fromkeys([*self._ledger.held_scopes(), *self._ledger.due_scopes(time.time())])
        self._total = self._ledger.backlog().waiting
        threads = self._config.ai.concurrency if self._config.ai else 1
        for_each(list(scopes), self._distill_scope, threads)

    def _distill_scope(self, scope: str | None) -> None:
        with self._workspace.step("Distilling", self._progress):
            self._apply_held(scope)
            started = time.time()
            after = 0
            while batch := self._next_batch(scope, after, started):
                after = batch[-1].id
                try:
                    self._distill(self._without_repeats(batch))
                except Paused as pause:
                    self._progress.problem(str(pause))
                    return
                except ModelError as error:
                    self._postpone(batch, error)
                self._done += len(batch)
                self._progress.advance("Distilling", self._done, self._total)

    def _next_batch(self, scope: str | None, after: int, now: float) -> list[PendingPart]:
        parts = self._ledger.due(scope, now, after, MAX_PARTS)
        if not parts:
            return []
        return first_batch(with_credible_times(parts), self._source_bytes)

    def _without_repeats(self, batch: list[PendingPart]) -> list[PendingPart]:
        """Settle the parts that say nothing new without the model, and return the others, oldest first."""

        def plan(changes: Changes) -> dict[PendingPart, Repeat]:
            repeated = repeats(batch, changes.catalog, self._ledger, self._tombstones)
            for part, citations in repeated.items():
                for entry, evidence in citations:
                    with suppress(Refusal), changes.undone_on_refusal():
                        cite(changes, changes.latest(entry) or entry, part, evidence)
                had_facts = self._ledger.had_facts(part) is not False
                changes.settled.append(SettledPart(part.source, part.key, part.scope, had_facts))
            changes.counts["distilled"] += len(repeated)
            return repeated

        with self._workspace.locked():
            repeated = self._workspace.change(plan, self._progress)
            cited = [citation.evidence for citations in repeated.values() for citation in citations]
            self._workspace.set_quote_states((evidence, "fresh") for evidence in cited)
        news = [part for part in batch if part not in repeated]
        return sorted(news, key=lambda part: dates.seconds(part.time) or 0)

    def _distill(self, parts: list[PendingPart], settles: bool = True) -> None:
        """Ask the model about the parts, and write its reply. `settles` is false while more of a part is to come."""
        if not parts:
            return
        prompt = self._prompt(parts)
        self._calls.check(tokens_of(prompt.request))  # first, so that a paused model costs the databases nothing
        current = self._ingester.still_current(parts, self._progress)
        if not current:
            return
        if current != parts:
            prompt = self._prompt(current)
        try:
            actions = self._calls.ask(prompt.request, self._progress)
        except ContextOverflowError:
            if not halves(current) and not prompt.seen:
                raise
            self._distill_with_less(current, settles)
        else:
            self._write(actions, current, prompt.seen, settles)

    def _prompt(self, parts: list[PendingPart]) -> Prompt:
        return self._workspace.read(lambda catalog: distill_request(catalog, parts, self._memory_bytes))

    def _distill_with_less(self, parts: list[PendingPart], settles: bool) -> None:
        """After an overflow, send half at a time. What cannot be halved is sent without existing entries."""
        size = sum(len(part.whole_text.encode()) for part in parts)
        self._source_bytes = min(self._source_bytes, size // 2)
        smaller = halves(parts)
        if not smaller:
            self._memory_bytes = 0
            self._distill(parts, settles)
            return
        self._memory_bytes //= 2
        first, second = smaller
        # When one part is cut in two, it is done only after its second piece.
        self._distill(first, settles and len(parts) > 1)
        self._distill(second, settles)

    def _write(
        self, actions: Sequence[object], parts: list[PendingPart], seen: dict[str, Entry], settles: bool
    ) -> None:
        """Write what may be kept of a reply, and take its parts out of the queue in the same step."""
        workspace = self._workspace
        scope = parts[0].scope

        def plan(changes: Changes) -> Outcome:
            editor = Editor(changes, scope, seen, self._retirements_left(scope))
            outcome = FactWriter(editor, self._tombstones, parts).write(actions)
            if settles and not outcome.is_all_misquoted:
                for part in parts:
                    self._settle(changes, part, outcome)
            return outcome

        with workspace.locked():
            self._notice_hand_edits(seen)
            outcome = workspace.change(plan, self._progress)
            self._retired[scope] += outcome.retirements
            for part in parts:
                earlier = self._held_halves.pop(part.id, [])
                if not settles:
                    self._held_halves[part.id] = earlier + outcome.held.get(part, [])
            workspace.set_quote_states((evidence, "fresh") for evidence in outcome.evidence)
            if outcome.is_all_misquoted:  # asking again unbidden would pay for the same answer
                self._ledger.postpone(parts, math.inf, "No quote in the reply is in the source.", PARKED_AFTER)
        for objection in outcome.objections:
            self._config.log.info(objection)

    def _notice_hand_edits(self, seen: dict[str, Entry]) -> None:
        """Take in what a person did during the call, whether or not an event has told of it yet."""
        self._workspace.reindex(seen, self._progress)
        if not all(self._workspace.catalog.at_path(path) for path in seen):
            archive_deleted(self._workspace, self._progress, quiet_seconds=0)

    def _settle(self, changes: Changes, part: PendingPart, outcome: Outcome) -> None:
        """Stage the part as done, or as waiting with the actions that the cap put off."""
        had_facts = part in outcome.parts_with_facts
        held = [*self._held_halves.get(part.id, ()), *outcome.held.get(part, ())]
        if held:
            changes.settled.append(SettledPart(part.source, part.key, part.scope, had_facts, encode_held(held)))
        else:
            changes.settled.append(SettledPart(part.source, part.key, part.scope, had_facts))
            changes.counts["distilled"] += 1

    def _apply_held(self, scope: str | None) -> None:
        """Take up the actions that the cap put off, oldest first."""
        after = 0
        while self._retirements_left(scope) > 0:
            with self._workspace.locked():
                waiting = self._ledger.next_held(scope, after)
                if waiting is None:
                    return
                held = decode_held(waiting.actions)
                seen = still_as_seen(self._workspace.catalog, held)
                actions = [each.action for each in held]
                self._write(actions, with_credible_times([waiting.part]), seen, settles=True)
            after = waiting.part.id

    def _retirements_left(self, scope: str | None) -> int:
        return self._config.max_retirements - self._retired[scope]

    def _postpone(self, batch: list[PendingPart], error: ModelError) -> None:
        """Leave a batch that failed for later, and park it once it has failed too often."""
        attempts = max(part.attempts for part in batch) + 1
        if attempts < PARKED_AFTER:
            wait = backoff(attempts)
        elif isinstance(error, ModelUnavailableError):
            wait = clock.DAY  # an outage is no fault of the part, so it gets another chance unasked
        else:
            wait = math.inf
        self._ledger.postpone(batch, time.time() + wait, str(error))
        self._progress.problem(f"{batch[0].source} stays pending. {error}")
