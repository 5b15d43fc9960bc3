"""Finds short entries that say the same with another number, or with and without a "not".

This runs for every entry that is indexed and asks nobody, so it is narrow: it knows a conflict only by the wording.
"""

import re
from collections import Counter
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from memhelper.index.analysis.languages import ENGLISH
from memhelper.index.analysis.rewording import DIGITS, qualifiers
from memhelper.index.analysis.words import is_stop_word, spellings, split_words
from memhelper.model.dates import MONTHS
from memhelper.model.entry import Entry
from memhelper.model.work import WORK_KINDS

MAX_BODY = 400  # characters; a longer note says more than its first sentence

_OWN_SUBJECT = 3  # with fewer terms, as in "Retry 3 times", the rest of the entry tells what is meant
_NEGATIONS = frozenset(("not", "never", "no", "cannot", "nicht", "nie", "kein", "keine", "keinen", "pas", "nunca"))
_ONLY_EMPHASIS = frozenset(("always", "immer", "toujours", "siempre"))
_NUMBER_WORDS = DIGITS | {"twice": "2"}
_END_OF_CLAIM = re.compile(r"[.;!?](?:\s|$)|[。；！？]|\s[-–—]\s|,? because |, (?:as|since|so) ")
# A number that is no part of a name, a path or a range, with any unit that is joined to it.
_NUMBER = re.compile(r"(?<![\w.#/:@+-])(\d+(?:[.,:]\d+)*+)(%|[A-Za-z]{1,3}\b)?(?![\w/-])", re.ASCII)
_DIGIT = re.compile("[0-9]")
_MARK = "0number0"  # a word that stands for such a number
_CONDITION = re.compile(r"(?i)\b(?:if|unless|when|wenn|falls|si)\b")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Quantity(NamedTuple):
    value: str
    unit: str  # what is joined to it, or else the term that follows it


class Claim(NamedTuple):
    """What the first sentence of an entry says."""

    terms: tuple[str, ...]  # in their order, without the quantities and the negations
    quantities: tuple[Quantity, ...]
    is_negative: bool
    text: str
    rest: str  # of the body


def claim_of(entry: Entry) -> Claim | None:
    """Return None for a long entry, and for one that is no statement of its own: a record, a copy or an assertion."""
    if len(entry.body) > MAX_BODY or entry.assertion or entry.copied_body_hash or entry.kind in WORK_KINDS:
        return None
    text, *rest = _END_OF_CLAIM.split(entry.body, maxsplit=1)
    if text.endswith(":"):  # it only introduces something
        return None
    found = []
    marked = text
    if _DIGIT.search(text):  # far quicker than the search itself
        found = _NUMBER.findall(text)
        marked = _NUMBER.sub(f" {_MARK} ", text.replace(_MARK, ""))
    numbers = iter(found)
    words = split_words(marked)
    terms = []
    quantities = []
    is_negative = False
    for place, word in enumerate(words):
        lower = word.lower()
        if word == _MARK or lower in _NUMBER_WORDS:
            number, unit = next(numbers, ("", "")) if word == _MARK else (_NUMBER_WORDS[lower], "")
            if _is_label(number, unit, words, place):
                terms.append(number + unit)
            else:
                quantities.append(Quantity(_plain(number), unit.lower() or _term_at(words, place + 1)))
        elif lower in _NEGATIONS:
            is_negative = True
        elif lower not in _ONLY_EMPHASIS and (term := _term(word)):
            terms.append(term)
    if not terms:
        return None
    return Claim(tuple(terms), tuple(quantities), is_negative, text, "".join(rest))


def keys_of(claim: Claim, scope: str | None) -> set[int]:
    """Return keys of which two claims that may conflict share one: all the terms, or a unit and a word before it."""
    names = [" ".join(sorted(set(claim.terms)))]
    for quantity in claim.quantities:
        if quantity.unit in claim.terms:
            place = claim.terms.index(quantity.unit)
            names += [f"{quantity.unit}|{term}" for term in claim.terms[max(place - 2, 0) : place]]
    hashes = (blake2b(f"{scope}\0{name}".encode(errors="replace"), digest_size=7) for name in names)
    return {int.from_bytes(each.digest()) for each in hashes}


