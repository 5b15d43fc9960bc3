"""Knows the English words that name no topic, however few entries have them."""

from memhelper.index.analysis.languages import ENGLISH
from memhelper.index.analysis.words import spellings

# These are rare enough in a small store to pass for a topic, so every search gives them less weight.
_LIGHT_VERBS = "come get give go keep let make need put run take try use want"

# A shared word of this kind does not show that an entry is about a prompt.
_EVERYDAY_WORDS = """never always ever still already yet often sometimes maybe really actually probably instead anyway
    else even almost enough quite rather back away around later earlier soon today tonight tomorrow yesterday
    nothing anything everything someone anyone everyone nobody one two first second last every another whole rest
    mind see say ask think know mean guess seem happen find leave start begin finish end call work look like help
    show tell check move turn hold carry forget ignore skip retry repeat redo undo explain understand change fix add
    write read open close thing way time day moment bit lot kind part point idea stuff case user people problem
    issue wrong bad better best new old big small long short shorter longer bigger smaller little less able sorry
    well"""

# This is how people talk to an agent, whatever the topic. It is left out of a prompt before the search.
_SMALL_TALK = """ok okay yes yeah yep no nope sure please thanks thank thx hi hello hey great good nice perfect fine
    cool right go ahead continue proceed next again done stop wait try let lets look looks sounds works like want
    need help tell show make fix add change write update use get now just also thing things something"""


def _term(word: str) -> str:
    return spellings(word, ENGLISH)[0]


LIGHT_TERMS = frozenset(map(_term, _LIGHT_VERBS.split()))
_TOPICLESS_TERMS = LIGHT_TERMS.union(map(_term, _EVERYDAY_WORDS.split()))
_SMALL_TALK_WORDS = frozenset(_SMALL_TALK.split())


def names_topic(word: str) -> bool:
    """Whether the word, in any of its forms, is neither a light verb nor an everyday word."""
    return _term(word) not in _TOPICLESS_TERMS


def is_small_talk(word: str) -> bool:
    return word.lower() in _SMALL_TALK_WORDS
