"""Turns a question into weighted postings."""

import sqlite3
from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from memhelper.index.analysis.languages import ANY_STOP_WORD, QUESTION_WORDS, language_of_question
from memhelper.index.analysis.periods import period_in
from memhelper.index.analysis.words import fold, joined_words, parts_of, split_words
from memhelper.index.sqlite.text.documents import MAX_TITLE_TERMS, title_mark
from memhelper.index.sqlite.text.lexicon import LIGHT_TERMS, Lexicon, Spelled, Word, spelled
from memhelper.index.sqlite.text.shelf import Postings, Shelf
from memhelper.index.sqlite.text.tally import UNIT, Words, tally_of

SHORT = 32  # a longer question is searched word by word, with no guesses, titles or dates
_PASSAGE_WORDS = 500
_WORDS_SEEN, _CHARACTERS_SEEN = 12, 600  # for each word that may be kept
_DATE_WEIGHT = 0.5
_KEYWORDS = 3
_PARTICLES = frozenset(("in", "out", "up", "down", "off", "over", "back"))

_Whole = TypeVar("_Whole", str, list[str])


class Query(NamedTuple):
    words: Words
    terms: list[str]
    pairs: list[str]  # terms that stand side by side
    titled: list[Postings]  # entries whose whole description or alias is in the question
    in_month: list[Postings]
    near_day: list[Postings]
    on_day: list[Postings]
    by_stop_words: bool  # nothing else matched
    is_faint: bool  # only stop words matched, or only light verbs of a remark such as "keep going"


def parse(lexicon: Lexicon, text: str, guess: float, max_words: int) -> Query:
    """Of more than `max_words` words, the rarest are kept."""
    shelf = lexicon.shelf
    typed = split_words(_ends(text, max_words * _CHARACTERS_SEEN))
    distinct = _ends(list(dict.fromkeys(typed)), max_words * _WORDS_SEEN)
    own = language_of_question(set(map(fold, distinct)))
    whole = {word: found for word in distinct if (found := spelled(word, own, shelf.languages))}
    parts = [spelled(part, own, shelf.languages) for word in whole for part in parts_of(word)]
    is_short = len(whole) <= SHORT
    parts += [spelled(word, own, shelf.languages) for word in _joined(text, typed, list(whole))] if is_short else []
    words = _words(lexicon, list(whole.values()), parts, guess if is_short else 0, max_words)
    terms = [term for word in words for term in word]
    runs = list(_runs([whole[word] for word in typed if word in whole][:SHORT], shelf.languages, set(terms)))
    titles = list(_titles(runs, lexicon.title_openers)) if is_short else []
    period = period_in(text, typed) if is_short else None
    months, days = (list(shelf.counts([], marks)) for marks in period[:2]) if period else ([], [])
    postings = shelf.postings([*terms, *titles, *months, *days])
    scored = [[(postings[term], weight) for term, weight in word.items()] for word in words]
    titled, in_month, near_day = ([postings[m] for m in marks if m in postings] for marks in (titles, months, days))
    if period and period.is_exact and (dated := near_day if period.days else in_month):
        weight = lexicon.rarity(sum(len(each.impacts) for each in dated), _DATE_WEIGHT)
        scored.append([(each, weight) for each in dated])
    pairs = list({f"{first} {second} " for run in runs for first, second in pairwise(run) if first != second})
    on_day = [postings[day] for day in days if period and day.startswith(period.days[0])]
    is_faint = not scored or (len(scored) == len(words) and _is_light_remark(terms, distinct))
    matched = scored or _stop_words(shelf, typed)
    return Query(matched, terms, pairs, titled, in_month, near_day, on_day, not scored, is_faint)


def best_matches(db: sqlite3.Connection, scope: str | None, passage: str, limit: int) -> list[int]:
    """The entries, hidden ones included, whose words best match a passage."""
    scores: dict[int, int] = {}
    for candidates in (False, True):
        tally = tally_of(parse(Lexicon(Shelf(db, scope, candidates)), passage, 0, _PASSAGE_WORDS).words)
        ids = tally.best(limit) if limit else []
        scores |= zip(ids, tally.scores(ids), strict=True)
    return sorted(scores, key=lambda entry_id: (-scores[entry_id], -entry_id))[:limit]


def _ends(whole: _Whole, most: int) -> _Whole:
    """What a long prompt asks for stands at its start or its end."""
    return whole if len(whole) <= most else whole[: most // 2] + whole[-most // 2 :]


def _is_light_remark(terms: list[str], typed: list[str]) -> bool:
    return LIGHT_TERMS.issuperset(terms) and QUESTION_WORDS.isdisjoint(map(fold, typed))


def _joined(text: str, typed: list[str], meaningful: list[str]) -> list[str]:
    """What may be one word in an entry: "e-mail" and "log in", and in a search by keywords "web hook" too."""
    seconds = _PARTICLES.union(meaningful) if len(meaningful) <= _KEYWORDS else _PARTICLES
    spaced = [first + second for first, second in pairwise(typed) if first in meaningful and second in seconds]
    return joined_words(text)[:SHORT] + [word.lower() for word in spaced[:SHORT] if word.isascii()]


def _words(lexicon: Lexicon, whole: list[Spelled], parts: list[Spelled], guess: float, most: int) -> list[Word]:
    """Each word that some entry has, once. The parts of an identifier, and joined words, count half."""
    halved = [{term: weight // 2 + 1 for term, weight in word.items()} for word in lexicon.words(parts, 0)]
    words = list({frozenset(word): word for word in (*halved, *lexicon.words(whole, guess)) if word}.values())
    return words if len(words) <= most else sorted(words, key=lambda word: -max(word.values()))[:most]


def _runs(asked: list[Spelled], languages: tuple[str, ...], known: set[str]) -> Iterator[list[str]]:
    """The stretches of the question in which every word is known, as terms of one language."""
    for language in languages:
        run: list[str] = []
        for terms in asked:
            if (term := next((term for term in terms if term.startswith(language)), None)) in known:
                run.append(term)
            elif term and run:
                yield run
                run = []
        yield run


def _titles(runs: list[list[str]], openers: set[str]) -> Iterator[str]:
    for run in runs:
        for start in (place for place, term in enumerate(run) if term in openers):
            for end in range(start + 1, min(start + MAX_TITLE_TERMS, len(run)) + 1):
                yield title_mark(run[start:end])


def _stop_words(shelf: Shelf, typed: list[str]) -> Words:
    """For a question of nothing but stop words: the entries that have them all, and those that have them in a row."""
    words = [folded for folded in map(fold, typed[: SHORT + 1]) if folded]
    if not 0 < len(words) <= SHORT or not ANY_STOP_WORD.issuperset(words):
        return []
    found = (shelf.with_stop_words(words, adjacent) for adjacent in (False, True))
    return [[(Postings(array("I", sorted(ids)).tobytes(), bytes([1]) * len(ids)), UNIT // 10)] for ids in found if ids]
