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
_MAX_DOTTED = 4

_IMPORT = r"(?m)^[ \t]*(?:import|from|use|using|require|#include)\b.*|\b(?:require|import)\(.*"
_CALL = r"(?<![\w.])[\w.]++(?=\()"
# What an import statement takes from: `import a.b, c`, `from a import`, `use a::b`, or a quoted name.
_BARE_MODULES = r"^[ \t]*(?:import|from|use|using)[ \t]+(\w[\w.]*+(?:, *[\w.]++)*+)(?![ \t,]*(?:from\b|[{*]))"
_QUOTED_MODULE = r"""["'<](?:node:)?(\w[\w./-]*)["'>]"""
_IMPORT_BLOCK = r"(?m)^import \([^()]*\)"
# The stop words of code. English has few of them, so they would pass for telling words.
_KEYWORD = (
    r"\b(?:import|include|require|use|using|export|def|fn|func|function|class|const|let|return|self|else|elif"
    r"|nil|null|None|[Tt]rue|[Ff]alse)\b"
)


class CodeContext(NamedTuple):
    text: str
    emphasis: dict[str, float]  # for the words that count more or less than a name
    modules: set[str]  # that the code imports or calls into
    calls: set[str]  # each as its dotted path, and as each shorter end of that


def context_of(added: str, paths: Sequence[str], whole: str) -> CodeContext:
    """Describe added code by its imports, calls and names, and by its files' paths within the project.

    `whole` is the text of the files, whose imports tell which of the called names are modules.
    """
    added = both_ends(added, MAX_CHARACTERS)
    code = re.sub(_KEYWORD, " ", added)
    place = re.sub(r"[/\\.]", " ", " ".join(paths))
    emphasis = dict.fromkeys(_words([place]) - _words([code]), _PATH_WEIGHT)
    calls = re.findall(_CALL, added)
    emphasis |= dict.fromkeys(_words(calls), _CALL_WEIGHT)
    emphasis |= dict.fromkeys(_words(re.findall(_IMPORT, added)), _IMPORT_WEIGHT)
    receivers = {call.partition(".")[0] for call in calls}
    modules = _modules(added) | (receivers & _modules(whole[:MAX_CHARACTERS]))
    ends = {end for call in calls for end in _ends(call)}
    return CodeContext(f"{code}\n{place}", emphasis, modules, ends)


def _modules(code: str) -> set[str]:
    """Return the modules that the code imports, and the package at the top of each."""
    modules = set()
    for statement in re.findall(_IMPORT, code) + re.findall(_IMPORT_BLOCK, code):
        modules.update(re.findall(_QUOTED_MODULE, statement))
        for listed in re.findall(_BARE_MODULES, statement):
            modules.update(listed.replace(",", " ").split())
    return modules | {module.partition(".")[0] for module in modules}


def _ends(call: str) -> list[str]:
    """Return "a.b.c", "b.c" and "c" for the first of them."""
    names = [name for name in call.split(".") if name][-_MAX_DOTTED:]
    return [".".join(names[start:]) for start in range(len(names))]


def _words(pieces: list[str]) -> set[str]:
    text = " ".join(pieces)
    whole = split_words(text)
    return {*whole, *joined_words(text), *(part for word in whole for part in parts_of(word))}
