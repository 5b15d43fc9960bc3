"""Turns an entry into the terms that the text index holds, and defines how much each term weighs in it."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from memhelper.index.analysis.detection import language_of
from memhelper.index.analysis.passages import Span, is_listing
from memhelper.index.analysis.periods import date_terms
from memhelper.index.analysis.words import TermCache, fold, joined_words, split_words
from memhelper.index.keys import bounded
from memhelper.model.entry import Entry
from memhelper.model.policy import is_candidate
from memhelper.store.layout import stem_of

K1 = 1.2  # BM25's saturation, at the value that FTS5 has built in
LABEL_WEIGHT = 2
TARGET_WEIGHT = 0.055  # the name of a link's target says little about the entry itself
QUOTE_WEIGHT = 0.3  # a quote has words that the fact was right to leave out
FULL_IMPACT = 255
FILTER_IMPACT = FULL_IMPACT // 2
MAX_TITLE_TERMS = 4
LANGUAGE_PREFIX = "#"
SOURCE_PREFIX = "+source "

_USUAL_LENGTH = 20
_LENGTH_POWER = 0.3
_LONG = 150  # terms; beyond this, a text is long because it has more subjects, and the prior falls faster
_LONG_POWER = 0.4
_LISTING_WEIGHT = 0.05
_OPENING_WORDS = 3
_FILTER_SEPARATOR = "\x1f"
_LINK_TARGET = r"\[\[([^\[\]|\n]{1,300})(?:\||\]\])|\]\(([^\s()]{1,300})\)"
_REDACTION_MARKER = r"\[REDACTED:[\w-]+\]"  # whose words, such as "secret", the source never said


class Document(NamedTuple):
    """One row of the text index. Terms stand in the order of the text, with a space after each."""

    corpus: int
    labels: str  # description, tags, aliases and slug; for a passage also its headings
    body: str
    targets: str  # the terms that only the targets of its links have, each once
    quotes: str  # likewise, the terms that only its evidence has
    stop_words: str
    filter_terms: str  # terms that no word spells: language, kind, tags, source, dates and whole titles
    is_listing: bool  # it lists other notes, so its words are theirs

    def searched_texts(self) -> tuple[str, ...]:
        return self.labels, self.body, self.targets, self.quotes, self.stop_words

    def token_count(self) -> int:
        return len(" ".join(self.searched_texts()).split())

    def length_prior(self) -> float:
        """Return what one occurrence in the body counts for: more in a short text, and less in a long one.

        Unlike BM25's own correction it needs no average length, so no row's weights depend on another row.
        """
        length = self.body.count(" ") + self.labels.count(" ")
        prior = float((_USUAL_LENGTH / max(length, 1)) ** _LENGTH_POWER)
        if length > _LONG:
            prior *= (_LONG / length) ** _LONG_POWER
        if self.is_listing:
            prior *= _LISTING_WEIGHT
        return prior

    def impacts(self) -> dict[str, int]:
        """Return each term's BM25 weight in this row, before its rarity is counted."""
        prior = self.length_prior()
        body_counts = Counter(self.body.split())
        impact_by_count = {count: impact_of_frequency(count * prior) for count in set(body_counts.values())}
        impacts = {term: impact_by_count[count] for term, count in body_counts.items()}
        for term, count in Counter(self.labels.split()).items():
            impacts[term] = impact_of_frequency(body_counts.get(term, 0) * prior + count * LABEL_WEIGHT)
        impacts.update(dict.fromkeys(self.targets.split(), TARGET_IMPACT))
        impacts.update(dict.fromkeys(self.quotes.split(), _QUOTE_IMPACT))
        impacts.update(dict.fromkeys(self.filter_terms.split(_FILTER_SEPARATOR), FILTER_IMPACT))
        return impacts


def impact_of_saturation(saturation: float) -> int:
    """Round BM25's f / (f + k1) up to a whole number from 1 to FULL_IMPACT, so that it fits in a byte."""
    # The small addition keeps a rounding error from deciding the result when the product is a whole number.
    return int(FULL_IMPACT * saturation + 1e-7) + 1


def impact_of_frequency(frequency: float) -> int:
    return impact_of_saturation(frequency / (frequency + K1))


TARGET_IMPACT = impact_of_frequency(TARGET_WEIGHT)
_QUOTE_IMPACT = impact_of_frequency(QUOTE_WEIGHT)


@lru_cache(maxsize=256)
def corpus_of(scope: str | None, candidates: bool = False) -> int:
    """Return the number of a corpus: the rows that share statistics. A scope is one, and its candidates another."""
    name = f"{candidates:d}{scope or ''}"
    return int.from_bytes(blake2b(name.encode(), digest_size=7).digest())


def passage_corpus_of(corpus: int) -> int:
    """Return the corpus that holds the passages of another one's long entries."""
    return corpus ^ 1


def source_corpus_of(scope: str | None) -> int:
    """Return the corpus that holds the passages of a scope's sources."""
    return corpus_of(scope) ^ 2


def archive_corpus_of(scope: str | None) -> int:
    """Return the corpus that holds the earlier versions of a scope's entries."""
    return corpus_of(scope) ^ 4


def source_of(entry: Entry) -> int:
    """Return a number for the entry's first source, or 0."""
    if not entry.sources:
        return 0
    return zlib.crc32(entry.sources[0].encode())


def source_term(source: int) -> str:
    return f"{SOURCE_PREFIX}{source}"


def title_term(terms: Iterable[str]) -> str:
    return "=" + " ".join(terms)


def title_opening_term(term: str) -> str:
    """Return the term that says that some title starts with this one. It spares a query most look-ups of titles."""
    return f"^{term}"


