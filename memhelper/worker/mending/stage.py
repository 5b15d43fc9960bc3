"""Runs the mending of one tick: finds the changed memories, asks the model, and writes what code accepts."""

from collections import Counter
from itertools import islice

from memhelper.llm.model import ModelError, ModelUnavailableError
from memhelper.store.objections import add_objection, drop_objection
from memhelper.text import counted
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.calls import Calls, Paused
from memhelper.worker.ingest.ingester import Ingester
from memhelper.worker.mending.answers import Answers, Outcome
from memhelper.worker.mending.cases import Case, CaseFinder
from memhelper.worker.mending.questions import batches, mend_request
from memhelper.worker.mending.verdicts import Result, Verdict, VerdictWriter, read_verdict
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes
from memhelper.worker.write.checkout import is_between_commits
from memhelper.worker.write.workspace import Workspace

MAX_CALLS = 20  # what one tick leaves over waits for the next


class Mender:
    """One tick's mending."""

    def __init__(self, workspace: Workspace, calls: Calls, ingester: Ingester, progress: TickProgress) -> None:
        self._workspace = workspace
        self._config = workspace.config
        self._calls = calls
        self._progress = progress
        self._answers = Answers(workspace.ledger)
        reached = {status["name"] for status in list(progress.inputs.values()) if not status["away"]}
        inputs = [each for each in ingester.inputs if each.name in reached]
        self._finder = CaseFinder(workspace.config, workspace.read, workspace.ledger, inputs, self._answers)
        self._tombstones = workspace.tombstones()
        self._retired = Counter[str | None]()  # by scope
        self._erasures_before = len(workspace.erasures)

    def run(self) -> None:
        """Ask about each committed change that has no answer yet."""
        unanswered = self._unanswered()
        self._answers.note_unread(self._workspace.read(lambda catalog: catalog.unchecked_sources()))
        self._answers.drop_oldest()
        self._answers.save()
        due = [case for case in unanswered if case.is_due(self._answers)]
        if due and is_between_commits(self._config):
            due = []
        try:
            for done, batch in enumerate(list(islice(batches(due, self._answers), MAX_CALLS))):
                self._progress.advance("Mending", done, None)
                self._ask(batch)
        except (Paused, ModelError) as error:
            self._progress.problem(f"Mending waits. {error}")
        self._report([case for case in unanswered if self._answers.outcome(case.key) is None])

    def _unanswered(self) -> list[Case]:
        unanswered = []
        for case in self._finder.cases():
            self._workspace.check()
            # An upgrade or a new clone must not by itself send old entries to the model.
            if self._answers.is_first_look(case.source.name if case.source else None):
                self._answers.settle(case.key, "earlier")
            outcome = self._answers.outcome(case.key)
            if outcome is None:
                unanswered.append(case)
            elif outcome == "holds" and not case.source and any(code.raises_doubt for code in case.code):
                # The index that had the confirmed anchors is gone, or another branch came in between.
                self._apply(case, Verdict("holds", "", Action("update", case.entry.slug)))
            else:
                self._tell_readers(case, outcome)  # another branch may have had another answer
        return unanswered

    def _ask(self, batch: list[Case]) -> None:
        """Make one call, and apply its verdicts. Raises Paused or ModelError."""
        batch = self._not_erased(batch)
        if not batch:
            return
        try:
            items = self._calls.ask(mend_request(self._config, batch), self._progress)
        except ModelError as error:
            if not self._is_outage(error):
                for case in batch:
                    self._answers.note_failure(case.key)
                self._answers.save()
            raise
        verdicts = [read_verdict(item, self._config.redact) for item in items]
        by_slug = {verdict.action.slug: verdict for verdict in verdicts if verdict}
        for case in self._not_erased(batch):
            if case.entry.slug in by_slug:
                self._apply(case, by_slug[case.entry.slug])
            else:
                self._answers.note_failure(case.key)
                self._progress.problem(f"Mending waits. The reply has no verdict on {case.entry.slug}.")
            self._answers.save()

    def _not_erased(self, cases: list[Case]) -> list[Case]:
        return [case for case in cases if not self._workspace.was_erased(case.entry.scope, self._erasures_before)]

    def _is_outage(self, error: ModelError) -> bool:
        """Whether waiting cures the failure. A user's command may fail for good, as it may not know this task."""
        ai = self._config.ai
        return isinstance(error, ModelUnavailableError) and ai is not None and ai.provider != "command"

    def _apply(self, case: Case, verdict: Verdict) -> None:
        workspace = self._workspace
        entry = case.entry
        removals = self._config.max_retirements - self._retired[entry.scope]

        def plan(changes: Changes) -> Result:
            return VerdictWriter(changes, case, verdict, self._tombstones, removals).write()

        with workspace.locked():
            workspace.reindex([entry.path], self._progress)
            result = workspace.change(plan, self._progress)
            if result.held_anchors:
                workspace.hold_anchors(entry, result.held_anchors)
            if result.new_evidence:
                workspace.set_quote_states([(result.new_evidence, "fresh")])
        self._retired[entry.scope] += result.retirements
        if result.refusal:
            self._config.log.info(f"Refused the verdict '{verdict.word}' on {entry.slug}: {result.refusal}")
        if result.outcome:
            self._answers.settle(case.key, result.outcome)
            self._tell_readers(case, result.outcome)

    def _tell_readers(self, case: Case, outcome: Outcome) -> None:
        """Mark the text that the model found wrong. It is still read while its correction waits for a person."""
        if outcome in ("wrong", "corrected"):
            add_objection(self._config.folder, case.entry)
        elif outcome == "holds":
            drop_objection(self._config.folder, case.entry)

    def _report(self, waiting: list[Case]) -> None:
        self._progress.unmended = len(waiting)
        parked = [case for case in waiting if self._answers.is_parked(case.key)]
        if parked:
            changes = counted(len(parked), "change")
            self._progress.problem(
                f"The model gave no verdict on {changes} to code or sources. A program under ai.command must answer "
                "the task 'mend'. 'memhelper sync --retry' tries again."
            )
