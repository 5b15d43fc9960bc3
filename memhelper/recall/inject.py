"""Chooses the memories that `inject` puts into a prompt."""

from memhelper.index.catalog import Catalog
from memhelper.index.reader import Reader
from memhelper.index.source_passages import Place
from memhelper.model.policy import is_current
from memhelper.recall.block import fit_block
from memhelper.recall.pipeline import find_hits, recall
from memhelper.recall.question import Hit, Question
from memhelper.recall.relevance import relevant
from memhelper.recall.repeats import with_repeats_cut

LIMIT = 50  # entries that are ranked for one block

_MAX_ESSENTIAL = 7  # with more pinned entries than this, cutting them all to fit would leave nothing of any


def inject(reader: Reader, question: Question, max_bytes: int, max_tokens: int | None = None) -> str:
    """Return the pinned entries, then those that are relevant to the question, as far as they fit."""
    pinned: list[Hit] = []
    places: dict[str, Place] = {}

    def find(catalog: Catalog, question: Question) -> list[Hit]:
        pinned[:] = pinned_hits(catalog, question)
        hits = with_repeats_cut(pinned + relevant(catalog, question, find_hits(catalog, question)))
        places.update(catalog.passages.places(hit.row_id for hit in hits if hit.via == "source" and hit.row_id))
        return hits

    groups = recall(reader, question, find)
    essential = min(len(pinned) + 1, _MAX_ESSENTIAL)  # the best match has a place beside the pinned entries
    return fit_block(groups, essential, max_tokens, max_bytes, question.query, places).text


def pinned_hits(catalog: Catalog, question: Question) -> list[Hit]:
    pinned = [entry for view in question.views for entry in catalog.pinned(view.scope)]
    return [Hit(entry, 1.0) for entry in pinned if is_current(catalog, entry)]
