"""Decides in which order waiting parts go to the model, and when a captured conversation has to wait.

The next conversation needs what the last one said. So the latest goes first, and history gets what is left over.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile

from memhelper.config import Config
from memhelper.model import clock, source_id
from memhelper.sources.capture.protocol import ConversationInput
from memhelper.sources.model import Input
from memhelper.worker.curation.batches import MAX_PARTS, due_batches, first_batch, with_credible_times
from memhelper.worker.curation.prompting import Prompt, instructions, with_own_instructions
from memhelper.worker.write.ledger import Ledger, PendingPart

OPEN_SECONDS = 30 * 60  # a conversation that has been silent for longer counts as over
HISTORY_CALLS_PER_TICK = 3  # so that the worker that a hook starts soon ends


class Schedule:
    """One tick's batches. A `patient` tick leaves an open conversation until it has said enough for a whole call."""

    def __init__(self, config: Config, ledger: Ledger, inputs: Sequence[Input], patient: bool = False) -> None:
        self._config = config
        self._ai = config.ai
        self._ledger = ledger
        self._inputs = [each for each in inputs if isinstance(each, ConversationInput)]
        self._patient = patient
        self._history_calls = threading.Semaphore(HISTORY_CALLS_PER_TICK)  # all scopes take from it
        self._is_coding: dict[str, bool] = {}  # by source

    def batches(self, scope: str | None, max_bytes: Callable[[], int]) -> Iterator[list[PendingPart]]:
        """Yield the scope's batches. The caller deals with each before it asks for the next."""
        now = time.time()
        sent: dict[str, int] = {}
        while batch := self._next_captured(scope, sent, max_bytes()):
            sent[batch[0].source] = batch[-1].id
            yield batch
        yield from due_batches(self._ledger, scope, now, max_bytes, self._of_one_prompt)

    def with_its_instructions(self, prompt: Prompt, parts: Sequence[PendingPart]) -> Prompt:
        """Add what to keep of a conversation with a coding agent, if the parts are of one, and the user's own words."""
        if self._is_from_coding(parts[-1].source):
            system = f"{prompt.request.system}\n{instructions('coding')}"
            prompt = prompt._replace(request=replace(prompt.request, system=system))
        return with_own_instructions(prompt, self._config)

    def _next_captured(self, scope: str | None, sent: dict[str, int], max_bytes: int) -> list[PendingPart]:
        """Return the next turns of the latest conversation that may go. `sent` has the last id of each that went."""
        now = time.time()
        captured = [each.name for each in self._inputs if each.captures]
        for waiting in self._ledger.due_sources(scope, now, captured):
            ids = [part_id for part_id in waiting.ids if part_id > sent.get(waiting.source, 0)]
            parts = self._ledger.parts(ids[:MAX_PARTS])
            if not parts:
                continue
            batch = first_batch(with_credible_times(parts), max_bytes)
            silence = now - waiting.last_said
            if self._patient and silence < OPEN_SECONDS and len(batch) == len(ids):
                continue
            if silence > clock.DAY and not self._has_room_for_history():
                break
            return batch
        return []

    def _has_room_for_history(self) -> bool:
        """Take one of this tick's calls, unless half of the day's budget is spent."""
        if self._ai:
            spent = self._ledger.spent(date.today().isoformat())
            for used, budget in ((spent.calls, self._ai.daily_calls), (spent.tokens, self._ai.daily_tokens)):
                if budget is not None and 2 * used >= budget:
                    return False
        return self._history_calls.acquire(blocking=False)

    def _of_one_prompt(self, parts: list[PendingPart]) -> list[PendingPart]:
        """Leave out captured turns, and return the first parts that need the same instructions."""
        sources = [part.source for part in parts]
        for source_input in self._inputs:
            if source_input.captures:
                captured = self._ledger.signatures(source_input.name, sources)
                parts = [part for part in parts if part.source not in captured]
        if not parts:
            return []
        is_coding = self._is_from_coding(parts[0].source)
        return list(takewhile(lambda part: self._is_from_coding(part.source) == is_coding, parts))

    def _is_from_coding(self, source: str) -> bool:
        if not source_id.is_file(source):
            return False
        if source not in self._is_coding:
            self._is_coding[source] = any(each.is_coding_conversation(source) for each in self._inputs)
        return self._is_coding[source]
