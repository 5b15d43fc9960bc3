"""Erasing a scope leaves no byte of it, touches no other, and is not undone by its sources."""

import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.server.tokens import read_tokens
from tests.governance.traces import traces
from tests.home import eventually

SCOPE = "zenobia"
ALLERGY = "I am allergic to macadamias."
FACT = {"action": "add", "slug": "nut-allergy", "content": "The user is allergic to macadamias.", "quote": ALLERGY}
WORDS = (SCOPE, "macadamia", "nut-allergy", "sousaphon", "quokka")
SECRET = "AKIAIOSFODNN7QUOKKA1"


def sql(home, statement, *values):
    with closing(sqlite3.connect(home.root / "chat.db")) as db, db:
        db.execute(statement, values)


def say(home, user, text):
    sql(home, "INSERT INTO messages (user_id, role, content) VALUES (?, 'user', ?)", user, text)


@pytest.fixture
def chat(home, model):
    columns = "id INTEGER PRIMARY KEY, user_id, role, content, updated_at DEFAULT CURRENT_TIMESTAMP"
    sql(home, f"CREATE TABLE messages ({columns})")
    say(home, SCOPE, ALLERGY)
    say(home, "bob", "I play the oboe.")
    model.reply = lambda prompt: [FACT] if ALLERGY in prompt else []
    database = {"driver": "sqlite", "path": "chat.db", "scope_column": "user_id"}
    return home.configure(input_dbs=[database], input_files=[], passages=True)


def files_of(home, *folders):
    files = (file for folder in folders for file in (home.folder / folder).rglob("*") if file.is_file())
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def leave_broken_requests(home):
    cut_short = f'{{"scope": "{SCOPE}", "operations": "quokka'
    if "database" in home.settings:
        home.database.sql(f"INSERT INTO memhelper.rejected_requests (id, request) VALUES ('1', '{cut_short}')")
        return
    home.write("memory/.data/inbox/1.rejected", cut_short)
    home.write("memory/.data/inbox/.2.json.0a1b2c3d.tmp", f'{{"scope": "{SCOPE}", "operations": ["quokka"]}}')


def fill(home):
    """Put the scope's words in every kind of place, and give another scope entries of the same names."""
    for scope, word in ((SCOPE, "quokka"), ("bob", "wombat")):
        home.note(f"scopes/{scope}/pet", f"The pet is a {word}, with the key {SECRET if scope == SCOPE else 'none'}.")
        home.note(f"scopes/{scope}/draft", f"Perhaps a second {word}.", trust="candidate")
        home.note(f"scopes/{scope}/deep/gone", f"The first {word} ran away.")
        home.write(f"memory/scopes/{scope}/photo.png", word)
        home.ok("forget", "pet", "--scope", scope, "--reason", f"no {word} any more")
        home.ok("remember", f"Feed the {word} at noon.", "--slug", "food", "--scope", scope)
        home.ok("rate", "food", "--misled", "--reason", f"the {word} eats at night", "--scope", scope)
        home.ok("reserve", "food", "--holder", f"{word}-keeper", "--scope", scope)
        assert home.run("forget", f"{word}-typo", "--scope", scope).status != 0
    home.note("elsewhere", "The quokka sleeps all day.", scope=SCOPE)
    home.write("memory/unreadable.md", f"---\nscope: {SCOPE}\ntrust: perhaps\n---\nA quokka bit me.\n")
    leave_broken_requests(home)
    home.memory.work()
    (home.folder / f"scopes/{SCOPE}/deep/gone.md").unlink()
    home.memory.add("I play the sousaphone.", scope=SCOPE)


