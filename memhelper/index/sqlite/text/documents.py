"""What the FTS5 table holds about an entry."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import compress
from operator import not_
from typing import NamedTuple

from memhelper.index.analysis.languages import language_of
from memhelper.index.analysis.periods import day_marks
from memhelper.index.analysis.words import Terms, fold, joined_words, split_words
from memhelper.model.entry import Entry
from memhelper.store.layout import stem_of

MAX_TITLE_TERMS = 4
FULL_IMPACT, TARGET_IMPACT = 255, 12  # the name of a link's target says little about the entry itself

_SATURATION = 1.2  # BM25's k1
_LABEL_WEIGHT = 2
# A power of the length needs no average length, so no entry's weights depend on another entry.
_USUAL_LENGTH, _LENGTH_POWER = 20, 0.3
_LINK_TARGET = r"\[\[([^\[\]|\n]{1,300})(?:\||\]\])|\]\(([^\s()]{1,300})\)"


class Document(NamedTuple):
    """A row of `words`. Terms stand in the order of the text, with a space after each."""

    shelf: str
    labels: str  # description, tags and aliases
    body: str
    targets: str  # what the body's links point to
    stops: str  # the stop words
    marks: str  # terms that no word spells: language, kind, tags, source, dates and whole titles

    def impacts(self) -> dict[str, int]:
        """Each term's BM25 weight without its rarity, from 1 to FULL_IMPACT."""
        body = self.body.split()
        once = (_USUAL_LENGTH / (len(body) + self.labels.count(" ") or 1)) ** _LENGTH_POWER
        counts, labels = Counter(body), self.labels.split()
        by_count = {count: _impact(count * once) for count in set(counts.values())}
        impacts = dict.fromkeys(self.targets.split(), TARGET_IMPACT)
        impacts.update(zip(counts, map(by_count.__getitem__, counts.values()), strict=True))
        for term, count in Counter(labels).items():
            impacts[term] = _impact(counts.get(term, 0) * once + count * _LABEL_WEIGHT)
        return impacts | dict.fromkeys(filter(None, self.marks.split("\x1f")), FULL_IMPACT // 2)


@lru_cache(maxsize=256)
def shelf_of(scope: str | None, candidates: bool = False) -> int:
    """The number under which a scope's terms and statistics are kept. Its candidates are kept apart."""
    return int.from_bytes(blake2b(f"{candidates:d}{scope or ''}".encode(), digest_size=7).digest())


def title_mark(terms: Iterable[str]) -> str:
    return "=" + " ".join(terms)


def opening_mark(term: str) -> str:
    """Says that some title starts with the term, which spares a query most look-ups of titles."""
    return f"^{term}"


def source_of(entry: Entry) -> int:
    """A number for the entry's first source, or 0."""
    return zlib.crc32(entry.sources[0].encode()) if entry.sources else 0


def source_mark(source: int) -> str:
    return f"+source {source}"


def filter_marks(kind: str | None, tags: Iterable[str]) -> list[str]:
    return [f"+kind {kind}"] * bool(kind) + [f"+tag {tag}" for tag in tags]


class Analyser(dict[str, Terms]):
    """Turns entries into documents, and remembers the words that it has stemmed."""

    def __missing__(self, language: str) -> Terms:
        return self.setdefault(language, Terms(language))

    def document(self, entry: Entry) -> Document:
        prose, targets = split_targets(entry.body)
        headings = [*_titles(entry), *entry.aliases]
        titles = list(map(split_words, headings))
        labels = [word for title in titles for word in title] + split_words(" ".join(entry.tags))
        body = split_words(prose) + joined_words(" ".join((*headings, *entry.tags, prose)))
        folded = list(map(fold, labels + body))
        language = language_of(entry.description + prose, set(folded))
        terms_of = self[language].__getitem__
        terms = list(map(terms_of, labels + body))
        named = ([each.partition(" ")[0] for each in map(terms_of, title) if each] for title in titles)
        marks = [f"#{language}", *filter_marks(entry.kind, entry.all_tags), *day_marks(entry.observed)]
        marks += [source_mark(source_of(entry))] if entry.sources else []
        for title in named:
            marks += [title_mark(title), opening_mark(title[0])] if 0 < len(title) <= MAX_TITLE_TERMS else []
        return Document(
            shelf=str(shelf_of(entry.scope, entry.trust == "candidate")),
            labels="".join(terms[: len(labels)]),
            body="".join(terms[len(labels) :]),
            targets="".join([terms_of(word) for word in split_words(targets) if word.isalpha()]),
            stops=" ".join(compress(folded, map(not_, terms))),
            marks="\x1f".join(marks),
        )


def _impact(frequency: float) -> int:
    return int(FULL_IMPACT * frequency / (frequency + _SATURATION)) + 1


def _titles(entry: Entry) -> Iterable[str]:
    """Names that are written as titles count, as in Obsidian. A slug does only where there is no description."""
    given = (entry.title or "", entry.name or "", stem_of(entry.path))
    names = [name for name in given if len(name) > 2 or not name.isascii()]
    titles = [name for name in names if " " in name or not name.islower() or name == entry.title]
    return {title.casefold(): title for title in (entry.description or "".join(names[:1]), *titles)}.values()


def split_targets(body: str) -> tuple[str, str]:
    """The text that a reader sees, and what its links point to."""
    if "[" not in body:
        return body, ""
    pieces = re.split(_LINK_TARGET, body)
    return " ".join(pieces[::3]), " ".join(filter(None, pieces[1::3] + pieces[2::3]))
