"""Lets a provider cache the instructions, which are the same in every call and stand first.

Most servers find a shared start by themselves. From GPT-5.6 on, OpenAI reuses only what ends at a breakpoint. Left to
itself it sets one at the end of the prompt, and charges extra for storing a text that never comes again.
"""

import re
from typing import Any

from memhelper.llm.endpoint import Endpoint
from memhelper.llm.model import ModelRequest
from memhelper.llm.replies import instructions

_FIRST_WITH_BREAKPOINTS = (5, 6)


def system_message(endpoint: Endpoint, request: ModelRequest) -> dict[str, Any]:
    """Return the message with the instructions, marked as the part to cache where the provider needs that."""
    text = instructions(request)
    if not _needs_breakpoint(endpoint):
        return {"role": "system", "content": text}
    block = {"type": "text", "text": text, "prompt_cache_breakpoint": {"mode": "explicit"}}
    return {"role": "system", "content": [block]}


def cache_options(endpoint: Endpoint, request: ModelRequest) -> dict[str, Any]:
    """Return what the request's body says about caching."""
    if not _needs_breakpoint(endpoint):
        return {}
    return {"prompt_cache_key": f"memhelper-{request.task}", "prompt_cache_options": {"mode": "explicit"}}


def _needs_breakpoint(endpoint: Endpoint) -> bool:
    """Whether this is a new model at OpenAI itself. Older models and other servers may refuse the fields."""
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?(?:-|$)", endpoint.model)
    if version is None or not (endpoint.is_openai and endpoint.is_hosted):
        return False
    return (int(version[1]), int(version[2] or 0)) >= _FIRST_WITH_BREAKPOINTS
