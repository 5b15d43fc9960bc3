"""Ties an action to the passage that it quotes, and compares it with the entries that it would change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from memhelper.index.analysis.words import terms
from memhelper.model import clock, dates, policy, quotes
from memhelper.model.entry import Assertion, Entry, Evidence
from memhelper.model.wording import wording
from memhelper.worker.curation.actions import NEVER, Action
from memhelper.worker.curation.details import DatedText, is_negative, lost_in_merge, missing, names
from memhelper.worker.curation.editor import as_of, is_dated
from memhelper.worker.write.ledger import PendingPart


class Located(NamedTuple):
    """Where a quote was found, and how the source spells it."""

    part: PendingPart
    evidence: Evidence


def locate(quote: str, parts: Sequence[PendingPart]) -> Located | None:
    """Find the last part that holds the quote."""
    texts = {part: quotes.canonical(part.whole_text) for part in reversed(parts)}
    for spelling in quotes.spellings(quote):
        for part, text in texts.items():
            if spelling not in text:
                continue
            if quotes.is_too_short(spelling) and not _stands_alone(spelling, part):
                continue
            return Located(part, Evidence(part.source, quotes.as_spelled(part.whole_text, spelling)))
    return None


def _stands_alone(quote: str, part: PendingPart) -> bool:
    """Whether a very short quote is all of the part, or the word with which a turn answers."""
    if part.conversation and wording(part.said).startswith(wording(quote)):
        return True
    return quote == quotes.canonical(part.text)


@dataclass(frozen=True)
class ProposedFact:
    """An action whose quote was found in a part."""

    action: Action
    part: PendingPart
    evidence: Evidence
    question: Located | None = None  # what the quote answers, if it shows little by itself

    @property
    def quoted_terms(self) -> set[str]:
        """The terms of the fact that its quote has."""
        quote = self.evidence.quote.removeprefix(f"{self.part.speaker}: ")
        return set(terms(quote)).intersection(terms(self.action.text))

    @property
    def grounds(self) -> list[Located]:
        """All that the fact rests on, in the order in which it was said."""
        answer = Located(self.part, self.evidence)
        if self.question:
            return [self.question, answer]
        return [answer]

    @property
    def telling_grounds(self) -> list[Located]:
        """The grounds by which this fact differs from others. One "Yes" is like any other."""
        if self.question and not self.quoted_terms:
            return [self.question]
        return self.grounds

    @property
    def time(self) -> float:
        """When the source said it."""
        return dates.seconds(self.part.time) or 0

    @property
    def valid_until(self) -> str | None:
        if self.action.valid_until == NEVER:
            return None
        return self.action.valid_until

    @property
    def has_expired(self) -> bool:
        return policy.has_passed(self.valid_until)

    @property
    def assertion(self) -> Assertion | None:
        """The action's assertion at the model's time, unless that merely names the day on which the source spoke."""
        said = self.action.assertion
        if said is None:
            return None
        if said.at and said.at != f"{self.part.time[:10]}T00:00:00+00:00":
            return said
        return structs.replace(said, at=self.part.time)

    def is_older_than(self, entry: Entry) -> bool:
        return is_dated(entry) and clock.is_before(self.time, as_of(entry)) and not entry.assertion

    def only_repeats(self, entry: Entry) -> bool:
        """Whether the quote is the entry's own words or evidence, which speak for the entry and not against it."""
        own_texts = [entry.body, entry.description, *(evidence.quote for evidence in entry.evidence)]
        own_quotes = [ground.evidence.quote for ground in self.telling_grounds]
        return all(any(quotes.is_excerpt(quote, text) for text in own_texts) for quote in own_quotes)

    def keeps_all_of(self, entry: Entry) -> bool:
        """Whether it has every word of the entry, and contradicts nothing that code can see."""
        return set(terms(entry.body)) <= set(terms(self.action.text)) and self._agrees_with(entry)

    def adds_to(self, entry: Entry) -> bool:
        """Whether it says clearly more than it drops, and contradicts nothing that code can see."""
        old = set(terms(entry.body))
        new = set(terms(self.action.content))
        dropped = len(old - new)
        return dropped < len(new - old) and dropped * 3 <= len(old) and self._agrees_with(entry)

    def drops_most_of(self, entry: Entry) -> bool:
        """Whether more than half of the entry's words would go."""
        old = set(terms(entry.body))
        kept = old & set(terms(self.action.text))
        return len(kept) * 2 < len(old)

    def corrects(self, entry: Entry, evidence: Evidence) -> bool:
        """Whether it drops a value or a name of the entry that this evidence stands for."""
        text = self.action.text
        dropped_values = missing(entry.body, text) & missing(evidence.quote, text)
        dropped_names = names(entry.body) - set(terms(text))
        return bool(dropped_values or dropped_names & set(terms(evidence.quote)))

    def loss(self, inputs: Sequence[Entry]) -> str | None:
        """Say what rewriting the inputs would lose. A source may correct one entry freely, if most of it stays."""
        if len(inputs) > 1:
            texts = [DatedText(entry.text, as_of(entry)) for entry in inputs]
        elif self.drops_most_of(inputs[0]):
            texts = [DatedText(inputs[0].body, as_of(inputs[0]))]
        else:
            return None
        lost = lost_in_merge(texts, self.action.text, [entry.slug for entry in inputs], has_news=True)
        if lost:
            return f"it loses {min(lost)}"
        return None

    def _agrees_with(self, entry: Entry) -> bool:
        text = self.action.text
        keeps_values = not missing(entry.body, text) and names(entry.body) <= set(terms(text))
        return keeps_values and is_negative(entry.body) == is_negative(self.action.content)
