"""The `Retriever` for SQLite: FTS5 scores the matching rows, or the postings do where that is quicker."""

import sqlite3
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from memhelper.config import Config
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
from memhelper.index.sql.features import features_cache
from memhelper.index.sql.passages import PassageMatches
from memhelper.index.sql.postings import Postings, ScopePostings
from memhelper.index.sql.scores import Fts5Scores, Scores
from memhelper.index.sql.values import as_json
from memhelper.index.sqlite.fts5 import Fts5

if TYPE_CHECKING:
    from memhelper.index.sql.vectors import VectorSearch

_FEW_ROWS = 20  # below this FTS5 is as quick as the arrays
_ROWS_PER_IMPORT = 20_000  # FTS5 scores about this many rows in the time that it takes to import numpy
_FIRST_SEARCHES = 2  # one question may search a scope and the global store
_MAX_CACHED_CORPORA = 12
_PASSAGE_WORDS = 500
_STOP_WORD_SCORE = UNIT // 10


class _Rows:
    """What scores the rows of one corpus, as of one state of the index."""

    def __init__(self, db: sqlite3.Connection, number: int) -> None:
        self.number = number
        self.fts5 = Fts5(db, number)
        self.terms = ScopePostings(db, number)

    def scores(self, query: Query, by_arrays: bool) -> Scores:
        if not by_arrays:
            return Fts5Scores(self.fts5, query.words)
        from memhelper.index.sql.array_scores import ArrayScores

        terms = query.terms
        return ArrayScores(dict(zip(terms, self.terms.postings(terms), strict=True)), query.words)


class _Corpus(_Rows):
    """A corpus with the passages of its long entries, and the parser of questions to it."""

    def __init__(self, db: sqlite3.Connection, number: int, others: tuple[int, ...]) -> None:
        super().__init__(db, number)
        self.passages = _Rows(db, passage_corpus_of(number))
        # Most long entries have most words somewhere, so their passages tell better how rare a word is.
        beside = [ScopePostings(db, each) for other in others for each in (other, passage_corpus_of(other))]
        self.parser = QueryParser(self.terms, [each for each in (self.passages.terms, *beside) if each.size])


