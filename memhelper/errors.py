"""Errors whose message names the cause and the fix."""


class MemhelperError(Exception):
    """The base of every error that memhelper raises on purpose."""


class ConfigError(MemhelperError):
    """The config file is missing or holds something unusable."""


class NoConfigError(ConfigError):
    """No config was named, and none is near."""


class UsageError(MemhelperError, ValueError):
    """An argument is unusable."""


class NotFoundError(MemhelperError, LookupError):
    """No entry has that slug in that scope."""


class AccessError(MemhelperError):
    """The caller's token does not reach that far."""


class StoreError(MemhelperError):
    """The memory folder or the database cannot be read or written right now."""


class DatabaseAwayError(StoreError):
    """PostgreSQL cannot be reached, or the connection to it was lost."""


class NoStoreError(StoreError):
    """The database has never been used for a store."""


class MovedAwayError(StoreError):
    """The database's store has been migrated to SQLite."""


class MigrationNeededError(StoreError):
    """The config and the memory folder disagree on where the store is."""


class NoFolderError(StoreError):
    """The memory folder is needed, and this host has only the database."""


class NewerFormatError(StoreError):
    """A newer memhelper wrote the ledger or the database, so this one must leave it alone."""


class WorkerRunningError(MemhelperError):
    """Another process holds the worker lock."""


class MissingExtraError(MemhelperError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(f"{purpose} needs the '{extra}' extra: in memhelper's checkout, run pip install '.[{extra}]'")
