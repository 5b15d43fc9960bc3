"""What a diff does to the entries that govern it."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.rules import RuleChecker
from memhelper.code.diffs.trees import Tree
from memhelper.code.freshness import AnchorChecker, compare
from memhelper.config import Config
from memhelper.guard.governing import exemption, governs
from memhelper.guard.policy import why_only_advice
from memhelper.model.entry import Anchor, Entry, Freshness

_MAX_A_RULE = 20
_BEFORE, _AFTER = 0, 1
_BINDING_KINDS = ("decision", "convention")


class Violation(TypedDict):
    slug: str
    rule: Literal["forbid", "require", "judge"]
    path: str
    line: int | None
    message: str
    confidence: float | None  # the judge's
    blocking: bool


class Review(NamedTuple):
    violations: list[Violation]
    doubts: list[str]  # each is a reason to advise
    notes: list[str]  # these leave the verdict as it is


def review(
    config: Config,
    scope: str | None,
    roots: list[Path],
    entries: list[Entry],
    changes: list[ChangedFile],
    earlier: Sequence[Entry] = (),
    staged: bool = False,
) -> Review:
    """`earlier` are versions of entries from before the diff. Where an entry has two, either may block."""
    is_exempt, trees = exemption(config, scope, roots), [Tree(root, staged) for root in roots]
    changes = [change for change in changes if not is_exempt(change.root, change.diff.path)]
    versions: dict[str, list[Entry]] = {}
    for entry in (*earlier, *entries):
        versions.setdefault(entry.slug, []).append(entry)

    def state(entry: Entry, side: int) -> Freshness | None:
        return _state(entry, side, changes, trees, staged)

    def advice(among: list[Entry], confidence: float | None = None) -> str | None:
        reasons = [why_only_advice(entry, state(entry, _BEFORE), confidence) for entry in among]
        return reasons[0] if all(reasons) else None

    checker, violations, open_still = RuleChecker(trees, changes, is_exempt), list[Violation](), list[Entry]()
    for own in versions.values():
        found = []
        for rule in dict.fromkeys(rule for entry in own for rule in entry.rules):
            if breaches := list(islice(checker.breaches(rule), _MAX_A_RULE)):
                why = advice([entry for entry in own if rule in entry.rules])
                found += [_violation(own[0], *breach, why) for breach in breaches]
        violations += found
        open_still += [] if found else own[:1]
    if config.guard.judge:
        from memhelper.guard.judge import judge

        contradictions, doubts = judge(config, _governed(open_still, changes))
        for entry, path, line, confidence, reason in contradictions:
            why = advice(versions[entry.slug], confidence)
            violations.append(_violation(entry, "judge", path, line, reason, why) | {"confidence": confidence})
    else:
        doubts = [doubt for entry in open_still for doubt in _unchecked(entry, changes)]
    notes = [
        _disarmed(entry, after)
        for entry in entries
        if entry.anchors and (entry.rules or config.guard.judge) and entry.trust == "promoted"
        if all(entry.slug != each["slug"] for each in violations) and advice(versions[entry.slug]) is None
        if (after := state(entry, _AFTER)) != "fresh"
    ]
    return Review(violations, doubts, notes)


def _governed(entries: list[Entry], changes: list[ChangedFile]) -> list[tuple[ChangedFile, list[Entry]]]:
    """What concerns a promoted entry comes first, since the judge may not get to the rest."""
    entries = sorted(entries, key=lambda entry: entry.trust != "promoted")
    governed = [(change, [entry for entry in entries if governs(entry, change.diff.paths)]) for change in changes]
    return sorted(governed, key=lambda pair: not any(entry.trust == "promoted" for entry in pair[1]))


def _disarmed(entry: Entry, state: Freshness | None) -> str:
    command = shlex.join(["memhelper", "confirm", entry.slug, *(["--scope", entry.scope] if entry.scope else [])])
    command += " --file PATH[::SYMBOL]" if state == "orphaned" else ""
    return f"This makes the promoted entry {entry.slug} {state}, so it blocks nothing until you run: {command}"


def _violation(
    entry: Entry,
    rule: Literal["forbid", "require", "judge"],
    path: str,
    line: int | None,
    what: str,
    advice: str | None,
) -> Violation:
    message = f"{what} (advice only: {advice})" if advice else what
    return Violation(
        slug=entry.slug, rule=rule, path=path, line=line, message=message, confidence=None, blocking=not advice
    )


def _unchecked(entry: Entry, changes: list[ChangedFile]) -> Iterator[str]:
    """A decision that has no rules can only be pointed out."""
    if not entry.rules and (entry.trust == "promoted" or entry.kind in _BINDING_KINDS):
        for anchor in entry.anchors:
            if any(
                _alters(change, anchor) for change in changes if change.diff.old == anchor.path and not change.shadowed
            ):
                yield f"This changes {anchor.symbol or anchor.path}, so check that {entry.slug} still holds."


def _alters(change: ChangedFile, anchor: Anchor) -> bool:
    before, after = change.best_guess()
    if compare(before, anchor)[0] == "fresh":
        return compare(after, anchor)[0] != "fresh"
    touched = change.touched_symbols()
    return not anchor.symbol or not change.fits or any(f".{anchor.symbol}." in f".{name}." for name in touched)


def _state(entry: Entry, side: int, changes: list[ChangedFile], trees: list[Tree], staged: bool) -> Freshness | None:
    """The first state other than fresh that one of the entry's anchors is in, before or after the changes."""
    checker, states = AnchorChecker(), list[Freshness]()
    for anchor in entry.anchors:
        in_index = (source for tree in trees if staged for source in tree.read([anchor.path]).values())
        if change := next((each for each in changes if anchor.path in each.diff.paths and not each.shadowed), None):
            states.append(compare(change.best_guess()[side], anchor)[0])
        elif source := next(in_index, None):
            states.append(compare(source, anchor)[0])
        else:
            states.append(checker.check([tree.root for tree in trees], anchor)[0])
    return min(states, key=lambda state: state == "fresh", default=None)
