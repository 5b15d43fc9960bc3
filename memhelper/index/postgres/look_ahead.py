"""Turns a read's hints into statements that go to PostgreSQL together. `index/look_ahead.py` says what each means.

A search takes these round trips: the scopes; the vocabulary; the postings; the best matches' features; those of
weaker matches that they lift; the entries; the passages; the entries that rest on those; what is left to present; and
the end of the transaction.
"""

from collections.abc import Iterable
from datetime import date
from itertools import islice

from memhelper.database.connection import Numbers, Texts
from memhelper.database.snapshot import Reach, Snapshot
from memhelper.index.analysis.documents import SOURCE_PREFIX, archive_corpus_of, corpus_of
from memhelper.index.catalog import MAX_LINKS
from memhelper.index.keys import bounded
from memhelper.index.look_ahead import LookAhead
from memhelper.index.names import name_key
from memhelper.index.postgres import reaches, words_ahead
from memhelper.index.postgres.entries_ahead import MetEntries, expect_values
from memhelper.index.postgres.pgvector import PGVECTOR, PGVECTOR_SCHEMA
from memhelper.index.retriever import MAX_NEIGHBOURS, Matches, RankFeatures, TextSearch
from memhelper.index.sql import embedder, features, postings, retriever, source_passages, versions
from memhelper.index.sql import entries as entry_sql
from memhelper.index.sql.catalog import SqlCatalog
from memhelper.model.entry import Entry
from memhelper.model.policy import scopes_fed_by
from memhelper.store import archive
from memhelper.store.postgres import files
from memhelper.store.ratings import ratings_path

_SPARE = 10  # more rows than are wanted, as some may not be shown and later signals change the order
_LINKED_PER_PLACE = 3  # most neighbours of the best entries are among the best themselves


