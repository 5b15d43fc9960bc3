"""`check`: what a change touches, and whether it breaks a decision."""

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
from memhelper.guard.governing import entries_near, exemption
from memhelper.guard.radius import AffectedCaller, Radius, radius_of
from memhelper.guard.review import Violation, review
from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.model.entry import Entry
from memhelper.recall.facts import Fact, fact_of, standing
from memhelper.text import counted, one_line

MAX_MEMORIES, MAX_CALLERS = 50, 200


class CheckResult(TypedDict):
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
    memories: list[Fact]
    radius: Radius
    unknown: list[str]
    warnings: list[str]


def check(config: Config, reader: Reader, paths: Sequence[str], diff: str | None, scope: str | None) -> CheckResult:
    if not isinstance(diff, str | None) or (diff is None and not paths):
        raise UsageError("check needs paths, or diff: the text of a unified diff.")
    diffs = [] if diff is None else [Diff(diff)]
    examined = reader.read(lambda catalog: examine(config, catalog, subject_of(config, catalog, scope, paths, diffs)))
    return conclude(config, examined)


def subject_of(
    config: Config, catalog: Catalog, scope: str | None, paths: Sequence[str], diffs: Sequence[Diff]
) -> Subject:
    roots = live_roots(config, scope)
    laid = [changes_in(roots, diff.text, diff.top, diff.staged, config.working_folder()) for diff in diffs]
    changes = DiffChanges([each for one in laid for each in one.inside], [each for one in laid for each in one.outside])
    amended = amendments(catalog, scope, roots, diffs)
    return Subject(scope, paths, changes if diffs else None, amended, any(diff.staged for diff in diffs))


def examine(config: Config, catalog: Catalog, subject: Subject, across: bool = False) -> Examination:
    """With `across`, the warnings name dependents in the projects of other scopes, which only a person may learn."""
    scope, paths, changes = subject.scope, subject.paths, subject.changes or DiffChanges([], [])
    roots = live_roots(config, scope)
    in_diff = [path for each in changes.inside for path in each.diff.paths]
    removed = [(each.root, each.before) for each in changes.inside if each.before and each.diff.old != each.diff.new]
    graph, warnings = current_graph(config, scope, removed, in_diff)
    is_memory = exemption(config, scope, roots)
    code = [each for each in changes.inside if not any(is_memory(each.root, path) for path in each.diff.paths)]
    with closing(graph):
        changed, unknown = changed_files(graph, roots, paths, code)
        radius = radius_of(graph, changed)
    touched = [*(file.path for file in changed), *in_diff]
    distances = dict.fromkeys([*touched, *unknown], 0)
    entries = entries_near(catalog, scope, dict.fromkeys(radius.tests, 1) | radius.dependents | distances)
    unknown |= dict.fromkeys(changes.outside, "outside the project")
    warnings += _unknown_warnings(unknown)
    if paths and not unknown and not radius.dependents:
        warnings.append(
            "No import of this was found. Code that loads it by name, as a plugin or a script, is not seen."
        )
    if across:
        warnings += [f"{file.root}/{file.path}, in another scope, depends on this." for file in radius.elsewhere[:20]]
    for name, found, most in (("memories", entries, MAX_MEMORIES), ("callers", radius.callers, MAX_CALLERS)):
        warnings += [f"Only the first {most} of {len(found)} {name} are listed."] if len(found) > most else []
    memories = [_fact(catalog, entry, far) for entry, far in entries[:MAX_MEMORIES]]
    return Examination(subject, [entry for entry, _ in entries], memories, radius, list(unknown), warnings)


def conclude(config: Config, examined: Examination) -> CheckResult:
    """Apply the rules and ask the judge. Call this outside a read, which holds a lock and is repeated after a write."""
    subject, radius = examined.subject, examined.radius
    changes = subject.changes or DiffChanges([], [])
    roots = live_roots(config, subject.scope)
    earlier = [each.earlier for each in subject.amended]
    violations, doubts, notes = review(
        config, subject.scope, roots, examined.entries, changes.inside, earlier, subject.staged
    )
    doubts += [each.advice for each in subject.amended if each.advice]
    doubts += _blind_spots(roots, subject.scope, changes)
    is_doubtful = violations or doubts or (examined.unknown and subject.changes is None)
    return CheckResult(
        verdict="block" if any(each["blocking"] for each in violations) else "advise" if is_doubtful else "ok",
        violations=violations,
        memories=examined.memories,
        dependents=list(radius.dependents),
        callers=radius.callers[:MAX_CALLERS],
        tests=radius.tests,
        test_command=radius.test_command,
        unknown=examined.unknown,
        warnings=list(dict.fromkeys(doubts + notes + examined.warnings)),
    )


def _blind_spots(roots: list[Path], scope: str | None, changes: DiffChanges) -> Iterator[str]:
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
        more = f" and {counted(len(paths) - 3, 'other')}" if len(paths) > 3 else ""
        yield f"What depends on {', '.join(paths[:3])}{more} is unknown ({reason})."


def _fact(catalog: Catalog, entry: Entry, distance: int) -> Fact:
    fact = fact_of(catalog, entry, 1 / (1 + distance), "file")
    fact["warnings"] += standing(catalog, entry)
    return fact
