"""Cuts a word to its stem, with the Snowball algorithms."""

import sys

# snowballstemmer knows an algorithm only by its name, and not by the language's code.
_ALGORITHMS = {
    "ar": "arabic",
    "ca": "catalan",
    "cs": "czech",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "eo": "esperanto",
    "es": "spanish",
    "et": "estonian",
    "eu": "basque",
    "fa": "persian",
    "fi": "finnish",
    "fr": "french",
    "ga": "irish",
    "hi": "hindi",
    "hu": "hungarian",
    "hy": "armenian",
    "id": "indonesian",
    "it": "italian",
    "lt": "lithuanian",
    "ne": "nepali",
    "nl": "dutch",
    "no": "norwegian",
    "pl": "polish",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sr": "serbian",
    "st": "sesotho",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
    "yi": "yiddish",
}

if sys.version_info < (3, 15):
    from Stemmer import Stemmer

    def stem_word(word: str, language: str) -> str:
        stemmer = Stemmer(language, 0)  # a stemmer must not be shared between threads
        return str(stemmer.stemWord(word))

else:
    # PyStemmer has no wheel for this Python. These are the same algorithms in pure Python.
    from snowballstemmer import stemmer

    def stem_word(word: str, language: str) -> str:
        return str(stemmer(_ALGORITHMS[language]).stemWord(word))
