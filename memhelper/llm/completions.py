"""Reads the reply from a chat completion, and takes nothing about its shape for granted."""

from typing import Any

from memhelper.llm import truncation
from memhelper.llm.endpoint import Endpoint
from memhelper.llm.envelopes import dig, parse, total
from memhelper.llm.failures import quoted, reply_from
from memhelper.llm.model import (
    BadReplyError,
    ContextOverflowError,
    ModelError,
    ModelRequest,
    ModelUnavailableError,
    Reply,
)
from memhelper.llm.rejections import rejection
from memhelper.llm.replies import instructions
from memhelper.text import count_tokens


def read_completion(completion: str, request: ModelRequest, endpoint: Endpoint) -> Reply:
    """Read the body of a successful response. Raises ModelError if it has no reply, or none that can be trusted."""
    body = parse(completion)
    choice = dig(body, "choices", 0)
    if dig(choice, "error") or not isinstance(dig(choice, "message"), dict):
        raise rejection(endpoint, 200, completion, {})
    text = _text(dig(choice, "message", "content"))
    usage = dig(body, "usage")
    tokens = total(usage, "total_tokens") or total(usage, "prompt_tokens", "completion_tokens")
    error = _truncated_prompt(usage, request, endpoint) or _unfinished_reply(choice, endpoint)
    if error:
        error.tokens = tokens or count_tokens(request.system + request.prompt + text)
        raise error
    return reply_from(text, request, tokens, endpoint.secrets)


def _text(content: Any) -> str:
    """Read a message's content, which is a string or a list of parts."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    texts = [dig(part, "text") for part in content]
    return "".join(text for text in texts if isinstance(text, str))


def _truncated_prompt(usage: Any, request: ModelRequest, endpoint: Endpoint) -> ModelError | None:
    """Return an error if the token count shows that the server dropped part of the prompt."""
    prompt = f"{instructions(request)}\n{request.prompt}"
    tokens = truncation.tokens_read(usage)
    is_at_limit = not endpoint.is_hosted and truncation.fills_a_context(tokens, prompt)
    if not is_at_limit and not truncation.is_too_few(tokens, prompt):
        return None
    return ContextOverflowError(
        f"{endpoint.host} cut the prompt short: it read {tokens:,} tokens of about {count_tokens(prompt):,}. "
        "Give the model a context of 16,384 tokens or more (in Ollama, with OLLAMA_CONTEXT_LENGTH)."
    )


def _unfinished_reply(choice: Any, endpoint: Endpoint) -> ModelError | None:
    """Return an error if the model refused, or was stopped before its end."""
    refusal = dig(choice, "message", "refusal")
    if refusal:
        return BadReplyError(f"The model refused: {quoted(str(refusal), endpoint.secrets)}")
    reason = dig(choice, "finish_reason")
    if reason in ("length", "max_tokens"):
        fix = "If this recurs, raise ai.max_tokens or lower max_source_bytes."
        return BadReplyError(f"The reply is cut off at the model's output limit. {fix}")
    if reason in ("content_filter", "refusal"):
        return BadReplyError("The provider's content filter stopped the reply.")
    if reason in ("error", "insufficient_system_resource"):
        return ModelUnavailableError(f"{endpoint.host} failed in the middle of the reply.")
    return None
