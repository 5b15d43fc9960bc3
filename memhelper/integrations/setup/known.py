"""Knows where each client keeps its settings, and how it spells them."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Client:
    """Where and how an MCP client keeps its servers and hooks."""

    name: str  # as `setup` takes it
    title: str
    servers_key: str
    reference: str | None  # how a value names a variable; None where the client has no need of that
    project_file: str
    user_file: Callable[[], Path]
    next_step: str
    project_hooks: str | None = None
    user_hooks: Callable[[], Path] | None = None
    edit_tools: str = ""
    provider: str | None = None  # the one that uses the client's own login

    def servers_file(self, project: Path | None) -> Path:
        """The file that lists the MCP servers of a project's folder, or else the user's own."""
        file = self.user_file()
        if project:
            file = project / self.project_file
        if self.name == "opencode" and file.with_suffix(".jsonc").exists() and not file.exists():
            return file.with_suffix(".jsonc")
        return file

    def hooks_file(self, project: Path | None) -> Path | None:
        if not (self.project_hooks and self.user_hooks):
            return None
        if project:
            return project / self.project_hooks
        return self.user_hooks()


def folder_named_by(variable: str, in_home: str) -> Path:
    return Path(os.path.abspath(os.environ.get(variable) or Path.home() / in_home))


def _application_settings() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    if sys.platform == "win32":
        return folder_named_by("APPDATA", "AppData/Roaming")
    return folder_named_by("XDG_CONFIG_HOME", ".config")


CLIENTS = {
    "claude": Client(
        name="claude",
        title="Claude Code",
        servers_key="mcpServers",
        reference="${%s}",
        project_file=".mcp.json",
        user_file=lambda: folder_named_by("CLAUDE_CONFIG_DIR", "") / ".claude.json",
        next_step="Start Claude Code anew, and approve the server if it asks.",
        project_hooks=".claude/settings.json",
        user_hooks=lambda: folder_named_by("CLAUDE_CONFIG_DIR", ".claude") / "settings.json",
        edit_tools="Edit|MultiEdit|Write",
        provider="claudecode",
    ),
    "codex": Client(
        name="codex",
        title="Codex",
        servers_key="mcp_servers",
        reference=None,
        project_file=".codex/config.toml",
        user_file=lambda: folder_named_by("CODEX_HOME", ".codex") / "config.toml",
        next_step="Start Codex anew. It reads a project's settings once you trust the folder, and runs hooks once "
        "you trust them under /hooks.",
        project_hooks=".codex/hooks.json",
        user_hooks=lambda: folder_named_by("CODEX_HOME", ".codex") / "hooks.json",
        edit_tools="apply_patch",
        provider="codex",
    ),
    "opencode": Client(
        name="opencode",
        title="OpenCode",
        servers_key="mcp",
        reference=None,
        project_file="opencode.json",
        user_file=lambda: folder_named_by("XDG_CONFIG_HOME", ".config") / "opencode/opencode.json",
        next_step="Start OpenCode anew.",
        project_hooks=".opencode/plugins/memhelper.js",
        user_hooks=lambda: folder_named_by("XDG_CONFIG_HOME", ".config") / "opencode/plugins/memhelper.js",
        provider="opencode",
    ),
    "cursor": Client(
        name="cursor",
        title="Cursor",
        servers_key="mcpServers",
        reference="${env:%s}",
        project_file=".cursor/mcp.json",
        user_file=lambda: Path.home() / ".cursor/mcp.json",
        next_step="Switch the server on in Cursor's MCP settings.",
    ),
    "vscode": Client(
        name="vscode",
        title="VS Code",
        servers_key="servers",
        reference="${env:%s}",
        project_file=".vscode/mcp.json",
        user_file=lambda: _application_settings() / "Code/User/mcp.json",
        next_step="Start the server with VS Code's command 'MCP: List Servers'.",
    ),
}
