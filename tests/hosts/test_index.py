"""The index's writer does the same on PostgreSQL as on SQLite."""

import os
import shutil
import time
from contextlib import closing
from random import Random

import pytest

from memhelper.config import load_config
from memhelper.database import postgres
from memhelper.database.schema import create_if_missing
from memhelper.index.backend import copy_index_to_postgres, copy_index_to_sqlite, open_writer
from memhelper.index.files import changed_paths
from memhelper.index.postgres import schema
from memhelper.index.postgres.writer import PostgresIndex
from memhelper.index.source_passages import SourceText
from memhelper.index.sql.postings import BLOCK
from memhelper.index.sql.schema import TABLE_NAMES
from memhelper.index.sqlite.schema import shared_columns
from memhelper.model.entry import Evidence, revision_of
from memhelper.model.event import Event
from memhelper.model.source_passage import SourcePassage
from memhelper.store import archive
from tests.home import eventually

WORDS = ["deploy", "backups", "the", "not", "Verträge", "maxPoolSize", "部署", "lunch", "5 days", "7 days"]


@pytest.fixture
def config(home):
    (home.folder / ".data").mkdir(parents=True)  # as taking the lock does
    return load_config(home.config)


@pytest.fixture
def db(config):
    with closing(postgres.connect(config)) as db:
        create_if_missing(db)
        yield db


@pytest.fixture
def index(config, db):
    return open_writer(config, print, db)


@pytest.fixture
def in_sqlite(config):
    with closing(open_writer(config, print)) as index:
        yield index


def rows_of(db, columns):
    """Every table's rows, without those that say when or by which back end it was written."""
    columns = columns | {"vanished": "path, entry, data", "archive_scopes": "folder", "signatures": "path"}
    del columns["meta"]
    return {table: sorted(db.execute(f"SELECT {names} FROM {table}"), key=repr) for table, names in columns.items()}


def assert_same(db, in_sqlite):
    columns = shared_columns(in_sqlite.catalog.db)
    expected = rows_of(in_sqlite.catalog.db, columns)
    assert rows_of(db, columns) == expected
    return expected


def source(name, texts, scope=None, **options):
    passages = [SourcePassage(name, scope, text, 0, (), "ann", text, "2026-01-02", moment=1) for text in texts]
    return SourceText(name, "chats", scope, "signature", passages, **options)


def archive_note(home, file, slug, event, at):
    data = file.read_bytes()
    files = archive.version_files(None, slug, data, ())
    files.update([archive.event_file(Event(slug, at, event, revision=revision_of(data), former="z"))])
    for path, content in files.items():
        home.write(f"memory/{path}", content)
    return list(files)


def change_at_random(home, indexes, random, step):
    def text():
        return " ".join(random.choices(WORDS, k=random.choice([3, 3, 3, 900])))

    slugs = [random.choice(["", "", "sub/", "scopes/x/"]) + random.choice("abcde") for _ in range(3)]
    for slug in slugs:
        file = home.note(
            slug,
            random.choice([f"{text()} [[{random.choice('abcdef')}]]", f"Keep backups for {random.randrange(9)} days."]),
            trust=random.choice(["normal", "normal", "normal", "candidate", "promoted", "unreadable"]),
            aliases=random.sample("fg", random.randrange(2)),
            evidence=[{"source": random.choice(["file:s", "file:t"]), "quote": random.choice(WORDS)}],
            supersedes=random.sample("abc", random.randrange(2)),
        )
        if random.random() < 0.2:
            event = random.choice(["updated", "forgotten"])
            archive_note(home, file, f"old-{step}", event, f"2026-01-01T00:00:{step:02}Z")
        if random.random() < 0.2:
            file.unlink()
    texts = [source(f"file:{random.choice('stu')}", random.sample(WORDS, 3), is_appended=random.random() < 0.3)]
    removed = random.sample(["file:s", "file:t", "file:v", "file:w", "file:x"], 1)
    states = [(Evidence("file:s", random.choice(WORDS)), random.choice(["fresh", "stale"]))]
    for index in indexes:
        index.scan()
        index.passages.write(texts)
        index.passages.remove(removed)
        index.set_quote_states(states)
        index.set_nearest_words({states[0][0]: "nearest"})


def test_both_databases_hold_the_same_rows(home, db, index, in_sqlite):
    random = Random(1)
    db.execute("UPDATE meta SET value = ? WHERE key = 'last_id'", (str(BLOCK - 20),))
    in_sqlite.catalog.db.execute("INSERT INTO sqlite_sequence VALUES ('entries', ?)", (BLOCK - 20,))
    filled = set()
    for step in range(40):
        change_at_random(home, [index, in_sqlite], random, step)
        rows = assert_same(db, in_sqlite)
        filled.update(table for table in rows if rows[table])
    assert rows.keys() - filled == {"meanings"}


