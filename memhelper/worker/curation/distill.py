"""Sends pending parts to the model, scope by scope and in order, and writes what code accepts of the answers."""

import math
import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

from memhelper.index.catalog import Catalog
from memhelper.llm.budget import tokens_of
from memhelper.llm.model import ContextOverflowError, ModelError, ModelUnavailableError
from memhelper.model import clock
from memhelper.model.entry import Entry
from memhelper.worker.curation.batches import (
    MAX_PARTS,
    Repeat,
    copies,
    halves,
    repeats,
    with_credible_times,
)
from memhelper.worker.curation.calls import Calls, Paused, backoff
from memhelper.worker.curation.context import with_context
from memhelper.worker.curation.editor import Editor
from memhelper.worker.curation.fact_writer import FactWriter, Outcome, cite
from memhelper.worker.curation.held import HeldAction, decode_held, encode_held, still_as_seen
from memhelper.worker.curation.personal import PersonalFactWriter
from memhelper.worker.curation.prompting import Prompt, distill_request, memory_room
from memhelper.worker.curation.rivals import amended, find_doubts, parts_in_doubt, rivals_of
from memhelper.worker.curation.schedule import Schedule
from memhelper.worker.ingest.earlier_turns import EarlierTurns
from memhelper.worker.ingest.ingester import Ingester
from memhelper.worker.maintain.deletions import archive_deleted
from memhelper.worker.maintain.expiry import archive_expired
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.runtime.threads import for_each
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.distilled_record import note_without_entry
from memhelper.worker.write.ledger import PARKED_AFTER, PendingPart, SettledPart
from memhelper.worker.write.workspace import ScopeErased, Workspace


