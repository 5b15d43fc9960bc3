"""Which tables and columns are worth reading, judged by their names."""

import re
from fnmatch import fnmatchcase

from memhelper.config import InputDatabase
from memhelper.sources.fields import time_fields, words_of

QUERY = "query"  # stands for the table in the ids of a `query` input

_HOUSEKEEPING = re.compile(
    r"(^|_)(migrations?|caches?|queues?|logins?|oauth2?|fts\d?|passwords?|credentials?|secrets?|tokens?)(_|$)"
    r"|(^|_)(logs?|locks?|audits?|audit_trail|api_keys?)$"
    r"|^(sqlite|pg|django|auth|celery|telescope|pulse|flyway|litestream)_|^databasechangelog|^ef_?migrations"
    r"|^((user|web|http|php|login)_)?sessions?$|^((failed|delayed|background)_)?jobs$"
    r"|^(job_batches|alembic_version|schema_versions?|ar_internal_metadata|spatial_ref_sys|goose_db_version)$"
)
# What the PHP package withholds besides the above, so that moving from it shows the model nothing new.
_WITHHELD_TABLE = re.compile(r"^phinxlog(_default)?$|^horizon_|_(history|tmp|temp)$|migration")
# Such a log is probably what the user is after, so it is withheld by name, which status tells, and not merely counted.
_CHAT_LOG = re.compile(r"(^|_)(chat|chatbot|conversation|message|dialog(ue)?)s?_logs?$")
_WITHHELD_COLUMN = re.compile(r"^session_data$|^timestamp_")
_SECRET = re.compile(
    r"pass(word|wd|phrase|code)|secret(?!ar[iy]|air|ion|ory)|credential"
    r"|apikey|privatekey|accesskey|(access|refresh|auth|api)token"
    r"|(^|_)(pass|pwd?|pin|tokens?|hash|hashed|salt|digest|checksum|md5|sha\d*|otp|totp|jwt|cookies?|nonce)(_|$)"
    r"|(^|_)(keys?|signature|encrypted|authorization|(recovery|backup)_codes?)$|(^|_)(api|private|access)_key|^encrypted_"
)
_TIME = re.compile(r"(^|_)(at|on|ts|ms)$|time|stamp|epoch|(^|_)date")
_ID_OR_TIME = re.compile(r"(^|_)(ids?|uuid|guid|ulid|uid|at|ts|timestamp)$|^id_")


def selects(database: InputDatabase, table: str) -> bool:
    """Whether the input reads a table of this name."""
    if database.query:
        return table == QUERY
    if is_named(table, database.exclude_tables):
        return False
    if database.include_tables:
        return matches(table, database.include_tables)
    return table != QUERY and not _is_housekeeping(table) and not withholds(database, table)


def withholds(database: InputDatabase, table: str) -> bool:
    """Whether discovery would read the table but for a name that the PHP package withholds."""
    is_asked_for = table.lower() in map(str.lower, database.where)
    if database.include_tables or is_asked_for or _is_housekeeping(table):
        return False
    return bool(_WITHHELD_TABLE.search(table.lower()) or _CHAT_LOG.search(snake(table)))


def _is_housekeeping(table: str) -> bool:
    return bool(_HOUSEKEEPING.search(snake(table))) and not _CHAT_LOG.search(snake(table))


def is_withheld_column(column: str) -> bool:
    return bool(_WITHHELD_COLUMN.search(column.lower()))


def matches(table: str, patterns: tuple[str, ...]) -> bool:
    return any(table == pattern or fnmatchcase(table.lower(), pattern.lower()) for pattern in patterns)


def is_named(table: str, patterns: tuple[str, ...]) -> bool:
    """Whether a pattern names the table, with or without its schema."""
    return matches(table, patterns) or matches(table.split(".", 1)[-1], patterns)


def is_time(column: str) -> bool:
    return bool(time_fields((column,)) or _TIME.search(snake(column)))


def is_secret(column: str) -> bool:
    return bool(_SECRET.search(snake(column)))


def is_metadata(column: str) -> bool:
    return bool({"meta", "metadata"}.intersection(words_of(column)))


def is_mentioned(column: str, sql: str) -> bool:
    return column.lower() in re.findall(r"\w+", sql.lower())


def is_off(setting: str | None) -> bool:
    """Whether a setting that names a column says that there is none, and that none is to be guessed."""
    return (setting or "").lower() in ("none", "off", "false", "no")


def is_content(column: str) -> bool:
    return not (is_secret(column) or _ID_OR_TIME.search(snake(column)) or time_fields((column,)))


def snake(name: str) -> str:
    return "_".join(words_of(name))
