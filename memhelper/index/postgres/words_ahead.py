"""Fetches the vocabulary and the postings for several searches together, in three round trips."""

from collections.abc import Iterable, Sequence

from memhelper.database.snapshot import Snapshot
from memhelper.index.analysis.documents import corpus_of, kind_and_tag_terms, passage_corpus_of
from memhelper.index.analysis.query import Query, QueryParser
from memhelper.index.retriever import TextSearch
from memhelper.index.sql import postings
from memhelper.index.sql.postings import ScopePostings
from memhelper.index.sql.retriever import PASSAGE_WORDS, Corpus, SqlRetriever, parser_for


class _ExpectingVocabulary:
    """Knows no term, and expects each look-up that is made in it.

    A parser looks up most for a word that it does not know, so parsing with this asks for all that it may need.
    """

    def __init__(self, db: Snapshot, real: ScopePostings) -> None:
        self._db = db
        self._corpus = real.corpus
        self.languages = real.languages
        self.size = real.size

    def counts(self, terms: Iterable[str], prefixes: Iterable[str] = ()) -> dict[str, int]:
        self._db.expect(postings.COUNTS, [(term, self._corpus) for term in terms])
        self._db.expect(postings.COUNTS_BY_PREFIX, [(prefix, self._corpus) for prefix in prefixes])
        return {}

    def shaped_like(self, term: str) -> dict[str, int]:
        self._db.expect(postings.SHAPED_LIKE, [postings.shape_of(self._corpus, term)])
        return {}


def expect_searches(db: Snapshot, retriever: SqlRetriever, searches: Sequence[TextSearch], described: str) -> None:
    _expect_languages(db, [number for search in searches for number in retriever.corpus_numbers(search)])
    corpora = [(search, retriever.corpus_for(search)) for search in searches]
    filled = [(search, corpus) for search, corpus in corpora if corpus.terms.size]
    for search, corpus in filled:
        parser = _expecting_parser(db, corpus)
        parser.parse(search.text, search.guess_weight, search.max_words)
        parser.word_statistics(described)
    for search, corpus in filled:
        query = parser_for(corpus, search).parse(search.text, search.guess_weight, search.max_words)
        _expect_postings(db, corpus, query, kind_and_tag_terms(search.kind, search.tags))


def expect_related(db: Snapshot, retriever: SqlRetriever, scope: str | None, passages: Sequence[str]) -> None:
    numbers = [corpus_of(scope, candidates) for candidates in (False, True)]
    _expect_languages(db, numbers)
    filled = [corpus for corpus in map(retriever.corpus, numbers) if corpus.terms.size]
    for corpus in filled:
        parser = _expecting_parser(db, corpus)
        for passage in passages:
            parser.parse(passage, 0, PASSAGE_WORDS)
    for corpus in filled:
        for passage in passages:
            _expect_postings(db, corpus, corpus.parser.parse(passage, 0, PASSAGE_WORDS), [])


def _expect_languages(db: Snapshot, corpora: list[int]) -> None:
    db.expect(postings.LANGUAGES, [(each,) for number in corpora for each in (number, passage_corpus_of(number))])


def _expecting_parser(db: Snapshot, corpus: Corpus) -> QueryParser:
    others = [_ExpectingVocabulary(db, other) for other in corpus.others]
    return QueryParser(_ExpectingVocabulary(db, corpus.terms), others)


def _expect_postings(db: Snapshot, corpus: Corpus, query: Query, filter_terms: list[str]) -> None:
    shared = [*query.terms, *filter_terms]
    own = [*shared, *query.titles, *query.dates.in_month, *query.dates.near_day]
    db.expect(postings.POSTINGS, [(term, corpus.number) for term in own])
    if corpus.passages.size:
        db.expect(postings.POSTINGS, [(term, corpus.passages.corpus) for term in shared])