class Distiller:
    """One tick's distillation. Scopes run side by side; within one, each batch sees what the last one wrote."""

    def __init__(
        self, workspace: Workspace, calls: Calls, ingester: Ingester, progress: TickProgress, patient: bool
    ) -> None:
        self._workspace = workspace
        self._ledger = workspace.ledger
        self._config = workspace.config
        self._calls = calls
        self._ingester = ingester
        self._progress = progress
        self._schedule = Schedule(workspace.config, workspace.ledger, ingester.inputs, patient)
        self._tombstones = workspace.tombstones()
        self._retired = Counter[str | None]()  # by scope
        self._erasures_before: dict[str | None, int] = {}  # by scope, when its turn came
        self._held_halves: dict[int, list[HeldAction]] = {}  # by part: from the pieces of it that are done
        # These shrink when the model's context overflows.
        self._source_bytes = workspace.config.max_source_bytes
        self._memory_bytes = memory_room(workspace.config)
        self._context_bytes = workspace.config.max_source_bytes // 2
        self._done = 0
        self._total = 0
        self._total_may_grow = False

    def run(self) -> None:
        """Distill every part that is due."""
        self._calls.notice_new_settings()
        scopes = dict.fromkeys([*self._ledger.held_scopes(), *self._ledger.due_scopes(time.time())])
        self._count_total()
        if scopes:
            self._advance([])
        threads = self._config.ai.concurrency if self._config.ai else 1
        if self._config.is_personal:  # its scopes share the preferences, so each must see what the last one wrote
            threads = 1
        for_each(list(scopes), self._distill_scope, threads)

    def _distill_scope(self, scope: str | None) -> None:
        self._erasures_before[scope] = len(self._workspace.erasures)
        with self._workspace.step("Distilling", self._progress), suppress(ScopeErased):
            self._apply_held(scope)
            self._settle_copies(scope)
            earlier = EarlierTurns(self._ingester.inputs, self._ledger, scope)
            for batch in self._schedule.batches(scope, lambda: self._source_bytes):
                earlier.remember(batch)
                try:
                    self._distill(self._without_repeats(batch), earlier)
                except Paused as pause:
                    self._progress.problem(str(pause))
                    self._progress.pause = str(pause)
                    return
                except ModelError as error:
                    self._postpone(batch, error)
                self._advance(batch)
            self._settle_copies(scope)  # of the turns that were distilled just now

    def _check_not_erased(self, parts: Collection[PendingPart]) -> None:
        for scope in {part.scope for part in parts}:
            self._workspace.check_not_erased(scope, since=self._erasures_before[scope])

    def _advance(self, done: list[PendingPart]) -> None:
        self._done += len(done)
        if self._total_may_grow or self._done > self._total:
            self._count_total()
        self._progress.advance("Distilling", self._done, self._total)

    def _count_total(self) -> None:
        """Count what waits. An input that is still being read adds to it while we distill."""
        self._total_may_grow = bool(self._ingester.unfinished())
        self._total = self._done + self._ledger.backlog().waiting

    def _settle_copies(self, scope: str | None) -> None:
        """Settle the turns that another export of their chat had, so that a newer export costs only what is new."""
        ids = self._ledger.distilled_elsewhere(scope)
        for start in range(0, len(ids), MAX_PARTS):
            turns = self._ledger.parts(ids[start : start + MAX_PARTS])
            self._settle_unasked(partial(copies, turns))
            self._advance(turns)

    def _without_repeats(self, batch: list[PendingPart]) -> list[PendingPart]:
        """Settle the parts that say nothing new without the model, and return the others."""
        repeated = self._settle_unasked(lambda catalog: repeats(batch, catalog, self._ledger, self._tombstones))
        return [part for part in batch if part not in repeated]

    def _settle_unasked(self, find: Callable[[Catalog], dict[PendingPart, Repeat]]) -> Collection[PendingPart]:
        """Take the parts that `find` gives out of the queue, and add their evidence to the entries that they repeat."""

        def plan(changes: Changes) -> dict[PendingPart, Repeat]:
            repeated = find(changes.catalog)
            self._check_not_erased(repeated)
            for part, citations in repeated.items():
                for entry, found in citations:
                    with suppress(Refusal), changes.undone_on_refusal():
                        cite(changes, changes.latest(entry) or entry, [found])
                had_facts = self._ledger.had_facts(part) is not False
                changes.settled.append(SettledPart(part.source, part.key, part.scope, had_facts))
            changes.counts["distilled"] += len(repeated)
            return repeated

        with self._workspace.locked():
            repeated = self._workspace.change(plan, self._progress)
            cited = [citation.found.evidence for citations in repeated.values() for citation in citations]
            self._workspace.set_quote_states((evidence, "fresh") for evidence in cited)
        return repeated

    def _distill(self, parts: list[PendingPart], earlier: EarlierTurns, settles: bool = True) -> None:
        """Ask the model about the parts, and write its reply. `settles` is false while more of a part is to come."""
        if not parts:
            return
        prompt = self._prompt(parts)
        self._calls.check(tokens_of(prompt.request))  # first, so that a paused model costs the databases nothing
        current = self._ingester.still_current(parts, self._progress)
        if not current:
            return
        shown = with_context(current, self._context_bytes, earlier, self._workspace, self._tombstones)
        if shown != parts:
            prompt = self._prompt(shown)
        self._check_not_erased(parts)
        try:
            actions = self._calls.ask(prompt.request, self._progress)
        except ContextOverflowError:
            if not halves(current) and not prompt.seen and shown == current:
                raise
            self._distill_with_less(current, earlier, settles)
        else:
            self._check_not_erased(parts)
            actions, seen = self._with_rivals_settled(actions, shown, prompt)
            self._write(actions, shown, seen, settles)

    def _with_rivals_settled(
        self, actions: list[object], shown: list[PendingPart], prompt: Prompt
    ) -> tuple[list[object], dict[str, Entry]]:
        """Ask again about facts that have unseen rivals. Returns the actions to write, and all that the model saw."""
        if not self._memory_bytes or not self._config.existing_memory_limit:
            return actions, prompt.seen
        doubts = self._workspace.read(lambda catalog: find_doubts(catalog, actions, shown, prompt.listed))
        if not doubts:
            return actions, prompt.seen
        second = self._prompt(parts_in_doubt(doubts, shown), rivals_of(doubts))
        try:
            reply = self._calls.ask(second.request, self._progress)
        except (Paused, ModelError) as error:  # the first reply is paid for, and compaction meets the rivals later
            self._config.log.info(f"New facts were not compared with older entries. {error}")
            return actions, prompt.seen
        return amended(actions, reply, doubts, self._config.redact), second.seen | prompt.seen

    def _prompt(self, parts: list[PendingPart], rivals: Sequence[Entry] = ()) -> Prompt:
        prompt = self._workspace.read(lambda catalog: distill_request(catalog, parts, self._memory_bytes, rivals))
        return self._schedule.with_its_instructions(prompt, parts)

    def _distill_with_less(self, parts: list[PendingPart], earlier: EarlierTurns, settles: bool) -> None:
        """After an overflow, send half at a time. What cannot be halved is sent without entries or context."""
        size = sum(len(part.whole_text.encode()) for part in parts)
        self._source_bytes = min(self._source_bytes, size // 2)
        smaller = halves(parts)
        if not smaller:
            self._memory_bytes = 0
            self._context_bytes = 0
            self._distill(parts, earlier, settles)
            return
        self._memory_bytes //= 2
        first, second = smaller
        # When one part is cut in two, it is done only after its second piece.
        self._distill(first, earlier, settles and len(parts) > 1)
        self._distill(second, earlier, settles)

    def _write(
        self, actions: Sequence[object], shown: list[PendingPart], seen: dict[str, Entry], settles: bool
    ) -> None:
        """Write what may be kept of a reply, and take its parts out of the queue in the same step."""
        workspace = self._workspace
        parts = [part for part in shown if not part.is_context]
        scope = parts[0].scope
        writer = PersonalFactWriter if self._config.is_personal and scope is not None else FactWriter

        def plan(changes: Changes) -> Outcome:
            editor = Editor(changes, scope, seen, self._retirements_left(scope))
            outcome = writer(editor, self._tombstones, shown).write(actions)
            if settles and not outcome.is_all_misquoted:
                for part in parts:
                    self._settle(changes, part, outcome)
            return outcome

        with workspace.locked():
            self._check_not_erased(parts)
            self._notice_hand_edits(seen)
            if actions:  # none of them must go into an entry that has expired
                archive_expired(workspace, self._progress)
            outcome = workspace.change(plan, self._progress)
            if settles and not outcome.is_all_misquoted:
                self._note_parts_without_entry([part for part in parts if part not in outcome.held])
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

    def _note_parts_without_entry(self, parts: list[PendingPart]) -> None:
        unlisted = []
        for part in parts:
            entries = self._workspace.catalog.look_up(part.scope, "digest", part.digest)
            if not any(part.source in entry.sources for entry in entries):
                unlisted.append(part)
        note_without_entry(self._config, self._ledger, unlisted)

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
        self._check_not_erased(batch)
        attempts = max(part.attempts for part in batch) + 1
        if attempts < PARKED_AFTER:
            wait = backoff(attempts)
        elif isinstance(error, ModelUnavailableError):
            wait = clock.DAY  # an outage is no fault of the part, so it gets another chance unasked
        else:
            wait = math.inf
        self._ledger.postpone(batch, time.time() + wait, str(error))
        self._progress.problem(f"{batch[0].source} stays pending. {error}")
