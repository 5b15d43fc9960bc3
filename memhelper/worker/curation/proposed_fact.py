"""An action whose quote was found, and how it stands to the entries that it would change."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from msgspec import structs

from memhelper.config import Config
from memhelper.index.sqlite.text import terms
from memhelper.model import clock, dates
from memhelper.model.entry import Anchor, Assertion, Entry, Evidence
from memhelper.worker.curation.actions import NEVER, Action
from memhelper.worker.curation.details import is_negative, lost_in_merge, missing, names
from memhelper.worker.curation.quotes import is_excerpt
from memhelper.worker.curation.revise import as_of, ending_with, is_dated, text_of
from memhelper.worker.write.ledger import Pending


@dataclass(frozen=True)
class ProposedFact:
    action: Action
    part: Pending
    evidence: Evidence

    @property
    def time(self) -> float:
        return dates.seconds(self.part.time) or 0

    @property
    def has_expired(self) -> bool:
        end = self.action.valid_until
        return end is not None and end != NEVER and end < date.today().isoformat()

    @property
    def assertion(self) -> Assertion | None:
        """At the model's time, unless that merely names the day on which the source spoke."""
        if not (said := self.action.assertion):
            return None
        is_own = said.at and said.at != f"{self.part.time[:10]}T00:00:00+00:00"
        return said if is_own else structs.replace(said, at=self.part.time)

    def fields(self, config: Config, inputs: Sequence[Entry] = ()) -> dict[str, Any]:
        """What the entry rests on and when it was said. The quote for a value that is corrected stays behind."""
        part, text = self.part, self.action.text
        old = [anchor for entry in inputs for anchor in entry.anchors]
        anchors = {(anchor.path, anchor.symbol): anchor for anchor in (*old, *self._anchors(config))}
        standing = [each for entry in inputs for each in entry.evidence if not _is_corrected(each, entry, text)]
        return basis(inputs, part, standing, self.evidence) | {
            "updated": part.time if part.has_own_time else dates.stamp(),
            "observed": None if part.has_own_time else part.time,
            "valid_until": None if self.action.valid_until == NEVER else self.action.valid_until,
            "anchors": list(anchors.values()),
        }

    def is_older_than(self, entry: Entry) -> bool:
        return is_dated(entry) and clock.is_before(self.time, as_of(entry)) and not entry.assertion

    def only_repeats(self, entry: Entry) -> bool:
        """Whether the quote is the entry's own words or evidence, which speak for the entry and not against it."""
        own = (entry.body, entry.description, *(evidence.quote for evidence in entry.evidence))
        return any(is_excerpt(self.evidence.quote, text) for text in own)

    def keeps_all_of(self, entry: Entry) -> bool:
        return set(terms(entry.body)) <= set(terms(self.action.text)) and self._agrees_with(entry)

    def adds_to(self, entry: Entry) -> bool:
        """Whether it says clearly more than it drops, and contradicts nothing that code can see."""
        old, new = set(terms(entry.body)), set(terms(self.action.content))
        return len(old - new) <= len(new - old) - 1 and len(old - new) * 3 <= len(old) and self._agrees_with(entry)

    def guts(self, entry: Entry) -> bool:
        """Whether most of the entry's words would go."""
        old = set(terms(entry.body))
        return len(old & set(terms(self.action.text))) * 2 < len(old)

    def loss(self, inputs: Sequence[Entry]) -> str | None:
        """What rewriting the inputs would lose. A source may correct one entry freely, unless it is about all else."""
        if len(inputs) == 1 and not self.guts(inputs[0]):
            return None
        texts = [(text_of(entry) if len(inputs) > 1 else entry.body, as_of(entry)) for entry in inputs]
        lost = lost_in_merge(texts, self.action.text, [entry.slug for entry in inputs], has_news=True)
        return f"it loses {min(lost)}" if lost else None

    def _agrees_with(self, entry: Entry) -> bool:
        text = self.action.text
        keeps_values = not missing(entry.body, text) and names(entry.body) <= set(terms(text))
        return keeps_values and is_negative(entry.body) == is_negative(self.action.content)

    def _anchors(self, config: Config) -> list[Anchor]:
        if not (roots := config.project_roots(self.part.scope)):
            return []
        from memhelper.code.anchors import anchors_named_in

        return anchors_named_in(roots, "\n".join((*(f"`{file}`" for file in self.action.files), self.action.content)))


def basis(inputs: Sequence[Entry], part: Pending, earlier: Sequence[Evidence], evidence: Evidence) -> dict[str, Any]:
    return {
        "sources": ending_with((source for entry in inputs for source in entry.sources), part.source),
        "evidence": ending_with(earlier, evidence),
        "digests": ending_with((digest for entry in inputs for digest in entry.digests), part.digest),
    }


def _is_corrected(evidence: Evidence, entry: Entry, new_text: str) -> bool:
    dropped_names = names(entry.body) - set(terms(new_text))
    dropped = missing(entry.body, new_text) & missing(evidence.quote, new_text)
    return bool(dropped or dropped_names & set(terms(evidence.quote)))
