"""Usage: migration_killer.py CONFIG TO STEP. Migrates, and dies by SIGKILL just before that step.

The steps are those of a migration that is under way: a commit in PostgreSQL, the removal of the added turns' file,
and a change of the folder's mark.
"""

import itertools
import os
import signal
import sys
from pathlib import Path

import psycopg

from memhelper.cli.main import main
from memhelper.store.database_mark import read_mark

config, to, fatal_step = sys.argv[1:]
steps = itertools.count(1)


def count():
    mark = read_mark(Path(config).with_name("memory"))
    if mark and mark.moving_to and next(steps) == int(fatal_step):
        os.kill(os.getpid(), signal.SIGKILL)


def replace(source, target, replace=os.replace):
    if Path(target).name == "database":
        count()
    replace(source, target)


def unlink(path, unlink=os.unlink, **options):
    if Path(path).name in ("turns.db", "database"):
        count()
    unlink(path, **options)


def commit(session, commit=psycopg.Connection.commit):
    count()
    commit(session)


os.replace = replace
os.unlink = unlink
psycopg.Connection.commit = commit
sys.exit(main(["--config", config, "migrate", "--to", to]))
