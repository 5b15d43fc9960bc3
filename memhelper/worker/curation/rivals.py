"""Finds the entries that a reply's new facts compete with, although the model was not shown them.

"I moved to Dresden" shares no word with "Lives in Berlin", but the fact that the model makes of it does. The parts
with such a fact are put to the model once more, beside those entries.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from memhelper.index.analysis.likeness import terms_of
from memhelper.index.analysis.words import terms
from memhelper.index.catalog import Catalog
from memhelper.model import policy
from memhelper.model.entry import Entry, united
from memhelper.worker.curation.actions import Action, read_action
from memhelper.worker.curation.details import is_negative, without_dates
from memhelper.worker.curation.short_answers import tie_to_source
from memhelper.worker.curation.subjects import Subjects
from memhelper.worker.write.changes import Refusal
from memhelper.worker.write.ledger import PendingPart

_MATCHES_TRIED = 30  # in each search; a rival may share only one common word, and so rank low
_MAX_RIVALS = 3  # for each fact
_WORTH_WEIGHING = 0.2  # the share of an entry's words below which their weights need not be looked up
_RIVAL = 0.75  # from this share of an entry's words on, a new fact is about the same thing


class Doubt(NamedTuple):
    """A new fact that may correct entries which the model did not see."""

    place: int  # in the reply
    action: Action
    part: PendingPart
    rivals: list[Entry]


def find_doubts(
    catalog: Catalog, reply: Sequence[object], parts: Sequence[PendingPart], shown: Collection[Entry]
) -> list[Doubt]:
    """Look up the rivals of each fact of the reply that changes none of the entries that were shown."""
    scope = parts[0].scope
    subjects = Subjects(scope)
    shown_slugs = {entry.slug for entry in shown}
    doubts = []
    for place, action in _readable(reply, catalog.config.redact):
        if not action.content or not shown_slugs.isdisjoint(_slugs_changed_by(action)):
            continue
        rivals = [entry for entry in _rivals(catalog, scope, subjects, action) if entry.slug not in shown_slugs]
        if rivals and (fact := tie_to_source(action, parts)):
            doubts.append(Doubt(place, action, fact.part, rivals[:_MAX_RIVALS]))
    return doubts


def parts_in_doubt(doubts: Sequence[Doubt], parts: Sequence[PendingPart]) -> list[PendingPart]:
    """Return the parts to ask about again. A turn keeps the one before it as its context."""
    doubted = {doubt.part for doubt in doubts}
    leading_up = {before for before, part in pairwise(parts) if part in doubted and _continues(part, before)}
    chosen = []
    for part in parts:
        if part in doubted:
            chosen.append(part)
        elif part in leading_up:
            chosen.append(structs.replace(part, is_context=True))
    return chosen


def rivals_of(doubts: Sequence[Doubt]) -> list[Entry]:
    return united(*(doubt.rivals for doubt in doubts))


def amended(
    first: Sequence[object], second: Sequence[object], doubts: Sequence[Doubt], also_redact: Collection[str]
) -> list[object]:
    """Return the first reply, with what the second says about the rivals in place of the facts that it restates."""
    groups = [[raw] for raw in first]
    for place, action in _readable(second, also_redact):
        changed = _slugs_changed_by(action)
        answered = [doubt for doubt in doubts if any(rival.slug in changed for rival in doubt.rivals)]
        if not answered:
            continue
        groups[answered[-1].place].append(second[place])
        for doubt in answered:
            if _restates(action, doubt.action):
                groups[doubt.place] = [raw for raw in groups[doubt.place] if raw is not first[doubt.place]]
    return [raw for group in groups for raw in group]


def _continues(turn: PendingPart, before: PendingPart) -> bool:
    return bool(turn.conversation) and turn.conversation == before.conversation


def _readable(reply: Sequence[object], also_redact: Collection[str]) -> Iterator[tuple[int, Action]]:
    """Yield the reply's actions with their places. The others are refused when the reply is written."""
    for place, raw in enumerate(reply):
        with suppress(Refusal):
            yield place, read_action(raw, also_redact)


def _slugs_changed_by(action: Action) -> set[str]:
    slugs = {*action.replaces, *action.conflicts}
    if action.action != "add":
        slugs.add(action.slug)
    return slugs


def _rivals(catalog: Catalog, scope: str | None, subjects: Subjects, action: Action) -> list[Entry]:
    """Find the entry that has the fact's slug, and those whose words the fact has, but for a value."""
    text = "\n".join([action.slug.replace("-", " "), action.text, *action.aliases])
    words = set(terms(text, taken_from=action.content))
    rivals = []
    namesake = catalog.find(scope, action.slug)
    if namesake and action.action == "add":
        rivals.append(namesake)
    matches = [catalog.related(scope, without_dates(query), _MATCHES_TRIED) for query in (action.content, text)]
    for entry in united(*matches):
        own_words = terms_of(entry.body)
        if len(own_words & words) < _WORTH_WEIGHING * len(own_words):
            continue
        if subjects.statement(catalog, entry.body).share_in(words) >= _RIVAL:
            rivals.append(entry)
    rivals = [entry for entry in united(rivals) if policy.still_holds(catalog, entry)]
    if any(_only_repeats(action, entry) for entry in rivals):
        return []  # it corrects nothing, and compaction merges the two
    return rivals


def _only_repeats(action: Action, entry: Entry) -> bool:
    has_no_new_word = set(terms(action.content)) <= set(terms(entry.body))
    return has_no_new_word and is_negative(action.content) == is_negative(entry.body)


def _restates(action: Action, earlier: Action) -> bool:
    """Whether the action says what the earlier one said, going by most of its words."""
    words = set(terms(earlier.content))
    return 2 * len(words.intersection(terms(action.text))) > len(words)
