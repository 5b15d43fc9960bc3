"""The `Retriever` on the index's tables: it adds up the postings of a question's terms."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import TYPE_CHECKING

from memhelper.config import Config
from memhelper.database.connection import Connection, Numbers, PerValue
from memhelper.index.analysis.documents import (
    TARGET_IMPACT,
    archive_corpus_of,
    corpus_of,
    kind_and_tag_terms,
    passage_corpus_of,
    source_corpus_of,
    source_term,
)
from memhelper.index.analysis.query import UNIT, Query, QueryParser, count_terms
from memhelper.index.retriever import (
    NearRow,
    Passage,
    QuestionEmbedder,
    QuestionVector,
    RankFeatures,
    TermCounts,
    TextSearch,
    WordStatistics,
)
from memhelper.index.sql.embedder import Embedders
from memhelper.index.sql.features import features_cache
from memhelper.index.sql.passages import PassageMatches
from memhelper.index.sql.postings import Postings, ScopePostings
from memhelper.index.sql.scores import Impacts, Scores, SparseScores

if TYPE_CHECKING:
    from memhelper.index.sql.vectors import VectorSearch

MAX_STOP_WORD_MATCHES = 200
PASSAGE_WORDS = 500

_FEW_ROWS = 20  # below this there is no quicker way to choose
_ROWS_PER_IMPORT = 20_000  # about this many rows are scored in the time that it takes to import numpy
_IDS_PER_ROW = 300  # an array takes as long for this many ids as a dictionary takes for one row
_FIRST_SEARCHES = 2  # one question may search a scope and the global store
_MAX_CACHED_CORPORA = 12
_STOP_WORD_SCORE = UNIT // 10

TEXTS = PerValue("""
SELECT documents.id, labels || '| ' || body || quotes FROM json_each(?1) CROSS JOIN documents ON documents.id = value
""")


class ReaderMemory:
    """What a reader keeps whatever the state of the index is. It is safe across threads."""

    def __init__(self, config: Config) -> None:
        self.embedders = Embedders(config)
        self.searches = count()  # of many rows


class Corpus:
    """A corpus with the passages of its long entries, and the parser of questions to it."""

    def __init__(self, db: Connection, number: int, others: tuple[int, ...]) -> None:
        self.number = number
        self.terms = ScopePostings(db, number)
        self.passages = ScopePostings(db, passage_corpus_of(number))
        # Most long entries have most words somewhere, so their passages tell better how rare a word is.
        beside = [ScopePostings(db, each) for other in others for each in (other, passage_corpus_of(other))]
        self.others = [each for each in (self.passages, *beside) if each.size]
        self.parser = QueryParser(self.terms, self.others)


class SqlRetriever(ABC):
    """Searches through one connection. It keeps what it has read of recent words until the index changes."""

    passages_of: PerValue  # from `passages_statement`

    def __init__(self, db: Connection, config: Config, state: Callable[[], object], memory: ReaderMemory) -> None:
        """What `state` returns changes whenever the index does."""
        self._db = db
        self._config = config
        self._present_state = state
        self._state: object = None
        self._corpora: dict[tuple[int, tuple[int, ...]], Corpus] = {}
        self.loaded_features = features_cache(db)
        self._memory = memory

    @abstractmethod
    def vectors(self) -> "VectorSearch": ...

    @abstractmethod
    def _rows_with_stop_words(self, corpus: int, words: list[str], adjacent: bool) -> list[int]:
        """Return the last MAX_STOP_WORD_MATCHES rows to be indexed that have all these stop words."""

    def _impacts_for_few(self, terms: ScopePostings, query: Query) -> Impacts:
        """Return what weighs the terms where few rows match. A back end may have a way of its own."""
        return _impacts_in(terms, query)

    def corpus_numbers(self, search: TextSearch) -> tuple[int, ...]:
        """Return the corpus that is searched, and then those that count towards a word's rarity."""
        own = _own_corpus(search.scope, search.of_sources, search.of_archive)
        return own, *self._corpora_beside(own, (search.scope, *search.other_scopes))

    def corpus_for(self, search: TextSearch) -> Corpus:
        own, *others = self.corpus_numbers(search)
        return self.corpus(own, tuple(others))

    def search(self, search: TextSearch) -> "SqlMatches":
        corpus = self.corpus_for(search)
        parser = parser_for(corpus, search)
        query = parser.parse(search.text, search.guess_weight, search.max_words)
        are_many = self._are_many(corpus, query, parser)
        scores = self._scores(corpus, query, are_many)
        passages = None
        if corpus.passages.size:
            passages = PassageMatches(self._db, self.passages_of, self._word_scores(corpus.passages, query, are_many))
        matches = SqlMatches(self, corpus, query, scores, passages)
        matches.keep_only(kind_and_tag_terms(search.kind, search.tags))
        if passages:
            passages.blend_into(scores, search.passage_share)
        matches.boost(query.titles, 1 + search.title_boost)
        matches.boost(query.dates.in_month, 1 + search.date_boost)
        matches.boost(query.dates.near_day, 1 + search.date_boost / 2)
        matches.boost(query.dates.on_day, 1 + search.date_boost / 4)
        return matches

    def features(self, ids: list[int]) -> list[RankFeatures]:
        loaded = self.loaded_features.holding(ids)
        return list(filter(None, map(loaded.get, ids)))

    def related_ids(self, scope: str | None, passage: str, limit: int) -> list[int]:
        if not limit:
            return []
        found: dict[int, int] = {}
        for candidates in (False, True):
            corpus = self.corpus(corpus_of(scope, candidates))
            if not corpus.terms.size:
                continue
            query = corpus.parser.parse(passage, 0, PASSAGE_WORDS)
            scores = self._scores(corpus, query, self._are_many(corpus, query, corpus.parser))
            ids = scores.best(limit)
            found.update(zip(ids, scores.scores(ids), strict=True))
        return sorted(found, key=lambda row_id: (found[row_id], row_id), reverse=True)[:limit]

    def word_statistics(
        self, scope: str | None, text: str, of_sources: bool, of_archive: bool = False, alone: bool = False
    ) -> list[WordStatistics]:
        own = _own_corpus(scope, of_sources, of_archive)
        others = () if alone else self._corpora_beside(own, (scope,))
        return self.corpus(own, others).parser.word_statistics(text)

    def term_counts(self, scopes: Iterable[str | None], text: str) -> TermCounts:
        corpora = self._corpora_beside(None, tuple(scopes))
        numbers = [each for corpus in corpora for each in (corpus, passage_corpus_of(corpus))]
        return count_terms([ScopePostings(self._db, number) for number in numbers], text)

    def question_embedder(self) -> QuestionEmbedder:
        return self._memory.embedders.for_index(self._db)

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        """Return each row's own terms in order, with a space after each."""
        return dict(self._db.execute(TEXTS, (Numbers(ids),)))

    def _corpora_beside(self, own: int | None, scopes: tuple[str | None, ...]) -> tuple[int, ...]:
        """Return the other corpora that answer the same question. Scores compare only if they share rarity."""
        numbers = list(map(corpus_of, scopes))
        if self._config.has_any_passages:
            numbers += map(source_corpus_of, scopes)
        return tuple(number for number in numbers if number != own)

    def corpus(self, number: int, others: tuple[int, ...] = ()) -> Corpus:
        state = self._present_state()
        if state != self._state or len(self._corpora) > _MAX_CACHED_CORPORA:
            self._state = state
            self._corpora = {}
        if (number, others) not in self._corpora:
            self._corpora[number, others] = Corpus(self._db, number, others)
        return self._corpora[number, others]

    def _scores(self, corpus: Corpus, query: Query, are_many: bool) -> Scores:
        """Score every row that matches the query's words, its date, or else its stop words."""
        scores = self._word_scores(corpus.terms, query, are_many)
        for rows in corpus.terms.postings(query.dates.matching):
            scores.add_to_each(rows, query.dates.score)
        if query.stop_words:
            for adjacent in (False, True):
                ids = self._rows_with_stop_words(corpus.number, query.stop_words, adjacent)
                scores.add(dict.fromkeys(ids, _STOP_WORD_SCORE))
        return scores

    def _word_scores(self, terms: ScopePostings, query: Query, are_many: bool) -> Scores:
        if not are_many:
            return SparseScores(self._impacts_for_few(terms, query), query.words)
        postings = terms.postings(query.terms)
        highest_id = max((each.row_ids[-1] for each in postings if each.ids), default=0)
        if highest_id > _IDS_PER_ROW * sum(len(each.impacts) for each in postings):  # a small scope among many
            return SparseScores(_impacts_in(terms, query), query.words)
        from memhelper.index.sql.array_scores import ArrayScores

        return ArrayScores(dict(zip(query.terms, postings, strict=True)), query.words)

    def _are_many(self, corpus: Corpus, query: Query, parser: QueryParser) -> bool:
        """Whether so many rows match that numpy may pay. A process that answers one question should not wait for it."""
        terms = query.terms
        rows = sum(parser.row_counts[term] for term in terms)
        rows += sum(len(each.impacts) for each in corpus.passages.postings(terms))
        if rows < _FEW_ROWS:
            return False
        return next(self._memory.searches) >= _FIRST_SEARCHES or rows > _ROWS_PER_IMPORT


