"""Shows the model what a source says now, in place of the words that a fact quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from memhelper.disk.history import paths_changed, read_objects
from memhelper.index.analysis.rewording import is_rewording
from memhelper.index.analysis.words import terms
from memhelper.index.catalog import Catalog
from memhelper.model import dates
from memhelper.model.entry import Entry, Evidence
from memhelper.model.quotes import supporting
from memhelper.sources.model import Input, Rereadable, Scan, Source
from memhelper.store.erased import read_erased
from memhelper.worker.ingest.erased import without_erased
from memhelper.worker.ingest.source_changes import pending_parts
from memhelper.worker.write.ledger import PendingPart

_MAX_PARTS = 2
_MAX_CHARACTERS = 16_000


class ChangedQuotes(NamedTuple):
    """What is known of a fact none of whose quotes is left."""

    latest: Evidence  # whose source is still there
    raises_doubt: bool


@dataclass
class ChangedSource:
    """The parts of a source that are most like a fact and its lost quote."""

    evidence: Evidence
    parts: list[PendingPart]
    file: Path | None
    raises_doubt: bool

    @property
    def name(self) -> str:
        return self.evidence.source

    @property
    def present_text(self) -> str:
        return "\n\n".join(part.whole_text for part in self.parts)

    @property
    def is_cut(self) -> bool:
        return len(self.present_text) > _MAX_CHARACTERS

    @property
    def text(self) -> str:
        return f"The source said:\n{self.evidence.quote}\n\nIt now says:\n{self.present_text[:_MAX_CHARACTERS]}"

    def is_committed(self) -> bool:
        """Whether git has no edit of the file outstanding. Rows and untracked files have nothing to wait for."""
        if self.file is None or self.file.name not in paths_changed(self.file.parent, None):
            return True
        return read_objects(self.file.parent, [f"HEAD:./{self.file.name}"]) == [None]


def changed_quotes(entry: Entry, catalog: Catalog) -> ChangedQuotes | None:
    """Return None unless the entry's evidence is stale."""
    states = {evidence: catalog.quote_state(evidence) for evidence in supporting(entry.evidence)}
    stale = [evidence for evidence, state in states.items() if state == "stale"]
    if not stale or not set(states.values()) <= {"stale", "orphaned"}:
        return None
    nearest = {evidence.quote: catalog.nearest_words(evidence) for evidence in stale}
    is_reworded = any(now and is_rewording(quote, now, entry.text) for quote, now in nearest.items())
    return ChangedQuotes(stale[-1], raises_doubt=not is_reworded)


class SourceReader:
    """Reads single sources again, each of them once. The inputs give their text without secrets."""

    def __init__(self, folder: Path, inputs: Sequence[Input]) -> None:
        self._folder = folder
        self._inputs = inputs
        self._listings: dict[str, dict[str, Source]] = {}  # by input, and then by id
        self._parts: dict[str, list[PendingPart]] = {}  # by source

    def changed_source(self, entry: Entry, quotes: ChangedQuotes) -> ChangedSource | None:
        """Return None if the source has nothing on the subject any more. Raises InputAwayError or SourceError."""
        evidence = quotes.latest
        source_input = next((each for each in self._inputs if each.owns(evidence.source)), None)
        if source_input is None:
            return None
        if evidence.source not in self._parts:
            self._parts[evidence.source] = self._read(source_input, evidence.source)
        in_scope = [part for part in self._parts[evidence.source] if part.scope == entry.scope]
        parts = _most_like(f"{entry.text}\n{evidence.quote}", in_scope)
        if not parts:
            return None
        return ChangedSource(evidence, parts, source_input.file_of(evidence.source), quotes.raises_doubt)

    def _read(self, source_input: Input, source_id: str) -> list[PendingPart]:
        if isinstance(source_input, Rereadable):
            source = next(iter(source_input.reread([source_id]).present), None)
        else:
            source = self._listing(source_input).get(source_id)
        if source is None:
            return []
        content = source.read()
        content = without_erased(source_id, content, read_erased(self._folder, content.scope))
        return pending_parts(source_id, content, content.modified or dates.stamp())

    def _listing(self, source_input: Input) -> dict[str, Source]:
        if source_input.name not in self._listings:
            self._listings[source_input.name] = {source.id: source for source in source_input.sources(Scan())}
        return self._listings[source_input.name]


def _most_like(text: str, parts: list[PendingPart]) -> list[PendingPart]:
    """Return the few parts that share most words with the text, without those that are far behind the best."""
    words = set(terms(text))
    shared = {part: len(words.intersection(terms(part.whole_text))) for part in parts}
    best = sorted(parts, key=lambda part: -shared[part])[:_MAX_PARTS]
    return [part for part in best if shared[part] * 2 > shared[best[0]]]
