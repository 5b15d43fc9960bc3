"""Detects a text's language, as the one in which its words are most likely.

A wrong guess costs little. A query is stemmed in every language that its scope has, so exact words always match.
"""

import math
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from memhelper.index.analysis.languages import ALPHABETS, ENGLISH, LANGUAGES_BY_SCRIPT, STOP_WORDS
from memhelper.index.analysis.scripts import LATIN, fold, is_all_letters, script_of
from memhelper.index.analysis.word_lists import read_bands

_SAMPLE = 120  # words, spread evenly over the text
_RARE = 4e-6  # a word of this frequency or less is no evidence for a language
_ALPHABET_FREQUENCY = 1e-4  # the words that are this common show which letters a language uses

# Evidence is the logarithm of a ratio of likelihoods.
_HEAD_START = 3.0  # of a script's default language
_ASCII_EVIDENCE = 2.0
_ONLY_ENGLISH_EVIDENCE = 4.0
_STOP_WORD_EVIDENCE = 8.0
_UNKNOWN_WORD_EVIDENCE = 2.0
_FOREIGN_LETTER_EVIDENCE = -4.0
_COMMON_WORD_EVIDENCE = 1.0
_NAME_WEIGHT = 0.5

_ONLY_ENGLISH = STOP_WORDS[ENGLISH].difference(*(words for code, words in STOP_WORDS.items() if code != ENGLISH))
_ENGLISH_SHARE = 1 / 8  # a text is English if this share of its words are stop words of no other language


class _Profile(NamedTuple):
    """What speaks for a language in one script."""

    evidence: dict[str, float]  # by word; empty if the language has no word list
    alphabet: frozenset[str]  # empty if it is not known


def language_of(words: list[str]) -> str:
    """Return the language of a text with these words. It is English if nothing speaks for another."""
    sample = words[:: len(words) // _SAMPLE + 1]
    if sum(map(_ONLY_ENGLISH.__contains__, sample)) >= _ENGLISH_SHARE * len(sample):
        return ENGLISH

    plain_words = list(filter(_is_plain_word, dict.fromkeys(sample)))
    scripts = Counter(map(script_of, plain_words))
    script = max(scripts, key=lambda script: scripts[script], default=LATIN)
    plain_words = [word for word in plain_words if script_of(word) == script]
    default, *others = LANGUAGES_BY_SCRIPT.get(script, [ENGLISH])
    if not others or (script == LATIN and _are_common_in_english(plain_words)):
        return default
    return _likeliest(plain_words, script)


def _is_plain_word(word: str) -> bool:
    """Whether it is no number, identifier, acronym or variable's letter. Those are the same in every language."""
    if word.isascii():
        return word.isalpha() and word[1:].islower()
    return is_all_letters(word)


def _are_common_in_english(words: list[str]) -> bool:
    """Whether most words are. This spares a store of English notes the reading of every other language's list."""
    evidence = _profile(ENGLISH, LATIN).evidence
    common = sum(evidence.get(word.lower(), 0) >= _COMMON_WORD_EVIDENCE for word in words)
    return 4 * common >= 3 * len(words)


def _likeliest(words: list[str], script: str) -> str:
    languages = LANGUAGES_BY_SCRIPT[script]
    by_language = zip(*(_evidence_of_word(word, script) for word in words), strict=True)
    totals = dict(zip(languages, map(math.fsum, by_language), strict=True))
    totals[languages[0]] += _HEAD_START
    if script == LATIN:
        # Any code or command looks a little like some language.
        if all(word.isascii() for word in words if word.islower()):
            totals[ENGLISH] += _ASCII_EVIDENCE
        totals[ENGLISH] += _ONLY_ENGLISH_EVIDENCE * len(_ONLY_ENGLISH.intersection(words))

    # Unknown words may be jargon, so they alone must not elect a language that has no word list.
    folded = set(map(fold, words))
    possible = [each for each in languages if _profile(each, script).evidence or STOP_WORDS[each] & folded]
    return max(possible, key=lambda language: totals[language])


@lru_cache(maxsize=10_000)
def _evidence_of_word(word: str, script: str) -> list[float]:
    """Return how much the word speaks for each language of the script."""
    lowered = word.replace("İ", "i").casefold()
    profiles = {language: _profile(language, script) for language in LANGUAGES_BY_SCRIPT[script]}
    is_unknown = not any(lowered in profile.evidence for profile in profiles.values())
    evidence = [_evidence(lowered, is_unknown, language, profile) for language, profile in profiles.items()]
    if word[0].isupper():  # it may be a name, which keeps its letters in every language
        return [_NAME_WEIGHT * max(each, 0) for each in evidence]
    return evidence


def _evidence(word: str, is_unknown: bool, language: str, profile: _Profile) -> float:
    if word in profile.evidence:
        return profile.evidence[word]
    if profile.alphabet and not profile.alphabet.issuperset(word):
        return 0 if word.isascii() else _FOREIGN_LETTER_EVIDENCE  # every language borrows English terms
    if profile.evidence:
        return 0
    # Without a word list a language is told by its stop words, and by words that no other language has.
    if fold(word) in STOP_WORDS[language]:
        return _STOP_WORD_EVIDENCE
    return _UNKNOWN_WORD_EVIDENCE if is_unknown else 0


@cache
def _profile(language: str, script: str) -> _Profile:
    bands = read_bands(language)
    if not bands or script_of(bands[0].words[0]) != script:
        return _Profile({}, ALPHABETS.get(language, frozenset()))
    evidence: dict[str, float] = {}
    alphabet: set[str] = set()
    for frequency, words in bands:
        if frequency > _RARE:
            evidence.update(dict.fromkeys(words, math.log(frequency / _RARE)))
        if frequency > _ALPHABET_FREQUENCY:
            alphabet.update(*words)
    return _Profile(evidence, frozenset(alphabet))
