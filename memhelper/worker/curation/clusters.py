"""Groups entries that are likely to repeat or contradict each other."""

from collections.abc import Iterable, Iterator

from memhelper.index.catalog import Catalog
from memhelper.index.sqlite.text import terms
from memhelper.model.entry import Entry
from memhelper.model.policy import is_visible
from memhelper.worker.curation.prompting import size_of
from memhelper.worker.curation.revise import text_of

MAX_CLUSTER = 8
_CANDIDATES = 8
_MIN_LIKENESS = 0.4

Pair = tuple[Entry, Entry, float]


def likeness(first: Entry, second: Entry) -> float:
    """The share of the shorter body's words that the other has too. In all but the shortest, one word is chance."""
    ours, theirs = set(terms(first.body)), set(terms(second.body))
    shared = len(ours & theirs)
    return shared / min(len(ours), len(theirs)) if shared > (len(ours | theirs) > 3) else 0


def is_comparable(catalog: Catalog, entry: Entry) -> bool:
    """Assertions fold by themselves, and word-for-word copies follow their source."""
    return is_visible(entry) and not (entry.assertion or entry.extracted or catalog.successors(entry))


def similar_pairs(catalog: Catalog, entry: Entry) -> Iterator[Pair]:
    if not is_comparable(catalog, entry):
        return
    decided = {each.entry.path for each in catalog.neighbours(entry, ["compatible", "conflicts"])} | {entry.path}
    for other in catalog.related(entry.scope, text_of(entry), _CANDIDATES):
        score = likeness(entry, other)
        if other.path not in decided and score >= _MIN_LIKENESS and is_comparable(catalog, other):
            yield entry, other, score


def clusters(pairs: Iterable[Pair], max_bytes: int) -> list[list[Entry]]:
    """Join the closest pairs first, as long as a cluster stays within its bounds."""
    if not (pairs := sorted(pairs, key=lambda pair: -pair[2])):
        return []
    from networkx.utils import UnionFind

    entries = {entry.path: entry for pair in pairs for entry in pair[:2]}
    groups, sizes = UnionFind(entries), {path: size_of(entry) for path, entry in entries.items()}
    for first, second, _ in pairs:
        ours, theirs = groups[first.path], groups[second.path]
        size = sizes[ours] + sizes[theirs]
        if ours != theirs and groups.weights[ours] + groups.weights[theirs] <= MAX_CLUSTER and size <= max_bytes:
            groups.union(ours, theirs)
            sizes[groups[ours]] = size
    return [[entries[path] for path in paths] for paths in sorted(map(sorted, groups.to_sets())) if len(paths) > 1]
