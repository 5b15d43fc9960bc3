"""What one caller may reach. A refusal depends on the grant and the request alone, never on what the store holds."""

import re
from typing import Any

from msgspec import Struct

from memhelper.errors import MemhelperError
from memhelper.model.entry import BOARD_PREFIX
from memhelper.store.layout import checked_scope
from memhelper.text import one_line


class AccessError(MemhelperError):
    """The caller's token does not reach that far."""


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    scopes: tuple[str | None, ...]  # None is the global store
    boards: tuple[str, ...]  # names without "board:"; a final * stands for any ending


class Access(Struct, frozen=True, forbid_unknown_fields=True):
    """No field has a default, so that a damaged token record never widens into full access."""

    name: str | None  # the token's; None where no token is needed
    may_propose: bool
    limits: Limits | None

    def reaches(self, scope: str | None) -> bool:
        if self.limits is None or scope in self.limits.scopes:
            return True
        patterns = [BOARD_PREFIX + board for board in self.limits.boards]
        return scope is not None and any(
            scope.startswith(pattern[:-1]) if pattern.endswith("*") else scope == pattern for pattern in patterns
        )

    def named_scopes(self) -> list[str | None]:
        """Those that the grant spells out."""
        if self.limits is None:
            return []
        return [*self.limits.scopes, *(BOARD_PREFIX + name for name in self.limits.boards if not name.endswith("*"))]

    def admitted(self, scope: str | None) -> str | None:
        """The scope as the store spells it. Raises AccessError."""
        if not self.reaches(scope := checked_scope(scope)):
            where = f"the scope '{one_line(scope, 100)}'" if scope else "the global store"
            raise AccessError(f"This token does not reach {where}. It reaches {self.reach()}.")
        return scope

    def default_scope(self, servers: str | None) -> str | None:
        """The server's default if the token reaches it, else the global store, else the token's only scope."""
        own = (self.limits and self.limits.scopes) or self.named_scopes()
        for scope in (servers, None, *(own if len(own) == 1 else ())):
            if self.reaches(scope):
                return scope
        raise AccessError(f"Name a scope. This token reaches {self.reach()}.")

    def reach(self) -> str:
        if self.limits is None:
            return "everything"
        scopes = (scope or "the global store" for scope in self.limits.scopes)
        return ", ".join([*scopes, *(BOARD_PREFIX + board for board in self.limits.boards)])


FULL_ACCESS = Access(name=None, may_propose=True, limits=None)


def confined(access: Access, arguments: dict[str, Any], default_scope: str | None) -> dict[str, Any]:
    """A tool's arguments with their scope settled, and with no way left into another. Raises AccessError."""
    scope = access.admitted(arguments["scope"]) if "scope" in arguments else access.default_scope(default_scope)
    if arguments.get("include_global"):
        access.admitted(None)
    arguments = arguments | {"scope": scope}
    if access.limits is None:
        return arguments
    if isinstance(listed := arguments.get("op"), list):
        arguments["op"] = [_confined_fields(access, each) if isinstance(each, dict) else each for each in listed]
    return _confined_fields(access, arguments)


def _confined_fields(access: Access, fields: dict[str, Any]) -> dict[str, Any]:
    from memhelper.code.paths import split_spec

    if isinstance(board := fields.get("board"), str):
        access.admitted(board)
    for given in (fields.get("files"), fields.get("paths")):
        for spec in given if isinstance(given, list) else [given]:
            if isinstance(spec, str):
                _check_path(split_spec(spec)[0])
    diff = fields.get("diff")
    return fields | {"diff": _confined_diff(diff)} if diff and isinstance(diff, str) else fields


def _confined_diff(diff: str) -> str:
    """Without the names of blobs, which fetch any file of a repository that other scopes' projects may share."""
    from memhelper.code.diffs.parse import parse_diff

    diff = re.sub(r"(?m)^index .*\n?", "", diff)
    for file in parse_diff(diff):
        if file.old_blob:
            raise AccessError("This token may only send a plain diff. Leave out its 'index' lines.")
        for path in filter(None, (file.old, file.new)):
            _check_path(path)
    return diff


def _check_path(path: str) -> None:
    """Any other path could name a worktree that is another scope's project."""
    from memhelper.code.paths import tidy

    if not (inner := tidy(path)) or inner.startswith("~/") or path.startswith("~/"):
        raise AccessError(f"This token may only name paths relative to the project, unlike '{one_line(path)}'.")