class PostgresLookAhead(LookAhead):
    def __init__(self, db: Snapshot, catalog: SqlCatalog) -> None:
        self._db = db
        self._catalog = catalog
        self._met = MetEntries(db)
        self._standing: list[tuple[str | None, bool]] = []
        db.before_trip = self._met.expect

    def expect_standing(self, scopes: Iterable[str | None], profile: bool) -> None:
        for scope in scopes:
            self._expect_scope(scope)
            self._db.expect(entry_sql.PINNED, [(scope or "",)])
            if profile:
                self._db.expect(entry_sql.LOOK_UP, [entry_sql.lookup_values(scope, "profile")])
            self._standing.append((scope, profile))

    def expect_files(self, scope: str | None, paths: Iterable[str]) -> None:
        self._db.expect(entry_sql.LOOK_UP, [entry_sql.lookup_values(scope, "anchor", path) for path in paths])

    def expect_searches(self, searches: Iterable[TextSearch], described: str) -> None:
        searches = list(searches)
        for search in searches:
            self._expect_scope(search.scope)
            if search.of_sources:
                self._expect_removed_words(search.scope)
            if search.of_archive:
                self._db.expect(versions.LATEST, [(archive_corpus_of(search.scope), 1)])
                self._db.expect(entry_sql.EXPIRED, [(date.today().isoformat(),)])
        if self._catalog.config.semantic:
            self._db.expect(embedder.SETUP, [(embedder.SETUP_KEY,)])
            self._db.expect(PGVECTOR_SCHEMA, [(PGVECTOR,)])
        words_ahead.expect_searches(self._db, self._catalog.retriever, searches, described)
        self._meet_standing()

    def expect_related(self, scope: str | None, passages: Iterable[str], limit: int) -> None:
        passages = list(passages)
        if passages:
            own = self._catalog.retriever
            words_ahead.expect_related(self._db, own, scope, passages)
            self._db.expect(
                entry_sql.ENTRIES, [(row,) for each in passages for row in own.related_ids(scope, each, limit)]
            )

    def expect_ranking(self, scope: str | None, best: list[int], seeds: int) -> None:
        if not best:
            return
        first = Numbers(best[: seeds + _SPARE])
        self._db.expect_reached(features.FEATURES, Reach(reaches.RANKED_NEIGHBOURS, (first,)))
        sources = reaches.columns_of(reaches.IDS, f"'{SOURCE_PREFIX}' || source, ?2", "source != 0")
        self._db.expect_reached(postings.POSTINGS, Reach(sources, (first, corpus_of(scope))))
        loaded = self._catalog.retriever.features(best)
        self._expect_successors(loaded)
        self._expect_hubs(loaded)

    def expect_choice(self, scope: str | None, matches: Matches, ranked: Iterable[RankFeatures], limit: int) -> None:
        assert isinstance(matches, retriever.SqlMatches)
        ranked = list(ranked)
        if not ranked:
            return
        best = ranked[: limit + _SPARE]
        best_ids = [each.id for each in best]
        neighbours, linked = self._neighbours(best, ranked, limit)
        self._expect_successors(ranked)
        self._db.expect(features.FEATURES, zip(neighbours))
        self._db.expect(entry_sql.ENTRIES, zip(best_ids + linked))
        expect_values(self._db, reaches.IDS, Numbers(best_ids + linked))
        self.expect_rows(texts=matches.rows_to_read(best_ids, _SPARE))
        if matches.has_long_entries:
            self._db.expect(self._catalog.retriever.passages_of, zip(best_ids))
        if self._catalog.ratings.of_scope(scope):
            self._db.expect(entry_sql.IDENTITIES, [(each.id,) for each in ranked])

    def expect_histories(self, scope: str | None, slugs: Iterable[str]) -> None:
        slugs = list(slugs)
        if not slugs:
            return
        self._db.expect(files.BELOW, [(archive.slug_archive(scope, slug), files.ANY_ENDING) for slug in slugs])
        self._db.expect(entry_sql.NAMED, [(scope or "", name_key(slug)) for slug in slugs])
        self._db.expect(versions.RENAMING, [(archive_corpus_of(scope), bounded(slug)) for slug in slugs])
        family = reaches.with_successors(reaches.WITH_SLUGS, also_earlier=True)
        values = (Texts(slugs), scope or "")
        self._db.expect_reached(entry_sql.ENTRIES, Reach(family, values))
        expect_values(self._db, family, *values)
        paths = reaches.columns_of(family, f"path, CAST({MAX_LINKS} AS bigint), CAST('supersedes' AS text) AS type")
        for sql in entry_sql.NEIGHBOURS_BY_TYPE.values():
            self._db.expect_reached(sql, Reach(paths, values))
        # Nearly every slug is the name of its folder in the archive.
        folders = reaches.columns_of(family, "?3 || '/' || slug AS folder, ?4 AS ending")
        self._db.expect_reached(files.BELOW, Reach(folders, (*values, archive.scope_archive(scope), files.ANY_ENDING)))

    def expect_passages(
        self, scope: str | None, matches: Matches, entries: Iterable[Entry], pool: int, seeds: int
    ) -> None:
        best = matches.best(pool)[:pool]
        entries = list(entries)
        digests = {digest for entry in entries for digest in entry.digests}
        if not best and not digests:
            return
        first_digests = {digest for entry in entries[: seeds + _SPARE] for digest in entry.digests}
        values = (scope or "", Numbers(best[: seeds + _SPARE]), Texts(first_digests), Numbers(best), Texts(digests))
        # A passage becomes a seed by its own score, by that of its fact, or by both.
        likely_seeds = f"{reaches.passages_of('?2', '?3')} UNION {reaches.passages_of('?4', '?5', 'INTERSECT')}"
        self._db.expect(source_passages.OF_PARTS, [(digest, scope or "") for digest in digests])
        self._db.expect_reached(source_passages.ADJACENT, Reach(reaches.around(likely_seeds, 1), values))
        wanted = f"{reaches.around(likely_seeds, 2)} UNION {reaches.passages_of('?4', '?5')}"
        self._fetch_passages(scope, Reach(wanted, values))

    def expect_passage_rows(self, scope: str | None, ids: list[int]) -> None:
        loaded = self._db.known(source_passages.PASSAGES)
        missing = Numbers(row for row in ids if (row,) not in loaded)
        if missing.values:
            self._fetch_passages(scope, Reach(reaches.IDS, (missing,)))

    def expect_around(self, scope: str | None, seeds: list[int]) -> None:
        known = self._db.known(source_passages.ADJACENT)
        near = [row for seed in seeds for found in known.get((seed,), [(seed,)]) for row in found if row]
        if all((row,) in known for row in near):
            return
        values = (Numbers(seeds),)
        self._db.expect_reached(source_passages.ADJACENT, Reach(reaches.around(reaches.IDS, 1), values))
        self._fetch_passages(scope, Reach(reaches.around(reaches.IDS, 2), values))

    def expect_rows(self, texts: Iterable[int] = (), places: Iterable[int] = ()) -> None:
        self._db.expect(retriever.TEXTS, zip(texts))
        self._db.expect(source_passages.PLACES, zip(places))

    def expect_links(self, entries: Iterable[Entry]) -> None:
        keys = [(entry.path, MAX_LINKS) for entry in entries]
        for sql in entry_sql.NEIGHBOURS.values():
            self._db.expect(sql, keys)

    def meet(self, entries: Iterable[Entry]) -> None:
        self._met.add(entries)

    def _expect_scope(self, scope: str | None) -> None:
        self._db.expect(entry_sql.HAS_CONFLICTS, [(scope or "",)])
        self._db.expect(files.AT_PATHS, [(ratings_path(scope),)])

    def _expect_removed_words(self, scope: str | None) -> None:
        self._db.expect(source_passages.HAS_PASSAGES, [(scope or "",)])
        fed = [(each or "",) for each in scopes_fed_by(scope, self._catalog.config.is_personal)]
        self._db.expect(source_passages.REMOVED_TEXTS, fed)
        self._db.expect(source_passages.UNSETTLED_ENTRIES, fed)

    def _meet_standing(self) -> None:
        """Load the entries that `expect_standing` has fetched, so that what they need goes with a later round trip."""
        for scope, profile in self._standing:
            self._catalog.pinned(scope)
            if profile:
                self._catalog.look_up(scope, "profile")
        self._standing = []

    def _expect_successors(self, ranked: list[RankFeatures]) -> None:
        """Expect all that it takes to put successors in the places of these entries."""
        loaded = self._db.known(entry_sql.ENTRIES)
        ids = Numbers(each.id for each in ranked if each.may_be_superseded and (each.id,) not in loaded)
        if not ids.values:
            return
        family = reaches.with_successors(reaches.IDS)
        self._db.expect(entry_sql.ENTRIES, zip(ids.values))
        expect_values(self._db, reaches.IDS, ids)
        self._db.expect_reached(entry_sql.ID_AT_PATH, Reach(reaches.columns_of(family, "path"), (ids,)))
        self._db.expect_reached(features.FEATURES, Reach(family, (ids,)))

    def _expect_hubs(self, ranked: list[RankFeatures]) -> None:
        hubs = [each.id for each in ranked if len(each.neighbours) >= MAX_NEIGHBOURS]
        self._db.expect(entry_sql.NEIGHBOUR_IDS, [(hub, MAX_LINKS) for hub in hubs])

    def _neighbours(
        self, origins: list[RankFeatures], ranked: list[RankFeatures], limit: int
    ) -> tuple[list[int], list[int]]:
        """Return the neighbours that may be looked at, and those of them that may be given as linked."""
        self._expect_hubs(origins)
        ranks = {each.id: rank for rank, each in enumerate(ranked)}
        seen = {origin.id for origin in origins}
        neighbours: list[int] = []
        linked: list[int] = []
        for origin in origins:
            ids = list(origin.neighbours)
            if len(ids) >= MAX_NEIGHBOURS:
                ids = self._catalog.neighbour_ids(origin.id, MAX_LINKS)
            new = sorted(set(ids) - seen, key=lambda other: (ranks.get(other, len(ranks)), other))
            seen.update(new)
            neighbours += new
            linked += islice(new, limit + _SPARE)
            if len(linked) >= _LINKED_PER_PLACE * limit:
                break
        return neighbours, linked

    def _fetch_passages(self, scope: str | None, wanted: Reach) -> None:
        """Fetch passages, and expect the entries and the archived texts that decide whether they may be shown."""
        loaded = self._db.known(source_passages.PASSAGES)
        earlier = set(loaded)
        self._db.expect_reached(source_passages.PASSAGES, wanted)
        self._db.expect_reached(source_passages.QUOTES, wanted._replace(sql=reaches.sources_of(wanted.sql)))
        self._db.send()

        lookups = self._catalog.passages
        passages = lookups.by_ids(row for (row,) in loaded.keys() - earlier)
        if not passages:
            return
        keys = {("digest", passage.digest) for passage in passages.values()}
        keys.update(("quote", key) for quoted in lookups.quote_keys(passages).values() for key in quoted)
        for fed in scopes_fed_by(scope, self._catalog.config.is_personal):
            self._db.expect(source_passages.ENTRIES_BY_KEY, [(value, fed or "", kind) for kind, value in keys])
            self._db.expect(source_passages.EARLIER_TEXTS, [(each.source, fed or "") for each in passages.values()])
        kinds = Texts(kind for kind, _ in keys)
        expect_values(self._db, reaches.WITH_KEYS, kinds, Texts(value for _, value in keys))
