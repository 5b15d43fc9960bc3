"""Decides what one caller may reach.

A refusal depends on the grant and the request alone, never on what the store holds.
"""

import re
from typing import Any, Literal

from msgspec import Struct

from memhelper.code.diffs.parse import parse_diff
from memhelper.code.paths import split_spec, tidy
from memhelper.errors import AccessError
from memhelper.model.entry import BOARD_PREFIX
from memhelper.store.layout import checked_scope
from memhelper.text import one_line

Right = Literal["read", "write", "erase"]


class MissingRightError(AccessError):
    """The caller's token lacks a right, which an OAuth client can then ask its issuer for."""

    def __init__(self, right: Right, message: str) -> None:
        super().__init__(message)
        self.right = right


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """The scopes and boards that a token reaches."""

    scopes: tuple[str | None, ...]  # None is the global store
    boards: tuple[str, ...]  # names without "board:"; a final * stands for any ending


class Access(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """No field has a default that grants anything, so that a damaged token record never widens into full access."""

    name: str | None  # the token's; None where no token is needed
    may_propose: bool
    limits: Limits | None
    may_erase: bool = False
    may_review: bool = False  # a person's right, which only the explorer's routes know

    @property
    def is_person(self) -> bool:
        """A server that needs no token serves this machine's user alone. Any other token may be an agent's."""
        return self.name is None or self.may_review

    def reaches(self, scope: str | None) -> bool:
        if self.limits is None or scope in self.limits.scopes:
            return True
        return scope is not None and any(_is_board_named(scope, pattern) for pattern in self.limits.boards)

    def named_scopes(self) -> list[str | None]:
        """List the scopes and boards that the grant names in full."""
        if self.limits is None:
            return []
        return [*self.limits.scopes, *(BOARD_PREFIX + name for name in self.limits.boards if not name.endswith("*"))]

    def admitted(self, scope: str | None) -> str | None:
        """Return the scope as the store spells it, or raise AccessError if the token does not reach it."""
        scope = checked_scope(scope)
        if not self.reaches(scope):
            where = f"the scope '{one_line(scope, 100)}'" if scope else "the global store"
            raise AccessError(f"This token does not reach {where}. It reaches {self.reach()}.")
        return scope

    def default_scope(self, servers_default: str | None) -> str | None:
        """The server's default if the token reaches it, else the global store, else the token's only scope."""
        own = self.named_scopes()
        if self.limits and self.limits.scopes:  # a board counts only for a token that has no scope
            own = list(self.limits.scopes)
        candidates = [servers_default, None]
        if len(own) == 1:
            candidates += own
        for scope in candidates:
            if self.reaches(scope):
                return scope
        raise AccessError(f"Name a scope. This token reaches {self.reach()}.")

    def reach(self) -> str:
        """Say in words what the token reaches."""
        if self.limits is None:
            return "everything"
        scopes = (scope or "the global store" for scope in self.limits.scopes)
        return ", ".join([*scopes, *(BOARD_PREFIX + board for board in self.limits.boards)])


FULL_ACCESS = Access(name=None, may_propose=True, limits=None)  # erasing and reviewing always need a token


def _is_board_named(scope: str, pattern: str) -> bool:
    if pattern.endswith("*"):
        return scope.startswith(BOARD_PREFIX + pattern[:-1])
    return scope == BOARD_PREFIX + pattern


def confined(access: Access, arguments: dict[str, Any], default_scope: str | None) -> dict[str, Any]:
    """Settle the scope of a tool's arguments, and leave them no way into another. Raises AccessError."""
    if "scope" in arguments:
        scope = access.admitted(arguments["scope"])
    else:
        scope = access.default_scope(default_scope)
    if arguments.get("include_global"):
        access.admitted(None)
    arguments = arguments | {"scope": scope}
    if access.limits is None:
        return arguments
    listed = arguments.get("op")
    if isinstance(listed, list):
        arguments["op"] = [_confined_operation(access, each) for each in listed]
    return _confined_fields(access, arguments)


def _confined_operation(access: Access, operation: object) -> object:
    """Check one operation of a list. What is no mapping is left for `propose` to refuse."""
    if isinstance(operation, dict):
        return _confined_fields(access, operation)
    return operation


def _confined_fields(access: Access, fields: dict[str, Any]) -> dict[str, Any]:
    """Check the fields that could lead out of the scope: a board, paths and a diff."""
    board = fields.get("board")
    if isinstance(board, str):
        access.admitted(board)
    for given in (fields.get("files"), fields.get("paths"), fields.get("path")):
        specs = given if isinstance(given, list) else [given]
        for spec in specs:
            if isinstance(spec, str):
                path, _ = split_spec(spec)
                _check_path(path)
    diff = fields.get("diff")
    if diff and isinstance(diff, str):
        return fields | {"diff": _confined_diff(diff)}
    return fields


def _confined_diff(diff: str) -> str:
    """Take the names of blobs out of a diff. They fetch any file of a repository, which other scopes may share."""
    diff = re.sub(r"(?m)^index .*\n?", "", diff)
    for file in parse_diff(diff):
        if file.old_blob:
            raise AccessError("This token may only send a plain diff. Leave out its 'index' lines.")
        for path in filter(None, (file.old, file.new)):
            _check_path(path)
    return diff


def _check_path(path: str) -> None:
    """Allow only a path inside the project. Any other could name a worktree that is another scope's project."""
    inner = tidy(path)
    if not inner or inner.startswith("~/") or path.startswith("~/"):
        raise AccessError(f"This token may only name paths relative to the project, unlike '{one_line(path)}'.")
