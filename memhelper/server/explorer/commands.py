"""Spells the commands that the page offers for pasting into a shell."""

import os
import shlex
from collections.abc import Sequence

from memhelper.config import Config
from memhelper.server.access import Access


def command_line(
    config: Config,
    access: Access,
    verb: str,
    words: Sequence[str] = (),
    scope: str | None = None,
    flags: Sequence[str] = (),
) -> str:
    """Spell a command that works in any folder. A limited token does not learn where the config is."""
    program = ["memhelper"]
    if access.limits is None:
        program += ["--config", config.file]
    options = list(flags)
    if scope:
        options.append(f"--scope={scope}")
    arguments = [*words, *options]
    if any(word.startswith("-") for word in words):  # it would be taken for an option
        arguments = [*options, "--", *words]
    return " ".join(map(_quoted, [*program, verb, *arguments]))


def worker_line(config: Config) -> str:
    """Spell the command that runs the worker. Only a token without limits may get it."""
    return f"memhelper-worker {_quoted(config.file)}"


def _quoted(word: str) -> str:
    """Quote a word for a shell. A control character is spelled out, since pasting one could end the quotes."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = "".join(f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{escaped}'"
