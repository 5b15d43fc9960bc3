"""Secrets in text, found by their shape, or by their name, the syntax that binds it and the look of the value.

A shape is compiled only once the text holds one of its hints. Repeats are bounded, or possessive and consumed by the
match, so that the time stays linear on any input.
"""

from collections.abc import Collection

from memhelper.redact.names import has_hint
from memhelper.redact.policy import marker
from memhelper.redact.private import private_spans
from memhelper.redact.shapes import shaped_secrets
from memhelper.redact.tables import table_cells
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


def find_secrets(text: str, also: Collection[str] = ()) -> list[Secret]:
    """The secrets in order of position. Those that overlap count as one, of the type that was found first."""
    found = [*private_spans(text), *shaped_secrets(text, also)]
    if has_hint(text):
        from memhelper.redact.named import named_values  # which compiles its patterns

        found += [*table_cells(text), *named_values(text)]
    merged: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(secret.end, merged[-1].end))
        else:
            merged.append(secret)
    return merged
