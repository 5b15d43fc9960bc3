"""Throwaway PostgreSQL and MariaDB servers on loopback.

Import the fixtures `postgres` and `mariadb` into a test module. Each gives a `Database` that is empty and the
test's own, on a server that starts once in a run.
"""

import atexit
import functools
import glob
import itertools
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import textwrap
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import psycopg
import pymysql
import pytest

from tests.needs import program

USER, PASSWORD = "tester", "p@ss:w/rd%-4711"
STORE_ROLE = "keeper"
_numbers = itertools.count()


class Server:
    """Subclasses give `driver`, `stop_signal`, `install`, `command` and `connect`."""

    def __init__(self):
        self.folder, self.process = Path(tempfile.mkdtemp(prefix="memhelper-db-")), None
        atexit.register(self.remove)
        self.account = {}
        if os.name == "posix" and os.geteuid() == 0:  # the servers refuse to run as root
            import pwd

            nobody = pwd.getpwnam("nobody")
            self.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.install()

    def hand_over(self, name):
        """Make a file in the folder the server's own."""
        if self.account:
            os.chown(self.folder / name, self.account["user"], self.account["group"])

    def run(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **self.account)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        if self.process:
            return
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(self.command(), cwd=self.folder, stdout=log, stderr=log, **self.account)
        deadline = time.monotonic() + 90
        while True:
            try:
                self.connect(None).close()
                return
            except (psycopg.OperationalError, pymysql.OperationalError):
                if self.process.poll() is not None or time.monotonic() > deadline:
                    self.stop()
                    pytest.fail(f"{self.driver} did not start:\n{(self.folder / 'log').read_text()}")
                time.sleep(0.05)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)
            self.process = None

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Server):
    driver, stop_signal = "postgres", signal.SIGQUIT if os.name == "posix" else signal.SIGTERM

    def install(self):
        initdb = program("initdb", *sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True))
        self.programs = Path(initdb).resolve().parent
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        self.run(
            initdb,
            "-D",
            "data",
            "-U",
            USER,
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )

    def command(self):
        return [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def connect(self, name):
        return psycopg.connect(
            host="127.0.0.1", port=self.port, user=USER, password=PASSWORD, dbname=name or "postgres", autocommit=True
        )


class MariaDB(Server):
    driver, stop_signal = "mysql", getattr(signal, "SIGKILL", signal.SIGTERM)

    def install(self):
        self.server = program("mariadbd", "/usr/sbin")
        self.options = ["--no-defaults", f"--datadir={self.folder}/data", "--innodb-log-file-size=8M"]
        self.run(program("mariadb-install-db"), *self.options, "--skip-test-db", "--skip-name-resolve")
        grant = f"GRANT ALL ON *.* TO '{USER}'@'127.0.0.1' IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n"
        (self.folder / "init.sql").write_text(grant)
        (self.folder / "init.sql").chmod(0o644)

    def command(self):
        return [
            *(self.server, *self.options, "--bind-address=127.0.0.1", f"--port={self.port}", "--skip-name-resolve"),
            *(f"--socket={self.folder}/socket", f"--init-file={self.folder}/init.sql"),
            "--character-set-server=utf8mb4",
        ]

    def connect(self, name):
        return pymysql.connect(
            host="127.0.0.1", port=self.port, user=USER, password=PASSWORD, database=name, autocommit=True
        )


class PgBouncer(Server):
    """Lends one session of a PostgreSQL server to all clients of a database, a transaction at a time."""

    driver, stop_signal = "pgbouncer", signal.SIGTERM

    def __init__(self, postgres):
        self.postgres = postgres
        super().__init__()
        self.start()

    def install(self):
        settings = f"""
            [databases]
            * = host=127.0.0.1 port={self.postgres.port}
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = {self.port}
            unix_socket_dir =
            auth_type = scram-sha-256
            auth_file = users
            pool_mode = transaction
            default_pool_size = 1
            """
        users = "".join(f'"{user}" "{PASSWORD}"\n' for user in (USER, STORE_ROLE))
        for name, text in (("pgbouncer.ini", textwrap.dedent(settings)), ("users", users)):
            (self.folder / name).write_text(text)
            self.hand_over(name)

    def command(self):
        return [program("pgbouncer", "/usr/sbin"), "pgbouncer.ini"]

    connect = Postgres.connect
    close = Server.remove


class Database:
    def __init__(self, server, options=""):
        self.server, self.name = server, None
        server.start()
        name = f"chat{next(_numbers)}"
        self.sql(f"CREATE DATABASE {name} {options}")
        self.name = name

    def sql(self, *statements):
        """Run and commit the statements, and return the rows of the last."""
        with closing(self.server.connect(self.name)) as connection, connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    def config(self, **keys):
        """An item for `input_dbs`, with the key `chat`."""
        address = {"driver": self.server.driver, "host": "127.0.0.1", "port": str(self.server.port)}
        return address | {"key": "chat", "user": USER, "password": PASSWORD, "database": self.name} | keys

    def stop(self):
        """End the server abruptly, as a crash would. What was committed stays."""
        self.server.stop()

    def start(self):
        self.server.start()


class StoreDatabase(Database):
    """An empty database for a store. Its `url` names a role that is no superuser and may only create a schema there."""

    role = STORE_ROLE

    def __init__(self, server=None, options=""):
        super().__init__(server or _server(Postgres), options)
        if not self.sql(f"SELECT 1 FROM pg_roles WHERE rolname = '{self.role}'"):
            self.sql(f"CREATE ROLE {self.role} LOGIN PASSWORD '{PASSWORD}'")
        self.sql(f"GRANT CREATE ON DATABASE {self.name} TO {self.role}")
        self.url = self.url_at("127.0.0.1", self.server.port)

    def copy(self):
        """Another database with the same store. Nothing may be connected to this one."""
        return StoreDatabase(self.server, f"TEMPLATE {self.name}")

    def tables_with(self, *words):
        """The tables that have one of the words, as text or as bytes. The planner's statistics count as one."""
        tables = self.sql("SELECT 'memhelper.' || tablename FROM pg_tables WHERE schemaname = 'memhelper'")
        spellings = [*map(re.escape, words), *(word.encode().hex() for word in words)]
        pattern = psycopg.sql.quote("|".join(spellings))
        searches = [f"SELECT DISTINCT '{table}' FROM {table} AS t WHERE t::text ~* {pattern}" for (table,) in tables]
        in_samples = f"schemaname = 'memhelper' AND t::text ~* {pattern}"
        searches.append(f"SELECT 'pg_stats of ' || tablename FROM pg_stats AS t WHERE {in_samples}")
        return [table for (table,) in self.sql(" UNION ALL ".join(searches))]

    def url_at(self, host, port):
        return f"postgresql://{self.role}:{quote(PASSWORD, safe='')}@{host}:{port}/{self.name}"

    def close(self):
        self.server.start()
        with closing(self.server.connect(None)) as connection:
            connection.execute(f"DROP DATABASE {self.name} WITH (FORCE)")


@functools.cache
def _server(kind):
    return kind()


@pytest.fixture
def postgres():
    return Database(_server(Postgres))


@pytest.fixture
def mariadb():
    return Database(_server(MariaDB))
