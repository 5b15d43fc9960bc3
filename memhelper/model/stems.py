"""Cuts a word to its stem, with the Snowball algorithms."""

import sys

if sys.version_info < (3, 15):
    from Stemmer import Stemmer

    def stem_word(word: str, language: str) -> str:
        stemmer = Stemmer(language, 0)  # a stemmer must not be shared between threads
        return str(stemmer.stemWord(word))

else:
    # PyStemmer has no wheel for this Python. These are the same algorithms in pure Python.
    from snowballstemmer import stemmer

    def stem_word(word: str, language: str) -> str:
        return str(stemmer(language).stemWord(word))
