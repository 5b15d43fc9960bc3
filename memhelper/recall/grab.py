"""Turns ranked hits into today's belief: files add entries, conflicts stay whole, and changes fold into one value."""

import json
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct, structs

from memhelper.index.catalog import Catalog, View
from memhelper.index.neighbourhood import opponents
from memhelper.model.entry import Entry
from memhelper.recall.facts import Fact, State, conflict_warning, current_state, fact_of, standing
from memhelper.recall.search import Hit, Preset, search
from memhelper.text import count_tokens

_NEARBY_FILE_SHARE = 0.5
_MAX_WIDENED_LIMIT = 2000
_CUT = "Cut short to fit max_tokens; 'show' has the whole entry."


class Question(Struct, frozen=True):
    query: str
    view: View
    limit: int = 10
    files: tuple[str, ...] = ()
    include_global: bool = False
    preset: Preset = "knowledge"
    explain: bool = False

    @property
    def views(self) -> list[View]:
        view = self.view
        if not self.include_global or view.scope is None:
            return [view]
        return [structs.replace(view, beside=(None,)), structs.replace(view, scope=None, beside=(view.scope,))]


def grab(catalog: Catalog, question: Question, max_tokens: int | None = None) -> list[Fact]:
    groups = fact_groups(catalog, find_hits(catalog, question), question)
    if max_tokens is None:
        return [fact for group in groups for fact in group]
    return _within(groups, max_tokens)


def find_hits(catalog: Catalog, question: Question) -> list[Hit]:
    views, limit = question.views, question.limit
    if not limit:
        return []
    asks_only_about_files = question.files and not question.query.strip()
    found = [[] if asks_only_about_files else _search(catalog, question, view) for view in views]
    hits = found[0]
    if len(found) > 1:
        best = _by_score(hit for each in found for hit in each[:limit])[:limit]
        hits = best + _by_score(hit for each in found for hit in each[limit:])[:limit]
    return _with_anchored(catalog, hits, question) if question.files else hits


def fact_groups(catalog: Catalog, hits: Iterable[Hit], question: Question) -> Iterator[list[Fact]]:
    """Each hit as a fact, together with the other sides of its conflicts."""
    hits, given = list(hits), set[str]()
    by_path = {hit.entry.path: hit for hit in hits}
    if len(by_path) == len(hits) and not any(catalog.has_conflicts(view.scope) for view in question.views):
        yield from ([_fact(catalog, hit, [], question.view.history)] for hit in hits)
        return
    for hit in hits:
        group, sides = list[Fact](), [hit]
        for side in sides:
            if side.entry.path not in given and len(group) <= question.limit + 1:
                given.add(side.entry.path)
                others = opponents(catalog, side.entry)
                group.append(_fact(catalog, side, others, question.view.history))
                sides += [by_path.get(other.path) or Hit(other, side.score, "link") for other in others]
        if group:
            yield group


def _fact(catalog: Catalog, hit: Hit, others: list[Entry], history: bool) -> Fact:
    entry = hit.entry
    fact = fact_of(catalog, entry, hit.score, hit.via)
    if history or others:
        fact["warnings"] += standing(catalog, entry) if history else map(conflict_warning, others)
    if entry.assertion:
        if isinstance(state := _state(catalog, entry), str):
            fact["warnings"].append(f"No current value: {state}.")
        else:
            fact["state"] = state
    if hit.signals is not None:
        fact["signals"] = hit.signals
    return fact


def _state(catalog: Catalog, entry: Entry) -> State | str | None:
    assertion = entry.assertion
    return current_state(catalog, assertion.subject, assertion.attribute, entry.scope) if assertion else None


def _search(catalog: Catalog, question: Question, view: View) -> list[Hit]:
    """Search, and look further when a pile of changes to one value has crowded out other entries."""
    wanted = limit = question.limit
    while True:
        hits = search(catalog, question.query, view, limit, question.preset, question.explain)
        if view.history or not any(hit.entry.assertion for hit in hits):
            return hits
        folded = _folded(catalog, hits)
        if len(folded) >= wanted or len(hits) < limit or limit >= _MAX_WIDENED_LIMIT:
            return folded[:wanted] + [hit for hit in folded[wanted:] if hit.via][:wanted]
        limit *= 4


def _folded(catalog: Catalog, hits: list[Hit]) -> list[Hit]:
    """The latest change stands for all assertions of a value. Where the fold abstains, they all stay."""
    from memhelper.model.state import state_key

    kept, states = [], dict[str, State | str | None]()
    for hit in hits:
        if not (assertion := hit.entry.assertion):
            kept.append(hit)
        elif (key := state_key(assertion.subject, assertion.attribute)) not in states:
            states[key] = state = _state(catalog, hit.entry)
            latest = catalog.find(hit.entry.scope, state["slugs"][-1]) if isinstance(state, dict) else None
            kept.append(hit._replace(entry=latest or hit.entry))
        elif isinstance(states[key], str):
            kept.append(hit)
    return kept


def _with_anchored(catalog: Catalog, hits: list[Hit], question: Question) -> list[Hit]:
    """Add up to `limit` entries that are anchored to the files or their neighbours in the code graph."""
    top = max((hit.score for hit in hits), default=1.0)
    matched = {hit.entry.path for hit in hits if not hit.via}
    anchored: dict[str, Hit] = {}
    for view in question.views:
        for entry, is_direct in _anchored(catalog, view, question.files):
            if entry.path not in matched and len(anchored) < question.limit:
                anchored.setdefault(entry.path, Hit(entry, top * (1 if is_direct else _NEARBY_FILE_SHARE), "file"))
    return _by_score([*(hit for hit in hits if hit.entry.path not in anchored), *anchored.values()])


def _anchored(catalog: Catalog, view: View, files: Sequence[str]) -> Iterator[tuple[Entry, bool]]:
    from memhelper.code.graph.queries import related_files

    for place, path in enumerate(related_files(catalog.config, view.scope, files)):
        for entry in catalog.marked(view.scope, "anchor", path):
            if view.admits(entry) and (view.history or not catalog.successors(entry)):
                yield entry, place < len(files)


def _by_score(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _within(groups: Iterable[list[Fact]], room: int) -> list[Fact]:
    """Whole facts while they fit. Only the best one is ever cut, so that a small budget still gets an answer."""
    kept: list[Fact] = []
    for place, group in enumerate(groups):
        if place == 0 and _tokens(group) > room:
            group = _cut(group[0], room)
        if (cost := _tokens(group)) <= room:
            kept += group
            room -= cost
    return kept


def _cut(fact: Fact, room: int) -> list[Fact]:
    body = fact["body"]
    while _tokens([fact]) > room and body:
        body = body[: min(len(body) * 9 // 10, room * 4)]
        fact["body"] = f"{body}…"
        fact["warnings"] = [*(warning for warning in fact["warnings"] if warning != _CUT), _CUT]
    return [fact] if body else []


def _tokens(facts: list[Fact]) -> int:
    return count_tokens(json.dumps(facts, ensure_ascii=False))
