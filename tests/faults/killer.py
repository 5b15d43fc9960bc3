"""Usage: killer.py TEMPLATE. For each step of a tick: copies the home, and kills a worker with SIGKILL at that step.

A step is a file's rename, removal or flush, or a database's commit or vacuum.
The copies are TEMPLATE-1, TEMPLATE-2 and so on; in the last one the worker got through.
"""

import itertools
import os
import shutil
import signal
import sqlite3
import sys

import networkx.utils  # noqa: F401  (imported once, ahead of all forks)

import memhelper.worker.runtime.loop  # noqa: F401
from memhelper import Memhelper


def work_until(step, config):
    steps = itertools.count(1)

    def count():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def counted(function):
        return lambda *arguments, **options: count() or function(*arguments, **options)

    def traced(*arguments, connect=sqlite3.connect, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(lambda statement: statement in ("COMMIT", "VACUUM") and count())
        return db

    def removal(path, unlink=os.unlink, **options):
        if os.path.lexists(path):
            count()
        unlink(path, **options)

    os.replace = counted(os.replace)
    os.fsync = counted(os.fsync)
    os.unlink = removal
    sqlite3.connect = traced
    Memhelper(config).work()


for step in itertools.count(1):
    copy = shutil.copytree(sys.argv[1], f"{sys.argv[1]}-{step}")
    if not (child := os.fork()):
        work_until(step, f"{copy}/memhelper.yaml")
        os._exit(0)
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
        sys.exit(status)
