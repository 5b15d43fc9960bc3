"""Shows the model what became of the code of an anchor, redacted and within a limit."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import unified_diff
from functools import cached_property
from typing import TYPE_CHECKING

from memhelper.config import Config
from memhelper.errors import MemhelperError
from memhelper.model.entry import Anchor, Entry

# The code package is imported where it is used, as its parsers are slow to import and many stores have no anchors.
if TYPE_CHECKING:
    from memhelper.code.doubt.changes import Change
    from memhelper.code.doubt.excerpts import Excerpt

MAX_CHARACTERS = 16_000
_FEW_LINES = 8  # around each edit, where the whole of the code does not fit


@dataclass
class ChangedCode:
    """An anchor whose code is still there, but differs."""

    config: Config
    change: Change
    after: Excerpt
    new_anchor: Anchor  # of the code as it is shown

    @property
    def name(self) -> str:
        from memhelper.code.anchors import spec_of

        if self.change.moved_to:
            return f"{spec_of(self.change.anchor)}, now {spec_of(self.new_anchor)}"
        return spec_of(self.new_anchor)

    @property
    def version(self) -> list[str | None]:
        """What tells this change from another. Layout and comments do not."""
        old = self.change.anchor
        new = self.new_anchor
        # A file's hash starts with that of its text, and a range's hash ends with that of its surroundings.
        hashes = (new.hash or "").split("-")
        new_code_hash = hashes[0] if new.symbol else hashes[-1]
        return [old.path, old.symbol, old.hash, old.constants, new_code_hash, new.constants]

    @property
    def raises_doubt(self) -> bool:
        return self.change.suspect

    def is_committed(self) -> bool:
        from memhelper.code.doubt.past import is_committed

        anchor = self.change.moved_to or self.change.anchor
        return is_committed(self.change.root, anchor, self.after, self.config.redact)

    @property
    def present_text(self) -> str:
        """The code that a quote may come from."""
        return "\n".join([self.after.text, *self._new_helpers])

    @property
    def is_cut(self) -> bool:
        return len(self._best_view) > MAX_CHARACTERS

    @cached_property
    def text(self) -> str:
        """The change as the model sees it, with as many of the newly called functions as fit."""
        text = self._best_view[:MAX_CHARACTERS]
        for helper in self._new_helpers:
            longer = f"{text}\n\nA function that it now calls:\n{helper}"
            if len(longer) <= MAX_CHARACTERS:
                text = longer
        return text

    @cached_property
    def _best_view(self) -> str:
        """The most telling view that fits, or else the one that loses least by being cut."""
        present = f"The code as it is now:\n{self.after.text}"
        before = self.change.before
        if before is None:
            return present
        short_diff = _diff(before.text, self.after.text, _FEW_LINES)
        for view in (_diff(before.text, self.after.text, MAX_CHARACTERS), short_diff, present):
            if view and len(view) <= MAX_CHARACTERS:
                return view
        return short_diff or present

    @cached_property
    def _new_helpers(self) -> list[str]:
        """The functions of the same file that the code has begun to call. Logic often moves into them."""
        from memhelper.code.doubt.changes import read_live
        from memhelper.code.doubt.excerpts import excerpt_of

        before = self.change.before
        source = read_live(self.change.root, self.new_anchor.path)
        if before is None or source is None:
            return []
        names = [name for name in self.after.helpers if name not in before.helpers]
        excerpts = [excerpt_of(source, name, self.config.redact) for name in names]
        return [excerpt.text for excerpt in excerpts if excerpt]


def changed_code(config: Config, entry: Entry) -> list[ChangedCode] | None:
    """Return the entry's changed anchors, or None if some of its code is gone, which only a person can settle."""
    if not entry.anchors:
        return []
    from memhelper.code.anchors import present_spec, take_anchor
    from memhelper.code.doubt.changes import changes_of

    changed = []
    for change in changes_of(config, entry):
        if change.after is None:
            return None
        roots = [change.root]
        try:
            new_anchor = change.moved_to or take_anchor(roots, present_spec(roots, change.anchor))
        except MemhelperError:
            return None
        changed.append(ChangedCode(config, change, change.after, new_anchor))
    return changed


def _diff(before: str, after: str, context_lines: int) -> str:
    lines = list(unified_diff(before.split("\n"), after.split("\n"), n=context_lines, lineterm=""))
    return "\n".join(lines[2:])  # the first two would name the files
