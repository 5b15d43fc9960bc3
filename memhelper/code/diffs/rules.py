"""`forbid` and `require`, held against a diff."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from pathspec import GitIgnoreSpec

from memhelper.code.diffs.additions import new_uses
from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.trees import Tree
from memhelper.code.diffs.uses import Use, strongest_use
from memhelper.code.source import CodeFile
from memhelper.model.entry import Rule
from memhelper.text import one_line

_WHAT_REMAINS = {
    Use.COMMENT: "; only a comment still has it",
    Use.DECLARATION: "; only its import or definition remains",
    Use.MENTION: "; only a string or a longer name still has it",
}


class Breach(NamedTuple):
    rule: Literal["forbid", "require", "judge"]
    path: str
    line: int | None
    message: str


def covers(rule: Rule, path: str | None) -> bool:
    """`paths` read as in .gitignore. A rule without any covers the whole project."""
    return bool(path and (not rule.paths or _globs(rule.paths).match_file(path)))


class RuleChecker:
    def __init__(
        self, trees: Sequence[Tree], changes: Sequence[ChangedFile], is_exempt: Callable[[Path, str], bool]
    ) -> None:
        self._trees, self._changes, self._is_exempt = trees, changes, is_exempt
        self._touched = {(change.root, path) for change in changes for path in change.diff.paths}

    def breaches(self, rule: Rule) -> Iterator[Breach]:
        if rule.forbid and rule.forbid.strip():
            yield from self._added(rule, rule.forbid)
        if rule.require and rule.require.strip():
            yield from self._removed(rule, rule.require)

    def _added(self, rule: Rule, text: str) -> Iterator[Breach]:
        """A file that is moved or copied into the rule's paths brings all its lines."""
        for change in (change for change in self._changes if covers(rule, change.diff.new)):
            diff = change.diff
            for number in new_uses(change, text.strip("\n"), whole_file=diff.copied or not covers(rule, diff.old)):
                yield Breach("forbid", diff.path, number, f"adds '{one_line(text)}', which is forbidden")

    def _removed(self, rule: Rule, text: str) -> Iterator[Breach]:
        """The strongest use there was must still be matched somewhere under the rule's paths."""
        versions = [(change, *change.best_guess()) for change in self._changes]
        before = [(strongest_use(old, text), change) for change, old, _ in versions if covers(rule, change.diff.old)]
        had, change = max(before, key=lambda found: found[0], default=(Use.NONE, None))
        has = max((strongest_use(new, text) for c, _, new in versions if covers(rule, c.diff.new)), default=Use.NONE)
        others = self._untouched_sources(rule)
        while has < had and (source := next(others, None)):
            has = max(has, strongest_use(source, text))
        if change and has < had:
            removed = (found for hunk in change.diff.hunks for found in hunk.changed("-"))
            line = next((number for number, old in removed if text.split()[0] in old), None)
            message = f"removes the last use of '{one_line(text)}', which is required{_WHAT_REMAINS.get(has, '')}"
            yield Breach("require", change.diff.old or "", line, message)

    def _untouched_sources(self, rule: Rule) -> Iterator[CodeFile]:
        def counts(root: Path, path: str) -> bool:
            return covers(rule, path) and (root, path) not in self._touched and not self._is_exempt(root, path)

        for tree in self._trees:
            yield from tree.sources(partial(counts, tree.root))


@lru_cache(maxsize=1000)
def _globs(paths: tuple[str, ...]) -> GitIgnoreSpec:
    spec = GitIgnoreSpec.from_lines([])
    for glob in (path.replace("\\", "/").removeprefix("./") for path in paths):
        with suppress(ValueError):
            # Routes such as app/[id]/page.tsx are meant as they are written.
            spec += GitIgnoreSpec.from_lines(["**"] if glob in ("", ".") else [glob, glob.replace("[", r"\[")])
    return spec
