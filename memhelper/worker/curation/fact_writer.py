"""Decides what becomes of each action of a distillation. A fact with evidence is kept, even when its plan is not."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import structs

from memhelper.llm.failures import is_notice
from memhelper.model import clock, dates
from memhelper.model.entry import Entry, Evidence
from memhelper.model.state import after_future_changes, state_key
from memhelper.store.format.render import render_entry
from memhelper.worker.curation import revise
from memhelper.worker.curation.actions import Action
from memhelper.worker.curation.details import invented, wording
from memhelper.worker.curation.edit_policy import EditPolicy, OverCap, promoted_assertion
from memhelper.worker.curation.held import HeldAction, hold
from memhelper.worker.curation.proposed_fact import ProposedFact, basis
from memhelper.worker.curation.quotes import locate, overlap
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.ledger import Pending
from memhelper.worker.write.tombstones import Tombstones

_OWN_WORDS = "its quote only repeats what the entry says"


class MissingQuote(Refusal):
    pass


@dataclass
class Outcome:
    evidence: list[Evidence] = field(default_factory=list)
    fruitful: set[Pending] = field(default_factory=set)
    objections: list[str] = field(default_factory=list)
    held: dict[Pending, list[HeldAction]] = field(default_factory=dict)


def cite(changes: Changes, entry: Entry, part: Pending, evidence: Evidence) -> None:
    """Note that another source says the same. Entries that the worker may not touch are known well enough."""
    known = evidence in entry.evidence and part.digest in entry.digests
    reserved = any(lease.covers(entry) for lease in changes.leases)
    if not (known or reserved or entry.trust == "promoted" or entry.damaged):
        later = entry.observed and revise.as_of(entry) < (dates.seconds(part.time) or 0)
        fields = basis([entry], part, entry.evidence, evidence)
        changes.update(entry, fields | ({"observed": part.time} if later else {}))


class FactWriter:
    def __init__(self, mandate: EditPolicy, tombstones: Tombstones) -> None:
        self._mandate, self._changes, self._tombstones = mandate, mandate.changes, tombstones
        self.outcome = Outcome()

    def apply(self, action: Action, parts: Sequence[Pending]) -> None:
        """Raises Refusal when nothing of the action is kept."""
        if not (found := locate(action.quote, parts)):
            raise MissingQuote("its quote is not in the source")
        fact = ProposedFact(action, *found)
        self.outcome.fruitful.add(fact.part)
        try:
            self._apply(fact, parts)
        except OverCap:
            self._hold(fact)

    def _hold(self, fact: ProposedFact) -> None:
        base, others = revise.targets_of(self._changes, fact.part.scope, fact.action)
        seen = [entry for entry in (base, *others) if entry and self._mandate.saw(entry)]
        action = structs.replace(fact.action, quote=fact.evidence.quote)
        self.outcome.held.setdefault(fact.part, []).append(hold(action, seen))

    def _apply(self, fact: ProposedFact, parts: Sequence[Pending]) -> None:
        action = fact.action
        if action.action == "retire":
            self._retire(fact)
            return
        if action.assertion and (truth := promoted_assertion(self._changes.catalog, fact.part.scope, action.assertion)):
            action = structs.replace(action, assertion=None, conflicts=(*action.conflicts, truth.slug))
            fact = ProposedFact(action, fact.part, fact.evidence)
        base, others = revise.targets_of(self._changes, fact.part.scope, action)
        self._check_content(fact, parts)
        self._check_not_removed(fact, base)
        self._keep(fact, base, sorted([*filter(None, [base]), *others], key=revise.as_of))
        self.outcome.evidence.append(fact.evidence)

    def _check_content(self, fact: ProposedFact, parts: Sequence[Pending]) -> None:
        content = fact.action.content
        if not content:
            raise Refusal("it has no content")
        if is_notice(content) and len(wording(content) & wording(fact.part.whole_text)) * 3 < len(wording(content)):
            raise Refusal("it is an error message, and not what the source says")
        known = "\n".join((*(part.whole_text for part in parts), *map(revise.text_of, self._mandate.seen.values())))
        if "://" in content and (made_up := invented(known, content, ["URL"])):
            raise Refusal(f"it invents {min(made_up)}")

    def _check_not_removed(self, fact: ProposedFact, base: Entry | None) -> None:
        if base and fact.has_expired:  # it takes an entry away, and brings none back
            return
        # One sentence may carry several facts, and those that a person kept can still be corrected.
        if base and any(overlap(fact.part.whole_text, old.quote, fact.evidence.quote) for old in base.evidence):
            return
        if self._tombstones.forbids(fact.part, fact.evidence, fact.action.slug, fact.action.content):
            raise Refusal("an entry that said this was removed, and the source has nothing newer")

    def _keep(self, fact: ProposedFact, base: Entry | None, inputs: list[Entry]) -> None:
        mandate = self._mandate
        if (same := self._repeat_of(fact)) and all(entry.path == same.path for entry in inputs):
            return self._cite(same, fact)
        if newer := [entry for entry in inputs if fact.is_older_than(entry) and not fact.keeps_all_of(entry)]:
            return self._add(fact) if all(map(fact.adds_to, newer)) else self._shelve(fact, newer[-1])
        if not inputs or mandate.needs_review(inputs):
            return self._add(fact, supersedes=inputs)
        if all(entry.assertion for entry in inputs):
            return self._add(fact, supersedes=[entry for entry in inputs if fact.assertion and mandate.saw(entry)])
        # Emptying an entry, or letting it expire at once, removes it just as well.
        retirements = len(inputs) - bool(base) + bool(base and (fact.has_expired or fact.guts(base)))
        if reason := mandate.objection(inputs, base, retirements) or self._later_hand_edit(fact, inputs):
            return self._keep_apart(fact, reason, [entry for entry in inputs if entry.path in mandate.seen])
        if reason := fact.loss(inputs):
            return self._keep_apart(fact, reason, [])
        if base and retirements == len(inputs) and fact.only_repeats(base):
            return self._keep_apart(fact, _OWN_WORDS, [])
        mandate.check_cap(retirements)
        if fact.assertion:
            return self._add(fact, supersedes=inputs if fact.assertion.op == "set" else (), retirements=retirements)
        return self._revise(fact, base, inputs, retirements)

    def _later_hand_edit(self, fact: ProposedFact, inputs: list[Entry]) -> str | None:
        """A file's time is too weak to throw a fact away, and strong enough to leave the choice to a person."""
        for entry in inputs:
            if revise.is_dated(entry):
                continue
            written = clock.written_at(self._changes.folder / entry.path)
            if written is not None and fact.time < written - clock.DAY:
                return f"a person wrote {entry.slug} after the source said this"
        return None

    def _keep_apart(self, fact: ProposedFact, reason: str, conflicts: list[Entry]) -> None:
        self.outcome.objections.append(f"{fact.action.slug} is kept as an entry of its own: {reason}")
        self._add(fact, conflicts=conflicts)

    def _revise(self, fact: ProposedFact, base: Entry | None, inputs: list[Entry], retirements: int) -> None:
        changes, action, scope = self._changes, fact.action, fact.part.scope
        slug = base.slug if base else changes.free_slug(scope, action.slug)
        fields = revise.merged_fields(action, inputs, slug) | fact.fields(changes.config, inputs)
        fields["trust"] = inputs[0].trust if base or inputs[0].trust == "candidate" else None
        fields["observed"] = inputs[-1].observed if fact.is_older_than(inputs[-1]) else fact.part.time
        if base and not action.valid_until:
            del fields["valid_until"]
        entry = revise.rewrite(changes, scope, slug, base, action, fields, f"from {fact.part.source}")
        revise.absorb(changes, [other for other in inputs if other is not base], entry)
        self._written(entry, action.conflicts, retirements)

    def _add(
        self,
        fact: ProposedFact,
        supersedes: Sequence[Entry] = (),
        conflicts: Sequence[Entry] = (),
        retirements: int = 0,
    ) -> None:
        changes, action, scope = self._changes, fact.action, fact.part.scope
        fields = {"tags": action.tags, "aliases": action.aliases, "kind": action.kind} | fact.fields(changes.config)
        fields["trust"] = "candidate" if changes.config.review == "all" else None
        assertion = fact.assertion
        if assertion and assertion.at == fact.part.time:
            known = changes.catalog.assertions(scope, state_key(assertion.subject, assertion.attribute))
            assertion = after_future_changes(assertion, [*known, *self._mandate.seen.values()])
        fields |= {"links.supersedes": [entry.slug for entry in supersedes], "assertion": assertion}
        slug = changes.free_slug(scope, action.slug, action.content)
        entry = revise.rewrite(changes, scope, slug, None, action, fields, "")
        self._written(entry, [*action.conflicts, *(other.slug for other in conflicts)], retirements)

    def _shelve(self, fact: ProposedFact, newer: Entry) -> None:
        """An older statement that arrives late goes straight to the history of the entry that knows better."""
        data = render_entry(newer.slug, fact.action.description, fact.action.content, fact.fields(self._changes.config))
        reason = f"{fact.part.source} said this on {fact.part.time[:10]}, before the entry's own evidence"
        self._changes.archive(newer, data, "outdated", reason)
        self.outcome.objections.append(f"A change to {newer.slug} went to its history: {reason}")

    def _retire(self, fact: ProposedFact) -> None:
        changes, mandate = self._changes, self._mandate
        if not (entry := changes.named(fact.part.scope, fact.action.slug)):
            raise Refusal("there is no such entry")
        if reason := mandate.objection([entry], None, 1) or self._later_hand_edit(fact, [entry]):
            raise Refusal(reason)
        if mandate.needs_review([entry]):
            raise Refusal("under 'review: all' only a person retires an approved entry")
        if fact.is_older_than(entry):
            raise Refusal("its evidence is older than the entry")
        if fact.only_repeats(entry):
            raise Refusal(_OWN_WORDS)
        mandate.check_cap(1)
        changes.remove(entry, "retired", f'{fact.evidence.source} says "{fact.evidence.quote}"', as_of=fact.part.time)
        changes.counts["retired"] += 1
        mandate.retirements -= 1

    def _repeat_of(self, fact: ProposedFact) -> Entry | None:
        said = fact.assertion
        for entry in self._changes.with_body(fact.part.scope, fact.action.content):
            if said and entry.assertion:
                # "Add 5" said twice is two changes.
                keys = {state_key(each.subject, each.attribute) for each in (said, entry.assertion)}
                if len(keys) == 1 and fact.evidence in entry.evidence:
                    return entry
            elif not said and not self._changes.catalog.successors(entry):
                is_new_end = fact.action.action == "update" and fact.action.valid_until not in (None, entry.valid_until)
                return None if is_new_end else entry
        return None

    def _cite(self, entry: Entry, fact: ProposedFact) -> None:
        cite(self._changes, entry, fact.part, fact.evidence)
        if self._mandate.saw(entry):
            self._mandate.wrote(self._changes.latest(entry) or entry)

    def _written(self, entry: Entry, conflicts: Sequence[str], retirements: int) -> None:
        for slug in conflicts:
            if other := self._changes.named(entry.scope, slug):
                revise.mark_conflict(self._changes, entry, other)
                entry = self._changes.latest(entry) or entry
        self._mandate.wrote(entry, retirements)
