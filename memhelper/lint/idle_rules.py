"""Rules that cannot fire on the projects as they are."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from memhelper.code.diffs.rules import covers
from memhelper.code.diffs.trees import Tree
from memhelper.code.diffs.uses import strongest_use
from memhelper.config import Config
from memhelper.disk.projects import is_absent, live_roots
from memhelper.guard.governing import exemption
from memhelper.model.entry import Entry, Rule
from memhelper.text import one_line


def idle_rules(config: Config, scope: str | None, entries: Sequence[Entry]) -> Iterator[tuple[Entry, str, str]]:
    """Each with its entry, the rule's text and what is wrong. A project that is away shows nothing either way."""
    roots = live_roots(config, scope)
    if any(map(is_absent, roots)):
        return
    trees, is_exempt = [Tree(root) for root in roots], exemption(config, scope, roots)

    def counts(rule: Rule, root: Path, path: str) -> bool:
        return covers(rule, path) and not is_exempt(root, path)

    for entry, rule in ((each, rule) for each in entries for rule in each.rules):
        text = (rule.require or "").strip() or (rule.forbid or "").strip()
        sources = (source for tree in trees for source in tree.sources(partial(counts, rule, tree.root)))
        if not text:
            why = "it has no text. Give it 'forbid' or 'require'"
        elif not roots:
            why = "its scope has no project. Add one under 'projects'"
        elif rule.paths and not any(counts(rule, tree.root, path) for tree in trees for path in tree.paths()):
            why = f"no file matches {one_line(', '.join(rule.paths))}. Give its paths from the project's root"
        elif (rule.require or "").strip() and not any(strongest_use(source, text) for source in sources):
            why = "no file that it covers has that text. Correct the text or the paths"
        else:
            continue
        yield entry, text, f"The rule '{one_line(text, 60)}' cannot fire: {why}."
