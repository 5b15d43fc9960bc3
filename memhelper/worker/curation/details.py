"""Finds the numbers, dates, identifiers, URLs and links in a text, which are what a merge must not lose."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memhelper.index.analysis.words import terms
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
# Wiki-links, which are counted apart, and the numbers of a list's items.
_NO_DETAIL = r"(?m)\[\[[^\]\n]*\]\]|^[ \t]*\d\d?[.)](?= [^\n]*(?:\n[ \t]*\d\d?[.)] ))|(?<=\n)[ \t]*\d\d?[.)](?= )"
_NEGATION = r"(?i)\b(not|never|no|cannot|nicht|nie|kein\w*|pas|jamais|nunca)\b|n['’]t\b"
# A month's name stands for a date if it has a capital within a sentence, or a year after it.
_MONTH_OR_YEAR = rf"\b(?:{_MONTH}[ ])?(?:19|20)\d\d\b(?:-\d\d\b)?|(?<=[a-z] )(?=[A-Z]){_MONTH}"
_LEAP_YEAR = "2000"
_NEARLY_THE_SAME = 0.7


class Detail(NamedTuple):
    """One exact value in a text."""

    kind: str
    text: str  # in one spelling, so that 1,500 is 1500 and 3 March 2027 is 2027-03-03

    def __str__(self) -> str:
        return f"the {self.kind} {self.text}"


class DatedText(NamedTuple):
    """An entry's text, and when it was true."""

    text: str
    time: float


def details(text: str) -> set[Detail]:
    """Find the details of a text."""
    found = {Detail("link", loose_key(target)) for target in body_links(text)}
    plain = _with_ascii_digits(re.sub(_NO_DETAIL, " ", text))
    for match in _DETAIL.finditer(plain):
        kind = str(match.lastgroup)
        value = match[kind].rstrip(".,:;!?")
        if kind == "date":
            found.add(Detail(kind, _iso_date(value)))
        elif kind == "number":
            found.add(Detail(kind, _plain_number(value)))
        elif kind != "word":
            found.add(Detail(kind, value))
        elif re.search(_IS_IDENTIFIER, value):
            found.add(Detail("identifier", value))
    return found


def without_dates(text: str) -> str:
    """Take the days, months and years out of a text."""
    without_days = _DETAIL.sub(lambda match: " " if match["date"] else match[0], text)
    return re.sub(_MONTH_OR_YEAR, " ", without_days)


def names(text: str) -> set[str]:
    """Find the words with a capital that start no sentence, spelled as search compares them."""
    inner_words = re.findall(r"(?<=[\w,] )\w+", text)
    capitalised = [word for word in inner_words if word[0].isupper() and word.lower() not in MONTHS]
    return set(terms(" ".join(capitalised), taken_from=text))


def is_negative(text: str) -> bool:
    return bool(re.search(_NEGATION, text))


def wording(text: str) -> set[str]:
    """Return the words of a statement without its values and its negation."""
    return {term for term in terms(re.sub(_NEGATION, " ", text)) if not re.search(r"\d", term)}


def disagree(first: str, second: str) -> bool:
    """Whether two texts have nearly the same words, but one other value of the same kind, or one of them says no."""
    first_words = wording(first)
    second_words = wording(second)
    if len(first_words & second_words) < _NEARLY_THE_SAME * len(first_words | second_words):
        return False
    only_first = details(first) - details(second)
    only_second = details(second) - details(first)
    # With two differences, one usually names another subject.
    if len(only_first) == 1 and len(only_second) == 1:
        kind = only_first.pop().kind
        return kind == only_second.pop().kind and kind != "link"
    return is_negative(first) != is_negative(second)


def missing(old: str, new: str) -> set[Detail]:
    """Return the details of the old text that the new one lacks."""
    kept = details(new)
    return {detail for detail in details(old) - kept if not _is_respelled(detail, new, kept)}


def lost_in_merge(
    inputs: Sequence[DatedText], merged: str, slugs: Collection[str], has_news: bool = False
) -> set[Detail]:
    """Return what a merge of these texts drops without cause.

    The one cause is a correction: a newer input has a value of the same kind in its place, and the merge keeps that.
    With `has_news`, a source that is newer than all of them stands behind the merge's own values. Links among the
    merged entries, named by `slugs`, need not survive.
    """
    own_links = {Detail("link", loose_key(slug)) for slug in slugs}
    kept = details(merged)
    news: set[Detail] = set()
    if has_news:
        news = kept.difference(*(details(each.text) for each in inputs))
    lost = set()
    for old in inputs:
        newer = news.union(*(details(other.text) for other in inputs if other.time > old.time))
        corrections = Counter(detail.kind for detail in (newer & kept) - details(old.text))
        dropped = missing(old.text, merged) - own_links
        drops = Counter(detail.kind for detail in dropped)
        for detail in dropped:
            if detail.kind == "link" or drops[detail.kind] > corrections[detail.kind]:
                lost.add(detail)
    return lost


def invented(known: str, text: str, kinds: Collection[str]) -> set[Detail]:
    """Return the text's details of these kinds that the known text does not have."""
    return {detail for detail in missing(text, known) if detail.kind in kinds and detail.text.lstrip("-") not in known}


def _is_respelled(detail: Detail, text: str, kept: set[Detail]) -> bool:
    """Whether the text has the detail in another form: back quotes and capitals come and go, and a day gains a year."""
    if detail.kind == "identifier":
        flags = re.IGNORECASE if detail.text.isupper() else re.NOFLAG
        return bool(re.search(rf"(?<!\w){re.escape(detail.text)}(?!\w)", text, flags))
    if detail.kind == "date":
        return any(other.kind == "date" and other.text.endswith(detail.text) for other in kept)
    return False


def _with_ascii_digits(text: str) -> str:
    return re.sub(r"(?![0-9])\d", lambda digit: str(unicodedata.digit(digit[0])), text)


def _plain_number(number: str) -> str:
    """Drop the separators of thousands and an hour's leading zero, and write decimals with a point."""
    return re.sub(r"[.,](?=\d{3}(?!\d))|^0(?=\d:)", "", number).replace(",", ".")


def _iso_date(date: str) -> str:
    """Spell a date as YYYY-MM-DD, or as MM-DD if it has no year. An unreadable one stays as it is."""
    try:
        if re.search(r"\d{4}", date):
            return read_time(re.sub("[年月日]", " ", date)).date().isoformat()
        return read_time(f"{date} {_LEAP_YEAR}").strftime("%m-%d")
    except ValueError:
        return date
