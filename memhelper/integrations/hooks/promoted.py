"""Asks for the user's word before an agent edits a promoted entry or makes one, since those are the guard's rules."""

from pathlib import Path

from memhelper.config import Config
from memhelper.disk.projects import working_root
from memhelper.integrations.hooks.edits import FileEdit, text_on_disk
from memhelper.model.policy import is_promoted
from memhelper.store.layout import is_entry_name
from memhelper.text import one_line


def objection(config: Config, tool: str | None, edits: list[FileEdit]) -> dict[str, str]:
    """Give the hook's answer, or no fields if no edit touches a promoted entry."""
    for edit in edits:
        path = _promoted_file(config, edit)
        if path is None:
            continue
        reason = f"memhelper: {one_line(path, 400)} is, or would become, a promoted entry."
        if tool == "apply_patch":  # Codex cannot ask, and goes ahead when it is told to
            return _answer("deny", f"{reason} Only the user may change that, so ask them to make this edit.")
        return _answer("ask", f"{reason} The guard enforces those, so allow this only if you want the change.")
    return {}


def _promoted_file(config: Config, edit: FileEdit) -> str | None:
    """Find the file that is promoted before or after an edit. It is read from disk, since the index may lag."""
    for path in (edit.path, edit.target):
        if _is_entry(config, path) and _is_promoted(path, text_on_disk(path)):
            return path
    if _is_entry(config, edit.target) and _is_promoted(edit.target, edit.after):
        return edit.target
    return None


def _is_entry(config: Config, path: str) -> bool:
    if not config.has_folder or not is_entry_name(Path(path).name):
        return False
    return working_root([config.folder], Path(path)) is not None


def _is_promoted(path: str, text: str | None) -> bool:
    from memhelper.store.format.parse import parse_entry  # an edit of code need not wait for it to load

    if not text:
        return False
    return is_promoted(parse_entry(text.encode(), Path(path).name, None, 0))


def _answer(decision: str, reason: str) -> dict[str, str]:
    return {"permissionDecision": decision, "permissionDecisionReason": reason}
