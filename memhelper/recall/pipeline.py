"""A read from start to end: prepare, then retrieve, fuse, expand, fold and present, then check the anchors.

The five steps in the middle see one snapshot of the index and hold a lock or a connection, so they must be quick.
What is slow comes before or after them.
"""

from collections.abc import Callable, Iterable, Iterator

from msgspec import structs

from memhelper.config import Config
from memhelper.index.analysis.past_times import past_time_in
from memhelper.index.analysis.query import both_ends
from memhelper.index.catalog import Catalog, View
from memhelper.index.reader import Reader
from memhelper.index.retriever import Matches, TextSearch
from memhelper.recall.budget import facts_within
from memhelper.recall.facts import Fact, Groups, check_groups, present, without_passages
from memhelper.recall.question import Hit, Question
from memhelper.recall.ranking import Ranker
from memhelper.recall.repeats import without_repeats
from memhelper.recall.selection import about_files, expand, fold, newest
from memhelper.recall.source_passages import PassageRanker, has_passages
from memhelper.recall.topic import MAX_CHARACTERS

_POOL_GROWTH = 8

Finder = Callable[[Catalog, Question], list[Hit]]


def as_list(groups: Groups, max_tokens: int | None) -> list[Fact]:
    """Return the facts of the groups as callers get them, as far as they fit."""
    if max_tokens is not None:
        return facts_within(groups, max_tokens)
    return [without_passages(fact) for group in groups for fact in group]


def recall(reader: Reader, question: Question, find: Finder) -> Groups:
    """Run one read. `find` is `find_hits`, or a function that adds to its hits or leaves some out."""
    question = prepare(reader, question)
    drafts = reader.read(lambda catalog: present(catalog, find(catalog, question), question))
    return check_groups(reader.config, drafts)


def find_in_time(catalog: Catalog, question: Question) -> list[Hit]:
    """Return the hits for the time that is asked about. Unless the question says otherwise, that is the present."""
    named = past_time_in(question.query)
    is_about_past = named or question.as_of is not None or question.view.history
    if not is_about_past or not question.limit:
        return find_hits(catalog, question)
    from memhelper.recall import past

    _expect(catalog, question, of_archive=True)
    if question.as_of is not None:
        return past.hits_as_of(catalog, question, question.as_of)
    today = find_hits(catalog, question)
    if named and not question.view.history:
        return past.with_earlier(catalog, question, today, named.start, named.end)
    return past.with_history(catalog, question, today)


def find_hits(catalog: Catalog, question: Question) -> list[Hit]:
    """Return the best entries of all the scopes, then those one link away, and add those about the files."""
    if not question.limit:
        return []
    _expect(catalog, question, of_archive=False)
    hits = _merge([search(catalog, question, view) for view in question.views], question.limit)
    if question.files:
        hits = _with_files(catalog, question, hits)
    return hits


def search(catalog: Catalog, question: Question, view: View) -> list[Hit]:
    """Return one scope's `limit` best entries and passages, then up to `limit` entries that are one link away."""
    hits = _search_entries(catalog, question, view)
    if not has_passages(catalog, question, view):
        return hits
    limit = question.limit
    ranker = PassageRanker(catalog, retrieve(catalog, question, view, of_sources=True), question, view)
    best = without_repeats(ranker.mix(hits[:limit])[: 2 * limit])[:limit]
    catalog.look_ahead.meet(hit.entry for hit in best)
    paths = {hit.entry.path for hit in best}
    return best + [hit for hit in hits[limit:] if hit.entry.path not in paths]


def _search_entries(catalog: Catalog, question: Question, view: View) -> list[Hit]:
    if not question.has_words:
        return fold(catalog, newest(catalog, question, view), view)
    matches = retrieve(catalog, question, view)
    ranker = Ranker(catalog, matches, question, view)
    pool = max(question.weights.pool, 3 * question.limit)
    while True:
        ranking = ranker.fuse(pool)
        best, linked = expand(catalog, ranker, ranking.entries, question, view)
        if len(best) == question.limit or ranking.is_complete:
            return fold(catalog, best + linked, view)
        pool *= _POOL_GROWTH  # expired entries, superseded ones or many changes to one value took the places


def prepare(reader: Reader, question: Question) -> Question:
    """Embed the question and look its files up in the code graph, without holding the reader's lock."""
    config = reader.config
    if config.semantic and question.has_words:
        embedder = reader.read(lambda catalog: catalog.retriever.question_embedder())
        question = structs.replace(question, vector=embedder.embed(question.query))
    if question.files:
        from memhelper.code.graph.queries import related_files

        related = {view.scope: related_files(config, view.scope, question.files) for view in question.views}
        question = structs.replace(question, related_files=related)
    return question


def retrieve(
    catalog: Catalog, question: Question, view: View, of_sources: bool = False, of_archive: bool = False
) -> Matches:
    """Score the view's entries, or the passages of its sources, that share a word or a date with the question."""
    return catalog.retriever.search(_text_search(question, view, of_sources, of_archive))


def _expect(catalog: Catalog, question: Question, of_archive: bool) -> None:
    for scope, paths in question.related_files.items():
        catalog.look_ahead.expect_files(scope, paths)
    searches = _searches(catalog.config, question, of_archive)
    catalog.look_ahead.expect_searches(searches, both_ends(question.query, MAX_CHARACTERS))


def _searches(config: Config, question: Question, of_archive: bool) -> Iterator[TextSearch]:
    """Yield the searches that a question may lead to."""
    for view in question.views:
        yield _text_search(question, view)
        if config.has_any_passages:
            yield _text_search(question, view, of_sources=True)
        if of_archive:
            yield _text_search(question, view, of_archive=True)


def _text_search(question: Question, view: View, of_sources: bool = False, of_archive: bool = False) -> TextSearch:
    weights = question.weights
    return TextSearch(
        text=question.query,
        scope=view.scope,
        other_scopes=view.beside,
        kind=view.kind,
        tags=view.tags,
        max_words=weights.max_words,
        guess_weight=weights.guess,
        title_boost=weights.title,
        date_boost=weights.date,
        passage_share=weights.passage,
        of_sources=of_sources,
        of_archive=of_archive,
        elsewhere=question.elsewhere,
    )


def _merge(hits_by_scope: list[list[Hit]], limit: int) -> list[Hit]:
    if len(hits_by_scope) == 1:
        return hits_by_scope[0]
    best = _by_score(hit for hits in hits_by_scope for hit in hits[:limit])
    linked = _by_score(hit for hits in hits_by_scope for hit in hits[limit:])
    return best[:limit] + linked[:limit]


def _with_files(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    added = about_files(catalog, question, hits)
    paths = {hit.entry.path for hit in added}
    return _by_score([hit for hit in hits if hit.entry.path not in paths] + added)


def _by_score(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)