def contradict(first: Entry, first_claim: Claim, second: Entry, second_claim: Claim) -> bool:
    """Whether two entries of one scope cannot both be true."""
    if not (_differ_in_a_quantity(first_claim, second_claim) or _differ_in_a_negation(first_claim, second_claim)):
        return False
    if set(first.digests) & set(second.digests):  # one passage says both, as of two different things
        return False
    first_files = {anchor.path for anchor in first.anchors}
    second_files = {anchor.path for anchor in second.anchors}
    if first_files and second_files and first_files.isdisjoint(second_files):
        return False
    if len(set(first_claim.terms)) >= _OWN_SUBJECT:
        return True
    return not _each_has_more(_context(first, first_claim), _context(second, second_claim))


def _differ_in_a_quantity(first: Claim, second: Claim) -> bool:
    """Whether one number differs. One claim may have a few more words, but not other ones."""
    if first.is_negative != second.is_negative:
        return False
    only_first = list((Counter(first.quantities) - Counter(second.quantities)).elements())
    only_second = list((Counter(second.quantities) - Counter(first.quantities)).elements())
    if len(only_first) != 1 or len(only_second) != 1:
        return False
    if only_first[0].value == only_second[0].value or only_first[0].unit != only_second[0].unit:
        return False
    if _each_has_more(_qualifiers(first), _qualifiers(second)):
        return False
    shorter, longer = sorted((set(first.terms), set(second.terms)), key=len)
    if shorter == longer:
        return len(shorter) > 1 or not only_first[0].unit
    return shorter < longer and len(shorter) >= _OWN_SUBJECT and 3 * len(shorter) >= 2 * len(longer)


def _differ_in_a_negation(first: Claim, second: Claim) -> bool:
    if first.is_negative == second.is_negative or len(first.terms) < 2:
        return False
    if _CONDITION.search(first.text) or _CONDITION.search(second.text):  # "if it is" and "if it is not" are two cases
        return False
    has_same_words = first.terms == second.terms and _qualifiers(first) == _qualifiers(second)
    return has_same_words and first.quantities == second.quantities


def _is_label(number: str, unit: str, words: list[str], place: int) -> bool:
    """Whether a number tells which thing or which day is meant, as in "Python 3.11 is supported" or "on 3 May"."""
    if unit:
        return unit.lower() in ("st", "nd", "rd", "th")
    before = words[place - 1] if place else ""
    after = words[place + 1] if place + 1 < len(words) else ""
    if any(word.istitle() and word.lower() in MONTHS for word in (before, after)):
        return True
    if _YEAR.fullmatch(number) and not _term(after):
        return True
    if place == 0:  # the number of an item in a list
        return after.istitle()
    follows_a_noun = bool(_term(before))
    if place == 1 and not after:  # the whole text is a title, such as "Chapter 3"
        return follows_a_noun
    return follows_a_noun and after.lower() in ("is", "are", "was", "were", "has", "have", "had", "will", "can")


def _context(entry: Entry, claim: Claim) -> set[str]:
    """Return the terms that the entry has beside its claim."""
    words = split_words(f"{entry.description} {claim.rest}")
    return {_term(word) for word in words if word.isalpha()} - {"", *claim.terms}


def _qualifiers(claim: Claim) -> set[str]:
    return qualifiers(split_words(claim.text)) - _ONLY_EMPHASIS


def _each_has_more(first: set[str], second: set[str]) -> bool:
    return bool(first - second) and bool(second - first)


def _term_at(words: list[str], place: int) -> str:
    if place >= len(words) or words[place] == _MARK:
        return ""
    return _term(words[place])


@lru_cache(maxsize=50_000)
def _term(word: str) -> str:
    """Return a word's stem, or nothing for a stop word. Guessing a language could part two texts that are alike."""
    if is_stop_word(word, ENGLISH):
        return ""
    return spellings(word, ENGLISH)[0].partition(":")[2]


def _plain(number: str) -> str:
    """Spell 1,500 as 1500, 09:00 as 9 and 2.0 as 2."""
    number = re.sub(r",(?=\d{3}(?!\d))|^0(?=\d)|:00$|\.0+$", "", number)
    return number.replace(",", ".")
