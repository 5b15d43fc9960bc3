"""Secrets in text, found by their shape, or by their name, the syntax that binds it and the look of the value.

A shape is compiled only once the text holds one of its hints. Repeats are bounded, or possessive and consumed by the
match, so that the time stays linear on any input.
"""

from collections.abc import Collection

from memhelper.redact.names import has_hint, has_login_word
from memhelper.redact.policy import marker
from memhelper.redact.private import private_spans
from memhelper.redact.shapes import shaped_secrets
from memhelper.redact.tables import inserted_values, table_cells
from memhelper.redact.values import Secret


def redact(text: str, also: Collection[str] = ()) -> str:
    """The text with `[REDACTED:type]` for each secret. `also` may hold "email" and "phone"."""
    # Taking one secret out can lay bare another that touched it.
    for _ in range(4):
        secrets = find_secrets(text, also)
        if not secrets:
            break
        parts = []
        done = 0
        for secret in secrets:
            parts += [text[done : secret.start], marker(secret.type)]
            done = secret.end
        text = "".join(parts) + text[done:]
    return text


def redact_and_note(text: str, also: Collection[str], types: set[str]) -> str:
    """Like `redact`, and add the type of each secret to `types`."""
    secrets = find_secrets(text, also)
    if not secrets:
        return text
    types.update(secret.type for secret in secrets)
    return redact(text, also)


def find_secrets(text: str, also: Collection[str] = ()) -> list[Secret]:
    """The secrets in order of position. Those that overlap count as one, of the type that was found first."""
    found = [*private_spans(text), *shaped_secrets(text, also)]
    # These modules compile their patterns, so they are imported only for text that needs them.
    may_hold_name = has_hint(text)
    if may_hold_name:
        from memhelper.redact.named import named_values

        found += [*table_cells(text), *inserted_values(text), *named_values(text)]
    if may_hold_name or has_login_word(text):
        from memhelper.redact.unbound import unbound_values

        found += unbound_values(text)
    return _merged(found)


def _merged(found: list[Secret]) -> list[Secret]:
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged
