"""Knows which memories only repeat an instruction file that the client puts into the conversation itself."""

import os
import re
from pathlib import Path

from memhelper.config import Config
from memhelper.disk.projects import locate
from memhelper.filenames import to_os
from memhelper.model import source_id
from memhelper.model.links import included_files
from memhelper.recall.facts import Fact, Groups
from memhelper.text import normalize

_FOR_CODEX = r"(?P<folder>.*)/AGENTS(\.override)?\.md"
_FOR_CLAUDE = r"(?P<folder>.*?)/((\.claude/)?CLAUDE(\.local)?\.md|AGENTS\.md|\.claude/rules/.+\.md)"
_USER_FOLDERS = (".claude", ".codex")


class LoadedFiles:
    """The instruction files of one conversation. Codex reads none of Claude's files."""

    def __init__(self, config: Config, folder: str, is_codex: bool) -> None:
        self._config = config
        self._folder = Path(os.path.realpath(folder))
        self._is_codex = is_codex

    def news_among(self, groups: Groups) -> Groups:
        """Leave out what the client has put into the conversation itself."""
        return [group for group in groups if not self.repeat(group)]

    def repeat(self, facts: list[Fact]) -> bool:
        """Whether the client has told all these facts. Where another source contradicts one, both are news."""
        return all(any(self._tells(source, fact) for source in fact["sources"]) for fact in facts)

    def _tells(self, source: str, fact: Fact) -> bool:
        is_import = source_id.is_import(source)
        if not (is_import or source_id.is_file(source)):
            return False
        file = Path(os.path.normpath(self._config.base / os.path.expanduser(to_os(source_id.name_of(source)))))
        if not (os.path.isfile(file) and (self._is_instruction(file) or self._is_included(file))):
            return False
        if is_import:  # people import a section and then delete it, or go on with the entry alone
            copied = fact["body"].partition("\n\nApplies to: ")[0]
            return " ".join(copied.split()) in " ".join(_text_of(file).split())
        return fact["freshness"] != "stale"

    def _is_instruction(self, file: Path) -> bool:
        """Whether the client loads the file: at the start, or when it works in that part of the project."""
        named = re.fullmatch(_FOR_CODEX if self._is_codex else _FOR_CLAUDE, file.as_posix(), re.IGNORECASE)
        if named is None:
            return False
        owner = Path(os.path.realpath(named["folder"] or "/"))
        if self._folder.is_relative_to(owner) or owner.is_relative_to(self._folder):
            return True
        if owner in (Path.home(), *(Path.home() / name for name in _USER_FOLDERS)):
            return True
        # The file may be named as it stands in another worktree.
        here = locate(self._config, self._folder)
        there = locate(self._config, owner)
        return bool(here and there and here.scope == there.scope)

    def _is_included(self, file: Path) -> bool:
        """Whether a CLAUDE.md above the conversation's folder pulls the file in by `@path`."""
        if self._is_codex:
            return False
        for folder in (self._folder, *self._folder.parents):
            names = included_files(_text_of(folder / "CLAUDE.md"))
            if os.path.realpath(file) in (os.path.realpath(folder / name) for name in names):
                return True
        return False


def _text_of(file: Path) -> str:
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):
        return ""
    return normalize(file.read_text("utf-8-sig", errors="replace"))  # as the clients read it
