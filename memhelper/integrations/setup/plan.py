"""Works out the edits that connect a client to memhelper, and those that take it out again."""

import os
from dataclasses import dataclass
from pathlib import Path

from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.projects import locate
from memhelper.integrations.setup.files import Edit, edit_text, mentions_memhelper
from memhelper.integrations.setup.hook_entries import captures, has_hooks, with_hooks, without_hooks
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.launch import Launcher, SharedLauncher, scope_arguments, variables
from memhelper.integrations.setup.local_hooks import local_hooks
from memhelper.integrations.setup.server_entry import read_entry, with_entry, without_entry
from memhelper.llm.agents.runner import AGENTS
from memhelper.llm.services import SERVICES
from memhelper.text import decode

# These say where the personal store and the clients' own files are.
_PLACE_VARIABLES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
# A key that is meant for a gateway, or a call that must go by a proxy, needs these beside it.
_ROUTE_VARIABLES = ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "HTTPS_PROXY", "NO_PROXY", "https_proxy", "no_proxy")


@dataclass(frozen=True)
class Plan:
    """What is to be set up for one client."""

    client: Client
    project: Path | None  # None: the user's own settings
    launcher: Launcher
    config: Config | None  # None: there is only the personal store, or the config depends on the folder
    scope: str | None
    allow_propose: bool
    hooks: bool
    learns: bool

    def server_edit(self) -> Edit:
        command = self._server_command()
        file = self.client.servers_file(self.project)
        return edit_text(file, lambda text: with_entry(self.client, text, command, self._variables()))

    def hook_edits(self) -> list[Edit]:
        """Add the hooks if they are asked for. Hooks that are there are always brought up to date."""
        file = self.client.hooks_file(self.project)
        if not file or not (self.hooks or has_hooks(self.client, file)):
            return []
        arguments = scope_arguments(self.scope)
        learns = self.learns or captures(self.client, file)

        def add_hooks(text: str | None) -> str:
            return with_hooks(self.client, text, self.launcher, arguments, learns)

        edits = [edit_text(file, add_hooks)]
        local = local_hooks(self.client, self.project)
        if local:
            edits += [edit_text(local.file, add_hooks), local.ignoring()]
        return edits

    def is_learning_already(self) -> bool:
        file = self.client.hooks_file(self.project)
        return bool(file and captures(self.client, file))

    def _server_command(self) -> list[str]:
        is_shared = isinstance(self.launcher, SharedLauncher)
        scope = self.scope or self._project_scope()
        arguments = ["--worker", *scope_arguments(scope)]
        if not self.project or (is_shared and not scope):
            # The entry serves many folders, so it finds its scope when it starts, as the hook does.
            arguments.append("--scope-from-cwd")
        if self.allow_propose:
            arguments.append("--allow-propose")
        if self.learns:  # also for a teammate who gets these settings, and has not chosen to learn
            arguments.append("--personal")
        if self.client.name == "cursor" and (is_shared or not self.project):  # it may start a server in the home folder
            return self.launcher.command("memhelper-mcp", "--folder", "${workspaceFolder}", *arguments, folder='"$2"')
        return self.launcher.command("memhelper-mcp", *arguments)

    def _project_scope(self) -> str | None:
        found = self.config and self.project and locate(self.config, self.project)
        if found:
            return found.scope
        return None

    def _variables(self) -> list[str]:
        """Codex withholds all variables but those listed. The lists are fixed, so each teammate writes the same."""
        names = set()
        if self.config:
            names.update(variables(self.config))
        if self.client.name == "codex" and (self.learns or isinstance(self.launcher, SharedLauncher)):
            names.update(_PLACE_VARIABLES)
        if self.client.name == "codex" and self.learns:
            names.update(name for service in SERVICES.values() for name in service.key_variables)
            names.update(name for agent in AGENTS.values() for name in agent.key_variables)
            names.update(_ROUTE_VARIABLES)
        return sorted(names)


def removals(client: Client, project: Path | None) -> list[Edit]:
    edits = [edit_text(client.servers_file(project), lambda text: without_entry(client, text))]
    file = client.hooks_file(project)
    if file and mentions_memhelper(file):
        edits.append(edit_text(file, lambda text: without_hooks(client, text)))
    local = local_hooks(client, project)
    if local and mentions_memhelper(local.file):
        edits.append(edit_text(local.file, lambda text: without_hooks(client, text)))
        if edits[-1].after is None:
            edits.append(local.no_longer_ignoring())
    return edits


def folder_with_settings(client: Client, start: Path) -> Path | None:
    """Find the nearest folder of the checkout, from this one upwards, in which the client is set up."""
    checkout = checkout_of(os.path.realpath(start))
    folders = [start]
    if checkout:
        folders += [folder for folder in start.parents if folder.is_relative_to(checkout.top)]
    return next((folder for folder in folders if is_set_up(client, folder)), None)


def is_set_up(client: Client, project: Path | None) -> bool:
    hooks_file = client.hooks_file(project)
    return _has_entry(client, client.servers_file(project)) or bool(hooks_file and has_hooks(client, hooks_file))


def _has_entry(client: Client, file: Path) -> bool:
    if not mentions_memhelper(file):
        return False
    try:
        return read_entry(client, decode(file.read_bytes())) is not None
    except (ValueError, RecursionError):  # it is probably ours, and the edit of this file will say what is wrong
        return True
