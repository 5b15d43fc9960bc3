"""Says where each coding agent keeps its conversations."""

import os
from pathlib import Path
from typing import Any


def capture_inputs(client: str) -> list[dict[str, Any]]:
    """Return the items of `input_files` that capture the conversations of "claude", "codex" or "opencode"."""
    home = Path.home()
    places = {
        "claude": Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude", "projects"),
        "codex": Path(os.environ.get("CODEX_HOME") or home / ".codex", "sessions"),
        "opencode": Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share", "opencode", "opencode.db"),
    }
    place = places[client].expanduser().absolute()
    path = place.as_posix()
    if place.is_relative_to(home):
        path = f"~/{place.relative_to(home).as_posix()}"
    return [{"path": path, "capture": True, "passages": True}]
