"""Spells the commands that the page offers for copying."""

import os
import shlex
from collections.abc import Sequence


def command(verb: str, slugs: list[str], scope: str | None, flags: Sequence[str] = ()) -> str:
    """Spell a command for the person to paste into a shell."""
    options = list(flags)
    if scope:
        options.append(f"--scope={scope}")
    words = [*slugs, *options]
    if any(slug.startswith("-") for slug in slugs):  # it would be taken for an option
        words = [*options, "--", *slugs]
    return " ".join(["memhelper", verb, *map(_quoted, words)])


def _quoted(word: str) -> str:
    """Quote a word for a shell. A control character is spelled out, since pasting one could end the quotes."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = "".join(f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{escaped}'"
