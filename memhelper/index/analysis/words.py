"""Splits text into words, and turns words into terms: stems that carry their language, such as `de:vertrag`.

An entry's words are stemmed in its own language and a query's in each language of the scope, so languages can mix
without one's stems colliding with another's.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from memhelper.index.analysis.compounds import compound_parts
from memhelper.index.analysis.detection import language_of
from memhelper.index.analysis.languages import (
    BASE_FORMS,
    ENGLISH,
    STOP_WORDS,
    language_of_question,
    language_of_word,
)
from memhelper.index.analysis.scripts import (
    LATIN,
    MAX_WORD,
    is_all_letters,
    is_unspaced,
    letters_of,
    normalize,
    script_of,
)
from memhelper.index.analysis.scripts import fold as fold
from memhelper.model.stems import stem_word

_MAX_CACHED_WORDS = 200_000

_WORD_CHARACTER = r"[^\x00-/:-@\[-^`{-\x7f]"  # `normalize` leaves no others outside ASCII, and \w would miss the marks
_WORD = rf"(?:\.(?=[Nn][Ee][Tt]\b))?{_WORD_CHARACTER}+(?:\+\+(?![^\W\d])|(?<=\b[A-Za-z])#(?![^\W\d]))?"
_CLITIC = r"'(?<=\w')(?:[sdm]|ll|re|ve)\b"
_PUNCTUATION = bytes(code for code in range(128) if not re.match(r"\w", chr(code)))
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_NEGATION = r"(?i)\b[a-z]{2,6}n't\b"
_PART = r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\WA-Z\d_]+|[A-Z]|\d+"
_COMPOUND = r"(?<![\w./-])([^\W\d_]++)[./-]([^\W_]++)(?![./-]?\w)"
_NAMES = frozenset(("IT", "US", "WHO", "Will"))  # no stop words when they are spelled so
_WILL_AS_VERB = r"\bWill (?=(?:I|you|we|he|she|it|they|the|this|that|there|my|our|an?|be|do)\b)"

# Their stemmers cut "fietsen" to "fiets", but "fiets" to "fiet", so a word is its own term too.
_CUT_BASE_FORMS = frozenset(("hu", "nl", "tr"))

_HEBREW_ABBREVIATION = "(?<=[א-ת])[\"'](?=[א-ת])"
_HEBREW_PREFIXES = "ו?(?:כ?ש)?(?:מה|[בכלמה])?"  # and, that, and a preposition or the article
_MIN_HEBREW_WORD = 3
_TONES = "\u0300\u0301\u0303\u0309\u0323"

# Chinese and Japanese stop words, which no spaces set apart.
_FILLERS = (
    "[我你][们們的]|[叫是为為](?=什)|多[大少]|[几幾][岁歲]|在?哪[里裡儿兒]|是?[谁誰]|"
    "什么|什麼|怎么|怎麼|[了吗嗎呢吧]|(?<!目)的|(?<![\u3041-\u3096])[はがをにのでとへもかや](?![\u3041-\u3096])"
    "|[はがをにのでと]?(?:です|でした|し?ます|し?ました|する|して)か?"
)


def split_words(text: str) -> list[str]:
    """Return the words as they are spelled. Unspaced scripts come as overlapping pairs of characters."""
    if not text.isascii():
        text = re.sub(_HEBREW_ABBREVIATION, "", normalize(text))
    if "n't" in text:
        text = re.sub(_NEGATION, "not", text)
    if "'" in text:
        text = re.sub(_CLITIC, "", text)
    if "Will " in text:
        text = re.sub(_WILL_AS_VERB, "will ", text)
    if text.isascii() and "#" not in text and "++" not in text and ".net" not in text.lower():
        return text.encode().translate(_PUNCTUATION_TO_SPACES).decode().split()  # as below, but five times as quick
    if text.isascii() or not any(map(is_unspaced, set(text))):
        return re.findall(_WORD, text)
    return [piece for word in re.findall(_WORD, re.sub(_FILLERS, " ", text)) for piece in _split_unspaced(word)]


def _split_unspaced(text: str) -> Iterator[str]:
    """Yield each pair of neighbouring letters in an unspaced script, and what stands between those scripts whole."""
    for script, group in groupby(letters_of(text), key=lambda letter: is_unspaced(letter) and script_of(letter)):
        letters = list(group)
        if script and len(letters) > 1:
            yield from map("".join, pairwise(letters))
        else:
            yield "".join(letters)


def joined_words(text: str) -> list[str]:
    """Return the words in two parts, such as e-mail, Next.js or CI/CD, as they are also written: in one."""
    if not re.search(r"[./-]\w", text):  # far quicker than the search itself
        return []
    return [(first + second).lower() for first, second in re.findall(_COMPOUND, text) if not is_unspaced(first)]


def is_stop_word(word: str, language: str) -> bool:
    folded = fold(word)
    if not folded:
        return True
    own_language = language_of_word(folded, language)
    return own_language is not None and folded in STOP_WORDS[own_language] and word not in _NAMES


def parts_of(word: str) -> list[str]:
    """Return the words inside an identifier such as `refreshAccessToken` or `max_tokens`."""
    if word.endswith("++") and len(word) > 3:
        return [word[:-2]]
    if 2 < len(word) < 7 and word[-1] == "s" and word[:-1].isupper():
        return [word[:-1]]  # PRs
    if (word.isalpha() and (word[1:].islower() or word.isupper())) or len(word) > MAX_WORD:
        return []
    # Hashes and other runs of letters and digits have no parts.
    if "_" not in word and not re.search(r"[a-z]{2}[A-Z]|[A-Za-z][A-Z][a-z]{2}|^[A-Za-z]{3,}\d{1,4}$", word):
        return []
    return [part for part in re.findall(_PART, word) if len(part) > 1]


def spellings(word: str, language: str) -> tuple[str, ...]:
    """Return the word's term in a text of this language, and then those of other ways to write or read it."""
    folded = fold(word)
    own_language = language_of_word(folded, language)
    if own_language is None or not is_all_letters(folded):
        return (f"{language}:{folded}",)
    return tuple(f"{language}:{stem}" for stem in dict.fromkeys(_stems(word, own_language)))


