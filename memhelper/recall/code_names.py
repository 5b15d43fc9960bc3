"""Finds the entries that name a module or a call of added code, letter for letter.

Stems cannot tell the module `requests` from "a request", or `save()` from "saves time". Spelling can.
"""

import re
from collections import Counter
from collections.abc import Sequence

from memhelper.model.entry import Entry

RULE_KINDS = ("convention", "gotcha")

_MODULE_EVIDENCE = 5
_CALL_EVIDENCE = 2
DECISIVE = _MODULE_EVIDENCE / 2  # a module that only one or two rules name

# A word, a dotted path or a file's path. It is taken whole, so that "views.py" does not name `views`.
_NAME = r"\w++(?:[./-]\w++)*+\(?"
_CODE_SHAPE = r"[._]|[a-z][A-Z]"


def spelled_in(entry: Entry) -> set[str]:
    """Return the entry's words and paths as they are spelled. One that is called keeps its opening parenthesis."""
    return set(re.findall(_NAME, f"{entry.description} {entry.body}"))


def evidence_of_names(rules: Sequence[Entry], modules: set[str], calls: set[str]) -> dict[str, float]:
    """Return, by the path of each rule, what its strongest name says. Rules that share a name share its evidence."""
    named = {rule.path: _names_in(rule, modules, calls) for rule in rules}
    rule_counts = Counter(name for names in named.values() for name in names)
    return {
        path: max((evidence / rule_counts[name] for name, evidence in names.items()), default=0)
        for path, names in named.items()
    }


def _names_in(rule: Entry, modules: set[str], calls: set[str]) -> dict[str, float]:
    names: dict[str, float] = {}
    for spelled in spelled_in(rule):
        name = spelled.removesuffix("(")
        if name in modules:
            names[name] = _MODULE_EVIDENCE
        elif name in calls and (name != spelled or re.search(_CODE_SHAPE, name)):
            names[name] = _CALL_EVIDENCE
    return names
