"""The quick structures hold what the slow ones would."""

import sqlite3
import threading
from array import array
from random import Random

import pytest

from memhelper.config import load_config
from memhelper.index.backend import open_writer, scratch_index
from memhelper.index.sql.features import features_cache
from memhelper.index.sql.postings import BLOCK
from memhelper.index.sqlite import warming
from tests.home import eventually

WORDS = ["deploy", "backups", "the", "Verträge", "und", "maxPoolSize", "部署", "lunch"]


def derived(index):
    """Postings, vocabulary and rank features, with paths in place of ids."""
    db = index.catalog.db
    paths = dict(db.execute("SELECT id, path FROM entries"))
    rows = db.execute("SELECT corpus, term, ids, impacts FROM postings").fetchall()
    assert all(list(array("I", ids)) == sorted(array("I", ids)) for _, _, ids, _ in rows)
    ranks = features_cache(db).holding([id for (id,) in db.execute("SELECT id FROM rank_features")]).values()
    return (
        sorted(
            (*key, paths[id], n) for *key, ids, impacts in rows for id, n in zip(array("I", ids), impacts, strict=True)
        ),
        db.execute("SELECT * FROM vocabulary ORDER BY 1, 2").fetchall(),
        {paths[c.id]: (c.source, c.promoted, c.may_be_superseded, sorted(map(paths.get, c.neighbours))) for c in ranks},
    )


@pytest.mark.parametrize("seed", range(4))
def test_an_edited_index_equals_a_rebuilt_one(home, seed):
    random, config = Random(seed), load_config(home.config)
    live = scratch_index(config)
    live.catalog.db.execute("INSERT INTO sqlite_sequence VALUES ('entries', ?)", (BLOCK - 5,))
    for _ in range(40):
        slugs = [random.choice(["", "", "sub/", "scopes/x/"]) + random.choice("abcde") for _ in range(3)]
        for slug in slugs:
            file = home.note(
                slug,
                " ".join(random.choices(WORDS, k=4)) + f" [[{random.choice('abcdef')}]]",
                trust=random.choice(["normal", "normal", "candidate", "promoted", "unreadable"]),
                aliases=random.sample("fg", random.randrange(2)),
                sources=random.sample("st", random.randrange(2)),
                supersedes=random.sample("abc", random.randrange(2)),
            )
            if random.random() < 0.25:
                file.unlink()
        live.sync(f"{slug}.md" for slug in slugs)
        rebuilt = scratch_index(config)
        rebuilt.scan()
        assert derived(live) == derived(rebuilt)


def test_a_reader_that_keeps_postings_sees_the_next_commit(home):
    home.note("a", "Deploy on Mondays.")
    home.work()
    index = open_writer(load_config(home.config), print)
    assert home.slugs("deploy lunch") == ["a"]
    home.note("a", "Other.")
    home.note("b", "Lunch at noon.")
    index.scan()
    assert home.slugs("deploy lunch") == ["b"]


@pytest.mark.sqlite_only("it warms the index file")
def test_a_reader_warms_a_large_index_once_and_leaves_no_files(home, monkeypatch):
    home.note("a", "Deploy on Mondays.")
    home.work()
    files = set(home.folder.rglob("*"))
    statements = []
    connect = sqlite3.connect

    def traced(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(statements.append)
        return db

    monkeypatch.setattr(sqlite3, "connect", traced)
    monkeypatch.setattr(warming, "_MIN_BYTES", 0)
    assert [home.slugs("deploy") for _ in range(25)] == [["a"]] * 25
    eventually(lambda: "memhelper-warming" not in [thread.name for thread in threading.enumerate()])
    assert sum("max(length(" in statement for statement in statements) == 4
    assert set(home.folder.rglob("*")) == files
