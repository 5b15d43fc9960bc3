"""Keeps each request as a row, which later holds its receipt instead.

So an id stays taken for a day after its request was applied, and a request that is sent again is not applied again.
"""

import time
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import msgspec

from memhelper.database.connection import Connection
from memhelper.database.postgres import SCHEMA
from memhelper.database.schema import WAKE_CHANNEL
from memhelper.errors import DatabaseAwayError, StoreError
from memhelper.store import inbox
from memhelper.store.erased import scope_hash
from memhelper.store.inbox import Inbox, Receipt, Request, UnreadableRequestError
from memhelper.store.postgres.table import Table

_FIRST_PAUSE_SECONDS = 0.005
_LONGEST_PAUSE_SECONDS = 0.1
_NOW = "extract(epoch FROM now())"  # the server's clock, as those of the hosts may differ

_RECEIPT = f"SELECT receipt FROM {SCHEMA}.inbox WHERE id = ? AND receipt IS NOT NULL"
_ANSWER = f"""
INSERT INTO inbox (id, receipt, scope_hash, answered) VALUES (?, ?, ?, {_NOW})
ON CONFLICT (id) DO UPDATE SET
    request = NULL,
    receipt = excluded.receipt,
    scope_hash = excluded.scope_hash,
    answered = coalesce(inbox.answered, excluded.answered)
"""


class PostgresInbox(Table, Inbox):
    """Requests are applied in the order in which the server numbered them."""

    def new_id(self) -> str:
        return inbox.new_request_id()

    def leave(self, request_id: str, request: Request, *, flush: bool = True) -> None:
        data = inbox.encode_request(request)
        is_committing = False
        try:
            with self._writing() as db:
                _insert(db, request_id, data)
                is_committing = True
        except DatabaseAwayError as error:
            if not is_committing:
                raise DatabaseAwayError(f"{error} The request was not stored.") from None
            self._leave_again(request_id, data)

    def _leave_again(self, request_id: str, data: bytes) -> None:
        """Settle a commit whose answer was lost."""
        try:
            with self._writing() as db:
                _insert(db, request_id, data)
        except StoreError as error:
            raise DatabaseAwayError(
                f"{error} It is unknown whether the request was stored. "
                "If it was, it will be applied once, so look for its effect before you send it again."
            ) from None

    def flush_request(self, request_id: str) -> None:
        """It was durable when it was committed."""

    def waiting(self) -> list[str]:
        with self._reading() as db:
            rows = db.execute("SELECT id FROM inbox WHERE request IS NOT NULL ORDER BY number")
            return [request_id for (request_id,) in rows]

    def read_request(self, request_id: str) -> Request | None:
        with self._reading() as db:
            row = db.execute("SELECT request FROM inbox WHERE id = ? AND request IS NOT NULL", (request_id,)).fetchone()
        if row is None:
            return None
        try:
            return inbox.decode_request(row[0])
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            with self._writing() as db:
                sql = "INSERT INTO rejected_requests (id, request) VALUES (?, ?) ON CONFLICT (id) DO NOTHING"
                db.execute(sql, (request_id, row[0]))
            message = f"The request is unreadable ({error}). See the table memhelper.rejected_requests."
            raise UnreadableRequestError(message) from None

    def read_receipt(self, request_id: str) -> Receipt | None:
        rows = self._look_up(_RECEIPT, request_id)
        if not rows:
            return None
        return msgspec.json.decode(rows[0][0], type=Receipt)

    def wait_for_receipt(self, request_id: str, seconds: float) -> Receipt | None:
        # LISTEN would keep a connection for each caller, and does not work through a pooler or on a standby.
        start = time.monotonic()
        while True:
            waited = time.monotonic() - start
            time.sleep(min(_LONGEST_PAUSE_SECONDS, _FIRST_PAUSE_SECONDS + waited / 4))
            answer = self.read_receipt(request_id)
            if answer or time.monotonic() - start >= seconds:
                return answer

    def drop_old_receipts(self) -> None:
        with self._writing() as db:
            (now,) = db.execute(f"SELECT {_NOW}::float").fetchone()
            db.execute("DELETE FROM inbox WHERE answered < ?", (now - inbox.RECEIPT_SECONDS,))

    def answer(self, answers: Mapping[str, bytes | None]) -> None:
        receipts = []
        rejected = []
        for path, data in answers.items():
            request_id = PurePosixPath(path).stem
            if data is not None:
                stored = msgspec.json.decode(data, type=dict[str, object])
                receipts.append((request_id, data, stored.get(inbox.SCOPE_HASH, "")))
            elif path == inbox.rejected_path(request_id):
                rejected.append((request_id,))
        if receipts or rejected:
            with self._writing() as db:
                db.executemany(_ANSWER, receipts)
                db.executemany("DELETE FROM rejected_requests WHERE id = ?", rejected)

    def stored_receipts(self) -> Iterator[tuple[str, bytes]]:
        return self._receipts("SELECT id, receipt FROM inbox WHERE answered IS NOT NULL")

    def receipts_about(self, scope: str | None) -> Iterator[tuple[str, bytes]]:
        return self._receipts("SELECT id, receipt FROM inbox WHERE scope_hash IN (?, '')", scope_hash(scope))

    def rejected_requests(self) -> Iterator[tuple[str, bytes]]:
        with self._reading() as db:
            rows = db.execute("SELECT id, request FROM rejected_requests").fetchall()
        return ((inbox.rejected_path(request_id), data) for request_id, data in rows)

    def _receipts(self, sql: str, *values: str) -> Iterator[tuple[str, bytes]]:
        with self._reading() as db:
            rows = db.execute(sql, values).fetchall()
        return ((inbox.receipt_path(request_id), data) for request_id, data in rows)


def _insert(db: Connection, request_id: str, data: bytes) -> None:
    """Add a request unless its id is known, and have the worker woken by the commit."""
    sql = "INSERT INTO inbox (id, request) VALUES (?, ?) ON CONFLICT (id) DO NOTHING RETURNING 1"
    if db.execute(sql, (request_id, data)).fetchone() is None:
        return
    sql = "SELECT count(*), pg_notify(?, '') IS NULL FROM inbox WHERE request IS NOT NULL"
    waiting, _ = db.execute(sql, (WAKE_CHANNEL,)).fetchone()
    inbox.check_room(waiting - 1)
