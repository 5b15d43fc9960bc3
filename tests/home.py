"""A config with its memory folder, and the ways in which people and programs use it."""

import json
import os
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import yaml

from memhelper import Memhelper
from memhelper.cli.main import main
from memhelper.config import load_config
from memhelper.store.inbox import open_inbox
from memhelper.store.lock import FolderLock
from memhelper.worker.runtime.loop import Worker
from tests.governance.traces import traces

PROGRAMS = Path(sys.executable).parent
PROJECT = Path(__file__).parent.parent


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Home:
    is_served = False  # by another process, which is then shown each edit

    def __init__(self, root):
        self.root, self.folder, self.config = root, root / "memory", root / "memhelper.yaml"
        root.mkdir(parents=True, exist_ok=True)
        self.settings = {"output": "memory"}
        self.configure()

    def configure(self, **settings):
        self.settings |= settings
        self.config.write_text(yaml.safe_dump(self.settings))
        self.memory = Memhelper(self.config)
        return self

    def write(self, path, text):
        """A file below the config's folder."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        if self.is_served:
            self.index_edits()
        return file

    def remove(self, path):
        (self.root / path).unlink()
        if self.is_served:
            self.index_edits()

    def note(self, slug, body, description=None, **metadata):
        """An entry as a person would write it."""
        header = {"description": description, "metadata": metadata}
        header = {key: value for key, value in header.items() if value}
        return self.write(
            f"memory/{slug}.md", (f"---\n{yaml.safe_dump(header)}---\n\n" if header else "") + body + "\n"
        )

    def work(self):
        """One tick that must go well."""
        report = self.memory.work()
        assert report["problems"] == []
        return report

    def slugs(self, query="", **options):
        return [fact["slug"] for fact in self.memory.grab(query, **{"limit": 100} | options)]

    def entry(self, slug, **options):
        return self.memory.show(slug, **options)["entry"]

    @property
    def inbox(self):
        return open_inbox(self.memory._config)

    def archived(self):
        """All the text in the archive."""
        return "\n".join(file.read_text() for file in (self.folder / ".archive").rglob("*") if file.is_file())

    def tables_with(self, *words):
        """The tables in PostgreSQL that hold one of the words. SQLite's are among the folder's files."""
        return []

    def traces(self, *words):
        """Where in the store, in any file, name or row, one of the words is left."""
        return traces(self.folder, *words) + self.tables_with(*words)

    def ledger_sql(self, statement):
        """Run and commit a statement on the ledger, and return its rows."""
        with closing(sqlite3.connect(self.folder / ".data/ledger.db")) as db, db:
            return db.execute(statement).fetchall()

    def delete_index(self):
        for file in self.folder.glob(".data/index*"):
            file.unlink()

    def delete_ledger(self):
        (self.folder / ".data/ledger.db").unlink()

    def run(self, *arguments):
        """A command, in this process."""
        with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
            try:
                status = main(["--config", str(self.config), *map(str, arguments)])
            except SystemExit as stop:
                status = stop.code
        return Ran(status, out.getvalue(), err.getvalue())

    def ok(self, *arguments):
        ran = self.run(*arguments)
        assert ran.status == 0, ran
        return ran.out

    def json(self, *arguments):
        return json.loads(self.ok(*arguments, "--json"))

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True
        ).stdout.decode()

    def commit(self, message="Save"):
        if not (self.root / ".git").exists():
            self.git("init")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message)

    def clone(self, root):
        self.git("clone", str(self.root), str(root))
        return self.beside(root).configure(**self.settings)

    def beside(self, root):
        """Another home, with a store of its own on the same back end."""
        return Home(root)

    def index_edits(self):
        """Let other processes see the edits, although no worker runs. On SQLite they find them by themselves."""

    @contextmanager
    def worker(self):
        """A running worker, in a thread."""
        self.index_edits()
        stop = threading.Event()
        thread = threading.Thread(target=Worker(load_config(self.config), stop).forever, args=(True,))
        thread.start()
        try:
            eventually(lambda: FolderLock(self.folder).is_taken() and self._has_open_index())
            yield
        finally:
            stop.set()
            thread.join()

    def _has_open_index(self):
        if "database" in self.settings:
            return self.memory._reader.health().state == "sound"
        return (self.folder / ".data/index.db-wal").exists()

    @contextmanager
    def worker_process(self, *arguments, **options):
        process = subprocess.Popen([PROGRAMS / "memhelper-worker", self.config, *arguments], **options)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def eventually(condition, seconds=60):
    """The condition's first true value. The limit is only there to end a test that fails."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def backdate(file, day):
    moment = time.mktime(time.strptime(day, "%Y-%m-%d"))
    os.utime(file, (moment, moment))