class SqlMatches:
    """The rows that match one search. See `Matches`."""

    def __init__(
        self, retriever: SqlRetriever, corpus: Corpus, query: Query, scores: Scores, passages: PassageMatches | None
    ) -> None:
        self._retriever = retriever
        self._corpus = corpus
        self._query = query
        self._scores = scores
        self._passages = passages  # None where no entry is long
        self._filter_terms: list[str] = []
        self._most_by_targets = TARGET_IMPACT * sum(sum(word.values()) for word in query.words)
        self.by_stop_words = bool(query.stop_words)
        self.has_long_entries = passages is not None

    def keep_only(self, filter_terms: list[str]) -> None:
        """Drop the rows that lack any of these terms."""
        self._filter_terms = filter_terms
        for rows in self._corpus.terms.postings(filter_terms):
            self._scores.keep(rows)

    def boost(self, filter_terms: list[str], factor: float) -> None:
        """Multiply the boost of the rows that have any of these terms."""
        if not filter_terms:
            return
        rows = [each for each in self._corpus.terms.postings(filter_terms) if each.ids]
        if rows:
            self._scores.boost(rows, factor)

    def best(self, count: int) -> list[int]:
        return self._scores.best(count)

    def best_from_sources(self, sources: Iterable[int], least: float, count: int) -> list[int]:
        rows = self._corpus.terms.postings([source_term(source) for source in sources])
        return self._scores.best_among(rows, least, count)

    def scores(self, ids: list[int]) -> list[int]:
        return self._scores.scores(ids)

    def boosts(self, ids: list[int]) -> list[float]:
        return self._scores.boosts(ids)

    def add(self, scores: Mapping[int, int]) -> None:
        self._scores.add(scores)

    def nearest(self, vector: QuestionVector, count: int, also: list[int]) -> list[NearRow]:
        vectors = self._retriever.vectors()
        filters = self._corpus.terms.postings(self._filter_terms)
        if not self._passages:
            return vectors.nearest(self._corpus.number, vector, filters, count, also)
        # The vectors of passages are stored among those of the entries.
        of_passages = self._corpus.passages.postings(self._filter_terms)
        filters = [Postings(one.ids + other.ids, b"") for one, other in zip(filters, of_passages, strict=True)]
        also = also + self._passages.best_rows(also)
        return self._passages.nearest_entries(vectors.nearest(self._corpus.number, vector, filters, count, also))

    def passages(self, ids: list[int], meaning_score: float) -> dict[int, tuple[Passage, ...]]:
        if not self._passages:
            return {}
        return self._passages.best_of(ids, meaning_score)

    def phrase_counts(self, ids: list[int]) -> dict[int, int]:
        pairs = self._query.pairs
        if not pairs:
            return {}
        rows = self._passages.best_rows(ids) if self._passages else ids
        texts = self._retriever.texts(rows)
        return {entry_id: sum(pair in texts[row] for pair in pairs) for entry_id, row in zip(ids, rows, strict=True)}

    def rows_to_read(self, ids: list[int], phrase_checks: int) -> list[int]:
        """Return the rows that `phrase_counts` reads for the first ids, and `is_only_by_link_targets` too."""
        first = ids[:phrase_checks]
        weak = [row for row, score in zip(ids, self.scores(ids), strict=True) if 0 < score <= self._most_by_targets]
        return weak + (self._passages.best_rows(first) if self._passages else first)

    def has_title_in_question(self, row_id: int) -> bool:
        return _any_has(self._corpus.terms.postings(self._query.titles), row_id)

    def is_only_by_link_targets(self, row_id: int, score: int) -> bool:
        if score > self._most_by_targets:
            return False
        text = self._retriever.texts([row_id])[row_id]
        return not any(f"{term} " in text for term in self._query.terms)


def _own_corpus(scope: str | None, of_sources: bool, of_archive: bool) -> int:
    if of_archive:
        return archive_corpus_of(scope)
    if of_sources:
        return source_corpus_of(scope)
    return corpus_of(scope)


def parser_for(corpus: Corpus, search: TextSearch) -> QueryParser:
    if search.elsewhere and search.elsewhere.size:
        return corpus.parser.beside(search.elsewhere)
    return corpus.parser


def _impacts_in(terms: ScopePostings, query: Query) -> Impacts:
    postings = dict(zip(query.terms, terms.postings(query.terms), strict=True))
    return lambda term: postings[term].by_row()


def _any_has(rows: list[Postings], row_id: int) -> bool:
    return any(postings.has(row_id) for postings in rows)
