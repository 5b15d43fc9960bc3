"""What the read pipeline needs from a search back end. `sql/retriever.py` implements it.

A row is a text that can be found, and is known by its id. An entry's row has the entry's id. A long entry also has
a row for each of its passages, but a search gives only entries: their passages count towards their scores.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from msgspec import Struct

MAX_NEIGHBOURS = 24  # in each direction; it bounds what a hub costs to edit and to rank
MAX_PASSAGES = 8  # of one entry in an answer
MAX_TIES = 2000  # rows that tie for the last place are all kept, up to this many


class TermCounts(NamedTuple):
    """How many rows another store has, and how many of them have each term of a question."""

    size: int
    rows: Mapping[str, int]

    def counts(self, terms: Iterable[str]) -> dict[str, int]:
        return {term: self.rows[term] for term in terms if term in self.rows}


class TextSearch(NamedTuple):
    """A question to one scope, and how much the parts of its text count."""

    text: str
    scope: str | None
    other_scopes: tuple[str | None, ...]  # these count towards a word's rarity, so that the scopes' scores compare
    kind: str | None
    tags: tuple[str, ...]
    max_words: int
    guess_weight: float
    title_boost: float
    date_boost: float
    passage_share: float  # of a long entry's score comes from its best passage, and the rest from its whole text
    of_sources: bool = False  # search the passages of the scope's sources, and not its entries
    elsewhere: TermCounts | None = None  # of another store that answers too; it counts like the other scopes
    of_archive: bool = False  # search the earlier versions of the scope's entries


class RankFeatures(Struct, frozen=True, array_like=True, gc=False):
    """All that ranking needs to know of an entry besides its text."""

    id: int
    source: int  # a hash of its first source, or 0
    updated: int  # in seconds since 1970
    valid_until: str | None
    promoted: int
    may_be_superseded: int
    neighbours: tuple[int, ...]  # one link away in either direction, without candidates


class Passage(NamedTuple):
    """A part of a long entry's body that matches a question."""

    id: int  # of its row
    start: int
    end: int
    heading: str  # those that it stands under
    score: int  # it compares with those of other passages


class QuestionVector(NamedTuple):
    """A question's embedding."""

    values: bytes  # 32-bit floats
    least_cosine: float  # from here on, meaning alone makes a match
    edition: str  # names the stored vectors that it can be compared with


class NearRow(Struct, gc=False):
    """A row that is near a question in meaning."""

    id: int
    closeness: float  # from 0 to 1 for the nearest
    margin: float  # of its cosine over that from which it matches without a shared word


class WordStatistics(NamedTuple):
    """How one word of a text occurs in a scope."""

    word: str
    language: str
    terms: list[str]  # as the index spells it, with its other forms and corrections
    exact_terms: list[str]
    row_count: int
    scope_size: int  # in rows


class QuestionEmbedder(Protocol):
    """Embeds questions as the index's rows were embedded. It does not use the index, so it needs no snapshot."""

    def embed(self, text: str) -> QuestionVector | None:
        """Return None, with one warning, when the model is not there."""


class Matches(Protocol):
    """The rows that match one search. It holds for the snapshot that it came from.

    A row has a score, which is a whole number, and a boost by title and date, which multiplies it.
    """

    by_stop_words: bool

    def best(self, count: int) -> list[int]:
        """Return the rows with the highest boosted scores, the best first, and those that tie with the last."""

    def best_from_sources(self, sources: Iterable[int], least: float, count: int) -> list[int]:
        """Return the best rows that have one of these first sources and at least this boosted score."""

    def scores(self, ids: list[int]) -> list[int]: ...

    def boosts(self, ids: list[int]) -> list[float]: ...

    def add(self, scores: Mapping[int, int]) -> None:
        """Add another signal to these rows' scores."""

    def nearest(self, vector: QuestionVector, count: int, also: list[int]) -> list[NearRow]:
        """Return about `count` rows that pass the search's filters and are nearest in meaning, and `also` these."""

    def passages(self, ids: list[int], meaning_score: float) -> dict[int, tuple[Passage, ...]]:
        """Return each long entry's matching passages, the best first. The nearest in meaning gains `meaning_score`."""

    def phrase_counts(self, ids: list[int]) -> dict[int, int]:
        """Count the pairs of neighbouring words of the question that stand side by side in each row."""

    def has_title_in_question(self, row_id: int) -> bool: ...

    def is_only_by_link_targets(self, row_id: int, score: int) -> bool:
        """Whether the row owes its text score to nothing but the names that its links point to."""


class Retriever(Protocol):
    """Finds rows by their words and their meaning."""

    def search(self, search: TextSearch) -> Matches: ...

    def features(self, ids: list[int]) -> list[RankFeatures]:
        """Return the features of these entries, in the same order."""

    def related_ids(self, scope: str | None, passage: str, limit: int) -> list[int]:
        """Return the entries, hidden ones included, whose words best match a passage of any length."""

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        """Return each row's terms, with a space after each and a bar between those of its labels and the others."""

    def word_statistics(
        self, scope: str | None, text: str, of_sources: bool, of_archive: bool = False, alone: bool = False
    ) -> list[WordStatistics]:
        """Describe each distinct word of the text that is no stop word.

        A scope's entries and the passages of its sources are counted together, unless one kind is wanted `alone`.
        """

    def term_counts(self, scopes: Iterable[str | None], text: str) -> TermCounts:
        """Count the rows of these scopes, and those with each term of the text, for a search in another store."""

    def question_embedder(self) -> QuestionEmbedder: ...
