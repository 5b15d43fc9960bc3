"""Lists the languages, with their scripts, stop words and irregular forms."""

from collections.abc import Collection, Iterable
from pathlib import Path

from memhelper.index.analysis.scripts import LATIN, fold, script_of

ENGLISH = "en"

# Snowball stems all of these but Hebrew and Vietnamese. The first of a script is its default.
LANGUAGES_BY_SCRIPT = {
    LATIN: "en ca cs da de eo es et eu fi fr ga hu id it lt nl no pl pt ro sr st sv tr vi".split(),
    "ARABIC": ["ar", "fa"],
    "ARMENIAN": ["hy"],
    "CYRILLIC": ["ru", "sr"],
    "DEVANAGARI": ["hi", "ne"],
    "GREEK": ["el"],
    "HEBREW": ["he", "yi"],
    "TAMIL": ["ta"],
}

QUESTION_WORDS = frozenset("how what when where which who why".split())


def _read_lists(name: str) -> dict[str, frozenset[str]]:
    """Read a data file in which each list starts with its name and a colon."""
    lists: dict[str, list[str]] = {}
    for line in (Path(__file__).with_name("data") / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        key, colon, words = line.rpartition(":")
        if colon:
            current = lists.setdefault(key, [])
        if words:
            current += words.split()
    return {key: frozenset(words) for key, words in lists.items()}


STOP_WORDS = _read_lists("stop_words.txt")
ANY_STOP_WORD = frozenset[str]().union(*STOP_WORDS.values())
ALPHABETS = _read_lists("alphabets.txt")
BASE_FORMS = {form: base for base, forms in _read_lists("irregular_forms.txt").items() for form in forms}


def language_of_word(word: str, language: str) -> str | None:
    """Return the language of a word that stands in a text of the given one. None means that its script has none here.

    A word in another script has that script's default, as an English term has in a Russian note.
    """
    languages = LANGUAGES_BY_SCRIPT.get(script_of(word))
    if languages is None:
        return None
    if language in languages:
        return language
    return languages[0]


def language_of_question(typed: Collection[str], among: Iterable[str] = STOP_WORDS) -> str | None:
    """Return the language, English or one of those given, that has most of its stop words among these words.

    A question is too short, and its time too scarce, for more than that. None means that the words do not tell.
    """
    words = set(map(fold, typed))
    counts = {language: len(STOP_WORDS[language] & words) for language in (ENGLISH, *among)}
    # Without their accents, Vietnamese "thể" and Romanian "în" would pass for English.
    counts[ENGLISH] = len(STOP_WORDS[ENGLISH] & {fold(word) for word in typed if word.isascii()})
    language = max(counts, key=lambda language: counts[language])
    # A foreign stop word may be what is asked for, as SES, Uber or van. So may any word that stands alone.
    if language == ENGLISH:
        is_told = counts[language] > 0 and len(words) > 1
    else:
        is_told = 1 < counts[language] < len(words)
    return language if is_told else None
