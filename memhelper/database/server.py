"""Describes the server, for `doctor`."""

from contextlib import closing
from typing import NamedTuple

from memhelper.config import Config
from memhelper.database import schema
from memhelper.database.pools import PATIENCE_SECONDS
from memhelper.database.postgres import PostgresConnection, Session, explained, is_pooled, parameters, place_of


class Server(NamedTuple):
    """The server that reads go to."""

    place: str
    version: str
    is_standby: bool
    is_pooled: bool
    has_store: bool


def describe_server(config: Config) -> Server:
    """Ask on a new connection, which changes nothing. Raises DatabaseAwayError or NewerFormatError."""
    place = place_of(config)
    arguments = parameters(config, writes=False)
    with explained(place), closing(Session.connect(**arguments, prepare_threshold=None)) as session:
        session.patience = PATIENCE_SECONDS
        db = PostgresConnection(session, place)
        version, is_standby = db.execute("SELECT current_setting('server_version'), pg_is_in_recovery()").fetchone()
        return Server(place, version.split()[0], is_standby, is_pooled(session), schema.has_schema(db))