def test_no_byte_stays_beside_a_live_worker_and_an_open_reader(chat, monkeypatch):
    fill(chat)
    assert all(chat.traces(word) for word in WORDS)
    others = files_of(chat, "scopes/bob", ".archive/scopes/bob")
    monkeypatch.setenv("MEMHELPER_LOG", str(chat.folder / ".data/worker.log"))
    with chat.worker_process(), Memhelper(chat.config) as reader:
        eventually(lambda: reader.grab("sousaphone", scope=SCOPE))
        before = reader.grab("wombat oboe", scope="bob")

        receipt = chat.memory.erase(SCOPE)

        assert chat.traces(*WORDS) == []
        assert (receipt["removed"]["entries"], receipt["removed"]["turns"]) == (5, 1)
        assert reader.grab("macadamias quokka sousaphone", scope=SCOPE, history=True) == []
        after = reader.grab("wombat oboe", scope="bob")
        assert [(fact["slug"], fact["warnings"]) for fact in after] == [(f["slug"], f["warnings"]) for f in before]
        chat.ok("sync")
        assert chat.traces(*WORDS) == []
    assert files_of(chat, "scopes/bob", ".archive/scopes/bob") == others
    for words in ("wombat-keeper", "wombat-typo", "wombat eats"):
        assert traces(chat.folder / ".data", words) or chat.tables_with(words)
    if "database" not in chat.settings:
        assert_no_word_in_fts5(chat)


def assert_no_word_in_fts5(chat):
    with closing(sqlite3.connect(chat.folder / ".data/index.db")) as index:
        # FTS5 stores only the ending of a word that starts like the one before it.
        blocks = b"".join(block for (block,) in index.execute("SELECT block FROM words_data"))
    assert b"ombat" in blocks
    assert not any(ending in blocks for ending in (b"okka", b"adamia", b"saphon"))


@pytest.mark.parametrize("was_read", [True, False])
def test_old_rows_stay_out_and_new_ones_are_learned(chat, model, was_read):
    if was_read:
        chat.work()
    chat.memory.erase(SCOPE)
    sql(chat, "UPDATE messages SET updated_at = '2099-01-01', content = content || ' (edited)' WHERE id = 1")
    chat.work()
    chat.delete_index()
    chat.delete_ledger()
    chat.work()
    assert chat.traces(*WORDS) == []
    assert chat.slugs("oboe", scope="bob")

    model.prompts.clear()
    say(chat, SCOPE, "I live in Dresden.")
    chat.work()
    assert "Dresden" in model.prompts[0] and "macadamia" not in model.prompts[0]
    say(chat, SCOPE, ALLERGY)
    chat.work()
    assert "nut-allergy" in chat.slugs("macadamias", scope=SCOPE)


def test_a_file_that_is_renamed_and_grows_gives_only_its_new_sentences(home):
    home.configure(input_files=[{"path": "notes", "scope": SCOPE}], passages=True, ai={"provider": "extractive"})
    file = home.write(f"notes/{SCOPE}.md", f"# About me\n\n{ALLERGY} I play\nthe sousaphone.\n")
    home.work()
    home.memory.erase(SCOPE)
    home.work()
    assert home.traces(*WORDS) == []

    file.unlink()
    home.write("notes/me.md", f"# About me\n\n{ALLERGY}\nI play the sousaphone. I live in Dresden.\n")
    home.work()
    assert home.slugs("Dresden", scope=SCOPE)
    assert home.traces("macadamia", "sousaphon") == []


def test_a_database_that_is_away_does_not_bring_it_back(chat):
    chat.work()
    away = (chat.root / "chat.db").rename(chat.root / "away")
    assert any("could not be read" in line for line in chat.memory.erase(SCOPE)["remains"])
    away.rename(chat.root / "chat.db")
    sql(chat, "UPDATE messages SET updated_at = '2099-01-01'")
    chat.work()
    assert chat.traces(*WORDS) == []


