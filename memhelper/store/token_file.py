"""Locks and writes the file of the server's tokens, and takes an erased scope out of it."""

from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from memhelper.model.entry import BOARD_PREFIX, is_board
from memhelper.store.atomic import read_if_there, write_file
from memhelper.store.layout import DATA

TOKENS = f"{DATA}/tokens.json"
# What reading the file can raise if it is another user's, or damaged.
UNREADABLE = (OSError, msgspec.DecodeError, LookupError, TypeError)


def tokens_lock(folder: Path) -> FileLock:
    return FileLock((folder / TOKENS).with_suffix(".lock"))


def write_tokens(folder: Path, tokens: list[Any]) -> None:
    """Replace the tokens, in a file that only its owner can read. Hold `tokens_lock` for this."""
    file = folder / TOKENS
    file.touch(0o600)
    file.chmod(0o600)  # write_file keeps the mode that it finds
    write_file(file, msgspec.json.format(msgspec.json.encode(tokens)) + b"\n")


def count_tokens_naming(folder: Path, scope: str) -> int:
    return sum(_without_scope(token, scope) != token for token in _read(folder))


def drop_scope_from_tokens(folder: Path, scope: str) -> None:
    """Narrow each token that names the scope, and revoke one that then reaches nothing."""
    if not count_tokens_naming(folder, scope):
        return
    with tokens_lock(folder):
        narrowed = [_without_scope(token, scope) for token in _read(folder)]
        write_tokens(folder, [token for token in narrowed if token])


def _read(folder: Path) -> list[dict[str, Any]]:
    return msgspec.json.decode(read_if_there(folder / TOKENS) or b"[]", type=list[dict[str, Any]])


def _without_scope(token: dict[str, Any], scope: str) -> dict[str, Any] | None:
    limits = token["access"]["limits"]
    if limits is None:
        return token
    scopes = [each for each in limits["scopes"] if each != scope]
    boards = limits["boards"]
    if is_board(scope):
        boards = [each for each in boards if BOARD_PREFIX + each != scope]
    narrowed = limits | {"scopes": scopes, "boards": boards}
    if narrowed != limits and not scopes and not boards:
        return None
    return token | {"access": token["access"] | {"limits": narrowed}}
