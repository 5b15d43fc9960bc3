"""Turns the code that an edit adds into a context that memories can be matched against."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memhelper.index.analysis.query import both_ends
from memhelper.index.analysis.words import joined_words, parts_of, split_words
from memhelper.recall.topic import MAX_CHARACTERS

_IMPORT_WEIGHT = 2.0
_CALL_WEIGHT = 1.5
_PATH_WEIGHT = 0.4

_IMPORT = r"(?m)^[ \t]*(?:import|from|use|using|require|#include)\b.*|\b(?:require|import)\(.*"
_CALL = r"(?<![\w.])[\w.]++(?=\()"
# The stop words of code. English has few of them, so they would pass for telling words.
_KEYWORD = (
    r"\b(?:import|include|require|use|using|export|def|fn|func|function|class|const|let|return|self|else|elif"
    r"|nil|null|None|[Tt]rue|[Ff]alse)\b"
)


class CodeContext(NamedTuple):
    text: str
    emphasis: dict[str, float]  # for the words that count more or less than a name


def context_of(added: str, paths: Sequence[str]) -> CodeContext:
    """Describe added code by its imports, calls and names, and by its files' paths within the project."""
    added = both_ends(added, MAX_CHARACTERS)
    code = re.sub(_KEYWORD, " ", added)
    place = re.sub(r"[/\\.]", " ", " ".join(paths))
    emphasis = dict.fromkeys(_words([place]) - _words([code]), _PATH_WEIGHT)
    emphasis |= dict.fromkeys(_words(re.findall(_CALL, added)), _CALL_WEIGHT)
    emphasis |= dict.fromkeys(_words(re.findall(_IMPORT, added)), _IMPORT_WEIGHT)
    return CodeContext(f"{code}\n{place}", emphasis)


def _words(pieces: list[str]) -> set[str]:
    text = " ".join(pieces)
    whole = split_words(text)
    return {*whole, *joined_words(text), *(part for word in whole for part in parts_of(word))}
