"""Splits text into words, and turns words into terms: stems that carry their language, such as `de:vertrag`.

An entry's words are stemmed in its own language and a query's in each language of the scope, so languages can mix
without one's stems colliding with another's.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from Stemmer import Stemmer

from memhelper.index.analysis.languages import BASE_FORMS, ENGLISH, STOP_WORDS, language_of, language_of_question

MAX_WORD = 64
_MAX_CACHED_WORDS = 200_000

# Indic vowel signs are no letters to `re`.
_WORD = r"((?:\.(?=[Nn][Ee][Tt]\b))?[\w\u0900-\u0963\u0966-\u0dff]+(?:\+\+(?![^\W\d])|(?<=\b[A-Za-z])#(?![^\W\d]))?)"
_CLITIC = r"'(?<=\w')(?:[sdm]|ll|re|ve)\b"
_PUNCTUATION = bytes(code for code in range(128) if not re.match(r"\w", chr(code)))
_PUNCTUATION_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_NEGATION = r"(?i)\b[a-z]{2,6}n't\b"
_PART = r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\WA-Z\d_]+|[A-Z]|\d+"
_COMPOUND = r"(?<![\w./-])([^\W\d_]++)[./-]([^\W_]++)(?![./-]?\w)"
_MARKS = "[\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u200c\u200d\ufe0f]"
_PLAIN_LETTERS = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_NAMES = frozenset(("IT", "US", "WHO", "Will"))  # no stop words when they are spelled so
_WILL_AS_VERB = r"\bWill (?=(?:I|you|we|he|she|it|they|the|this|that|there|my|our|an?|be|do)\b)"

# Scripts that put no spaces between words, or join particles to them: Han, hiragana, katakana, Hangul, Thai.
_SCRIPTS = (
    "\u3005\u3400-\u9fff\U00020000-\U0003134f",
    "\u3041-\u3096",
    "\u30a1-\u30fa\u30fc",
    "가-힣",
    "\u0e01-\u0e4e",
)
_UNSPACED = "|".join(f"[{script}]+" for script in _SCRIPTS)
_FILLERS = (
    "[我你][们們的]|[叫是为為](?=什)|多[大少]|[几幾][岁歲]|在?哪[里裡儿兒]|是?[谁誰]|"
    "什么|什麼|怎么|怎麼|[了吗嗎呢吧]|(?<!目)的|(?<![\u3041-\u3096])[はがをにのでとへもかや](?![\u3041-\u3096])"
    "|[はがをにのでと]?(?:です|でした|し?ます|し?ました|する|して)か?"
)


def split_words(text: str) -> list[str]:
    """Return the words as they are spelled. Unspaced scripts come as overlapping pairs of characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("´", "'").replace("™", " ")).replace("’", "'")
    if "n't" in text:
        text = re.sub(_NEGATION, "not", text)
    if "'" in text:
        text = re.sub(_CLITIC, "", text)
    if "Will " in text:
        text = re.sub(_WILL_AS_VERB, "will ", text)
    if text.isascii() and "#" not in text and "++" not in text and ".net" not in text.lower():
        return text.encode().translate(_PUNCTUATION_TO_SPACES).decode().split()  # as below, but five times as quick
    text = re.sub(_MARKS, "", text)
    if not any(map(is_unspaced, set(text))):
        return re.findall(_WORD, text)
    words: list[str] = []
    for run in re.split(f"({_UNSPACED})", re.sub(_FILLERS, " ", text)):
        if not re.fullmatch(_UNSPACED, run):
            words += re.findall(_WORD, run)
        elif len(run) == 1:
            words.append(run)
        else:
            words += [run[at : at + 2] for at in range(len(run) - 1)]
    return words


def joined_words(text: str) -> list[str]:
    """Return the words in two parts, such as e-mail, Next.js or CI/CD, as they are also written: in one."""
    return [(first + second).lower() for first, second in re.findall(_COMPOUND, text) if not is_unspaced(first)]


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script that puts no spaces between words."""
    return "\u3005" <= word < "\ud7a4" or "\u0e01" <= word < "\u0e4f" or word >= "\U00020000"


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    """Return the word without case, accents or underscores."""
    word = word[:MAX_WORD].casefold().replace("_", "")
    if word.isascii() or is_unspaced(word):
        return word
    unmarked = re.sub(_MARKS, "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", unmarked).translate(_PLAIN_LETTERS)


def is_stop_word(word: str, language: str) -> bool:
    folded = fold(word)
    return not folded or (folded in STOP_WORDS[_language_for(folded, language)] and word not in _NAMES)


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
    """Return the word's term. An accented word may have a second, since stemmers need accents that people leave out."""
    folded = fold(word)
    if not folded.isalpha() or is_unspaced(folded):
        return (f"{language}:{folded}",)
    stem = Stemmer(_language_for(folded, language), 0).stemWord  # a stemmer must not be shared between threads
    if language == ENGLISH:
        folded = BASE_FORMS.get(folded, folded)
    stems = [stem(folded)]
    if not word.isascii():
        stems.insert(0, fold(stem(word[:MAX_WORD].casefold())))
    if language == "de" and re.search("(?<![aeq])ue|ae|oe", stems[0]):
        stems.append(re.sub("(?<![aeq])([aou])e", r"\1", stems[0]))
    return tuple(f"{language}:{each}" for each in dict.fromkeys(stems))


class TermCache(dict[str, str]):
    """Maps a word to its terms in one language, each with a space after it. A stop word has none."""

    def __init__(self, language: str) -> None:
        self._language = language

    def text(self, words: Iterable[str]) -> str:
        """Return the terms of all these words, in order."""
        return "".join([self[word] for word in words])

    def __missing__(self, word: str) -> str:
        if len(self) > _MAX_CACHED_WORDS:
            self.clear()
        is_pair = is_unspaced(word) and len(word) == 2
        parts = list(word) if is_pair else parts_of(word)
        terms: list[str] = []
        for each in (word, *parts):
            if not is_stop_word(each, self._language):
                terms += spellings(each, self._language)
        self[word] = "".join(f"{term} " for term in dict.fromkeys(terms))
        return self[word]


def terms(text: str) -> list[str]:
    """Return the words that carry a text's meaning, in the form in which they are compared."""
    words = split_words(text)
    language = language_of(text, set(map(fold, words)))
    return [spellings(word, language)[0].partition(":")[2] for word in words if not is_stop_word(word, language)]


def is_english(text: str) -> bool:
    """Take a text for English unless its script or its stop words speak for another language."""
    words = split_words(text)
    is_latin = 2 * sum(word < "\u0370" for word in words) >= len(words)
    return is_latin and language_of_question(set(map(fold, words))) in (None, ENGLISH)


def _language_for(word: str, language: str) -> str:
    """A Cyrillic word is Russian, whatever the language of the text around it."""
    if "а" <= word < "ѐ":
        return "ru"
    return language
