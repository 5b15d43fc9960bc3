"""Tells from English word order which words of a prompt or an entry are not its subject."""

import re
from typing import NamedTuple

from memhelper.model.entry import Entry

# A sentence's first word is a verb if an article, a pronoun or a question word follows it.
_ORDER = r"(?im)(?:^|[.!?] |\b(?:please|can you|can we|let's) )(\w+) (?:an?|the|this|these|all|our|my|me|how|why)\b"
_PRACTICE = r"(?i)\bwe (\w+)"
_THE_USER = r"\s*The user(?:'s| \w+(?:s|ed))\b"


class Phrasing(NamedTuple):
    """The verbs of a prompt, as they are spelled."""

    orders: frozenset[str]  # what the agent is to do, as in "please fix the"
    practices: frozenset[str]  # what the project does, as in "how do we handle"


def phrasing_of(prompt: str) -> Phrasing:
    return Phrasing(frozenset(re.findall(_ORDER, prompt)), frozenset(re.findall(_PRACTICE, prompt)))


def is_about_the_person(entry: Entry) -> bool:
    """Whether "the user" stands for the person, as distillation writes it. In their own prompts, they say "I"."""
    return re.match(_THE_USER, entry.body) is not None
