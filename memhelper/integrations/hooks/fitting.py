"""Fits memories into a number of tokens."""

from memhelper.recall.facts import Fact
from memhelper.recall.inject import render_block
from memhelper.text import count_tokens

Groups = list[list[Fact]]

_BYTES_A_TOKEN = 3.5  # slugs and dates take more tokens than prose
_BODY_TOKENS = (800, 400, 200, 100, 50, 25, 12)
_CUT = "Cut short; 'show' has the whole entry."


def fitted(groups: Groups, essential: int, tokens: int, max_bytes: int) -> tuple[str, list[Fact]]:
    """A block and the facts in it. Long bodies are cut only as far as the first `essential` groups need."""
    wanted = [fact["slug"] for group in groups[:essential] for fact in group]
    for most in _BODY_TOKENS:
        block, shown = _within([[_cut(fact, most) for fact in group] for group in groups], tokens, max_bytes)
        if [fact["slug"] for fact in shown[: len(wanted)]] == wanted:
            break
    return (block, shown) if shown else ("", [])


def _within(groups: Groups, tokens: int, max_bytes: int) -> tuple[str, list[Fact]]:
    room = min(max_bytes, int(tokens * _BYTES_A_TOKEN))
    while count_tokens((result := render_block(groups, room))[0]) > max(tokens, 0):  # as in text that is not ASCII
        room = room * 9 // 10
    return result


def _cut(fact: Fact, most: int) -> Fact:
    if (tokens := count_tokens(fact["body"])) <= most + count_tokens(_CUT):
        return fact
    length = len(fact["body"]) * most // tokens
    return fact | {
        "body": fact["body"][:length].rstrip() + "…",
        "description": fact["description"][:length],
        "warnings": [*fact["warnings"], _CUT],
    }
