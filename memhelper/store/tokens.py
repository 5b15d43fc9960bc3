"""Keeps the server's tokens, and takes an erased scope out of them. `server/tokens.py` knows what they mean."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol

import msgspec
from filelock import FileLock

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.errors import StoreError
from memhelper.model.entry import BOARD_PREFIX, is_board
from memhelper.store import inbox
from memhelper.store.atomic import read_if_there, write_file
from memhelper.store.layout import TOKENS

StoredToken = dict[str, Any]


class UnreadableTokensError(StoreError):
    """The tokens are another user's, or damaged."""


# What taking a scope out of such tokens can raise.
UNREADABLE = (UnreadableTokensError, OSError, LookupError, TypeError)


class TokenStore(Protocol):
    """The tokens of one store, in the order in which they were added."""

    location: str
    reset: str  # what a person does so that no token is needed any more

    def read(self, sha256: str | None = None) -> list[StoredToken] | None:
        """Return the tokens, or None if none was ever added. With a hash, the others may be left out."""

    def editing(self) -> AbstractContextManager[list[StoredToken]]:
        """Give a `with` block all tokens and keep other editors out. What the list then holds is stored."""


def open_tokens(config: Config, connection: Connection | None = None) -> TokenStore:
    """Return the tokens of the config's store. The worker passes its own connection."""
    if config.database is None:
        return TokenFile(config.folder)
    from memhelper.store.postgres.tokens import PostgresTokens

    return PostgresTokens(config, connection)


class TokenFile(TokenStore):
    """Keeps the tokens in a file that only its owner can read."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file = folder / TOKENS
        self.location = str(self._file)
        self.reset = f"delete {self._file}"

    def read(self, sha256: str | None = None) -> list[StoredToken] | None:
        try:
            data = read_if_there(self._file)
        except OSError as error:
            message = f"Cannot read {self._file}: {error.strerror}. Run as the user who owns it."
            raise UnreadableTokensError(message) from None
        if data is None:
            return None
        return decode_tokens(data or b"[]", self.location)

    @contextmanager
    def editing(self) -> Iterator[list[StoredToken]]:
        inbox.prepare(self._folder)
        with FileLock(self._file.with_suffix(".lock")):
            tokens = self.read() or []
            yield tokens
            self._file.touch(0o600)
            self._file.chmod(0o600)  # write_file keeps the mode that it finds
            write_file(self._file, msgspec.json.format(msgspec.json.encode(tokens)) + b"\n")


def decode_tokens(data: bytes, location: str) -> list[StoredToken]:
    try:
        return msgspec.json.decode(data, type=list[StoredToken])
    except (msgspec.DecodeError, ValueError):
        raise damaged_tokens(location) from None


def damaged_tokens(location: str) -> UnreadableTokensError:
    return UnreadableTokensError(f"What {location} holds is damaged. Delete it, and add the tokens again.")


def count_tokens_naming(store: TokenStore, scope: str) -> int:
    return sum(_without_scope(token, scope) != token for token in store.read() or [])


def drop_scope_from_tokens(store: TokenStore, scope: str) -> None:
    """Narrow each token that names the scope, and revoke one that then reaches nothing."""
    if not count_tokens_naming(store, scope):
        return
    with store.editing() as tokens:
        narrowed = [_without_scope(token, scope) for token in tokens]
        tokens[:] = [token for token in narrowed if token]


def _without_scope(token: StoredToken, scope: str) -> StoredToken | None:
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
