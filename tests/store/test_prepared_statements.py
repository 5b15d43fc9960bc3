"""A statement that runs for each hit is compiled once. Compiling it each time would double the cost of a read."""

import sqlite3
from contextlib import closing

import pytest

from memhelper.index.sql.entries import NEIGHBOURS_BY_TYPE


@pytest.mark.sqlite_only("it opens the index file")
@pytest.mark.parametrize("outgoing", [True, False])
def test_the_links_of_a_type_are_found_without_compiling_again(home, outgoing):
    home.note("lunch", "Lunch is at noon.")
    home.work()
    compiled = []  # SQLite asks its authorizer only while it compiles
    with closing(sqlite3.connect(home.folder / ".data/index.db")) as db:
        db.set_authorizer(lambda *action: compiled.append(action) or sqlite3.SQLITE_OK)
        db.execute(NEIGHBOURS_BY_TYPE[outgoing], ("lunch.md", 5, "conflicts")).fetchall()
        assert compiled
        compiled.clear()
        db.execute(NEIGHBOURS_BY_TYPE[outgoing], ("lunch.md", 9, "supersedes")).fetchall()
    assert compiled == []
