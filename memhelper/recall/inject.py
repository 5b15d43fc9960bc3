"""Chooses the memories that `inject` puts into a prompt."""

from itertools import islice
from typing import NamedTuple

from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.index.source_passages import Place
from memhelper.model.policy import PREFERENCE, is_current
from memhelper.recall.block import fit_block
from memhelper.recall.facts import Groups
from memhelper.recall.pipeline import find_hits, recall
from memhelper.recall.question import Hit, Question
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


def choose(reader: Reader, question: Question) -> Chosen:
    """Return the pinned entries and the standing preferences, then what is relevant to the question."""
    standing: list[Hit] = []
    places: dict[str, Place] = {}

    def find(catalog: Catalog, question: Question) -> list[Hit]:
        standing[:] = pinned_hits(catalog, question) + preference_hits(catalog, _MAX_PREFERENCES)
        hits = with_repeats_cut(standing + relevant(catalog, question, find_hits(catalog, question)))
        places.update(catalog.passages.places(hit.row_id for hit in hits if hit.via == "source" and hit.row_id))
        return hits

    groups = recall(reader, question, find)
    return Chosen(groups, len(standing), places)


def as_block(chosen: Chosen, question: Question, max_bytes: int, max_tokens: int | None) -> str:
    """Write as much of it as fits."""
    essential = min(chosen.standing + 1, _MAX_ESSENTIAL)  # the best match has a place beside the pinned entries
    return fit_block(chosen.groups, essential, max_tokens, max_bytes, question.query, chosen.places).text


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
