"""Decides which passages of sources a reader may see, from what has become of the entries that had their words.

This is worked out at each read, so a passage goes at the moment that its fact is forgotten, and returns with it.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from memhelper.index.analysis.likeness import terms_of
from memhelper.index.catalog import Catalog
from memhelper.index.source_passages import ArchivedText
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.source_id import origin_of
from memhelper.model.source_passage import SourcePassage
from memhelper.model.wording import holds, is_distinctive, shares_a_run, wording
from memhelper.recall.facts import state_of

_ECHO_SHARE = 0.7  # a turn with this share of a removed quote's terms repeats it, as a reply often does
_ECHO_TERMS = 3  # at the least


class ShownPassage(NamedTuple):
    """A passage that a reader may see."""

    passage: SourcePassage
    facts: list[Entry]  # the current entries that quote it
    warnings: tuple[str, ...]


class PassageFilter:
    """Judges the passages of one scope, for one read."""

    def __init__(self, catalog: Catalog, scope: str | None) -> None:
        self._catalog = catalog
        self._scope = scope
        self._removed = _Removed(catalog.passages.removed_texts(scope))

    def shown(self, ids: Iterable[int]) -> dict[int, ShownPassage]:
        """Load those of these passages that may be shown."""
        lookups = self._catalog.passages
        passages = {row: each for row, each in lookups.by_ids(ids).items() if not self._removed.is_in(each)}
        entries = lookups.entries_from(self._scope, passages)
        earlier = defaultdict(list)
        for text in lookups.earlier_texts(self._scope, {passage.source for passage in passages.values()}):
            earlier[text.source].append(text)
        shown = {}
        for row, passage in passages.items():
            judged = self._judge(passage, entries.get(row, []), earlier[passage.source])
            if judged:
                shown[row] = judged
        return shown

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
            changed += heirs
        day = passage.time[:10]
        warnings = (f"Earlier words, of {day}: {entry.slug} has changed since." for entry in changed)
        return ShownPassage(passage, facts, tuple(dict.fromkeys(warnings)))

    def _stands(self, entry: Entry) -> bool:
        """Whether the entry is current, and no person has corrected what was taken from the source."""
        is_taken = bool(entry.model_body_hash or entry.copied_body_hash)
        return policy.is_current(self._catalog, entry) and (policy.is_unedited(entry) or not is_taken)

    def _has_later_value(self, entry: Entry) -> bool:
        state = state_of(self._catalog, entry)
        return isinstance(state, dict) and state["slugs"][-1] != entry.slug


class _Removed:
    """Recognises the words of entries that a person removed, or that wait for review."""

    def __init__(self, texts: list[ArchivedText]) -> None:
        self._anywhere = {words for words in (wording(each.text) for each in texts) if is_distinctive(words)}
        self._by_origin: defaultdict[str, list[ArchivedText]] = defaultdict(list)
        for each in texts:
            self._by_origin[origin_of(each.source)].append(each)

    def is_in(self, passage: SourcePassage) -> bool:
        nearby = self._by_origin.get(origin_of(passage.source), [])
        if not self._anywhere and not nearby:
            return False
        words = wording(passage.whole_text)
        if any(removed in words for removed in self._anywhere):
            return True
        for removed in nearby:
            quote = wording(removed.text)
            if removed.source == passage.source and (holds(words, quote) or shares_a_run(words, quote)):
                return True
            if passage.speaker and _echoes(passage.text, removed.text):
                return True
        return False


def _echoes(text: str, quote: str) -> bool:
    quoted = terms_of(quote)
    shared = len(quoted & terms_of(text))
    return shared >= max(_ECHO_TERMS, _ECHO_SHARE * len(quoted))
