"""Keeps each token as a row, so that a call looks up only the one that it brings."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from memhelper.database.postgres import SCHEMA
from memhelper.store.postgres.table import Table
from memhelper.store.tokens import StoredToken, TokenStore, decode_tokens

# The row of `tokens_required` comes with the first token and outlasts the last. Without it, these give no row.
_ALL = f"SELECT token FROM {SCHEMA}.tokens_required LEFT JOIN {SCHEMA}.tokens ON true ORDER BY number"
_WITH_HASH = f"SELECT token FROM {SCHEMA}.tokens_required LEFT JOIN {SCHEMA}.tokens ON sha256 = ?"
_STORE = "INSERT INTO tokens (sha256, token) VALUES (?, ?) ON CONFLICT (sha256) DO UPDATE SET token = excluded.token"


class PostgresTokens(Table, TokenStore):
    location = "the table memhelper.tokens"
    reset = "empty the table memhelper.tokens_required"

    def read(self, sha256: str | None = None) -> list[StoredToken] | None:
        if sha256 is None:
            return self._decoded(self._look_up(_ALL))
        return self._decoded(self._look_up(_WITH_HASH, sha256))

    @contextmanager
    def editing(self) -> Iterator[list[StoredToken]]:
        with self._writing() as db:
            db.execute("LOCK TABLE tokens IN EXCLUSIVE MODE")  # which lets others go on reading
            tokens = self._decoded(db.execute(_ALL).fetchall()) or []
            before = _by_hash(tokens)
            yield tokens
            after = _by_hash(tokens)
            db.executemany("DELETE FROM tokens WHERE sha256 = ?", [(gone,) for gone in before.keys() - after.keys()])
            db.executemany(_STORE, [(sha256, data) for sha256, data in after.items() if before.get(sha256) != data])
            db.execute("INSERT INTO tokens_required (id) VALUES (1) ON CONFLICT (id) DO NOTHING")

    def _decoded(self, rows: list[tuple[bytes | None]]) -> list[StoredToken] | None:
        if not rows:
            return None
        listed = b",".join(token for (token,) in rows if token is not None)
        return decode_tokens(b"[" + listed + b"]", self.location)


def _by_hash(tokens: list[StoredToken]) -> dict[str, bytes]:
    return {token["sha256"]: msgspec.json.encode(token) for token in tokens}
