"""Adds, reads and revokes bearer tokens. Only their hashes are kept."""

import hashlib
import hmac
import re
import secrets

import msgspec
from msgspec import Struct

from memhelper.config import Config
from memhelper.errors import NotFoundError, UsageError
from memhelper.model import dates
from memhelper.server.access import Access
from memhelper.store.database_mark import require_unmarked
from memhelper.store.tokens import StoredToken, TokenStore, damaged_tokens, open_tokens
from memhelper.text import did_you_mean, one_line

SECRET_PREFIX = "mh_"
_NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"


class Token(Struct, frozen=True, forbid_unknown_fields=True):
    access: Access
    created: str
    sha256: str  # a slow hash would add nothing: the secret is 256 random bits


def read_tokens(config: Config, secret: str | None = None) -> list[Token] | None:
    """Read the tokens, or None if none was ever added. With a secret, all but its token may be left out.

    Raises StoreError.
    """
    store = _open(config)
    stored = store.read(None if secret is None else _hash(secret))
    if stored is None:
        return None
    return _checked(store, stored)


def access_of(secret: str, tokens: list[Token]) -> Access | None:
    hashed = _hash(secret).encode()
    return next((token.access for token in tokens if hmac.compare_digest(token.sha256.encode(), hashed)), None)


def add_token(config: Config, access: Access) -> str:
    """Store a new token and return its secret, which cannot be had again."""
    if not re.fullmatch(_NAME, access.name or ""):
        raise UsageError("A token's name is up to 64 letters, digits, dots, dashes or underscores, such as build-bot.")
    secret = f"{SECRET_PREFIX}{secrets.token_urlsafe(32)}"
    store = _open(config)
    with store.editing() as tokens:
        if access.name in _names(store, tokens):
            raise UsageError(f"There is a token '{access.name}' already. Revoke it, or choose another name.")
        tokens.append(msgspec.to_builtins(Token(access, dates.stamp(), _hash(secret))))
    return secret


def revoke_token(config: Config, name: str) -> int:
    """Remove a token and return how many are left.

    When none is, a server stays closed, after a restart too.
    """
    store = _open(config)
    with store.editing() as tokens:
        names = _names(store, tokens)
        if name not in names:
            hint = "There are none."
            if names:
                hint = did_you_mean(name, names)
            raise NotFoundError(f"There is no token '{one_line(name, 64)}'. {hint}")
        del tokens[names.index(name)]
    return len(tokens)


def _open(config: Config) -> TokenStore:
    if not config.database:  # a server must not take tokens that were migrated away for none, and let everyone in
        require_unmarked(config.folder)
    return open_tokens(config)


def _names(store: TokenStore, stored: list[StoredToken]) -> list[str]:
    return [token.access.name or "" for token in _checked(store, stored)]


def _checked(store: TokenStore, stored: list[StoredToken]) -> list[Token]:
    try:
        return msgspec.convert(stored, list[Token])
    except msgspec.ValidationError:
        raise damaged_tokens(store.location) from None


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
