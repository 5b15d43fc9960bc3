"""Reads the word lists of the `wordfreq` package.

Importing that package takes longer than a prompt hook may, so its documented data files are read directly.
"""

import gzip
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import msgspec

_LIST_NAMES = {"no": "nb", "sr": "sh"}  # where wordfreq's code for a language is not ours


class Band(NamedTuple):
    """The words that have one frequency, in sorted order."""

    frequency: float
    words: list[str]


def read_bands(language: str) -> list[Band]:
    """Return a language's words, the commonest first, or nothing if it has no list."""
    package = find_spec("wordfreq")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("memhelper needs the wordfreq package: run `pip install wordfreq`", name="wordfreq")
    path = Path(package.origin).with_name("data") / f"small_{_LIST_NAMES.get(language, language)}.msgpack.gz"
    if not path.exists():
        return []
    # After the header, the frequency falls by a centibel from each list of words to the next.
    _header, *bands = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))
    return [Band(10 ** (-centibels / 100), words) for centibels, words in enumerate(bands) if words]
