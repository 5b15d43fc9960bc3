"""What each word of a question stands for in one scope."""

import math
from functools import lru_cache

from memhelper.index.analysis import spelling
from memhelper.index.analysis.languages import ENGLISH, LIGHT_VERBS, LOOKALIKES
from memhelper.index.analysis.words import fold, is_stop_word, spellings
from memhelper.index.sqlite.text.documents import FULL_IMPACT, opening_mark
from memhelper.index.sqlite.text.shelf import Shelf
from memhelper.index.sqlite.text.tally import UNIT

_MAX_GUESSES = 8  # for one word
_MAX_KEPT = 10_000
_LIGHT_WEIGHT = 0.2  # below what inject keeps beside a real match
LIGHT_TERMS = frozenset(spellings(verb, ENGLISH)[0] for verb in LIGHT_VERBS)

Spelled = tuple[str, ...]  # a word's terms in each language of the scope
Word = dict[str, int]  # the terms that stand for it, each with what a step of impact scores. An entry's best one counts


@lru_cache(maxsize=_MAX_KEPT)
def spelled(word: str, own: str | None, languages: tuple[str, ...]) -> Spelled:
    """`own` is the question's language. Where that is unknown, "war" or "these" may be meant in another."""
    if is_stop_word(word, own or ENGLISH) and (own or fold(word) not in LOOKALIKES or len(word) < 3):
        return ()
    return tuple(term for each in languages if not is_stop_word(word, each) for term in spellings(word, each))


class Lexicon:
    """Like its shelf, it holds for one state of the index. The shelves `beside` it count towards rarity."""

    def __init__(self, shelf: Shelf, *beside: Shelf) -> None:
        self.shelf, self._beside, self._size = shelf, beside, shelf.size + sum(other.size for other in beside)
        self.title_openers: set[str] = set()  # among the terms that `words` was asked about
        self._kept: dict[tuple[Spelled, float], Word] = {}

    def words(self, asked: list[Spelled], guess: float) -> list[Word]:
        """`guess` is the weight of kindred words and corrections. A word that no entry has comes back empty."""
        if len(self._kept) > _MAX_KEPT:
            self._kept, self.title_openers = {}, set()
        if new := [terms for terms in asked if (terms, guess) not in self._kept]:
            wanted = [term for terms in new for term in terms]
            starts = {term[: 3 + spelling.MIN_KIN] for term in wanted if guess and _is_guessable(term)}
            counts = self.shelf.counts([*wanted, *map(opening_mark, wanted)], starts)
            self.title_openers.update(term for term in wanted if opening_mark(term) in counts)
            self._kept |= {(terms, guess): self._word(terms, counts, guess) for terms in new}
        return [self._kept[terms, guess] for terms in asked]

    def rarity(self, entries: int, weight: float = 1) -> int:
        """BM25's inverse document frequency, for one step of impact."""
        others = max(self._size - entries, 0)
        return math.ceil(weight * math.log(1 + (others + 0.5) / (entries + 0.5)) * UNIT / FULL_IMPACT)

    def _word(self, terms: Spelled, counts: dict[str, int], guess: float) -> Word:
        exact = {term: counts[term] for term in terms if term in counts}
        entries = _entries_with(exact) + sum(_entries_with(other.counts(terms)) for other in self._beside)
        guessed: dict[str, int] = {}
        for term in filter(_is_guessable, terms if guess else ()):
            guessed |= _guesses(self.shelf, term, counts, is_known=bool(exact))
        others = [term for term in guessed if term not in exact]
        word = dict.fromkeys(others, self.rarity(entries + sum(map(guessed.__getitem__, others)), guess))
        weight = 1 if LIGHT_TERMS.isdisjoint(terms) else _LIGHT_WEIGHT
        return word | dict.fromkeys(exact, self.rarity(entries, weight))


def _is_guessable(term: str) -> bool:
    return len(term) >= 3 + spelling.MIN_PREFIX and term[3:].isalpha()


def _guesses(shelf: Shelf, term: str, similar: dict[str, int], is_known: bool) -> dict[str, int]:
    """Kindred terms; for a word that no entry has, also its completions, or else what it may be a typo for."""
    start, stem = term[: 3 + spelling.MIN_KIN], term[3:]
    found = [
        (other, count)
        for other, count in similar.items()
        if other.startswith(start) and (spelling.is_kin(stem, other[3:]) or (not is_known and other.startswith(term)))
    ]
    if not found and not is_known and len(stem) >= spelling.MIN_TYPO:
        found = [each for each in shelf.shaped_like(term).items() if spelling.is_typo(stem, each[0][3:])]
        # A swap in an ending, as in "migraiton", has kept the stemmer from cutting it off.
        found = found or list(shelf.counts(spellings(each, term[:2])[0] for each in spelling.swaps(stem)).items())
    return dict(sorted(found, key=lambda each: -each[1])[:_MAX_GUESSES])


def _entries_with(counts: dict[str, int]) -> int:
    """Two spellings in one language mostly stand in the same entries; two languages never do."""
    return sum({term[:2]: counts[term] for term in sorted(counts, key=counts.__getitem__)}.values())
