"""Finds a table's watermark, which is how far its `updated_column` has come, and selects the rows beyond it."""

import time
from datetime import UTC, datetime
from decimal import Decimal

from memhelper.model.dates import seconds
from memhelper.sources.databases import names
from memhelper.sources.databases.connection import Connection
from memhelper.sources.databases.cursor import as_watermark
from memhelper.sources.databases.tables import Table

_EPOCH_UNITS = (1, 10**3, 10**6, 10**9)
_FAR_FUTURE = 200  # times the present: past the year 9999, yet short of the next unit


def highest_watermark(connection: Connection, table: Table, column: str) -> str | None:
    """The highest value that is not in the future, where it would hide every change until then.

    That is safer than the present itself, which is ahead of an application that writes a western local time.
    """
    quoted = connection.quote(column)
    highest = f"SELECT {table.in_utc(column, f'MAX({quoted})')} FROM {table.relation}"
    value = connection.value(highest)
    present = _present_if_before(value, column, connection.driver)
    if present:
        value = connection.value(f"{highest} WHERE {table.in_utc(column, quoted)} <= {present}")
    return as_watermark(value)


def since_watermark(connection: Connection, table: Table, column: str, watermark: str) -> str:
    """Return the condition for rows that may have changed. That includes those at the watermark itself."""
    quoted = connection.quote(column)
    condition = f"{table.in_utc(column, quoted)} >= {watermark}"
    if column in table.zoned:  # an index serves only the bare column, and no time zone is a day from UTC
        condition += f" AND {quoted} >= COALESCE({watermark} - INTERVAL 1 DAY, {watermark})"
    return f"{condition} OR {quoted} IS NULL"


def _present_if_before(value: object, column: str, driver: str) -> str | None:
    """The present as SQL that compares with the value, if that is a later time."""
    now = time.time()
    if isinstance(value, int | float | Decimal):
        presents = (int(now * unit) for unit in _EPOCH_UNITS if names.is_time(column))  # else it is a counter
        return next((str(present) for present in presents if present < value < present * _FAR_FUTURE), None)
    if value == "infinity" or (seconds(str(value)) or 0) > now:
        spelled = f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d %H:%M:%S}"
        if str(value)[10:11] == "T":  # SQLite compares times as text
            spelled = spelled.replace(" ", "T")
        if driver == "postgres":
            spelled += "+00"
        return f"'{spelled}'"
    return None
