"""Decides what becomes of each action of a distillation. A fact with evidence is kept, even when its plan is not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from msgspec import structs

from memhelper.llm.failures import is_notice
from memhelper.model import clock, dates, policy
from memhelper.model.data import joined_data
from memhelper.model.entry import Anchor, Assertion, Entry, Evidence, latest_anchors, united
from memhelper.model.quotes import overlap
from memhelper.model.state import after_future_changes, state_key
from memhelper.store.format.render import render_entry
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.details import invented, wording
from memhelper.worker.curation.editor import (
    Editor,
    OverCap,
    Targets,
    as_of,
    is_dated,
    mark_conflict,
    merged_fields,
    profile_mark,
)
from memhelper.worker.curation.held import HeldAction, hold
from memhelper.worker.curation.proposed_fact import Located, ProposedFact, locate
from memhelper.worker.curation.short_answers import tie_to_source
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.ledger import PendingPart
from memhelper.worker.write.tombstones import Tombstones

T = TypeVar("T")
MAX_EVIDENCE = 50  # the latest are kept
_OWN_WORDS = "its quote only repeats what the entry says"


class MissingQuote(Refusal):
    """The action's quote is in none of the parts that the model was sent."""


@dataclass
class Outcome:
    """What became of one reply."""

    evidence: list[Evidence] = field(default_factory=list)  # of the facts that were kept
    parts_with_facts: set[PendingPart] = field(default_factory=set)
    objections: list[str] = field(default_factory=list)
    held: dict[PendingPart, list[HeldAction]] = field(default_factory=dict)
    retirements: int = 0
    is_all_misquoted: bool = False  # it has actions, and none of their quotes is in the source


