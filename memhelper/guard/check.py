"""Works out what a change touches, and whether it breaks a decision."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from memhelper.code.diffs.changes import DiffChanges, changes_in
from memhelper.code.diffs.git import Diff
from memhelper.code.graph.current import current_graph
from memhelper.code.graph.targets import changed_files
from memhelper.config import Config
from memhelper.disk.projects import is_absent, live_roots
from memhelper.errors import UsageError
from memhelper.guard.amendments import Amendment, amendments
from memhelper.guard.disarmed import binding_rules
from memhelper.guard.governing import GoverningEntry, entries_near, exemption
from memhelper.guard.radius import AffectedCaller, Radius, radius_of
from memhelper.guard.review import Violation, review
from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.model.entry import Entry
from memhelper.model.policy import is_current
from memhelper.recall.facts import Fact, fact_of, standing
from memhelper.recall.naming import entries_naming
from memhelper.text import counted, one_line

MAX_MEMORIES = 50
MAX_CALLERS = 200
_MAX_FROM_OTHER_SCOPES = 20


class CheckResult(TypedDict):
    """The answer of `check`."""

    verdict: Literal["ok", "advise", "block"]
    violations: list[Violation]
    memories: list[Fact]
    dependents: list[str]
    callers: list[AffectedCaller]
    tests: list[str]
    test_command: str | None
    unknown: list[str]  # what depends on these could not be told, or not fully
    warnings: list[str]


class Subject(NamedTuple):
    """What there is to check in one scope."""

    scope: str | None
    paths: Sequence[str]
    changes: DiffChanges | None  # None: only paths were given
    amended: list[Amendment]
    staged: bool


class Examination(NamedTuple):
    """All that a check takes from the index and the code graph."""

    subject: Subject
    entries: list[Entry]  # those near the change
    binding: list[Entry]  # all those with promoted rules
    unread_rules: list[str]  # a warning for each promoted rule that cannot be read
    memories: list[Fact]
    radius: Radius
    unknown: list[str]
    warnings: list[str]


def check(config: Config, reader: Reader, paths: Sequence[str], diff: str | None, scope: str | None) -> CheckResult:
    """Check some paths or a diff against the entries of one scope."""
    if not isinstance(diff, str | None) or (diff is None and not paths):
        raise UsageError("check needs paths, or diff: the text of a unified diff.")
    diffs = []
    if diff is not None:
        diffs.append(Diff(diff))
    examined = reader.read(lambda catalog: examine(config, catalog, subject_of(config, catalog, scope, paths, diffs)))
    return conclude(config, examined)


def subject_of(
    config: Config, catalog: Catalog, scope: str | None, paths: Sequence[str], diffs: Sequence[Diff]
) -> Subject:
    """Find the files of the diffs in a scope's projects, and the promoted entries that the diffs edit."""
    roots = live_roots(config, scope)
    changes = DiffChanges(inside=[], outside=[])
    for diff in diffs:
        found = changes_in(roots, diff.text, diff.top, diff.staged, config.working_folder())
        changes.inside.extend(found.inside)
        changes.outside.extend(found.outside)
    return Subject(
        scope=scope,
        paths=paths,
        changes=changes if diffs else None,
        amended=amendments(catalog, scope, roots, diffs),
        staged=any(diff.staged for diff in diffs),
    )


def examine(config: Config, catalog: Catalog, subject: Subject, across: bool = False) -> Examination:
    """Find the code that a change reaches and the entries near it.

    With `across`, the warnings name dependents in the projects of other scopes, which only a person may learn.
    """
    scope = subject.scope
    changes = subject.changes or DiffChanges([], [])
    roots = live_roots(config, scope)
    diff_paths = [path for change in changes.inside for path in change.diff.paths]
    removed = [(each.root, each.before) for each in changes.inside if each.before and each.diff.old != each.diff.new]
    is_memory = exemption(config, scope, roots)
    code = [each for each in changes.inside if not any(is_memory(each.root, path) for path in each.diff.paths)]

    graph, warnings = current_graph(config, scope, removed, diff_paths)
    with closing(graph):
        changed, unknown = changed_files(graph, roots, subject.paths, code)
        radius = radius_of(graph, roots, changed)

    distances = dict.fromkeys(radius.tests, 1) | radius.dependents
    touched = [file.path for file in changed] + diff_paths + list(unknown)
    distances |= dict.fromkeys(touched, 0)
    near = entries_near(catalog, scope, distances)
    listed = _with_naming(catalog, scope, near, list(dict.fromkeys(touched)))

    unknown |= dict.fromkeys(changes.outside, "outside the project")
    warnings += _unknown_warnings(unknown)
    if subject.paths and not unknown and not radius.dependents:
        warnings.append(
            "No import of this was found. Code that loads it by name, as a plugin or a script, is not seen."
        )
    if across:
        for file in radius.elsewhere[:_MAX_FROM_OTHER_SCOPES]:
            warnings.append(f"{file.root}/{file.path}, in another scope, depends on this.")
    if len(listed) > MAX_MEMORIES:
        warnings.append(f"Only the first {MAX_MEMORIES} of {len(listed)} memories are listed.")
    if len(radius.callers) > MAX_CALLERS:
        warnings.append(f"Only the first {MAX_CALLERS} of {len(radius.callers)} callers are listed.")
    return Examination(
        subject=subject,
        entries=[entry for entry, _ in near],
        binding=binding_rules(catalog, catalog.look_up(scope, "rules")),
        unread_rules=list(_unread_rules(catalog, scope)),
        memories=[_fact(catalog, entry, distance) for entry, distance in listed[:MAX_MEMORIES]],
        radius=radius,
        unknown=list(unknown),
        warnings=warnings,
    )