def test_an_index_moves_to_postgresql_and_back(home, config, db, in_sqlite):
    random = Random(2)
    for step in range(15):
        change_at_random(home, [in_sqlite], random, step)
    words = "SELECT * FROM word_totals UNION ALL SELECT rowid, 0 FROM words"
    before = in_sqlite.catalog.db.execute(words).fetchall()
    in_sqlite.close()
    copy_index_to_postgres(config, db)
    (home.folder / ".data/index.db").unlink()
    copy_index_to_sqlite(config, db)
    with closing(open_writer(config, print)) as returned:
        assert returned.catalog.db.execute(words).fetchall() == before
        assert assert_same(db, returned)["source_passages"]
        for step in range(15, 20):
            change_at_random(home, [open_writer(config, print, db), returned], random, step)
        assert_same(db, returned)


def test_a_private_text_is_private_again_in_sqlite(home, config, db, index):
    index.passages.write([source("file:diary", ["I am afraid of dogs."], mode_limit=0o700)])
    copy_index_to_sqlite(config, db)
    assert (home.folder / ".data/index.db").stat().st_mode & 0o077 == 0


def test_no_text_is_too_long_or_too_odd_to_index(home, app, db, index, in_sqlite):
    def long():
        return os.urandom(6000).hex()  # which does not compress

    tag, kind, alias, quote = long(), long(), long(), long()
    odd = "a\0b\x01c"
    file = home.note(
        "long",
        f"Deploy on Mondays. {long()}",
        description=long(),
        tags=[tag, odd],
        kind=kind,
        status=long(),
        aliases=[alias, odd],
        links={long()[:1010]: [long()], "follows": [odd]},
        evidence=[{"source": f"file:{long()}", "quote": quote}, {"source": odd, "quote": odd}],
        digests=[long()],
        anchors=[{"path": long()}],
        assertion={"subject": long(), "attribute": long(), "op": "set", "value": "1"},
    )
    home.note("linking", "See there.", links={"follows": [alias]})
    for event in ("updated", "forgotten"):
        archive_note(home, file, "long", event, "2026-01-01T00:00:00Z")
    for each in (index, in_sqlite):
        each.scan()
        each.passages.write([source("file:s", [odd, quote[:900]], scope=odd)])
    assert len(assert_same(db, in_sqlite)["archive_events"]) == 2
    assert app.slugs("deploy", tags=[tag], kind=kind) == ["long"]
    assert index.catalog.find(None, alias).slug == "long"
    assert [each.entry.slug for each in index.catalog.neighbours(index.catalog.find(None, "linking"))] == ["long"]


def test_a_path_or_scope_past_the_limit_is_withheld_with_the_reason(home, index):
    deep = home.note("/".join(os.urandom(100).hex() for _ in range(15)), "Deep down.")
    home.note("wide", "Far and wide.", scope=os.urandom(2000).hex())
    home.note("plain", "Nothing special.")
    index.scan()
    assert sorted(entry.withheld for entry in index.catalog.flawed()) == [
        "its path has more than the 1,000 bytes that 'database' allows. Move it",
        "its scope has more than the 1,000 bytes that 'database' allows. Use a shorter one",
    ]
    assert index.scan() == 0
    deep.unlink()
    index.scan()
    assert set(index.signatures()) == {"plain.md", "wide.md"}


def test_the_statements_do_not_grow_with_the_batch(home, db, index, monkeypatch):
    statements = []
    for name in ("execute", "executemany"):
        real = getattr(db, name)
        monkeypatch.setattr(db, name, lambda sql, *values, real=real: statements.append(sql) or real(sql, *values))

    def statements_for(count):
        statements.clear()
        names = [f"scopes/s{count}-{number}/note" for number in range(count)]
        for edit in ("first", "second"):
            for name in names:
                home.note(name, f"The {edit} backup keeps 5 days. [[note]]", evidence=[{"source": name, "quote": edit}])
            index.sync(f"{name}.md" for name in names)
            index.passages.write([source(name, [edit], scope=name) for name in names])
        return len(statements)

    statements_for(1)
    assert statements_for(60) <= statements_for(2)


def test_a_stem_is_found_by_its_own_index_though_every_scope_is_small(db, index):
    db.execute("""
        INSERT INTO entries (id, path, scope, stem, slug)
        SELECT n, n || '.md', 's' || n, 'note', 'note' FROM generate_series(1, 5000) AS n
    """)
    db.execute("UPDATE entries SET stem = 'note-' || id % 50")
    index.wipe()
    plan = db.run_script("EXPLAIN SELECT path FROM entries WHERE scope = (SELECT 'a') AND stem = (SELECT 'b')")
    assert "entries_by_stem" in str(plan.fetchall())


def test_a_restored_folder_is_not_read_again(home, hosts, config, index):
    home.note("scopes/x/a", "Deploy on Mondays.")
    time.sleep(0.05)  # a file that has only just changed is always read again
    index.scan()
    other = hosts("second", has_folder=True)
    shutil.copytree(home.folder, other.folder)
    assert changed_paths(load_config(other.config), index.signatures()) == []
    other.note("scopes/x/a", "Deploy on Sundays.")
    assert changed_paths(load_config(other.config), index.signatures()) == ["scopes/x/a.md"]