class FactWriter:
    """Applies one reply to the batch of parts that it answers. Those that are only context yield no fact."""

    def __init__(self, editor: Editor, tombstones: Tombstones, parts: Sequence[PendingPart]) -> None:
        self._editor = editor
        self._changes = editor.changes
        self._tombstones = tombstones
        self._parts = parts
        self._outcome = Outcome()

    @property
    def _scope(self) -> str | None:
        return self._editor.scope

    def write(self, actions: Sequence[object]) -> Outcome:
        """Stage what may be kept of the reply's actions."""
        outcome = self._outcome
        allowed_retirements = self._editor.retirements_left
        refusals = self._editor.apply_each(actions, self._apply)
        misquoted = [refusal for refusal in refusals if isinstance(refusal.__cause__, MissingQuote)]
        outcome.is_all_misquoted = bool(actions) and len(misquoted) == len(actions)
        outcome.retirements = allowed_retirements - self._editor.retirements_left
        outcome.objections += [str(refusal) for refusal in refusals]
        if refusals:  # a refused action may have been about any of them
            outcome.parts_with_facts.update(self._parts)
        self._changes.counts["refused"] += len(outcome.objections)
        return outcome

    def _apply(self, action: Action) -> None:
        """Apply one action. Raises Refusal when nothing of it is kept."""
        fact = tie_to_source(action, self._parts)
        if fact is None and locate(action.quote, self._parts):
            raise Refusal("its quote is in a turn that was only shown as context")
        if fact is None:
            raise MissingQuote("its quote is not in the source")
        self._outcome.parts_with_facts.add(fact.part)
        try:
            if action.action == "retire":
                self._retire(fact)
            else:
                self._check_and_keep(self._yielding_to_promoted_value(fact))
        except OverCap:
            self._hold(fact)

    def _check_and_keep(self, fact: ProposedFact) -> None:
        targets = self._editor.targets_of(fact.action)
        self._check_content(fact)
        self._check_not_removed(fact, targets.base)
        self._keep(fact, targets)
        self._outcome.evidence += [ground.evidence for ground in fact.grounds]

    def _keep(self, fact: ProposedFact, targets: Targets) -> None:
        """Choose where the fact goes: into an entry's evidence or history, beside the entries, or in their place."""
        inputs = targets.oldest_first
        same = self._entry_that_says(fact)
        if same and all(entry.path == same.path for entry in inputs):
            self._cite(same, fact)
            return
        newer = [entry for entry in inputs if fact.is_older_than(entry) and not fact.keeps_all_of(entry)]
        if newer and all(fact.adds_to(entry) for entry in newer):
            self._add(fact)
        elif newer:
            self._archive_as_outdated(fact, newer[-1])
        elif not inputs or self._editor.needs_review(inputs):
            self._add(fact, supersedes=inputs)
        elif not all(entry.assertion for entry in inputs):
            self._replace(fact, targets)
        elif fact.assertion:
            self._add(fact, supersedes=[entry for entry in inputs if self._editor.saw(entry)])
        else:
            self._add(fact)

    def _replace(self, fact: ProposedFact, targets: Targets) -> None:
        """Put the fact in place of its targets, or beside them if that is forbidden or would lose something."""
        editor = self._editor
        base = targets.base
        inputs = targets.oldest_first
        retirements = len(targets.others)
        # Emptying an entry, or letting it expire at once, removes it just as well.
        ends_base = base is not None and (fact.has_expired or fact.drops_most_of(base))
        if ends_base:
            retirements += 1

        objection = editor.objection(inputs, base, retirements) or self._later_hand_edit(fact, inputs)
        if objection:
            self._keep_apart(fact, objection, conflicts=[entry for entry in inputs if entry.path in editor.seen])
            return
        loss = fact.loss(inputs)
        if loss:
            self._keep_apart(fact, loss)
            return
        if base and ends_base and fact.only_repeats(base):
            self._keep_apart(fact, _OWN_WORDS)
            return

        editor.check_cap(retirements)
        if fact.assertion is None:
            self._rewrite(fact, targets, retirements)
        elif fact.assertion.op == "set":
            self._add(fact, supersedes=inputs, retirements=retirements)
        else:
            self._add(fact, retirements=retirements)

    def _retire(self, fact: ProposedFact) -> None:
        editor = self._editor
        entry = editor.named(fact.action.slug)
        if entry is None:
            raise Refusal("there is no such entry")
        objection = editor.objection([entry], None, 1) or self._later_hand_edit(fact, [entry])
        if objection:
            raise Refusal(objection)
        if editor.needs_review([entry]):
            raise Refusal("under 'review: all' only a person retires an approved entry")
        if fact.is_older_than(entry):
            raise Refusal("its evidence is older than the entry")
        if fact.only_repeats(entry):
            raise Refusal(_OWN_WORDS)
        editor.check_cap(1)
        said = " ".join(ground.evidence.quote for ground in fact.grounds)
        reason = f'{fact.evidence.source} says "{said}"'
        self._changes.remove(entry, "retired", reason, as_of=fact.part.time)
        self._changes.counts["retired"] += 1
        editor.retirements_left -= 1

    # The checks.

    def _yielding_to_promoted_value(self, fact: ProposedFact) -> ProposedFact:
        """Turn an assertion that would override a promoted one into plain text that conflicts with it."""
        action = fact.action
        if action.assertion is None:
            return fact
        promoted = policy.promoted_assertion(self._changes.catalog, self._assertions_like(action.assertion))
        if promoted is None:
            return fact
        action = structs.replace(action, assertion=None, conflicts=(*action.conflicts, promoted.slug))
        return replace(fact, action=action)

    def _check_content(self, fact: ProposedFact) -> None:
        """Refuse content that is empty, is a provider's error message, or has a URL that the model was not shown."""
        content = fact.action.content
        if not content:
            raise Refusal("it has no content")
        if is_notice(content):
            words = wording(content)
            from_source = words & wording(fact.part.whole_text)
            if len(from_source) * 3 < len(words):
                raise Refusal("it is an error message, and not what the source says")
        if "://" in content:
            shown = [part.whole_text for part in self._parts] + [entry.text for entry in self._editor.seen.values()]
            made_up = invented("\n".join(shown), content, ["URL"])
            if made_up:
                raise Refusal(f"it invents {min(made_up)}")

    def _check_not_removed(self, fact: ProposedFact, base: Entry | None) -> None:
        """Refuse a fact that would bring back an entry that was removed."""
        if base and fact.has_expired:  # it takes an entry away, and brings none back
            return
        for part, evidence in fact.telling_grounds:
            # One sentence may carry several facts, and those that a person kept can still be corrected.
            if base and any(overlap(part.whole_text, old.quote, evidence.quote) for old in base.evidence):
                continue
            in_this_scope = structs.replace(part, scope=self._scope)
            if self._tombstones.forbids(in_this_scope, evidence, fact.action.slug, fact.action.content):
                raise Refusal("an entry that said this was removed, and the source has nothing newer")

    def _later_hand_edit(self, fact: ProposedFact, inputs: list[Entry]) -> str | None:
        """Object if a person saved one of the entries after the source spoke.

        A file's time is too weak to throw a fact away, and strong enough to leave the choice to a person.
        """
        for entry in inputs:
            if is_dated(entry):
                continue
            saved = clock.written_at(self._changes.folder / entry.path)
            if saved is not None and fact.time < saved - clock.DAY:
                return f"a person wrote {entry.slug} after the source said this"
        return None

    def _entry_that_says(self, fact: ProposedFact) -> Entry | None:
        """Find the entry that the fact merely repeats."""
        action = fact.action
        said = fact.assertion
        for entry in self._changes.with_body(self._scope, action.content):
            if said and entry.assertion:
                # "Add 5" said twice is two changes, so the evidence must be the same too.
                if _key_of(said) == _key_of(entry.assertion) and fact.evidence in entry.evidence:
                    return entry
            elif not said and not self._changes.catalog.successors(entry):
                if action.action == "update" and action.valid_until not in (None, entry.valid_until):
                    return None  # the end date is news
                return entry
        return None

    # The ways to keep a fact.

    def _cite(self, entry: Entry, fact: ProposedFact) -> None:
        cite(self._changes, entry, fact.grounds)
        if self._editor.saw(entry):
            self._editor.note_written(self._changes.latest(entry) or entry)

    def _keep_apart(self, fact: ProposedFact, reason: str, conflicts: Sequence[Entry] = ()) -> None:
        self._outcome.objections.append(f"{fact.action.slug} is kept as an entry of its own: {reason}")
        self._add(fact, conflicts=conflicts)

    def _add(
        self,
        fact: ProposedFact,
        supersedes: Sequence[Entry] = (),
        conflicts: Sequence[Entry] = (),
        retirements: int = 0,
    ) -> None:
        """Write the fact as a new entry."""
        action = fact.action
        fields = {
            "tags": action.tags,
            "aliases": action.aliases,
            "kind": action.kind,
            "profile": profile_mark(action, supersedes),
            "data_json": joined_data(entry.data_json for entry in supersedes),
            **self._fields_of(fact),
            "trust": policy.initial_trust(self._changes.config.review),
            "links.supersedes": [entry.slug for entry in supersedes],
            "assertion": self._dated_assertion(fact),
        }
        slug = self._changes.free_slug(self._scope, action.slug, action.content)
        entry = self._editor.create(slug, action, fields)
        self._finish(entry, [*action.conflicts, *(other.slug for other in conflicts)], retirements)

    def _rewrite(self, fact: ProposedFact, targets: Targets, retirements: int) -> None:
        """Write the fact over the entries that it corrects or merges."""
        action = fact.action
        base = targets.base
        inputs = targets.oldest_first
        slug = base.slug if base else self._changes.free_slug(self._scope, action.slug)
        fields = merged_fields(action, inputs, slug) | self._fields_of(fact, inputs)
        fields["trust"] = None
        if base or policy.is_candidate(inputs[0]):
            fields["trust"] = inputs[0].trust
        fields["observed"] = fact.part.time
        if fact.is_older_than(inputs[-1]):
            fields["observed"] = inputs[-1].observed
        if base and not action.valid_until:
            del fields["valid_until"]
        entry = self._editor.rewrite(targets, slug, action, fields, f"from {fact.part.source}")
        self._finish(entry, action.conflicts, retirements)

    def _archive_as_outdated(self, fact: ProposedFact, newer: Entry) -> None:
        """Put an older statement that arrives late straight into the history of the entry that knows better."""
        data = render_entry(newer.slug, fact.action.description, fact.action.content, self._fields_of(fact))
        reason = f"{fact.part.source} said this on {fact.part.time[:10]}, before the entry's own evidence"
        self._changes.archive(newer, data, "outdated", reason)
        self._outcome.objections.append(f"A change to {newer.slug} went to its history: {reason}")

    def _hold(self, fact: ProposedFact) -> None:
        """Keep the action for a later run."""
        seen = [entry for entry in self._editor.targets_of(fact.action).all if self._editor.saw(entry)]
        action = structs.replace(fact.action, quote=fact.evidence.quote)
        self._outcome.held.setdefault(fact.part, []).append(hold(action, seen))

    def _finish(self, entry: Entry, conflicts: Sequence[str], retirements: int) -> None:
        """Mark the written entry's conflicts, and tell the editor of it."""
        for slug in conflicts:
            other = self._editor.named(slug)
            if other:
                mark_conflict(self._changes, entry, other)
                entry = self._changes.latest(entry) or entry
        self._editor.note_written(entry, retirements)

    # The header of an entry.

    def _fields_of(self, fact: ProposedFact, inputs: Sequence[Entry] = ()) -> dict[str, Any]:
        """Say what the entry rests on and when it was said. The quote for a value that is corrected stays behind."""
        part = fact.part
        standing = []
        for entry in inputs:
            standing += [evidence for evidence in entry.evidence if not fact.corrects(entry, evidence)]
        fields = _provenance(inputs, standing, fact.grounds)
        if part.has_own_time:
            fields |= {"updated": part.time, "observed": None}
        else:
            fields |= {"updated": dates.stamp(), "observed": part.time}
        return fields | {"valid_until": fact.valid_until, "anchors": self._anchors(fact.action, inputs)}

    def _anchors(self, action: Action, inputs: Sequence[Entry]) -> list[Anchor]:
        """Return the inputs' anchors with fresh ones for the code that the action names."""
        anchors = [anchor for entry in inputs for anchor in entry.anchors]
        roots = self._changes.config.project_roots(self._scope)
        if roots:
            from memhelper.code.anchors import anchors_named_in  # which loads the parsers
            from memhelper.code.named_files import with_whole_paths

            mentions = [f"`{file}`" for file in with_whole_paths(roots, action.files)]
            anchors += anchors_named_in(roots, "\n".join([*mentions, action.content]))
        return latest_anchors(anchors)

    def _dated_assertion(self, fact: ProposedFact) -> Assertion | None:
        """Return the fact's assertion. One with no time of its own must not lose to a change dated in the future."""
        said = fact.assertion
        if said is None or said.at != fact.part.time:
            return said
        return after_future_changes(said, [*self._assertions_like(said), *self._editor.seen.values()])

    def _assertions_like(self, said: Assertion) -> list[Entry]:
        return self._changes.catalog.assertions(self._scope, _key_of(said))