def conclude(config: Config, examined: Examination) -> CheckResult:
    """Apply the rules and ask the judge. Call this outside a read, which holds a lock and is repeated after a write."""
    subject = examined.subject
    radius = examined.radius
    changes = subject.changes or DiffChanges([], [])
    roots = live_roots(config, subject.scope)
    earlier = [each.earlier for each in subject.amended]
    violations, doubts, notes = review(
        config, subject.scope, roots, examined.entries, changes.inside, earlier, subject.staged, examined.binding
    )
    doubts += [each.advice for each in subject.amended if each.advice]
    doubts += examined.unread_rules
    doubts += _blind_spots(roots, subject.scope, changes)
    verdict: Literal["ok", "advise", "block"] = "ok"
    if any(violation["blocking"] for violation in violations):
        verdict = "block"
    elif violations or doubts or (examined.unknown and subject.changes is None):
        verdict = "advise"
    return CheckResult(
        verdict=verdict,
        violations=violations,
        memories=examined.memories,
        dependents=list(radius.dependents),
        callers=radius.callers[:MAX_CALLERS],
        tests=radius.tests,
        test_command=radius.test_command,
        unknown=examined.unknown,
        warnings=list(dict.fromkeys(doubts + notes + examined.warnings)),
    )


def _with_naming(
    catalog: Catalog, scope: str | None, near: list[GoverningEntry], paths: list[str]
) -> list[GoverningEntry]:
    """Add the entries whose text names one of the paths. They are shown, but govern nothing."""
    by_path = {found.entry.path: found for found in near}
    for entry in entries_naming(catalog, scope, paths):
        if entry.path not in by_path and is_current(catalog, entry):
            by_path[entry.path] = GoverningEntry(entry, 0)
    return sorted(by_path.values(), key=lambda found: found.distance)


def _unread_rules(catalog: Catalog, scope: str | None) -> Iterator[str]:
    """Yield a warning for each promoted rule that a typo has switched off. Which files it covers is unknown too."""
    for entry in catalog.flawed():
        if entry.scope != scope or entry.trust != "promoted" or not is_current(catalog, entry):
            continue
        for flaw in entry.flaws:
            if flaw.key == "rules":
                yield f"A rule of {entry.slug} was not checked. {flaw.message} Correct its header."


def _blind_spots(roots: list[Path], scope: str | None, changes: DiffChanges) -> Iterator[str]:
    """Yield a warning for each part of a change that could not be checked properly."""
    if not roots:
        whose = f"The scope '{scope}'" if scope else "The global store"
        yield f"{whose} has no project, so nothing was checked. Add one under 'projects', or name another scope."
    elif changes.outside and not changes.inside:
        yield "No file of this change is inside the project, so no code was checked."
    yield from (f"The project folder {root} is missing or empty." for root in roots if is_absent(root))
    for change in changes.inside:
        if change.diff.is_opaque:
            yield f"The diff calls {one_line(change.diff.path)} binary, so its lines were not checked."
        elif not change.fits and change.diff.hunks:
            yield f"The diff does not fit {one_line(change.diff.path)}, applied or not, so it was checked only roughly."


def _unknown_warnings(unknown: dict[str, str]) -> Iterator[str]:
    for reason in dict.fromkeys(unknown.values()):
        paths = [one_line(path) for path, why in unknown.items() if why == reason]
        names = ", ".join(paths[:3])
        if len(paths) > 3:
            names += f" and {counted(len(paths) - 3, 'other')}"
        yield f"What depends on {names} is unknown ({reason})."


def _fact(catalog: Catalog, entry: Entry, distance: int) -> Fact:
    fact = fact_of(catalog, entry, 1 / (1 + distance), "file")
    fact["warnings"] += standing(catalog, entry)
    return fact
