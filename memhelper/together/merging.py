"""Makes one answer of the team's facts and the user's own."""

import heapq
from collections.abc import Iterable
from itertools import chain, zip_longest

from memhelper.model.dates import seconds
from memhelper.model.entry import Entry
from memhelper.model.wording import statements
from memhelper.recall.facts import Fact, Groups


def by_score(ours: Groups, mine: Groups) -> Groups:
    """Merge two answers whose scores compare. Each keeps its own order, and the team's wins a tie."""
    mine = _with_disputes(ours, mine)
    return said_once(heapq.merge(ours, mine, key=lambda group: -group[0]["score"]))


def by_time(ours: Groups, mine: Groups) -> Groups:
    """Merge two lists of the newest entries."""
    merged = said_once(sorted(ours + mine, key=lambda group: -(seconds(group[0]["updated"]) or 0)))
    return [[fact | {"score": 1 / rank} for fact in group] for rank, group in enumerate(merged, 1)]


def in_turns(ours: Groups, mine: Groups) -> Groups:
    """Merge two answers of which each store has judged its own, and whose scores do not compare."""
    if not ours or not mine:
        return ours or mine
    pairs = zip_longest(_scaled(ours), _scaled(_with_disputes(ours, mine)))
    return said_once(filter(None, chain.from_iterable(pairs)))


def within_limit(groups: Groups, limit: int) -> Groups:
    """Keep the `limit` best, and then as many that a link or a file has led to."""
    added = [group for group in groups[limit:] if group[0]["via"] in ("link", "file")]
    return groups[:limit] + added[:limit]


def said_once(groups: Iterable[list[Fact]]) -> Groups:
    """Let the team's fact stand for a personal one that says nothing more, in the better of their two places."""
    groups = list(groups)
    ours = [(statements(group[0]["body"]), group) for group in groups if _is_the_teams_word(group[0])]
    kept: dict[int, list[Fact]] = {}
    for group in groups:
        if len(group) == 1 and group[0].get("personal") and not group[0]["state"]:
            said = statements(group[0]["body"])
            group = next((other for stated, other in ours if said and said <= stated), group)
        kept.setdefault(id(group), group)
    return list(kept.values())


def _with_disputes(ours: Groups, mine: Groups) -> Groups:
    """Warn on each personal fact that says what one of the team's does, with another number or with a "not"."""
    if not ours or not mine:
        return mine
    from memhelper.index.analysis.claims import claim_of, contradict  # which most prompts do not need

    theirs = [(entry, claim_of(entry)) for entry in map(_as_entry, chain.from_iterable(ours))]

    def warned(fact: Fact) -> Fact:
        entry = _as_entry(fact)
        claim = claim_of(entry)
        warnings = list(fact["warnings"])
        for other, other_claim in theirs:
            if claim and other_claim and contradict(entry, claim, other, other_claim):
                warnings.append(f"The team's {other.slug} says otherwise.")
        return fact | {"warnings": warnings}

    return [[warned(fact) for fact in group] for group in mine]


def _as_entry(fact: Fact) -> Entry:
    """Return as much of the fact's entry as tells what it claims."""
    return Entry(
        path="",
        slug=fact["slug"],
        scope=fact["scope"],
        revision=fact["revision"],
        body=fact["body"],
        updated=fact["updated"],
        description=fact["description"],
        kind=fact["kind"],
    )


def _is_the_teams_word(fact: Fact) -> bool:
    return not fact.get("personal") and not fact["suspect"]


def _scaled(groups: Groups) -> Groups:
    best = max(group[0]["score"] for group in groups) or 1
    return [[fact | {"score": fact["score"] / best} for fact in group] for group in groups]