@pytest.mark.parametrize("task", ["distill", "compact"])
def test_a_call_in_flight_writes_nothing(chat, model, task):
    asked = threading.Event()
    erased = threading.Event()

    def reply(prompt):
        if "macadamia" not in prompt:
            return []
        asked.set()
        erased.wait(60)
        return [FACT, {"action": "update", "slug": "a", "content": "Allergic to macadamias.", "replaces": ["b"]}]

    if task == "compact":
        sql(chat, "DELETE FROM messages")
        chat.configure(compaction_interval_hours=0)
        chat.note(f"scopes/{SCOPE}/a", "The user is allergic to macadamias.")
        chat.note(f"scopes/{SCOPE}/b", "The user is very allergic to macadamias.")
    model.reply = reply
    with chat.worker():
        assert asked.wait(60)
        assert chat.memory.erase(SCOPE)["status"] == "applied"
        erased.set()
        chat.ok("sync")
        assert chat.traces(*WORDS) == []


def test_a_scope_of_the_first_release(home):
    with zipfile.ZipFile(Path(__file__).parent.parent / "release/store-1.zip") as stored:
        stored.extractall(home.root)
    home.config.write_text("output: memory\n")
    words = ("Shop EU", "shop-eu", "signed")
    assert home.traces(*words)
    assert Memhelper(home.config).erase("Shop EU")["removed"]["entries"] == 1
    assert home.traces(*words) == []
    assert home.slugs(scope="board:launch") == ["task"]


def test_another_scopes_note_in_its_folder_stays(home):
    home.note(f"scopes/{SCOPE}/own", "A quokka.")
    guest = home.note(f"scopes/{SCOPE}/guest", "A wombat.", scope="bob")
    remains = home.memory.erase(SCOPE)["remains"]
    assert list(guest.parent.iterdir()) == [guest]
    assert any("another scope" in line for line in remains)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_folder_that_a_person_named_goes_and_a_like_name_stays(home, encoding):
    home.write("memory/scopes/first/.scope", f"{SCOPE}\r\n".encode(encoding))
    home.write("memory/scopes/first/photo.png", "quokka")
    home.write(f"memory/scopes/{SCOPE}/.scope", f"{SCOPE}2\n")
    other = home.note(f"scopes/{SCOPE}/pet", "A wombat.")
    home.memory.erase(SCOPE)
    assert list((home.folder / "scopes").iterdir()) == [other.parent] and other.exists()


@pytest.mark.sqlite_only("another program holds index.db")
def test_old_pages_that_a_reader_holds_are_cleared_later(home):
    home.note(f"scopes/{SCOPE}/pet", "A quokka.")
    home.work()
    with closing(sqlite3.connect(home.folder / ".data/index.db")) as other_program:
        other_program.execute("BEGIN")
        other_program.execute("SELECT * FROM entries").fetchall()
        assert any("old pages" in line for line in home.memory.erase(SCOPE)["remains"])
        other_program.rollback()
        home.work()
        assert home.traces(*WORDS) == []


def test_tokens_narrow_and_never_widen(home):
    home.ok("token", "add", "own", "--scope", SCOPE)
    home.ok("token", "add", "shared", "--scope", SCOPE, "--scope", "bob")
    assert home.memory.erase(SCOPE)["removed"]["tokens"] == 2
    [token] = read_tokens(load_config(home.config))
    assert (token.access.name, token.access.limits.scopes) == ("shared", ("bob",))


def test_git_is_told_and_the_ledger_then_forgets_the_paths(home):
    home.configure(git={"commit": True}).note(f"scopes/{SCOPE}/pet", "A quokka.")
    home.commit()
    home.git("config", "user.name", "Test")
    home.git("config", "user.email", "test@example.com")
    assert any("Git" in line for line in home.memory.erase(SCOPE)["remains"])
    assert home.git("status", "--porcelain", "memory") == ""
    assert SCOPE not in home.git("log", "--format=%B")
    assert home.traces(*WORDS) == []


def test_the_command_needs_a_yes(home):
    note = home.note(f"scopes/{SCOPE}/pet", "A quokka.")
    refused = home.run("erase", "--scope", SCOPE)
    assert refused.status != 0 and "--yes" in refused.err and note.exists()
    assert home.ok("erase", "--scope", SCOPE, "--yes").startswith("Erased: entries 1.\nWhat remains:")
    assert not note.exists()
