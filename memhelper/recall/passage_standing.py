"""Decides which passages of sources a reader may see, from what has become of the entries that had their words.

This is worked out at each read, so a passage goes at the moment that its fact is forgotten, and returns with it.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memhelper.index.catalog import Catalog
from memhelper.index.source_passages import ArchivedText
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.source_passage import SourcePassage
from memhelper.model.wording import holds, wording
from memhelper.recall.facts import state_of


class ShownPassage(NamedTuple):
    """A passage that a reader may see."""

    passage: SourcePassage
    facts: list[Entry]  # the current entries that quote it
    warnings: tuple[str, ...]


class PassageFilter:
    """Judges the passages of one scope, for one read."""

    def __init__(self, catalog: Catalog, scope: str | None) -> None:
        self._catalog = catalog
        self._scopes = policy.scopes_fed_by(scope, catalog.config.is_personal)
        self._removed = [catalog.passages.removed_words(each) for each in self._scopes]

    def shown(self, ids: Iterable[int]) -> dict[int, ShownPassage]:
        """Load those of these passages that may be shown."""
        lookups = self._catalog.passages
        passages = {row: each for row, each in lookups.by_ids(ids).items() if not self._is_removed(each)}
        entries: defaultdict[int, list[Entry]] = defaultdict(list)
        earlier = defaultdict(list)
        for scope in self._scopes:
            for row, found in lookups.entries_from(scope, passages).items():
                entries[row] += found
            for text in lookups.earlier_texts(scope, {passage.source for passage in passages.values()}):
                earlier[text.source].append(text)
        shown = {}
        for row, passage in passages.items():
            judged = self._judge(passage, entries.get(row, []), earlier[passage.source])
            if judged:
                shown[row] = judged
        return shown

    def _is_removed(self, passage: SourcePassage) -> bool:
        return any(words.occur_in(passage) for words in self._removed)

    def _judge(self, passage: SourcePassage, entries: list[Entry], earlier: list[ArchivedText]) -> ShownPassage | None:
        """Leave out a passage whose fact no longer holds, and date one whose fact has only been added to."""
        if not entries and not earlier:
            return ShownPassage(passage, [], ())
        words = wording(passage.whole_text)
        facts = [entry for entry in entries if any(holds(words, wording(each.quote)) for each in entry.evidence)]
        if not all(map(self._stands, facts)):
            return None
        changed = [entry for entry in facts if self._has_later_value(entry)]
        for old in earlier:
            if not holds(words, wording(old.text)):
                continue
            heirs = [entry for entry in facts if any(each.quote == old.text for each in entry.evidence)]
            if old.fate == "ended" or not heirs:
                return None
            if any(heir.scope != passage.scope for heir in heirs):  # a preference, whose old words would be obeyed
                return None
            changed += heirs
        warnings = (changed_since(passage, entry) for entry in changed)
        return ShownPassage(passage, facts, tuple(dict.fromkeys(warnings)))

    def _stands(self, entry: Entry) -> bool:
        """Whether the entry is current, and no person has corrected what was taken from the source."""
        is_taken = bool(entry.model_body_hash or entry.copied_body_hash)
        return policy.is_current(self._catalog, entry) and (policy.is_unedited(entry) or not is_taken)

    def _has_later_value(self, entry: Entry) -> bool:
        state = state_of(self._catalog, entry)
        return isinstance(state, dict) and state["slugs"][-1] != entry.slug


def changed_since(passage: SourcePassage, entry: Entry) -> str:
    """Return the warning for a passage that is older than the entry's text."""
    return f"Earlier words, of {passage.time[:10]}: {entry.slug} has changed since."