def _stems(word: str, language: str) -> list[str]:
    folded = fold(word)
    if language == "he":
        return _without_hebrew_prefixes(folded)
    if language == "vi":
        return [_with_tone_last(word)]
    if language == ENGLISH:
        folded = BASE_FORMS.get(folded, folded)
    stems = [fold(stem_word(folded, language)) or folded]
    # Stemmers need the accents that people often leave out, so an accented word is stemmed both ways.
    if not word.isascii():
        stems.insert(0, fold(stem_word(_lower(word[:MAX_WORD], language), language)) or folded)
    if language in _CUT_BASE_FORMS:
        stems.append(folded)
    if language == "de" and re.search("(?<![aeq])ue|ae|oe", stems[0]):
        stems.append(re.sub("(?<![aeq])([aou])e", r"\1", stems[0]))
    return stems


def _lower(word: str, language: str) -> str:
    if language == "tr":
        word = word.replace("I", "ı")
    return word.replace("İ", "i").casefold()


def _with_tone_last(word: str) -> str:
    """Return a Vietnamese word with its accents, which tell words apart, wherever its writer has put the tone."""
    letters = unicodedata.normalize("NFD", word[:MAX_WORD].casefold().replace("_", ""))
    return "".join(sorted(letters, key=lambda character: character in _TONES))


def _without_hebrew_prefixes(word: str) -> list[str]:
    """Return the word, and what is left after each start that may be particles. Only a dictionary could tell."""
    starts = range(len(word) - _MIN_HEBREW_WORD + 1)
    return [word, *(word[start:] for start in starts if re.fullmatch(_HEBREW_PREFIXES, word[:start]))]


class TermCache(dict[str, str]):
    """Maps a word to its own term in one language and those of an identifier's parts, each with a space after it.

    A stop word has none.
    """

    def __init__(self, language: str) -> None:
        self._language = language
        self._further: dict[str, list[str]] = {}  # the other terms that find a word

    def text(self, words: Iterable[str]) -> str:
        """Return the words' terms in order.

        Their further terms come last, so that neighbours stay side by side, and once each, so that they add little
        to the text's length.
        """
        if len(self) > _MAX_CACHED_WORDS:
            self.clear()
            self._further.clear()
        words = list(words)
        text = "".join([self[word] for word in words])
        if self._further:
            further = dict.fromkeys(term for word in words if word in self._further for term in self._further[word])
            text += "".join(f"{term} " for term in further)
        return text

    def __missing__(self, word: str) -> str:
        spelled = self._spell([word, *parts_of(word)])
        own = dict.fromkeys(terms[0] for terms in spelled)
        self[word] = "".join(f"{term} " for term in own)
        if own:
            spelled += self._spell(_words_within(word, self._language))
        further = [term for terms in spelled for term in terms if term not in own]
        if further:
            self._further[word] = further
        return self[word]

    def _spell(self, words: Iterable[str]) -> list[tuple[str, ...]]:
        return [spellings(word, self._language) for word in words if not is_stop_word(word, self._language)]


def _words_within(word: str, language: str) -> Sequence[str]:
    """Return the words that find this one, though it does not find them."""
    if is_unspaced(word):
        return letters_of(word)
    if language == "vi":
        return [fold(word)]
    return compound_parts(word[:MAX_WORD], language)


def terms(text: str, taken_from: str = "") -> list[str]:
    """Return the words that carry a text's meaning, in the form in which they are compared.

    Words that were `taken_from` a longer text are read in its language.
    """
    words = split_words(text)
    language = language_of(split_words(taken_from) or words)
    return [spellings(word, language)[0].partition(":")[2] for word in words if not is_stop_word(word, language)]


def is_english(text: str) -> bool:
    """Take a text for English unless its script or its stop words speak for another language."""
    words = split_words(text)
    is_latin = 2 * sum(script_of(word) == LATIN for word in words) >= len(words)
    return is_latin and language_of_question(words) in (None, ENGLISH)