def cite(changes: Changes, entry: Entry, grounds: Sequence[Located]) -> None:
    """Note that another source says the same. Entries that the worker may not touch are known well enough."""
    is_known = all(evidence in entry.evidence and part.digest in entry.digests for part, evidence in grounds)
    if is_known or not policy.may_annotate(entry, changes.leases):
        return
    fields = _provenance([entry], entry.evidence, grounds)
    part = grounds[-1].part
    if entry.observed and as_of(entry) < (dates.seconds(part.time) or 0):
        fields["observed"] = part.time
    changes.update(entry, fields)


def _provenance(inputs: Sequence[Entry], earlier: Sequence[Evidence], grounds: Sequence[Located]) -> dict[str, Any]:
    """Return the fields that say where an entry comes from, with the new grounds last in each."""
    return {
        "sources": _ending_with(united(*(entry.sources for entry in inputs)), [new.part.source for new in grounds]),
        "evidence": _ending_with(united(earlier), [new.evidence for new in grounds]),
        "digests": _ending_with(united(*(entry.digests for entry in inputs)), [new.part.digest for new in grounds]),
    }


def _ending_with(items: Iterable[T], last: list[T]) -> list[T]:
    others = [item for item in items if item not in last]
    return [*others, *dict.fromkeys(last)][-MAX_EVIDENCE:]


def _key_of(assertion: Assertion) -> str:
    return state_key(assertion.subject, assertion.attribute)
