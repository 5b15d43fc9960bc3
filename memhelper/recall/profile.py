"""Chooses the entries that `inject(profile=True)` gives whatever the question is, and puts them in order."""

import re

from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry
from memhelper.model.timeline import said_at
from memhelper.recall.facts import Fact
from memhelper.recall.question import Hit, Question
from memhelper.recall.selection import fold

# For an entry that nobody gave the kind `limit`: the starts of words for health, diet and prohibition.
_LIMIT_WORDS = (
    r"\b(?:all?[eé]rg|anaph|intol[eé]ran|c[oœ]?eliac|diab[eè]t|[eé]pilep|asthma|pregnan|medic|prescri|disab|disease"
    r"|disorder|diagnos|wheelchair|blind|deaf|sober\b|vegan|v[eé]g[eé]tari|halal|kosher"
    r"|must (?:not|never|avoid)|(?:cannot|can[’']t|never|not) (?:eat|drink|take))|allergi|unverträglich|schwanger"
)


def profile_hits(catalog: Catalog, question: Question) -> list[Hit]:
    """Return the profile: hard limits, then who the person is, then preferences. Within each, the oldest is first."""
    hits = []
    for view in question.views:
        entries: dict[str, Entry] = {}
        for marked in catalog.look_up(view.scope, "profile"):
            for entry in catalog.successors(marked) or [marked]:
                if policy.is_in_profile(marked, entry):
                    entries[entry.path] = entry
        hits += fold(catalog, [Hit(entry, 1.0) for entry in entries.values()], view)
    return sorted(hits, key=lambda hit: (_rank(hit.entry), said_at(hit.entry), hit.entry.slug))


def is_limit(entry: Entry) -> bool:
    return _states_limit(entry.kind, entry.text)


def is_limit_fact(fact: Fact) -> bool:
    return _states_limit(fact["kind"], f"{fact['description']}\n{fact['body']}")


def _states_limit(kind: str | None, text: str) -> bool:
    return kind == policy.LIMIT or re.search(_LIMIT_WORDS, text.lower()) is not None


def _rank(entry: Entry) -> int:
    if entry.kind == policy.LIMIT:
        return 0
    if is_limit(entry):
        return 1
    if entry.kind != policy.PREFERENCE:
        return 2
    return 3
