"""Chooses where the added turns are stored."""

from memhelper.config import Config
from memhelper.sources.added.sqlite import SqliteTurnStore
from memhelper.sources.added.turn_store import TurnStore


def open_turn_store(config: Config) -> TurnStore:
    """Return the added turns of the config's store. Nothing is opened or made until it is needed."""
    return SqliteTurnStore(config.folder)
