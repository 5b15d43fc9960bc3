"""Finds the rules that cannot fire on the projects as they are."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from memhelper.code.diffs.coverage import covers
from memhelper.code.diffs.trees import Tree
from memhelper.code.diffs.uses import strongest_use
from memhelper.config import Config
from memhelper.disk.projects import is_absent, live_roots
from memhelper.guard.governing import exemption
from memhelper.model.entry import Entry, Rule
from memhelper.text import one_line


class IdleRule(NamedTuple):
    """A rule that cannot fire, in the entry at `path`."""

    path: str
    text: str  # what it requires or forbids
    message: str


def idle_rules(config: Config, scope: str | None, entries: Sequence[Entry]) -> Iterator[IdleRule]:
    """Check the rules of one scope's entries. While a project is away, nothing can be said about them."""
    roots = live_roots(config, scope)
    if any(is_absent(root) for root in roots):
        return
    projects = _Projects([Tree(root) for root in roots], exemption(config, scope, roots))
    for entry in entries:
        for rule in entry.rules:
            required = (rule.require or "").strip()
            text = required or (rule.forbid or "").strip()
            if not text:
                why = "it has no text. Give it 'forbid' or 'require'"
            elif not roots:
                why = "its scope has no project. Add one under 'projects'"
            elif rule.paths and not projects.have_file_for(rule):
                why = f"no file matches {one_line(', '.join(rule.paths))}. Give its paths from the project's root"
            elif required and not projects.have_text(rule, required):
                why = "no file that it covers has that text. Correct the text or the paths"
            else:
                continue
            yield IdleRule(entry.path, text, f"The rule '{one_line(text, 60)}' cannot fire: {why}.")


class _Projects(NamedTuple):
    """The files of a scope's projects, as far as rules apply to them."""

    trees: list[Tree]
    is_exempt: Callable[[Path, str], bool]

    def have_file_for(self, rule: Rule) -> bool:
        """Whether the rule applies to any file."""
        return any(self._applies(rule, tree, path) for tree in self.trees for path in tree.paths())

    def have_text(self, rule: Rule, text: str) -> bool:
        """Whether any file to which the rule applies uses the text."""
        for tree in self.trees:
            sources = tree.sources(partial(self._applies, rule, tree))
            if any(strongest_use(source, text) for source in sources):
                return True
        return False

    def _applies(self, rule: Rule, tree: Tree, path: str) -> bool:
        return covers(rule, path) and not self.is_exempt(tree.root, path)
