"""What a prompt speaks of: its words without small talk, and its files."""

import os
import re
from itertools import islice

from memhelper.filenames import to_os
from memhelper.index.analysis.languages import ANY_STOP_WORD, ENGLISH
from memhelper.index.analysis.words import fold, is_stop_word, split_words
from memhelper.store.block import strip_blocks
from memhelper.text import normalize

_MAX_CHARACTERS, _MAX_FILES = 20_000, 50
# How people talk to an agent, whatever the topic.
_SMALL_TALK = frozenset(
    """ok okay yes yeah yep no nope sure please thanks thank thx hi hello hey great good nice perfect fine cool right
    go ahead continue proceed next again done stop wait try let lets look looks sounds works like want need help tell
    show make fix add change write update use get now just also thing things something""".split()
)


def topic_of(prompt: str) -> str:
    """The prompt without small talk and injected memory. Empty when it names nothing."""
    text = strip_blocks(normalize(prompt))
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]} {text[-_MAX_CHARACTERS // 2 :]}"
    text = re.sub(r"(?<![\w./-])\w++(?![./-]\w)", lambda word: word[0] * (word[0].lower() not in _SMALL_TALK), text)
    words = split_words(text)
    is_empty = all(is_stop_word(word, ENGLISH) for word in words) or ANY_STOP_WORD.issuperset(map(fold, words))
    return "" if is_empty else text


def files_in(topic: str) -> tuple[str, ...]:
    names = dict.fromkeys(name for word in re.findall(r"[\w./\\-]+", topic) if "." in (name := word.rstrip(".")))
    files = map(to_os, islice(names, _MAX_FILES))
    return tuple(os.path.abspath(file) for file in files if os.path.isfile(file))
