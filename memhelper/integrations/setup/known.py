"""Where each client keeps its settings, and how it spells them."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Client:
    servers_key: str
    reference: str | None  # how a value names a variable; None where the names go in a list
    project_file: str
    user_file: Callable[[], Path]
    next_step: str
    project_hooks: str | None = None
    user_hooks: Callable[[], Path] | None = None
    edit_tools: str = ""

    def servers_file(self, project: Path | None) -> Path:
        """That of a project's folder, or else the user's own."""
        return project / self.project_file if project else self.user_file()

    def hooks_file(self, project: Path | None) -> Path | None:
        if not (self.project_hooks and self.user_hooks):
            return None
        return project / self.project_hooks if project else self.user_hooks()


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
        "mcpServers",
        "${%s}",
        ".mcp.json",
        lambda: folder_named_by("CLAUDE_CONFIG_DIR", "") / ".claude.json",
        "Start Claude Code anew, and approve the server if it asks.",
        ".claude/settings.json",
        lambda: folder_named_by("CLAUDE_CONFIG_DIR", ".claude") / "settings.json",
        "Edit|MultiEdit|Write",
    ),
    "codex": Client(
        "mcp_servers",
        None,
        ".codex/config.toml",
        lambda: folder_named_by("CODEX_HOME", ".codex") / "config.toml",
        "Start Codex anew. It reads a project's settings once you trust the folder, and runs hooks once you trust "
        "them under /hooks.",
        ".codex/hooks.json",
        lambda: folder_named_by("CODEX_HOME", ".codex") / "hooks.json",
        "apply_patch",
    ),
    "cursor": Client(
        "mcpServers",
        "${env:%s}",
        ".cursor/mcp.json",
        lambda: Path.home() / ".cursor/mcp.json",
        "Switch the server on in Cursor's MCP settings.",
    ),
    "vscode": Client(
        "servers",
        "${env:%s}",
        ".vscode/mcp.json",
        lambda: _application_settings() / "Code/User/mcp.json",
        "Start the server with VS Code's command 'MCP: List Servers'.",
    ),
}
