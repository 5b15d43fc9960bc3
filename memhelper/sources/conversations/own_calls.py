"""Recognizes a conversation that memhelper itself held with a coding agent.

The agents that we start keep no transcript. One that `provider: command` starts may, and we cannot tell it not to.
"""

import re
from collections.abc import Sequence

from memhelper.sources.model import Turn

# A program may pass on the whole request as JSON, or its prompt with or without the instructions before it.
_REQUEST = re.compile(
    r"""
      \{"task":\ "(?:distill|compact|judge|mend)",\ "system":\ "
    | ^Today\ is\ \d{4}-\d\d-\d\d\.\n\n(?:Existing\ memories|Memories):\n  # distill and compact
    | ^Changes:\n<change[\w-]*\ id="1"  # mend
    | ^Decisions:\n(?:-\ .*\n){1,20}\nChange\ to\ .*:\n  # judge
    """,
    re.MULTILINE | re.VERBOSE,
)


def is_own_call(turns: Sequence[Turn]) -> bool:
    """Whether a conversation opens with one of our requests to a model."""
    return bool(turns) and turns[0].speaker == "user" and bool(_REQUEST.search(turns[0].text))
