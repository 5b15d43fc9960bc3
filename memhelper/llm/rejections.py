"""Turns a chat server's refusal into an error that says what to do about it."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from memhelper.llm.endpoint import Endpoint
from memhelper.llm.envelopes import dig, parse
from memhelper.llm.failures import is_overflow, quoted
from memhelper.llm.model import BadReplyError, ContextOverflowError, ModelError, ModelUnavailableError

_MAX_WAIT_SECONDS = 24 * 3600
_ABOUT_FORMAT = re.compile(
    r"(?i)response.?format|json.?(?:object|mode)|schema|structured.output|grammar|requested param"
)
_ABOUT_CONTENT = re.compile(r"(?i)content.?(?:filter|policy|management|exists risk)|moderation|flagged|invalid_prompt")
_ABOUT_MISSING_MODEL = re.compile(
    r"(?i)(?:model|deployment)[^\n]{0,120}"
    r"(?:not.?found|not.exist|no longer|retired|decommissioned|discontinued|deprecated|end of life|shut down)"
    r"|(?:no such|unknown|invalid|unsupported|not a valid|supported api) model|no endpoints found for|\bmodel: "
)
_RETRY_DELAY = re.compile(r'(?:"retryDelay":\s*"|[Rr]etry in )(\d+(?:\.\d+)?)s')  # Gemini sends no header
_FIXES = {
    401: "Check ai.api_key.",
    402: "Check the account's balance.",
    403: "Check ai.api_key and what it may use.",
    404: "Check ai.model and ai.base_url.",
}


class FormatRejectedError(ModelUnavailableError):
    """The server does not take this `response_format`, so a plainer one is worth a try."""


class MaxTokensRejectedError(ModelUnavailableError):
    """The model wants its output limit as `max_completion_tokens`."""


class ModelGoneError(ModelUnavailableError):
    """The server has retired the model, or never had it."""


def rejection(endpoint: Endpoint, status: int, text: str, headers: Mapping[str, str]) -> ModelError:
    """Make the error for a response that holds no reply. Some servers send one with status 200."""
    body = parse(text)
    details = dig(body, "choices", 0, "error") or dig(body, "error") or dig(body, 0, "error") or dig(body, "detail")
    code = dig(details, "code")
    if status == 200 and isinstance(code, int):
        status = code
    said = _words_of(details) or text
    message = f"{endpoint.host} answered HTTP {status}: {quoted(said, endpoint.secrets)}"

    if status == 413 or (status != 429 and is_overflow(text)):
        return ContextOverflowError(message)
    if status in (200, 400, 403) and _ABOUT_CONTENT.search(text):
        return BadReplyError(message)
    if status == 400 and "max_tokens" in said and "max_completion_tokens" in said:
        return MaxTokensRejectedError(message)
    if status in (400, 404, 415, 422, 500, 501) and _ABOUT_FORMAT.search(text):
        return FormatRejectedError(message)
    if status == 410 or (status in (200, 400, 403, 404, 422) and _ABOUT_MISSING_MODEL.search(f"{code} {said}")):
        return ModelGoneError(message)

    fix = _FIXES.get(status, "")
    if status < 400 and not details:
        fix = "Check ai.base_url."
    error = ModelUnavailableError(f"{message} {fix}".rstrip())
    seconds = _retry_after(headers, text)
    if seconds is not None:
        error.retry_after = min(seconds, _MAX_WAIT_SECONDS)
    return error


def _words_of(details: Any) -> str:
    return str(dig(details, "metadata", "raw") or dig(details, "message") or details or "")


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    """Return the seconds that the server asks us to wait, if it says."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        value = headers.get(name, "").strip()
        if re.fullmatch(r"\d+(?:\.\d+)?", value):
            return float(value) * unit
    date = parsedate_tz(headers.get("retry-after", ""))
    if date:
        return max(mktime_tz(date) - time.time(), 0)
    return max(map(float, _RETRY_DELAY.findall(text)), default=None)
