"""Promoted entries are the guard's own rules, so an agent's edit of one, or to make one, needs the user's word."""

from pathlib import Path

from memhelper.config import Config
from memhelper.disk.projects import working_root
from memhelper.integrations.hooks.edits import FileEdit, text_of
from memhelper.store.format.parse import parse_entry
from memhelper.store.layout import is_entry_name
from memhelper.text import one_line


def objection(config: Config, tool: str | None, edits: list[FileEdit]) -> dict[str, str]:
    """The hook's answer, or none. The files are read as they are now, since the index may lag."""
    for edit in edits:
        target = edit.moved_to or edit.path
        for path, text in ((edit.path, text_of(edit.path)), (target, text_of(target)), (target, edit.after)):
            if _is_promoted(config, Path(path), text):
                reason = f"memhelper: {one_line(path, 400)} is, or would become, a promoted entry."
                if tool == "apply_patch":  # Codex cannot ask, and goes ahead when it is told to
                    return _answer("deny", f"{reason} Only the user may change that, so ask them to make this edit.")
                return _answer("ask", f"{reason} The guard enforces those, so allow this only if you want the change.")
    return {}


def _is_promoted(config: Config, file: Path, text: str | None) -> bool:
    if not (text and is_entry_name(file.name) and working_root([config.folder], file)):
        return False
    return parse_entry(text.encode(), file.name, None, 0).trust == "promoted"


def _answer(decision: str, reason: str) -> dict[str, str]:
    return {"permissionDecision": decision, "permissionDecisionReason": reason}
