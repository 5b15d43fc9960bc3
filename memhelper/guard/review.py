"""Holds a diff against the entries that govern it: their rules, their anchors and, if it is on, the judge."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.rules import Breach, RuleChecker
from memhelper.code.diffs.trees import Tree
from memhelper.code.doubt.changes import CHANGED, Change, change_in, live_change
from memhelper.code.doubt.edits import has_same_logic
from memhelper.code.freshness import CHECKER, compare
from memhelper.code.keys import has_keys
from memhelper.code.lines import range_named
from memhelper.code.source import CodeFile
from memhelper.config import Config
from memhelper.guard.disarmed import disarmed_by, off_warning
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


class _Suspicions:
    """Tells whether an entry's code makes it suspect, on either side of a diff."""

    def __init__(self, config: Config, changes: list[ChangedFile], trees: list[Tree], staged: bool) -> None:
        self._config = config
        self._changes = changes
        self._trees = trees
        self._staged = staged

    def of(self, entry: Entry, side: _Side) -> Change | None:
        """Return the first change to the entry's code that raises a doubt."""
        for anchor in entry.anchors:
            change = self.change_of(entry, anchor, side)
            if change and change.suspect:
                return change
        return None

    def why_only_advice(self, versions: list[Entry], confidence: float | None = None) -> str | None:
        """Say why an entry may not block. Return None if any of its versions may."""
        reasons = [why_only_advice(entry, self.of(entry, "before") is not None, confidence) for entry in versions]
        if all(reasons):
            return reasons[0]
        return None

    def change_of(self, entry: Entry, anchor: Anchor, side: _Side) -> Change | None:
        for change in self._changes:
            if anchor.path in change.diff.paths and not change.shadowed:
                versions = change.best_guess()
                return change_in(self._config, entry, anchor, versions.before if side == "before" else versions.after)
        if self._staged:
            for tree in self._trees:
                source = tree.read([anchor.path]).get(anchor.path)
                if source:
                    return change_in(self._config, entry, anchor, source)
        if CHECKER.check([tree.root for tree in self._trees], anchor).state in CHANGED:
            return live_change(self._config, entry, anchor)
        return None


def review(
    config: Config,
    scope: str | None,
    roots: list[Path],
    entries: list[Entry],
    changes: list[ChangedFile],
    earlier: Sequence[Entry] = (),
    staged: bool = False,
    binding: Sequence[Entry] = (),
) -> Review:
    """Find what the changes violate.

    `earlier` are versions of entries from before the diff. Where an entry has two versions, either may block.
    `binding` are all the scope's entries with promoted rules, so that one whose rules are off is always reported.
    """
    is_exempt = exemption(config, scope, roots)
    changes = [change for change in changes if not is_exempt(change.root, change.diff.path)]
    trees = [Tree(root, staged) for root in roots]
    checker = RuleChecker(trees, changes, is_exempt)
    states = _Suspicions(config, changes, trees, staged)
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
        doubts = [doubt for entry in unviolated for doubt in _reminders(entry, changes, states)]

    doubts += _renaming_advice(entries, checker.renamed)
    violated = {violation["slug"] for violation in violations}
    enforced = [entry for entry in entries if is_promoted(entry) and (entry.rules or config.guard.judge)]
    notes = []
    for entry in {entry.slug: entry for entry in (*enforced, *binding)}.values():
        note = _off_note(entry, versions_by_slug.get(entry.slug, [entry]), states, entry.slug in violated)
        if note:
            notes.append(note)
    return Review(violations, doubts, notes)


def _rule_violations(versions: list[Entry], checker: RuleChecker, states: _Suspicions) -> Iterator[Violation]:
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


def _off_note(entry: Entry, versions: list[Entry], states: _Suspicions, is_violated: bool) -> str | None:
    """Say that the guard is off for an entry, or that this diff turns it off."""
    before = states.of(entry, "before")
    if before and states.why_only_advice(versions):
        return off_warning(disarmed_by(entry, before))
    after = None if before or is_violated else states.of(entry, "after")
    if after:
        disarmed = disarmed_by(entry, after)
        return (
            f"This makes the promoted entry {entry.slug} suspect ({disarmed['reason']}), "
            f"so it blocks nothing until you run: {disarmed['fix']}"
        )
    return None


def _reminders(entry: Entry, changes: list[ChangedFile], states: _Suspicions) -> Iterator[str]:
    """Point out a decision that the change may affect. Without rules or a judge, no more can be done."""
    is_binding = is_promoted(entry) or entry.kind in _BINDING_KINDS
    if entry.rules or not is_binding:
        return
    for anchor in entry.anchors:
        if _needs_a_look(entry, anchor, changes, states):
            yield f"This changes {anchor.symbol or anchor.path}, so check that {entry.slug} still holds."


def _needs_a_look(entry: Entry, anchor: Anchor, changes: list[ChangedFile], states: _Suspicions) -> bool:
    """Whether the changes raise a doubt, or alter code that is in doubt already or cannot be judged."""
    if not any(change.diff.old == anchor.path for change in changes):
        return False
    after = states.change_of(entry, anchor, "after")
    if after and not after.suspect:
        # Doubt is a guess from words, so a promoted decision is pointed out whenever its code does something else.
        is_new_logic = bool(after.before and after.after and not has_same_logic(after.before, after.after))
        return is_promoted(entry) and is_new_logic and any(_alters(change, anchor) for change in changes)
    if any(_alters(change, anchor) for change in changes):
        return True
    before = states.change_of(entry, anchor, "before")
    return after is not None and not (before and before.suspect)  # as when only a constant is edited


def _alters(change: ChangedFile, anchor: Anchor) -> bool:
    """Tell whether a change alters the anchored code. If the anchor is already stale, any touched line counts."""
    if change.diff.old != anchor.path or change.shadowed:
        return False
    before, after = change.best_guess()
    if _freshness(before, anchor) == "fresh":
        return _freshness(after, anchor) != "fresh"
    if not anchor.symbol or not change.fits or range_named(anchor.symbol) or has_keys(anchor.path):
        return True
    return any(f".{anchor.symbol}." in f".{name}." for name in change.touched_symbols())


def _freshness(source: CodeFile | None, anchor: Anchor) -> Freshness:
    return compare(source, anchor).state
