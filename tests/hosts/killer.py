"""For each line 'STEP CONFIG' on standard input: runs a tick, kills it at that step, and prints its exit status.

A step is just before a file's rename, removal or flush, or just before or after a commit.
"""

import itertools
import os
import signal
import sys

import networkx.utils  # noqa: F401  (imported once, ahead of all forks)

import memhelper.store.database_lock  # noqa: F401
import memhelper.worker.runtime.loop  # noqa: F401
from memhelper import Memhelper
from memhelper.database.postgres import Session
from memhelper.worker.write.journal import TableJournal


def work_until(step, config):
    steps = itertools.count(1)

    def count():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def before(function):
        return lambda *arguments, **options: count() or function(*arguments, **options)

    def commit(session, commit=Session.commit):
        has_written = session.execute("SELECT pg_current_xact_id_if_assigned()").fetchone()[0] is not None
        if has_written:
            count()
        commit(session)
        if has_written:
            count()

    def removal(path, unlink=os.unlink, **options):
        if os.path.lexists(path):
            count()
        unlink(path, **options)

    os.replace = before(os.replace)
    os.fsync = before(os.fsync)
    os.unlink = removal
    Session.commit = commit
    TableJournal.save = before(TableJournal.save)
    Memhelper(config).work()


for line in sys.stdin:
    step, config = line.rstrip("\n").split(" ", 1)
    if not (child := os.fork()):
        work_until(int(step), config)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
