"""Chooses the memories that `inject` puts into a prompt."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.index.source_passages import Place
from memhelper.model.policy import PREFERENCE, is_current
from memhelper.recall.block import Block, fit_block
from memhelper.recall.facts import Groups
from memhelper.recall.pipeline import find_in_time, recall
from memhelper.recall.profile import is_limit, profile_hits
from memhelper.recall.question import Choice, Hit, Question, Witness
from memhelper.recall.relevance import relevant
from memhelper.recall.repeats import with_repeats_cut

LIMIT = 50  # entries that are ranked for one block

_MAX_ESSENTIAL = 7  # with more pinned entries than this, cutting them all to fit would leave nothing of any
_MAX_PREFERENCES = 5


class Chosen(NamedTuple):
    """What `inject` has to say, before it is fitted to a budget."""

    groups: Groups
    standing: int  # this many of the first groups are there whatever the question is
    places: dict[str, Place]  # of the passages, by slug
    profile: Groups = []  # these come before all the others


def choose(reader: Reader, question: Question, witness: Witness | None = None) -> Chosen:
    """Return the profile, the pinned entries and the standing preferences, then what is relevant to the question."""
    profile: list[Hit] = []
    standing: list[Hit] = []
    places: dict[str, Place] = {}

    def find(catalog: Catalog, question: Question) -> list[Hit]:
        catalog.look_ahead.expect_standing((view.scope for view in question.views), question.profile)
        found = find_in_time(catalog, question)
        catalog.look_ahead.expect_rows(places=_passage_rows(found))
        matches = relevant(catalog, question, found)
        always = pinned_hits(catalog, question) + preference_hits(catalog, _MAX_PREFERENCES)
        always = _at_the_time(catalog, question, always)
        if question.profile:
            profile[:] = _profile(catalog, question, always, matches)
        in_profile = {hit.entry.path for hit in profile}
        standing[:] = [hit for hit in always if hit.entry.path not in in_profile]
        hits = with_repeats_cut(profile + standing + matches)
        places.update(catalog.passages.places(_passage_rows(hits)))
        if witness:
            witness(catalog, question, Choice(hits, found, matches, standing, profile))
        return hits

    groups = recall(reader, question, find)
    texts = {(hit.entry.scope, hit.entry.slug, hit.entry.revision) for hit in profile}
    count = sum((first["scope"], first["slug"], first["revision"]) in texts for first, *_ in groups)
    return Chosen(groups[count:], len(standing), places, groups[:count])


def _passage_rows(hits: list[Hit]) -> Iterator[int]:
    return (hit.row_id for hit in hits if hit.via == "source" and hit.row_id)


def _profile(catalog: Catalog, question: Question, standing: list[Hit], matches: list[Hit]) -> list[Hit]:
    """Return the profile's hard limits, then what the question is about, then the rest that is not given anyway."""
    hits = _at_the_time(catalog, question, profile_hits(catalog, question))
    given = {hit.entry.path for hit in standing}
    matched = {hit.entry.path for hit in matches if question.has_words}
    limits = [hit for hit in hits if is_limit(hit.entry)]
    others = [hit for hit in hits if not is_limit(hit.entry) and hit.entry.path not in given]
    return limits + sorted(others, key=lambda hit: hit.entry.path not in matched)


def _at_the_time(catalog: Catalog, question: Question, hits: list[Hit]) -> list[Hit]:
    if question.as_of is None:
        return hits
    from memhelper.recall.past import entries_as_of

    return entries_as_of(catalog, hits, question.as_of)


def as_block(chosen: Chosen, question: Question, max_bytes: int, max_tokens: int | None) -> Block:
    """Write as much of it as fits."""
    essential = min(chosen.standing + 1, _MAX_ESSENTIAL)  # the best match has a place beside the pinned entries
    return fit_block(chosen.groups, essential, max_tokens, max_bytes, question.query, chosen.places, chosen.profile)


def pinned_hits(catalog: Catalog, question: Question) -> list[Hit]:
    pinned = [entry for view in question.views for entry in catalog.pinned(view.scope)]
    return [Hit(entry, 1.0) for entry in pinned if is_current(catalog, entry)]


def preference_hits(catalog: Catalog, limit: int) -> list[Hit]:
    """Return the latest of the preferences that follow the user into every project. A prompt rarely names them."""
    if not catalog.config.is_personal:
        return []
    preferences = catalog.newest(None, PREFERENCE)
    current = (entry for entry in preferences if is_current(catalog, entry) and not entry.pinned)
    return [Hit(entry, 1.0) for entry in islice(current, limit)]
