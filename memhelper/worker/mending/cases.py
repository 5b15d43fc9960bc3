"""Finds the memories whose code or source has changed in a way that the model has not been asked about."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry, fingerprint, is_board
from memhelper.model.work import CLOSED
from memhelper.sources.model import Input, InputAwayError, SourceError
from memhelper.worker.mending.answers import Answers
from memhelper.worker.mending.changed_code import ChangedCode, changed_code
from memhelper.worker.mending.changed_sources import ChangedSource, SourceReader, changed_quotes
from memhelper.worker.write.ledger import Ledger

T = TypeVar("T")


class Read(Protocol):
    """Asks the catalog something, as the worker's workspace and a reader both do."""

    def __call__(self, query: Callable[[Catalog], T], /) -> T: ...


class Case(NamedTuple):
    """A memory with all that has changed under it."""

    entry: Entry
    code: list[ChangedCode]
    source: ChangedSource | None

    @property
    def key(self) -> str:
        """A hash that stays the same for as long as the memory and the change do."""
        source_text = self.source.text if self.source else ""
        return _key(self.entry, self.code, source_text)

    @property
    def changes(self) -> list[ChangedCode | ChangedSource]:
        if self.source:
            return [*self.code, self.source]
        return [*self.code]

    def is_due(self, answers: Answers) -> bool:
        """Whether the model is to be asked now: the change has no answer, is not parked, and is committed."""
        if answers.outcome(self.key) or answers.is_parked(self.key):
            return False
        return all(change.is_committed() for change in self.changes)


class CaseFinder:
    """One look at all memories. It writes nothing, so a dry run can use it too."""

    def __init__(self, config: Config, read: Read, ledger: Ledger, inputs: Sequence[Input], answers: Answers) -> None:
        self._config = config
        self._read = read
        self._ledger = ledger
        self._sources = SourceReader(config.folder, inputs)
        self._answers = answers

    def cases(self) -> Iterator[Case]:
        """Yield each changed memory, whether or not it has an answer."""
        for entry in self._read(_anchored_or_misquoting):
            try:
                case = self._case_of(entry)
            except (InputAwayError, SourceError):  # the stage that reads the sources reports these
                continue
            if case and self._read(partial(_is_worth_asking, entry)):
                yield case

    def _case_of(self, entry: Entry) -> Case | None:
        code = changed_code(self._config, entry)
        if code is None:
            return None
        quotes = self._read(partial(changed_quotes, entry))
        if quotes is None:
            return Case(entry, code, None) if code else None
        source_id = quotes.latest.source
        # Distillation comes first, as it often corrects the fact by itself.
        if self._ledger.waiting_keys(source_id) and not self._answers.is_first_look(source_id):
            return None
        # Only the source's passages tell whether the change is a new one. This spares reading them in every tick.
        reading_key = _key(entry, code, f"read {self._ledger.keys_of(source_id)}")
        if self._answers.is_settled_reading(reading_key):
            return None
        source = self._sources.changed_source(entry, quotes)
        if source is None:
            return None
        case = Case(entry, code, source)
        self._answers.note_reading(reading_key, case.key)
        return case


def _key(entry: Entry, code: Iterable[ChangedCode], source_text: str) -> str:
    code_versions = [each.version for each in code]
    return fingerprint(repr([entry.scope, entry.slug, entry.text, code_versions, source_text]))


def _anchored_or_misquoting(catalog: Catalog) -> list[Entry]:
    entries = {}
    if catalog.config.projects:
        entries = {entry.path: entry for entry in catalog.with_any("anchor")}
    for source in sorted(catalog.misquoted_sources()):
        entries |= {entry.path: entry for entry in catalog.citing(source)}
    return list(entries.values())


def _is_worth_asking(entry: Entry, catalog: Catalog) -> bool:
    """Whether readers take the entry for today's belief, and no correction of it waits for a person."""
    if is_board(entry.scope) or entry.status in CLOSED or not policy.is_current(catalog, entry):
        return False
    if entry.copied_body_hash and policy.may_follow_original(entry):
        return False
    return not any(policy.is_candidate(other) for other in catalog.claimants(entry))
