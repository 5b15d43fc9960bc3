"""Tells what a provider's words about a failure mean, and repeats them safely."""

import os
import re
from collections.abc import Iterable

from memhelper.config import Ai
from memhelper.llm.model import (
    BadReplyError,
    ContextOverflowError,
    ModelError,
    ModelRequest,
    ModelUnavailableError,
    Reply,
)
from memhelper.llm.replies import read_reply
from memhelper.redact import redact
from memhelper.text import count_tokens, one_line

_READ_CHARACTERS = 20_000
_SHORTEST_SECRET = 6  # a shorter one would match parts of ordinary words
_OVERFLOW = re.compile(
    r"(?i)context[ _-](?:length|window|size|limit)[ _-](?:\w+ ){0,3}(?:exceed|overflow|reached|full)|context ?overflow"
    r"|(?:exceed|greater than|longer than|overflows|out of room)[^.\n]{0,60}context|maximum (?:context|prompt) length"
    r"|(?:prompt|input|request)(?: is|_)? ?too[ _](?:long|large)|input token count[^.\n]{0,40}exceeds"
)
_NOTICE = re.compile(
    r"(?i)(?:usage|rate|spending|session|weekly|daily|monthly|hour)[ _-]limit|(?:hit|reached) your [\w ]{0,20}limit"
    r"|quota|credit balance|(?:insufficient|out of) (?:credits?|balance|funds)|too many requests|overloaded"
    r"|not (?:logged|signed) in|please (?:log|sign) ?in|run [^\n]{0,20}login|(?:invalid|incorrect|missing) api[ _-]key"
    r"|unauthori[sz]ed|authentication[ _](?:failed|error|required)|(?:token|session|login) (?:has )?expired"
    r"|service unavailable"
)


def is_overflow(said: str) -> bool:
    """Tell whether a provider says that the request is too long for the model."""
    return bool(_OVERFLOW.search(said[-_READ_CHARACTERS:]))


def is_notice(text: str) -> bool:
    """Tell whether a text is the provider's notice about a limit or a login, and no reply of the model."""
    # A broken reply may well speak of quotas or logins, because its source did.
    is_attempt = len(text) > 1000 or re.search(r'"action|"verdict|<think', text)
    return not is_attempt and (is_overflow(text) or bool(_NOTICE.search(text)))


def secrets_of(ai: Ai) -> list[str]:
    """List the keys and header values that a provider may have been given, and so may repeat."""
    named = re.compile("(?i)key|token|secret|passw")
    used = " ".join((ai.api_key or "", *ai.command, *ai.headers.values()))
    values = [value for name, value in os.environ.items() if named.search(name) or f"${{{name}}}" in used]
    if ai.api_key and "${" not in ai.api_key:
        values.append(ai.api_key)
    for header in ai.headers.values():
        values += [header, *header.split()[-1:]]  # the token in "Bearer TOKEN" may be repeated alone
    return [value.strip() for value in values]


def quoted(said: str, secrets: Iterable[str] = ()) -> str:
    """Make a provider's words fit for a log. Secrets go before the text is cut, so that no half of one is left."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            said = said.replace(secret, "[REDACTED:secret]")
    return one_line(redact(said), 300) or "(nothing)"


def failure(problem: str, said: str, secrets: Iterable[str] = ()) -> ModelError:
    """Make the error for a call that the provider reported as failed."""
    message = f"{problem}: {quoted(said, secrets)}"
    if is_overflow(said):
        return ContextOverflowError(message)
    return ModelUnavailableError(message)


def reply_from(text: str, request: ModelRequest, tokens: int = 0, secrets: Iterable[str] = ()) -> Reply:
    """Read the reply of a call that the provider reported as done, though it may hold only a notice."""
    tokens = tokens or count_tokens(request.system + request.prompt + text)
    try:
        return Reply(read_reply(text, request), tokens)
    except BadReplyError as bad:
        if is_notice(text):
            raise failure("The provider sent a notice in place of a reply", text, secrets) from None
        error = BadReplyError(f"{bad} The model wrote: {quoted(text, secrets)}")
        error.tokens = tokens
        raise error from None
