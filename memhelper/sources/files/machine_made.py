"""Files that programs keep for themselves: lock files, backups, and what chat clients store beside their chats."""

import os
import re
from collections.abc import Set
from pathlib import Path

from memhelper.sources.formats.exports import account_files
from memhelper.sources.formats.transcripts import is_transcript

_LOCK_FILE = re.compile(
    r"(?:(?:package|packages|pnpm|conda|devcontainer|skills)-lock|.+\.lock|(?:npm-)?shrinkwrap|project\.assets)"
    r"\.(?:json|ya?ml)",
    re.IGNORECASE,
)
# Most tools hide their backups, as Obsidian and Syncthing do by default. These are the ones that show.
_BACKUP = re.compile(
    r"JoplinBackup|vx_recycle_bin|_v_recycle_bin|#recycle|#snapshot|@eaDir|@Recycle|@Recently-Snapshot|\$RECYCLE\.BIN"
    r"|.+~\d{8}-\d{6}\.\w+"  # Syncthing's versions
    r"|.+(\.\w+) \d{4}-\d\d-\d\d \d{6}\1"  # FreeFileSync's
)
_NOTE_TOOL_DATA = re.compile(r"dendron\.yml|.+\.excalidraw\.json")
_CLAUDE_HOME = frozenset(
    ("projects", "settings.json", "history.jsonl", "shell-snapshots", "session-env", "statsig", "file-history")
)
_CODEX_HOME = frozenset(
    ("sessions", "archived_sessions", "auth.json", "config.toml", "history.jsonl", "installation_id", "shell_snapshots")
)
_SIGNS_OF_A_HOME = 3  # under another name, such as that of CODEX_HOME
_IN_A_SESSION = frozenset(("tool-results", "subagents", "session-memory", "workflows"))
_SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_OLD_ROLLOUT = re.compile(r"rollout-\d{4}-\d\d-\d\d.*\.json")  # one document, tool output and all
_DATA = (".json", ".yaml", ".yml")
_NOTES = (".md", ".markdown")


def machine_made(folder: Path, names: Set[str]) -> dict[str, str]:
    """Those of a folder's names that are no sources, each with the reason."""
    locks = dict.fromkeys(filter(_LOCK_FILE.fullmatch, names), "lock file")
    own = _in_home(folder, names) | _in_project(folder, names) | _in_session(folder, names)
    own |= account_files(folder, names)
    note_tools = dict.fromkeys(_of_note_tools(folder, names), "backup, or note tool's own")
    return locks | note_tools | dict.fromkeys(own.union(filter(_OLD_ROLLOUT.fullmatch, names)), "chat client's own")


def _of_note_tools(folder: Path, names: Set[str]) -> set[str]:
    """Return the old versions of notes, and the files in which note tools keep settings and drawings."""
    found = {name for name in names if _BACKUP.fullmatch(name) or _NOTE_TOOL_DATA.fullmatch(name)}
    if folder.name == "logseq":
        found |= names & {"bak", "version-files"}
    if "notes.sqlite" in names:  # QOwnNotes
        found |= names & {"trash"}
    if "root.schema.yml" in names:  # a Dendron vault
        found |= {name for name in names if name.endswith(".schema.yml")}
    return found


def _in_home(folder: Path, names: Set[str]) -> set[str]:
    """Return all in a client's home but its transcripts and notes. Each release adds folders, so none is listed."""
    if _is_home(folder, names, ".claude", _CLAUDE_HOME):
        transcripts = {"projects"}
    elif _is_home(folder, names, ".codex", _CODEX_HOME):
        transcripts = {"sessions", "archived_sessions"}
    else:
        return set()
    others = {name for name in names - transcripts if not name.lower().endswith(_NOTES)}
    is_in_use = bool(names & (_CLAUDE_HOME | _CODEX_HOME) - {"settings.json", "config.toml"})
    # The .claude of a project has only settings, and folders that people wrote.
    if is_in_use:
        return others
    return {name for name in others if not os.path.isdir(folder / name)}


def _in_project(folder: Path, names: Set[str]) -> set[str]:
    """Claude Code's folder for one working folder, or a copy of it. It outlasts its transcripts."""
    home = folder.parent.parent
    if folder.parent.name == "projects" and _is_home(home, _names_in(home), ".claude", _CLAUDE_HOME):
        return {name for name in names if name == "memory" or name.endswith(_DATA) or _SESSION_ID.fullmatch(name)}
    found = {name for name in names if name == "sessions-index.json"}
    if "memory" in names and os.path.exists(folder / "memory" / "MEMORY.md"):
        found.add("memory")
    if len(found) == 2 or (found and any(_is_transcript(folder / name) for name in names)):
        return found
    return set()


def _in_session(folder: Path, names: Set[str]) -> set[str]:
    found = set(names & _IN_A_SESSION)
    if not found:
        return found
    is_session = (
        _SESSION_ID.fullmatch(folder.name)
        or folder.parts[-4:-2] == (".claude", "projects")
        or any(_is_transcript(Path(f"{folder}{ending}")) for ending in (".jsonl", ".jsonl.zst"))
    )
    if is_session:
        return found
    return set()


def _is_home(folder: Path, names: Set[str], usual_name: str, signs: Set[str]) -> bool:
    return folder.name == usual_name or len(names & signs) >= _SIGNS_OF_A_HOME


def _names_in(folder: Path) -> set[str]:
    return {name for name in _CLAUDE_HOME if os.path.exists(folder / name)}


def _is_transcript(file: Path) -> bool:
    try:
        return file.name.endswith((".jsonl", ".jsonl.zst")) and os.path.isfile(file) and is_transcript(file)
    except Exception:  # reading the file as a source reports the cause
        return False