def kind_and_tag_terms(kind: str | None, tags: Iterable[str]) -> list[str]:
    terms = [bounded(f"+tag {tag}") for tag in tags]
    if kind:
        terms.append(bounded(f"+kind {kind}"))
    return terms


def split_targets(body: str) -> tuple[str, str]:
    """Return the text that a reader sees, and what its links point to."""
    if "[" not in body:
        return body, ""
    # Each link leaves two pieces between the texts: a wiki-link's target, and a Markdown link's.
    pieces = re.split(_LINK_TARGET, body)
    targets = filter(None, pieces[1::3] + pieces[2::3])
    return " ".join(pieces[::3]), " ".join(targets)


class Analyser:
    """Turns entries into documents, and remembers the words that it has stemmed."""

    def __init__(self) -> None:
        self._caches: dict[str, TermCache] = {}

    def document(self, entry: Entry) -> Document:
        prose, targets = split_targets(entry.body)
        headings = [*_titles(entry), *entry.aliases]
        titles = [split_words(heading) for heading in headings]
        label_words = [word for title in titles for word in title]
        if entry.tags:
            label_words += split_words(" ".join(entry.tags))
        body_words = split_words(prose) + joined_words(" ".join((*headings, *entry.tags, prose)))
        words = label_words + body_words

        language = language_of(words)
        terms_of = self._terms_in(language)
        labels = terms_of.text(label_words)
        slug_words = _slug_words(entry, body_words)
        if slug_words:
            labels += _other_terms(terms_of.text(slug_words), labels)
        body = terms_of.text(body_words)
        quotes = ""
        for evidence in entry.evidence:
            quotes += _other_terms(terms_of.text(split_words(evidence.quote)), labels + body + quotes)
        if targets:
            target_words = filter(str.isalpha, split_words(targets))
            targets = _other_terms(terms_of.text(target_words), labels + body + quotes)
        return Document(
            corpus=corpus_of(entry.scope, is_candidate(entry)),
            labels=labels,
            body=body,
            targets=targets,
            quotes=quotes,
            stop_words=" ".join([fold(word) for word in words if not terms_of[word]]),
            filter_terms=_FILTER_SEPARATOR.join(_filter_terms(entry, language, titles, terms_of)),
            is_listing=is_listing(entry.body),
        )

    def passage_of(self, entry: Entry, whole: Document, span: Span) -> Document:
        """Return the row of an entry's passage. It has the language and the labels of the whole entry's row."""
        language = whole.filter_terms.partition(_FILTER_SEPARATOR)[0].removeprefix(LANGUAGE_PREFIX)
        filter_terms = kind_and_tag_terms(entry.kind, entry.all_tags)
        text = entry.body[span.start : span.end]
        own = self.passage(passage_corpus_of(whole.corpus), span.heading, text, filter_terms, language)
        labels = whole.labels + _other_terms(own.labels, whole.labels)
        return own._replace(labels=labels, is_listing=own.is_listing or whole.is_listing)

    def passage(
        self, corpus: int, title: str, text: str, filter_terms: Iterable[str] = (), language: str | None = None
    ) -> Document:
        """Return the row of a text that is no entry. Its language is guessed unless it is given."""
        prose, _ = split_targets(re.sub(_REDACTION_MARKER, " ", text))
        words = split_words(prose) + joined_words(prose)
        language = language or language_of(words)
        terms_of = self._terms_in(language)
        return Document(
            corpus=corpus,
            labels=terms_of.text(split_words(title) + joined_words(title)),
            body=terms_of.text(words),
            targets="",
            quotes="",
            stop_words="",
            filter_terms=_FILTER_SEPARATOR.join([LANGUAGE_PREFIX + language, *filter_terms]),
            is_listing=is_listing(text),
        )

    def _terms_in(self, language: str) -> TermCache:
        if language not in self._caches:
            self._caches[language] = TermCache(language)
        return self._caches[language]


def _slug_words(entry: Entry, body_words: list[str]) -> list[str]:
    """Return the words of the file's name, unless it was cut from the body's start: then nobody chose them."""
    words = stem_of(entry.path).replace("_", "-").split("-")
    if len(words) >= _OPENING_WORDS:
        opening = [word.lower() for word in body_words[:_OPENING_WORDS]]
        if words[:_OPENING_WORDS] == opening:
            return []
    return [word for word in words if word.isalpha() and len(word) > 2]


def _other_terms(terms: str, known: str) -> str:
    """Return each of the terms once, unless it is among the known ones."""
    if not terms:
        return ""
    others = set(terms.split()).difference(known.split())
    return "".join(f"{term} " for term in sorted(others))


def _filter_terms(entry: Entry, language: str, titles: list[list[str]], terms_of: TermCache) -> list[str]:
    terms = [LANGUAGE_PREFIX + language]
    terms += kind_and_tag_terms(entry.kind, entry.all_tags)
    terms += date_terms(entry.observed)
    if entry.sources:
        terms.append(source_term(source_of(entry)))
    for title in titles:
        # A word's own term comes before those of its parts.
        own_terms = [terms_of[word].partition(" ")[0] for word in title if terms_of[word]]
        if 0 < len(own_terms) <= MAX_TITLE_TERMS:
            terms += [title_term(own_terms), title_opening_term(own_terms[0])]
    return terms


def _titles(entry: Entry) -> Iterable[str]:
    """Return the description and the names that are written as titles, as in Obsidian.

    A slug counts as a title only where there is no description.
    """
    given = (entry.title or "", entry.name or "", stem_of(entry.path))
    names = [name for name in given if len(name) > 2 or not name.isascii()]
    description = entry.description
    if not description and names:
        description = names[0]
    titles = [name for name in names if " " in name or not name.islower() or name == entry.title]
    return {title.casefold(): title for title in (description, *titles)}.values()
