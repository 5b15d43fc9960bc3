"""Opens the index. Only this module and `copying.py` know which back end keeps it.

The writing side is imported late, because a prompt hook starts a new process each time and mostly just reads.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from memhelper.config import Config
from memhelper.index.reader import Reader
from memhelper.index.sqlite.reader import SqliteReader

if TYPE_CHECKING:
    from memhelper.database.postgres import PostgresConnection
    from memhelper.index.writer import IndexWriter


def open_reader(config: Config, *, warns: bool = True) -> Reader:
    """Make a reader. With `warns`, it logs when it has to read the files because there is no usable index."""
    if config.database:
        from memhelper.index.postgres.reader import PostgresReader  # it needs psycopg

        return PostgresReader(config, warns=warns)
    return SqliteReader(config, warns=warns)


def open_writer(
    config: Config, report_problem: Callable[[str], None], connection: "PostgresConnection | None" = None
) -> "IndexWriter":
    """Open the stored index for writing. A damaged one is reported and replaced.

    Hold the worker's lock, and pass its connection.
    """
    if connection:
        from memhelper.index.postgres.writer import PostgresIndex

        return PostgresIndex(config, connection)
    from memhelper.index.sqlite.writer import SqliteIndex

    return SqliteIndex.stored(config, report_problem)


def scratch_index(config: Config) -> "IndexWriter":
    """Make an empty index that is private to the caller and stores nothing, as lint and dry runs need."""
    from memhelper.index.sqlite.writer import SqliteIndex

    return SqliteIndex(config)


def copy_index_to_postgres(config: Config, connection: "PostgresConnection") -> None:
    """Replace the database's index by the folder's, which must be of this version. No writer may be open."""
    from memhelper.index.copying import to_postgres

    to_postgres(config, connection)


def copy_index_to_sqlite(config: Config, connection: "PostgresConnection") -> None:
    """Replace the folder's index by the database's, which must be of this version. No writer may be open."""
    from memhelper.index.copying import to_sqlite

    to_sqlite(config, connection)
