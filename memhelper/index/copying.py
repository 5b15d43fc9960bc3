"""Moves the index between the memory folder and PostgreSQL."""

import os
from contextlib import closing

from memhelper.config import Config
from memhelper.database.postgres import PostgresConnection
from memhelper.database.sqlite import connect_sqlite
from memhelper.disk.sqlite import remove_orphaned_log
from memhelper.index.postgres import schema as postgres_schema
from memhelper.index.postgres.storage import PostgresStorage
from memhelper.index.sql.copying import check_key_lengths, copy_rows, copy_words
from memhelper.index.sqlite import schema as sqlite_schema
from memhelper.index.sqlite.file import IndexFile
from memhelper.index.sqlite.storage import SqliteStorage
from memhelper.store import modes


def to_postgres(config: Config, connection: PostgresConnection) -> None:
    file = IndexFile(config.folder)
    target = PostgresStorage(connection)
    with closing(connect_sqlite(file.path)) as db, db.transaction(), connection.transaction():
        source = SqliteStorage(db, file)
        check_key_lengths(source)
        with postgres_schema.loaded_anew(connection):
            copy_rows(source, target, sqlite_schema.shared_columns(db))
        target.restrict_access(modes.file_limit(config.folder, os.stat(file.path)))


def to_sqlite(config: Config, connection: PostgresConnection) -> None:
    file = IndexFile(config.folder)
    remove_orphaned_log(file.path)
    source = PostgresStorage(connection)
    with closing(connect_sqlite(file.path)) as db, db.transaction(), connection.transaction():
        target = SqliteStorage(db, file)
        target.restrict_access(source.mode_limit())
        sqlite_schema.create_tables(db)
        copy_rows(source, target, sqlite_schema.shared_columns(db))
        copy_words(source, target)
