"""Tells the user what a client's settings allow, once `setup` has changed them."""

from collections.abc import Iterator
from pathlib import Path

from memhelper.integrations.setup.files import Edit
from memhelper.integrations.setup.hook_entries import our_handlers
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.server_entry import arguments_of, read_entry
from memhelper.redact import redact
from memhelper.text import decode


def notes(client: Client, project: Path | None, server: Edit, adds_hooks: bool) -> Iterator[str]:
    old = arguments_of(read_entry(client, decode(server.before or b"")))
    new = arguments_of(read_entry(client, decode(server.after or b"")))
    dropped = [option for option in _options(old) if option not in _options(new)]
    if dropped:
        yield redact(f"The server no longer gets: {', '.join(dropped)}.")
    if "--allow-propose" in new:
        yield "The agent may propose changes to memory. To end that, run setup with --remove and then anew."
    else:
        yield "The agent can only read memory. --allow-propose lets it propose changes."
    hooks_file = client.hooks_file(project)
    if hooks_file and not (adds_hooks or _has_hooks(hooks_file)):
        yield "Hooks are off. With --hooks, memories come unasked and edits are guarded."
    if project:
        yield "These settings hold this machine's paths, so keep them out of git, or have each clone run setup."


def _options(arguments: list[str]) -> list[str]:
    """Group the arguments so that each flag stands together with its values."""
    options: list[str] = []
    for word in arguments:
        if word.startswith("-") or not options:
            options.append(word)
        else:
            options[-1] += f" {word}"
    return options


def _has_hooks(file: Path) -> bool:
    try:
        return any(our_handlers(decode(file.read_bytes())))
    except (OSError, ValueError, RecursionError):
        return False
