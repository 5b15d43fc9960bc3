"""Checks a change that may touch the projects of several scopes, as only a person may."""

from collections.abc import Mapping, Sequence

from memhelper.code.diffs.git import Diff
from memhelper.config import Config
from memhelper.guard.check import CheckResult, Examination, Subject, conclude, examine, subject_of
from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader, read_latest

Scope = str | None


def check_scopes(
    config: Config,
    reader: Reader,
    scopes: Sequence[Scope],
    paths: Mapping[Scope, list[str]],
    diffs: Mapping[Scope, list[Diff]],
) -> dict[Scope, CheckResult]:
    """Give a result for each scope that owns a named or changed path, or for the first scope if none does."""

    def read(catalog: Catalog) -> list[Examination]:
        subjects = [subject_of(config, catalog, scope, paths.get(scope, []), diffs.get(scope, [])) for scope in scopes]
        return [examine(config, catalog, subject, across=True) for subject in _owners(subjects)]

    examinations = read_latest(reader, read)  # a checkout changes entries, and no worker may have seen it
    return {examination.subject.scope: conclude(config, examination) for examination in examinations}


def _owners(subjects: list[Subject]) -> list[Subject]:
    """Keep the subjects that own a part of the change. The first one also gets the paths that no scope owns."""
    owners = [subject for subject in subjects if _owns_something(subject)]
    first, *others = owners or subjects[:1]
    outside_each = [set(subject.changes.outside) for subject in subjects if subject.changes]
    unowned = sorted(set.intersection(*outside_each)) if outside_each else []
    return [_with_outside(first, unowned), *(_with_outside(other, []) for other in others)]


def _owns_something(subject: Subject) -> bool:
    return bool(subject.paths or subject.amended or (subject.changes and subject.changes.inside))


def _with_outside(subject: Subject, paths: list[str]) -> Subject:
    if subject.changes is None:
        return subject
    return subject._replace(changes=subject.changes._replace(outside=paths))
