"""Adds, reads and revokes bearer tokens. Only their hashes are kept, in a file that only its owner can read."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from memhelper.errors import NotFoundError, StoreError, UsageError
from memhelper.model import dates
from memhelper.server.access import Access
from memhelper.store import inbox
from memhelper.store.atomic import read_if_there
from memhelper.store.token_file import TOKENS, tokens_lock, write_tokens
from memhelper.text import did_you_mean, one_line

SECRET_PREFIX = "mh_"
_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"


class Token(Struct, frozen=True, forbid_unknown_fields=True):
    access: Access
    created: str
    sha256: str  # a slow hash would add nothing: the secret is 256 random bits


def read_tokens(folder: Path) -> list[Token] | None:
    """Read the tokens, or None if none was ever added. Raises StoreError."""
    try:
        data = read_if_there(folder / TOKENS)
        if data is None:
            return None
        return msgspec.json.decode(data or b"[]", type=list[Token])
    except OSError as error:
        raise StoreError(f"Cannot read {folder / TOKENS}: {error.strerror}. Run as the user who owns it.") from None
    except (msgspec.DecodeError, ValueError):
        raise StoreError(f"{folder / TOKENS} is damaged. Delete it, and add the tokens again.") from None


def access_of(secret: str, tokens: list[Token]) -> Access | None:
    hashed = _hash(secret).encode()
    return next((token.access for token in tokens if hmac.compare_digest(token.sha256.encode(), hashed)), None)


def add_token(folder: Path, access: Access) -> str:
    """Store a new token and return its secret, which cannot be had again."""
    if not re.fullmatch(_NAME, access.name or ""):
        raise UsageError("A token's name is up to 64 letters, digits, dots, dashes or underscores, such as build-bot.")
    secret = f"{SECRET_PREFIX}{secrets.token_urlsafe(32)}"
    with _editing(folder) as tokens:
        if any(token.access.name == access.name for token in tokens):
            raise UsageError(f"There is a token '{access.name}' already. Revoke it, or choose another name.")
        tokens.append(Token(access, dates.stamp(), _hash(secret)))
    return secret


def revoke_token(folder: Path, name: str) -> int:
    """Remove a token and return how many are left.

    The file stays when none is, so that a server stays closed after a restart too.
    """
    with _editing(folder) as tokens:
        names = [token.access.name or "" for token in tokens]
        if name not in names:
            hint = "There are none."
            if names:
                hint = did_you_mean(name, names)
            raise NotFoundError(f"There is no token '{one_line(name, 64)}'. {hint}")
        del tokens[names.index(name)]
    return len(tokens)


@contextmanager
def _editing(folder: Path) -> Iterator[list[Token]]:
    inbox.prepare(folder)
    with tokens_lock(folder):
        tokens = read_tokens(folder) or []
        yield tokens
        write_tokens(folder, tokens)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
