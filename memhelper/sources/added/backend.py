"""Chooses where the added turns are stored."""

from memhelper.config import Config
from memhelper.database.connection import Connection
from memhelper.sources.added.sqlite import SqliteTurnStore
from memhelper.sources.added.turn_store import TurnStore


def open_turn_store(config: Config, connection: Connection | None = None) -> TurnStore:
    """Return the added turns of the config's store. Nothing is opened or made until it is needed.

    A worker on PostgreSQL gives the connection that holds its lock, and only then can it rewrite or erase turns.
    """
    if config.database:
        from memhelper.sources.added.postgres import PostgresTurnStore  # psycopg is slow to import

        return PostgresTurnStore(config, connection)
    return SqliteTurnStore(config.folder)
