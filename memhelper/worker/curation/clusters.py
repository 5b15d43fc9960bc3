"""Groups entries that are likely to repeat or contradict each other."""

from collections.abc import Iterable
from typing import NamedTuple

from memhelper.config import Config
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry, fingerprint
from memhelper.worker.curation.related import size_of
from memhelper.worker.curation.subjects import Subjects
from memhelper.worker.write.workspace import Workspace

MAX_CLUSTER = 8
_MATCHES_TRIED = 8  # for each entry
_MIN_SAMENESS = 0.5
_NEARLY_THE_SAME = 0.7
_MIN_CLUSTER_BYTES = 4000


class SimilarPair(NamedTuple):
    """Two entries that seem to be about the same thing."""

    first: Entry
    second: Entry
    sameness: float

    @property
    def was_judged(self) -> bool:
        """Whether distilling has kept the two apart, with one in view, and they are not so alike that it erred."""
        return self.sameness < _NEARLY_THE_SAME and _is_as_distilled(self.first) and _is_as_distilled(self.second)


def find_pairs(workspace: Workspace, paths: Iterable[str]) -> list[SimilarPair]:
    """Pair each of these entries of one scope with those on its subject. The lock is let go between entries."""
    pairs = []
    subjects = None
    for path in paths:
        with workspace.locked():
            entry = workspace.catalog.at_path(path)
            if entry and _is_comparable(workspace.catalog, entry):
                subjects = subjects or Subjects(entry.scope)
                pairs += _pairs_with(workspace.catalog, subjects, entry)
    return pairs


def clusters_of(pairs: Iterable[SimilarPair], config: Config) -> list[list[Entry]]:
    """Join the pairs into groups, the closest first, as long as a group fits one call."""
    pairs = sorted(pairs, key=lambda pair: -pair.sameness)
    if not pairs:
        return []
    from networkx.utils import UnionFind  # which is slow to import

    max_bytes = _bytes_of_a_call(config)
    entries = {}
    for pair in pairs:
        entries[pair.first.path] = pair.first
        entries[pair.second.path] = pair.second
    groups = UnionFind(entries)
    sizes = {path: size_of(entry) for path, entry in entries.items()}  # at a group's root, that of the group
    for pair in pairs:
        first = groups[pair.first.path]
        second = groups[pair.second.path]
        count = groups.weights[first] + groups.weights[second]
        size = sizes[first] + sizes[second]
        if first != second and count <= MAX_CLUSTER and size <= max_bytes:
            groups.union(first, second)
            sizes[groups[first]] = size
    clusters = sorted(sorted(group) for group in groups.to_sets() if len(group) > 1)
    return [[entries[path] for path in cluster] for cluster in clusters]


def packed(clusters: Iterable[list[Entry]], config: Config) -> list[list[Entry]]:
    """Put small clusters of one scope together, since the instructions cost more than a pair of entries."""
    calls: list[list[Entry]] = []
    for cluster in clusters:
        if calls and _fit_one_call([*calls[-1], *cluster], config):
            calls[-1] += cluster
        else:
            calls.append(list(cluster))
    return calls


def _fit_one_call(entries: list[Entry], config: Config) -> bool:
    return len(entries) <= MAX_CLUSTER and sum(map(size_of, entries)) <= _bytes_of_a_call(config)


def _bytes_of_a_call(config: Config) -> int:
    return max(config.max_source_bytes, _MIN_CLUSTER_BYTES)


def _pairs_with(catalog: Catalog, subjects: Subjects, entry: Entry) -> list[SimilarPair]:
    decided = {neighbour.entry.path for neighbour in catalog.neighbours(entry, ["compatible", "conflicts"])}
    pairs = []
    for other in catalog.related(entry.scope, entry.text, _MATCHES_TRIED):
        if other.path == entry.path or other.path in decided:
            continue
        score = subjects.sameness(catalog, entry, other)
        if score >= _MIN_SAMENESS and _is_comparable(catalog, other):
            pairs.append(SimilarPair(entry, other, score))
    return pairs


def _is_as_distilled(entry: Entry) -> bool:
    return bool(entry.digests) and entry.model_body_hash == fingerprint(entry.body)


def _is_comparable(catalog: Catalog, entry: Entry) -> bool:
    """Whether compaction looks at the entry. Assertions fold by themselves, and copies follow their source."""
    return not entry.assertion and not entry.copied_body_hash and policy.is_current(catalog, entry)
