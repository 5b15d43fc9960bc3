"""Holds a diff against the entries that govern it: their rules, their anchors and, if it is on, the judge."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.rules import Breach, RuleChecker
from memhelper.code.diffs.trees import Tree
from memhelper.code.freshness import AnchorChecker, compare
from memhelper.code.source import CodeFile
from memhelper.config import Config
from memhelper.guard.governing import exemption, governs
from memhelper.guard.policy import why_only_advice
from memhelper.model.entry import Anchor, Entry, Freshness, Rule
from memhelper.model.policy import is_promoted
from memhelper.text import one_line

_MAX_BREACHES_PER_RULE = 20
_BINDING_KINDS = ("decision", "convention")
_Side = Literal["before", "after"]


class Violation(TypedDict):
    """A place where a change goes against an entry."""

    slug: str
    rule: Literal["forbid", "require", "judge"]
    path: str
    line: int | None
    message: str
    confidence: float | None  # the judge's
    blocking: bool


class Review(NamedTuple):
    """What was found in a diff."""

    violations: list[Violation]
    doubts: list[str]  # each is a reason to advise
    notes: list[str]  # these leave the verdict as it is


class _AnchorStates:
    """Tells how fresh an entry's anchors are on either side of a diff."""

    def __init__(self, changes: list[ChangedFile], trees: list[Tree], staged: bool) -> None:
        self._changes = changes
        self._trees = trees
        self._staged = staged
        self._checker = AnchorChecker()

    def of(self, entry: Entry, side: _Side) -> Freshness | None:
        """Return the first state other than fresh that an anchor is in, or None if the entry has no anchors."""
        states = [self._of_anchor(anchor, side) for anchor in entry.anchors]
        return min(states, key=lambda state: state == "fresh", default=None)

    def why_only_advice(self, versions: list[Entry], confidence: float | None = None) -> str | None:
        """Say why an entry may not block. Return None if any of its versions may."""
        reasons = [why_only_advice(entry, self.of(entry, "before"), confidence) for entry in versions]
        if all(reasons):
            return reasons[0]
        return None

    def _of_anchor(self, anchor: Anchor, side: _Side) -> Freshness:
        for change in self._changes:
            if anchor.path in change.diff.paths and not change.shadowed:
                versions = change.best_guess()
                return _freshness(versions.before if side == "before" else versions.after, anchor)
        if self._staged:
            for tree in self._trees:
                source = tree.read([anchor.path]).get(anchor.path)
                if source:
                    return _freshness(source, anchor)
        return self._checker.check([tree.root for tree in self._trees], anchor).state


def review(
    config: Config,
    scope: str | None,
    roots: list[Path],
    entries: list[Entry],
    changes: list[ChangedFile],
    earlier: Sequence[Entry] = (),
    staged: bool = False,
) -> Review:
    """Find what the changes violate.

    `earlier` are versions of entries from before the diff. Where an entry has two versions, either may block.
    """
    is_exempt = exemption(config, scope, roots)
    changes = [change for change in changes if not is_exempt(change.root, change.diff.path)]
    trees = [Tree(root, staged) for root in roots]
    checker = RuleChecker(trees, changes, is_exempt)
    states = _AnchorStates(changes, trees, staged)
    versions_by_slug: dict[str, list[Entry]] = {}
    for entry in (*earlier, *entries):
        versions_by_slug.setdefault(entry.slug, []).append(entry)

    violations: list[Violation] = []
    unviolated: list[Entry] = []
    for versions in versions_by_slug.values():
        found = list(_rule_violations(versions, checker, states))
        violations += found
        if not found:
            unviolated.append(versions[0])

    if config.guard.judge:
        from memhelper.guard.judge import judge  # loads the model clients

        contradictions, doubts = judge(config, _governed(unviolated, changes))
        for each in contradictions:
            advice = states.why_only_advice(versions_by_slug[each.entry.slug], each.confidence)
            breach = Breach("judge", each.path, each.line, each.reason)
            violations.append(_violation(each.entry, breach, advice, each.confidence))
    else:
        doubts = [doubt for entry in unviolated for doubt in _reminders(entry, changes)]

    doubts += _renaming_advice(entries, checker.renamed)
    violated = {violation["slug"] for violation in violations}
    notes = []
    for entry in entries:
        is_enforced = is_promoted(entry) and bool(entry.rules or config.guard.judge)
        if not is_enforced or not entry.anchors or entry.slug in violated:
            continue
        if states.why_only_advice(versions_by_slug[entry.slug]) is None:
            state = states.of(entry, "after")
            if state != "fresh":
                notes.append(_stops_blocking_note(entry, state))
    return Review(violations, doubts, notes)


