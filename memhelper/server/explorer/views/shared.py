"""What the views of several pages use."""

from typing import Any

from msgspec import Struct

from memhelper.recall.facts import Fact
from memhelper.server.explorer.markdown import plain_text
from memhelper.text import one_line

_EXCERPT_CHARACTERS = 400


class ScopeArguments(Struct, forbid_unknown_fields=True):
    scope: str | None


def summary(fact: Fact) -> dict[str, Any]:
    start = plain_text(fact["body"][: 2 * _EXCERPT_CHARACTERS])
    return {**fact, "body": one_line(start, _EXCERPT_CHARACTERS)}
