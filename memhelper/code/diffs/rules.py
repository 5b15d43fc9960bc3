"""Checks the rules `forbid` and `require` against a diff."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from memhelper.code.diffs.additions import new_uses
from memhelper.code.diffs.changes import ChangedFile
from memhelper.code.diffs.coverage import covers
from memhelper.code.diffs.renames import renamed_forms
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
    """A place where a change breaks a rule."""

    rule: Literal["forbid", "require", "judge"]
    path: str
    line: int | None
    message: str


class RuleChecker:
    """Checks any number of rules against one set of changes."""

    def __init__(
        self, trees: Sequence[Tree], changes: Sequence[ChangedFile], is_exempt: Callable[[Path, str], bool]
    ) -> None:
        self._trees = trees
        self._changes = changes
        self._is_exempt = is_exempt
        self._touched = {(change.root, path) for change in changes for path in change.diff.paths}
        self.renamed: dict[Rule, str] = {}  # the new text of each checked rule whose required name was renamed

    def breaches(self, rule: Rule) -> Iterator[Breach]:
        if rule.forbid and rule.forbid.strip():
            yield from self._added(rule, rule.forbid)
        if rule.require and rule.require.strip():
            yield from self._removed(rule, rule.require)

    def _added(self, rule: Rule, text: str) -> Iterator[Breach]:
        """Find new uses of forbidden text. A file moved or copied into the rule's paths brings all its lines."""
        for change in self._changes:
            diff = change.diff
            if not covers(rule, diff.new):
                continue
            is_new_to_rule = diff.copied or not covers(rule, diff.old)
            for number in new_uses(change, text.strip("\n"), whole_file=is_new_to_rule):
                yield Breach("forbid", diff.path, number, f"adds '{one_line(text)}', which is forbidden")

    def _removed(self, rule: Rule, text: str) -> Iterator[Breach]:
        """Report required text whose strongest use is no longer matched anywhere under the rule's paths."""
        had = Use.NONE
        loser = None  # the file that had the strongest use
        for change in self._changes:
            if covers(rule, change.diff.old):
                use = strongest_use(change.best_guess().before, text)
                if use > had:
                    had = use
                    loser = change
        has = self._use_after(rule, text)
        if loser is None or has >= had:
            return
        for source in self._untouched_sources(rule):
            has = max(has, strongest_use(source, text))
            if has >= had:
                return
        for new_text in renamed_forms(text, self._changes):
            if self._use_after(rule, new_text) >= had:
                self.renamed[rule] = new_text
                return
        message = f"removes the last use of '{one_line(text)}', which is required{_WHAT_REMAINS.get(has, '')}"
        yield Breach("require", loser.diff.old or "", _line_that_removes(loser, text), message)

    def _use_after(self, rule: Rule, text: str) -> Use:
        """Return the strongest use of the text in the changed files that the rule covers."""
        covered = [change for change in self._changes if covers(rule, change.diff.new)]
        return max((strongest_use(change.best_guess().after, text) for change in covered), default=Use.NONE)

    def _untouched_sources(self, rule: Rule) -> Iterator[CodeFile]:
        def counts(root: Path, path: str) -> bool:
            return covers(rule, path) and (root, path) not in self._touched and not self._is_exempt(root, path)

        for tree in self._trees:
            yield from tree.sources(partial(counts, tree.root))


def _line_that_removes(change: ChangedFile, text: str) -> int | None:
    first_word = text.split()[0]
    for hunk in change.diff.hunks:
        for number, line in hunk.changed("-"):
            if first_word in line:
                return number
    return None
