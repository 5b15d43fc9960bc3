"""Tells the user what a client's settings allow, once `setup` has changed them."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from memhelper.integrations.setup.files import Edit
from memhelper.integrations.setup.hook_entries import has_hooks
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.launch import Launcher, SharedLauncher
from memhelper.integrations.setup.server_entry import arguments_of, read_entry
from memhelper.redact import redact
from memhelper.text import decode

NO_SHELL = "These settings start memhelper with 'sh', which is not on the PATH. On Windows, add Git's 'bin' folder."


def permission_notes(client: Client, project: Path | None, server: Edit, adds_hooks: bool) -> Iterator[str]:
    if "--allow-propose" in _arguments_in(client, server.after):
        yield "The agent may propose changes to memory. To end that, run setup with --remove and then anew."
    else:
        yield "The agent can only read memory. --allow-propose lets it propose changes."
    hooks_file = client.hooks_file(project)
    if hooks_file and not (adds_hooks or has_hooks(client, hooks_file)):
        yield "Hooks are off. With --hooks, memories come unasked and edits are guarded."


def sharing_note(launcher: Launcher) -> str:
    if isinstance(launcher, SharedLauncher):
        return "These settings name nothing of this machine, so you can commit them."
    return "These settings hold this machine's paths. If you put this folder into git, run setup again first."


def cautions(client: Client, launcher: Launcher, server: Edit) -> Iterator[str]:
    """Tell of what may not work as the user expects."""
    new = _options(_arguments_in(client, server.after))
    dropped = [option for option in _options(_arguments_in(client, server.before)) if option not in new]
    if isinstance(launcher, SharedLauncher):
        dropped = [option for option in dropped if not option.startswith("--config ")]  # it is found in another way
        if launcher.local_config:
            yield f"Clones do not get {launcher.local_config}, so each of them needs a config and a setup of its own."
        if not shutil.which("sh"):
            yield NO_SHELL
    if dropped:
        yield redact(f"The server no longer gets: {', '.join(dropped)}.")


def _arguments_in(client: Client, settings: bytes | None) -> list[str]:
    return arguments_of(read_entry(client, decode(settings or b"")))


def _options(arguments: list[str]) -> list[str]:
    """Group the arguments so that each flag stands together with its values."""
    options: list[str] = []
    for word in arguments:
        if word.startswith("-") or not options:
            options.append(word)
        else:
            options[-1] += f" {word}"
    return options
