"""The numbers, dates, identifiers, URLs and links in a text: what a merge must not lose."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from memhelper.index.sqlite.text import terms
from memhelper.model.dates import MONTHS, read_time
from memhelper.model.links import body_links, loose_key

_MONTH = rf"(?i:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?(?![\d:])"
_DETAIL = re.compile(
    rf"""
      (?P<URL>\b[a-z][a-z0-9+]{{1,20}}://[^\s<>"')\]\u2000-\uffff]+)
    | (?P<date>\b\d{{4}}(?:-\d\d-\d\d(?!\d)|年\d\d?月\d\d?日) | \b\d\d?[./]\d\d?[./]\d{{4}}\b
        | \b(?:{_DAY}[ ](?:of[ ])?{_MONTH} | (?=[A-Z]){_MONTH}[ ]{_DAY})(?:,?[ ]\d{{4}}\b)?)
    | `(?P<identifier>[^`\n]{{1,200}})`
    | (?P<number>(?<![\w.])-?\d+(?:[.,:]\d+)*(?![\w-]*[_\d]))
    | (?P<word>[\w~/.-][\w./@:~+\#-]*)
    """,
    re.VERBOSE | re.ASCII,
)
# A digit, an underscore, a path, an address, a dotted name, a flag, camelCase or capitals.
_IS_IDENTIFIER = r"\d|\w_\w|\w[/@]\w.*[/.]|^[~.]*/\w|\w\w\.[a-z]\w|^--\w|[a-z][A-Z]|^[A-Z]{3,}$|\w(\+\+|#)$"
_NO_DETAIL = r"(?m)\[\[[^\]\n]*\]\]|^[ \t]*\d\d?[.)](?= [^\n]*(?:\n[ \t]*\d\d?[.)] ))|(?<=\n)[ \t]*\d\d?[.)](?= )"
_NEGATION = r"(?i)\b(not|never|no|cannot|nicht|nie|kein\w*|pas|jamais|nunca)\b|n['’]t\b"
_LEAP_YEAR = "2000"


class Detail(NamedTuple):
    kind: str
    text: str  # in one spelling, so that 1,500 is 1500 and 3 March 2027 is 2027-03-03

    def __str__(self) -> str:
        return f"the {self.kind} {self.text}"


def details(text: str) -> set[Detail]:
    found = {Detail("link", loose_key(target)) for target in body_links(text)}
    plain = re.sub(r"(?![0-9])\d", lambda digit: str(unicodedata.digit(digit[0])), re.sub(_NO_DETAIL, " ", text))
    for match in _DETAIL.finditer(plain):
        kind, value = match.lastgroup or "", match[match.lastgroup or 0].rstrip(".,:;!?")
        if kind == "date":
            found.add(Detail(kind, _iso(value)))
        elif kind == "number":
            found.add(Detail(kind, re.sub(r"[.,](?=\d{3}(?!\d))|^0(?=\d:)", "", value).replace(",", ".")))
        elif kind != "word" or re.search(_IS_IDENTIFIER, value):
            found.add(Detail("identifier" if kind == "word" else kind, value))
    return found


def names(text: str) -> set[str]:
    """The words with a capital that start no sentence, as search compares them."""
    capitalised = (word for word in re.findall(r"(?<=[\w,] )\w+", text) if word[0].isupper())
    return set(terms(" ".join(word for word in capitalised if word.lower() not in MONTHS)))


def is_negative(text: str) -> bool:
    return bool(re.search(_NEGATION, text))


def wording(text: str) -> set[str]:
    """The words of a statement without its values and its negation."""
    return {term for term in terms(re.sub(_NEGATION, " ", text)) if not re.search(r"\d", term)}


def missing(old: str, new: str) -> set[Detail]:
    """The details of the old text that the new one lacks."""
    kept = details(new)
    return {detail for detail in details(old) - kept if not _is_respelled(detail, new, kept)}


def lost_in_merge(
    inputs: Sequence[tuple[str, float]], merged: str, slugs: Collection[str], has_news: bool = False
) -> set[Detail]:
    """What a merge of these texts, each with its time, drops without cause.

    The one cause is a correction: a newer input has a value of the same kind in its place, and the merge keeps that.
    With `has_news`, a source that is newer than all of them stands behind the merge's own values. Links among the
    merged entries, named by `slugs`, need not survive.
    """
    own_links, kept, lost = {Detail("link", loose_key(slug)) for slug in slugs}, details(merged), set[Detail]()
    news = kept.difference(*(details(text) for text, _ in inputs)) if has_news else set()
    for text, time in inputs:
        dropped = missing(text, merged) - own_links
        newer = news.union(*(details(other) for other, other_time in inputs if other_time > time))
        replacements = Counter(detail.kind for detail in (newer & kept) - details(text))
        counts = Counter(detail.kind for detail in dropped)
        lost |= {d for d in dropped if d.kind == "link" or counts[d.kind] > replacements[d.kind]}
    return lost


def invented(known: str, text: str, kinds: Collection[str]) -> set[Detail]:
    """The text's details of these kinds that the known text does not have."""
    return {detail for detail in missing(text, known) if detail.kind in kinds and detail.text.lstrip("-") not in known}


def _is_respelled(detail: Detail, text: str, kept: set[Detail]) -> bool:
    """Back quotes and shouting may come and go, and a day may gain its year."""
    if detail.kind == "identifier":
        return bool(re.search(rf"(?<!\w){re.escape(detail.text)}(?!\w)", text, re.I if detail.text.isupper() else 0))
    return detail.kind == "date" and any(d.kind == "date" and d.text.endswith(detail.text) for d in kept)


def _iso(date: str) -> str:
    has_year = re.search(r"\d{4}", date)
    with suppress(ValueError):
        spelled = re.sub("[年月日]", " ", date) if has_year else f"{date} {_LEAP_YEAR}"
        return read_time(spelled).date().isoformat()[0 if has_year else 5 :]
    return date
