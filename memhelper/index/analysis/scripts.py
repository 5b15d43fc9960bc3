"""Knows what Unicode says of a character: its script, whether it is part of a word, and its plain form."""

import re
import unicodedata
from functools import cache, lru_cache

LATIN = "LATIN"
MAX_WORD = 64

# These put no spaces between words or, as Hangul, join particles to them. Tibetan marks the end of each syllable.
_UNSPACED = frozenset("CJK HIRAGANA KATAKANA HANGUL BOPOMOFO YI THAI LAO KHMER MYANMAR TAI JAVANESE BALINESE".split())
_SAME_SCRIPT = {"IDEOGRAPHIC": "CJK", "KATAKANA-HIRAGANA": "KATAKANA", "NEW": "TAI"}

# Writers put these in or leave them out: accents, Hebrew and Arabic vowels, the Arabic stretching stroke, the
# Devanagari dot, Armenian stress and question marks, and selectors of a glyph.
_OPTIONAL_MARKS = (
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u05f3\u05f4\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u06d6-\u06ed\u093c\u055b\u055c\u055e\u180b-\u180d\u20e3\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_ZERO_WIDTH_SPACE = "\u200b"

# The letters that Unicode does not take apart, and those that Arabic and Persian keyboards write differently.
_PLAIN_LETTERS = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
    | {"ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه", "ە": "ه"}
    | {"װ": "וו", "ױ": "וי", "ײ": "יי", "ँ": "ं"}
)


class _WordCharacters(dict[int, str]):
    """A table for `str.translate` that keeps ASCII and the parts of words, and turns the rest into spaces."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character.isascii():
            self[code] = character
        elif re.match(_OPTIONAL_MARKS, character) or (category == "Cf" and character != _ZERO_WIDTH_SPACE):
            self[code] = ""
        elif category == "Nd":
            self[code] = str(unicodedata.digit(character))
        elif category[0] in "LMN":
            self[code] = character
        else:
            self[code] = " "
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def normalize(text: str) -> str:
    """Return the text with ASCII digits and apostrophes, and with nothing else outside ASCII but letters and marks."""
    text = text.replace("´", "'").replace("’", "'").replace("™", " ")
    return unicodedata.normalize("NFKC", text).translate(_WORD_CHARACTERS)


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    """Return the word without case, accents or underscores."""
    word = word[:MAX_WORD].casefold().replace("_", "")
    if word.isascii() or is_unspaced(word):
        return word
    unmarked = re.sub(_OPTIONAL_MARKS, "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", unmarked).translate(_PLAIN_LETTERS)


def script_of(word: str) -> str:
    """Return Unicode's name for the script in which the word starts."""
    return _script_of_character(word[:1])


@cache
def _script_of_character(character: str) -> str:
    if character.isascii():
        return LATIN
    script = unicodedata.name(character, "CJK").partition(" ")[0]  # most letters newer than Python's tables are Han
    return _SAME_SCRIPT.get(script, script)


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script that puts no spaces between words."""
    return script_of(word) in _UNSPACED


def letters_of(word: str) -> list[str]:
    """Return the word's letters, each with the marks that stand on it."""
    letters: list[str] = []
    for character in word:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def is_all_letters(word: str) -> bool:
    """Like `str.isalpha`, but a letter may carry marks, as the vowels of Indic scripts are."""
    return word.isalpha() or (not word.isascii() and all(letter[0].isalpha() for letter in letters_of(word)))
