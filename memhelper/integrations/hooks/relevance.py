"""Nobody asked the hook a question, so it needs more than `grab` does before it takes a match for relevant."""

import re
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from memhelper.index.analysis.languages import ENGLISH, language_of_question
from memhelper.index.analysis.words import Terms, fold, joined_words, parts_of, spellings, split_words
from memhelper.index.catalog import Catalog
from memhelper.index.sqlite.text.lexicon import Lexicon, spelled
from memhelper.index.sqlite.text.query import SHORT
from memhelper.index.sqlite.text.shelf import Shelf
from memhelper.model.entry import Entry
from memhelper.recall.search import Hit
from memhelper.store.layout import slugify

_MAX_CHARACTERS, _MAX_WORDS = 20_000, 400
_SHORT_ENTRY_TERMS = 40  # such an entry is about each of its words
_OFTEN = 3
_RARE_ENTRIES, _RARE_SHARE = 2, 0.02
# Everyday words that name no topic, however few entries have them.
_FILLER = frozenset(
    spellings(word, ENGLISH)[0]
    for word in """never always ever still already yet often sometimes maybe really actually probably instead anyway
    else even almost enough quite rather back away around later earlier soon today tonight tomorrow yesterday
    nothing anything everything someone anyone everyone nobody one two first second last every another whole rest
    mind keep go come run see say ask think know mean guess seem happen take give put find leave start begin finish
    end call work try use make get look need want like help show tell let check move turn hold carry forget ignore
    skip retry repeat redo undo explain understand change fix add write read open close thing way time day moment
    bit lot kind part point idea stuff case user people problem issue wrong bad better best new old big small long
    short shorter longer bigger smaller little less able sorry well""".split()  # noqa: SIM905
)


class _Word(NamedTuple):
    terms: list[str]  # as the index spells it, with kindred words
    ids: list[memoryview]  # of the entries that have each term
    is_filler: bool
    is_rare: bool

    def is_in(self, entry_id: int) -> bool:
        return any(entry_id in ids[(at := bisect_left(ids, entry_id)) : at + 1] for ids in self.ids)


def about(catalog: Catalog, hits: list[Hit], topic: str) -> list[Hit]:
    """Those that the topic's words, files or meaning point to, and not only a link."""
    words = {scope: _words(catalog, scope, topic) for scope in {hit.entry.scope for hit in hits}}
    return [hit for hit in hits if _is_about(catalog, hit, words[hit.entry.scope], topic)]


def _is_about(catalog: Catalog, hit: Hit, asked: list[_Word], topic: str) -> bool:
    if hit.via:
        return hit.via == "file"
    entry_id, signals = catalog.id_of(hit.entry), hit.signals or {}
    shared = [word for word in asked if word.is_in(entry_id)]
    telling = [word for word in asked if not word.is_filler]
    if not telling:  # "where do I work?" is a question all the same, and "what happened?" is none for memory
        is_question = re.match(r"(?i)\W*(what|when|where|who|which|how)\b", topic)
        is_specific = len(asked) > 1 or re.search(r"(?i)\b(i|my|we|our)\b", topic)
        return bool(is_question and is_specific and shared) and len(shared) == len(asked)
    if signals.get("meaning", 0) > signals.get("text", 0):
        return True
    if all(word.is_filler for word in shared):
        return False
    return len(shared) > 1 or len(telling) == 1 or _is_enough(shared[0], hit.entry)


def _is_enough(word: _Word, entry: Entry) -> bool:
    """Whether one word of several is: as a label, or where it is rare and not said in passing."""
    # A slug or description that was cut from the body's start is no label that anyone chose.
    opening = slugify(entry.body)
    names = [name for name in (entry.slug, entry.description) if not opening.startswith(slugify(name)[:40])]
    for language in {term.partition(":")[0] for term in word.terms}:
        labels, body = _terms(" ".join((*names, *entry.tags, *entry.aliases)), language), _terms(entry.body, language)
        is_central = body.total() <= _SHORT_ENTRY_TERMS or sum(body[term] for term in word.terms) >= _OFTEN
        if any(term in labels for term in word.terms) or (word.is_rare and is_central):
            return True
    return False


def _words(catalog: Catalog, scope: str | None, topic: str) -> list[_Word]:
    """The topic's words as search reads them in this scope, each once."""
    shelf, typed = Shelf(catalog.db, scope), list(dict.fromkeys(split_words(topic) + joined_words(topic)))
    typed = typed if len(typed) <= _MAX_WORDS else typed[: _MAX_WORDS // 2] + typed[-_MAX_WORDS // 2 :]
    own = language_of_question(set(map(fold, typed)))
    asked = {spelled(each, own, shelf.languages): each for word in typed for each in (word, *parts_of(word))}
    asked.pop((), None)
    found = Lexicon(shelf).words(list(asked), guess=len(asked) <= SHORT)
    postings = shelf.postings([term for terms in found for term in terms])
    words: dict[object, _Word] = {}
    for word, terms in zip(asked.values(), found, strict=True):
        ids = [memoryview(postings[term].ids).cast("I") for term in terms]
        is_rare = sum(map(len, ids)) <= max(_RARE_ENTRIES, shelf.size * _RARE_SHARE)
        words[frozenset(terms) or word] = _Word(list(terms), ids, spellings(word, ENGLISH)[0] in _FILLER, is_rare)
    return list(words.values())


def _terms(text: str, language: str) -> Counter[str]:
    words = split_words(text[:_MAX_CHARACTERS]) + joined_words(text[:_MAX_CHARACTERS])
    return Counter("".join(map(Terms(language).__getitem__, words)).split())
