"""Notices that a server dropped part of a prompt. Ollama does so in silence, and only its token count shows it."""

import re
from typing import Any

from memhelper.llm.envelopes import dig, total
from memhelper.text import count_tokens

# A tokenizer spends a token or more on each of these: three CJK characters, a word, three digits, a run of punctuation.
_PIECE = re.compile(r"[\u3040-\ud7af]{1,3}|[A-Za-z\u00c0-\u1fff]+|[0-9]{1,3}|[!-/:-@\[-`{-~]{2,}")
_SMALLEST_CONTEXT = 256  # a count below this is a placeholder, or leaves out what was cached
_USUAL_CONTEXTS = [2**power for power in range(11, 18)]


def tokens_read(usage: Any) -> int:
    """The prompt's tokens as the server counted them, cached ones included. 0 if it does not say."""
    counted = total(usage, "prompt_tokens")
    cached = total(usage, "cache_read_input_tokens", "cache_creation_input_tokens")
    cached = cached or total(dig(usage, "prompt_tokens_details"), "cached_tokens")
    if cached > counted:  # then this server counts the two apart
        return counted + cached
    return counted


def is_too_few(tokens: int, prompt: str) -> bool:
    """Whether no tokenizer could fit the prompt into so few tokens."""
    return _SMALLEST_CONTEXT <= tokens < len(_PIECE.findall(prompt))


def fills_a_context(tokens: int, prompt: str) -> bool:
    """Whether the count is what Ollama cuts a prompt to: its context or half of it, and a few tokens that it keeps.

    This catches a prompt that is only a little too long. One that has this length by chance is split needlessly.
    """
    could_be_longer = count_tokens(prompt) > 0.7 * tokens
    return could_be_longer and any(size - 1 <= tokens <= size + 4 for size in _USUAL_CONTEXTS)