def _rule_violations(versions: list[Entry], checker: RuleChecker, states: _AnchorStates) -> Iterator[Violation]:
    """Check each rule that any version of one entry has."""
    rules = dict.fromkeys(rule for entry in versions for rule in entry.rules)
    for rule in rules:
        breaches = list(islice(checker.breaches(rule), _MAX_BREACHES_PER_RULE))
        if not breaches:
            continue
        advice = states.why_only_advice([entry for entry in versions if rule in entry.rules])
        for breach in breaches:
            yield _violation(versions[0], breach, advice)


def _renaming_advice(entries: list[Entry], renamed: dict[Rule, str]) -> Iterator[str]:
    """Ask for a rule to be given the new name of what it requires, since it would guard nothing under the old one."""
    for entry in entries:
        for rule in entry.rules:
            if rule.require and rule in renamed:
                yield (
                    f"This renames '{one_line(rule.require)}', which {entry.slug} requires. "
                    f"Change the rule to '{one_line(renamed[rule])}' in {entry.path}, so that it goes on guarding."
                )


def _violation(entry: Entry, breach: Breach, advice: str | None, confidence: float | None = None) -> Violation:
    message = breach.message
    if advice:
        message += f" (advice only: {advice})"
    return Violation(
        slug=entry.slug,
        rule=breach.rule,
        path=breach.path,
        line=breach.line,
        message=message,
        confidence=confidence,
        blocking=not advice,
    )


def _governed(entries: list[Entry], changes: list[ChangedFile]) -> list[tuple[ChangedFile, list[Entry]]]:
    """Pair each change with its entries. What is promoted comes first, since the judge may not get to the rest."""
    entries = sorted(entries, key=lambda entry: not is_promoted(entry))
    urgent = []
    others = []
    for change in changes:
        governing = [entry for entry in entries if governs(entry, change.diff.paths)]
        if any(is_promoted(entry) for entry in governing):
            urgent.append((change, governing))
        else:
            others.append((change, governing))
    return urgent + others


def _stops_blocking_note(entry: Entry, state: Freshness | None) -> str:
    arguments = ["memhelper", "confirm", entry.slug]
    if entry.scope:
        arguments += ["--scope", entry.scope]
    command = shlex.join(arguments)
    if state == "orphaned":
        command += " --file PATH[::SYMBOL]"
    return f"This makes the promoted entry {entry.slug} {state}, so it blocks nothing until you run: {command}"


def _reminders(entry: Entry, changes: list[ChangedFile]) -> Iterator[str]:
    """Point out a decision whose code changes. Without rules or a judge, no more can be done."""
    is_binding = is_promoted(entry) or entry.kind in _BINDING_KINDS
    if entry.rules or not is_binding:
        return
    for anchor in entry.anchors:
        if any(_alters(change, anchor) for change in changes):
            yield f"This changes {anchor.symbol or anchor.path}, so check that {entry.slug} still holds."


def _alters(change: ChangedFile, anchor: Anchor) -> bool:
    """Tell whether a change alters the anchored code. If the anchor is already stale, any touched line counts."""
    if change.diff.old != anchor.path or change.shadowed:
        return False
    before, after = change.best_guess()
    if _freshness(before, anchor) == "fresh":
        return _freshness(after, anchor) != "fresh"
    if not anchor.symbol or not change.fits:
        return True
    return any(f".{anchor.symbol}." in f".{name}." for name in change.touched_symbols())


def _freshness(source: CodeFile | None, anchor: Anchor) -> Freshness:
    return compare(source, anchor).state