def test_readers_keep_the_old_index_until_a_new_version_is_whole(home, app, config, db, index, monkeypatch):
    home.note("a", "Deploy on Mondays.")
    gone = home.note("gone", "Lunch at noon.")
    index.scan()
    gone.unlink()
    home.note("b", "Deploy with care.")
    seen = []
    scan = PostgresIndex.scan
    monkeypatch.setattr(PostgresIndex, "scan", lambda self: (scan(self), seen.append(app.slugs("deploy"))))
    monkeypatch.setattr(schema, "is_current", lambda db: False)
    renewed = open_writer(config, print, db)
    assert seen == [["a"]]
    assert sorted(app.slugs("deploy")) == ["a", "b"]
    assert [file.entry.body for file in renewed.vanished()] == ["Lunch at noon."]


def test_a_dropped_table_is_made_again(home, app, config, db, index):
    home.note("a", "Deploy on Mondays.")
    index.scan()
    db.execute("DROP TABLE signatures")
    open_writer(config, print, db)
    assert app.slugs("deploy") == ["a"]


def test_a_running_worker_builds_an_index_that_was_dropped(home, app, db):
    def is_whole():
        return schema.has_tables(db) and db.execute("SELECT 1 FROM meta WHERE key = 'whole'").fetchone()

    home.note("a", "Deploy on Mondays.")
    with home.worker():
        eventually(is_whole)
        db.execute("DROP TABLE meta")
        home.note("b", "Deploy with care.")
        eventually(is_whole)
    assert sorted(app.slugs("deploy")) == ["a", "b"]


def test_a_role_that_may_make_no_schema_gets_a_new_version_too(home, app, database, config, db, index):
    home.note("a", "Deploy on Mondays.")
    index.scan()
    database.sql(f"REVOKE CREATE ON DATABASE {database.name} FROM {database.role}")
    db.execute("UPDATE meta SET value = '1' WHERE key = 'version'")
    open_writer(config, print, db).scan()
    assert app.slugs("deploy") == ["a"]


def test_reading_an_archive_again_uses_no_ids_up(home, db, index):
    archive_note(home, home.note("a", "Deploy on Mondays."), "a", "updated", "2026-01-01T00:00:00Z")
    index.scan()
    next(home.folder.glob(".archive/global/a/*.md")).write_text("Deploy on Sundays.")
    index.rebuild([None])
    assert db.execute("SELECT id, body FROM documents ORDER BY id").fetchall() == [
        (1, "en:deploy en:monday "),
        (2, "en:deploy en:sunday "),
    ]


def tables_with(db, word):
    """Those of the index's tables and of the planner's statistics that have a word, as text or among bytes."""
    sql = "SELECT 1 FROM {} AS row WHERE CAST(row AS text) ~* ? LIMIT 1"
    pattern = f"{word}|{word[1:].encode().hex()}"
    tables = [*TABLE_NAMES, "vanished", "pg_catalog.pg_stats"]
    return {table for table in tables if db.execute(sql.format(table), (pattern,)).fetchone()}


@pytest.mark.parametrize("others", [0, 3])
def test_an_erased_scope_is_in_no_row_and_no_statistics(home, db, others):
    evidence = [{"source": "file:zanzibar", "quote": "Zanzibar"}]
    for number in range(3):
        home.note(f"scopes/zanzibar/trip-{number}", "Fly to Zanzibar. [[zanzibar]]", evidence=evidence)
    for number in range(others):
        home.note(f"other-{number}", "Stay at home.")
    home.work()
    open_writer(load_config(home.config), print, db).passages.write([source("file:z", ["Zanzibar."], "zanzibar")])
    db.run_script(f"ANALYZE {', '.join(TABLE_NAMES)}")
    assert tables_with(db, "zanzibar") >= {"entries", "files", "postings", "source_texts", "pg_catalog.pg_stats"}
    home.ok("erase", "--scope", "zanzibar", "--yes")
    assert tables_with(db, "zanzibar") == set()


def test_a_purge_leaves_no_row_with_the_text_and_rewrites_no_other(home, db):
    def other_rows():
        return db.execute("SELECT CAST(xmin AS text) FROM entries WHERE path = 'other.md'").fetchall()

    home.write("notes/a.md", "Fly to Zanzibar in May.")
    home.configure(input_files=["notes"], passages=True, ai={"provider": "extractive"})
    home.note("other", "Stay at home.")
    home.work()
    (slug,) = [slug for slug in home.slugs("zanzibar") if not slug.startswith("src-")]
    home.ok("update", slug, "--description", "The trip")
    before = other_rows()
    assert tables_with(db, "zanzibar") >= {"entries", "source_passages", "vocabulary"}
    home.ok("purge", slug)
    assert tables_with(db, "zanzibar") == set()
    assert other_rows() == before != []