class SqliteRetriever:
    """Searches through one connection. It keeps what it has read of recent words until the index changes."""

    def __init__(self, db: sqlite3.Connection, config: Config) -> None:
        self._db = db
        self._config = config
        self._corpora: dict[tuple[int, tuple[int, ...]], _Corpus] = {}
        self._cached_version: tuple[int, int] | None = None
        self._has_snapshots = False
        self._features = features_cache(db)
        self._searches = 0
        self._vectors: VectorSearch | None = None

    def restart(self) -> None:
        """Forget what has been read, because a reader's snapshot sees another state of the index."""
        self._has_snapshots = True
        self._corpora = {}
        self._features.restart()

    def search(self, search: TextSearch) -> "SqliteMatches":
        own = source_corpus_of(search.scope) if search.of_sources else corpus_of(search.scope)
        if search.of_archive:
            own = archive_corpus_of(search.scope)
        corpus = self._corpus(own, self._corpora_beside(own, (search.scope, *search.other_scopes)))
        parser = corpus.parser
        if search.elsewhere and search.elsewhere.size:
            parser = parser.beside(search.elsewhere)
        query = parser.parse(search.text, search.guess_weight, search.max_words)
        scores = self._scores(corpus, query, parser)
        passages = None
        if corpus.passages.terms.size:
            by_arrays = not isinstance(scores, Fts5Scores)
            passages = PassageMatches(self._db, corpus.passages.scores(query, by_arrays))
        matches = SqliteMatches(self, corpus, query, scores, passages)
        matches.keep_only(kind_and_tag_terms(search.kind, search.tags))
        if passages:
            passages.blend_into(scores, search.passage_share)
        matches.boost(query.titles, 1 + search.title_boost)
        matches.boost(query.dates.in_month, 1 + search.date_boost)
        matches.boost(query.dates.near_day, 1 + search.date_boost / 2)
        matches.boost(query.dates.on_day, 1 + search.date_boost / 4)
        return matches

    def features(self, ids: list[int]) -> list[RankFeatures]:
        loaded = self._features.holding(ids)
        return list(filter(None, map(loaded.get, ids)))

    def related_ids(self, scope: str | None, passage: str, limit: int) -> list[int]:
        if not limit:
            return []
        found: dict[int, int] = {}
        for candidates in (False, True):
            corpus = self._corpus(corpus_of(scope, candidates))
            if not corpus.terms.size:
                continue
            scores = self._scores(corpus, corpus.parser.parse(passage, 0, _PASSAGE_WORDS), corpus.parser)
            ids = scores.best(limit)
            found.update(zip(ids, scores.scores(ids), strict=True))
        return sorted(found, key=lambda row_id: (found[row_id], row_id), reverse=True)[:limit]

    def word_statistics(
        self, scope: str | None, text: str, of_sources: bool, of_archive: bool = False, alone: bool = False
    ) -> list[WordStatistics]:
        own = source_corpus_of(scope) if of_sources else corpus_of(scope)
        if of_archive:
            own = archive_corpus_of(scope)
        others = () if alone else self._corpora_beside(own, (scope,))
        return self._corpus(own, others).parser.word_statistics(text)

    def term_counts(self, scopes: Iterable[str | None], text: str) -> TermCounts:
        corpora = self._corpora_beside(None, tuple(scopes))
        numbers = [each for corpus in corpora for each in (corpus, passage_corpus_of(corpus))]
        return count_terms([ScopePostings(self._db, number) for number in numbers], text)

    def question_embedder(self) -> QuestionEmbedder:
        return self.vectors().question_embedder()

    def vectors(self) -> "VectorSearch":
        if self._vectors is None:
            from memhelper.index.sql.vectors import VectorSearch

            self._vectors = VectorSearch(self._db, self._config)
        return self._vectors

    def texts(self, ids: Iterable[int]) -> dict[int, str]:
        """Return each row's own terms in order, with a space after each."""
        sql = """
            SELECT documents.id, labels || '| ' || body || quotes
            FROM json_each(?) CROSS JOIN documents ON documents.id = value
        """
        return dict(self._db.execute(sql, (as_json(ids),)))

    def _corpora_beside(self, own: int | None, scopes: tuple[str | None, ...]) -> tuple[int, ...]:
        """Return the other corpora that answer the same question. Scores compare only if they share rarity."""
        numbers = list(map(corpus_of, scopes))
        if self._config.has_any_passages:
            numbers += map(source_corpus_of, scopes)
        return tuple(number for number in numbers if number != own)

    def _corpus(self, number: int, others: tuple[int, ...] = ()) -> _Corpus:
        if self._has_changed() or len(self._corpora) > _MAX_CACHED_CORPORA:
            self._corpora = {}
        if (number, others) not in self._corpora:
            self._corpora[number, others] = _Corpus(self._db, number, others)
        return self._corpora[number, others]

    def _has_changed(self) -> bool:
        """Whether the index has changed since the last call. A reader tells of that by `restart` instead."""
        if self._has_snapshots:
            return False
        before = self._cached_version
        # The first number tells of other connections' changes, and the second of this one's.
        self._cached_version = (self._db.execute("PRAGMA data_version").fetchone()[0], self._db.total_changes)
        return self._cached_version != before

    def _scores(self, corpus: _Corpus, query: Query, parser: QueryParser) -> Scores:
        """Score every row that matches the query's words, its date, or else its stop words."""
        terms = query.terms
        matching = sum(parser.row_counts[term] for term in terms)
        if corpus.passages.terms.size:
            matching += sum(len(each.impacts) for each in corpus.passages.terms.postings(terms))
        scores = corpus.scores(query, self._arrays_pay(matching))
        for rows in corpus.terms.postings(query.dates.matching):
            scores.add_to_each(rows, query.dates.score)
        if query.stop_words:
            for adjacent in (False, True):
                ids = corpus.fts5.rows_with_stop_words(query.stop_words, adjacent)
                scores.add(dict.fromkeys(ids, _STOP_WORD_SCORE))
        return scores

    def _arrays_pay(self, rows: int) -> bool:
        """Decide how to score this many rows. A process that answers one question should not wait for numpy."""
        if rows < _FEW_ROWS:
            return False
        self._searches += 1
        return self._searches > _FIRST_SEARCHES or rows > _ROWS_PER_IMPORT


class SqliteMatches:
    """The rows that match one search. See `Matches`."""

    def __init__(
        self, retriever: SqliteRetriever, corpus: _Corpus, query: Query, scores: Scores, passages: PassageMatches | None
    ) -> None:
        self._retriever = retriever
        self._corpus = corpus
        self._query = query
        self._scores = scores
        self._passages = passages  # None where no entry is long
        self._filter_terms: list[str] = []
        self._most_by_targets = TARGET_IMPACT * sum(sum(word.values()) for word in query.words)
        self.by_stop_words = bool(query.stop_words)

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
        of_passages = self._corpus.passages.terms.postings(self._filter_terms)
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

    def has_title_in_question(self, row_id: int) -> bool:
        return _any_has(self._corpus.terms.postings(self._query.titles), row_id)

    def is_only_by_link_targets(self, row_id: int, score: int) -> bool:
        if score > self._most_by_targets:
            return False
        text = self._retriever.texts([row_id])[row_id]
        return not any(f"{term} " in text for term in self._query.terms)


def _any_has(rows: list[Postings], row_id: int) -> bool:
    return any(postings.has(row_id) for postings in rows)
