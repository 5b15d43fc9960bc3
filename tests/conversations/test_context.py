"""The model gets each conversation in order, with the turns that explain the new ones."""

import json
import random
import re
import sqlite3
from contextlib import closing
from uuid import UUID

import pytest

from tests.conversations.chats import MARCH_2024, chatgpt, iso, zipped
from tests.curation.replies import add, retire

VEGETARIAN = add("diet", "The user is vegetarian.", quote="Yes")
CYCLES = add("commute", "The user cycles to work.", quote="Yes")


class Table:
    """A table with keys in no order."""

    def __init__(self, home):
        self.home = home
        self.clock = MARCH_2024
        self.keys = random.Random(1)
        self.sql("CREATE TABLE messages (id TEXT PRIMARY KEY, session_id, user_id, role, content, created_at)")
        home.configure(input_dbs=[{"driver": "sqlite", "path": "chat.db", "scope_column": "user_id", "scope": None}])

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.home.root / "chat.db")) as db, db:
            db.execute(statement, values)

    def say(self, role, text, session="a", user=None):
        self.clock += 1
        key = str(UUID(int=self.keys.getrandbits(128)))
        self.sql("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)", key, session, user, role, text, iso(self.clock))


class Log:
    """A file of JSON lines without times."""

    def __init__(self, home):
        self.file = home.write("notes/chat.jsonl", "")

    def say(self, role, text):
        with self.file.open("a") as stream:
            stream.write(json.dumps(self.line(role, text)) + "\n")

    def line(self, role, text):
        return {"role": role, "content": text}


class Transcript(Log):
    def line(self, role, text):
        return {"type": role, "sessionId": "s", "message": {"content": text}, "timestamp": iso(MARCH_2024)}


@pytest.fixture(params=[Table, Log, Transcript])
def chat(request, home, model):
    return request.param(home)


def new_turns(prompt):
    return re.findall(r"<source [^>]*>\n(.*?)\n</source>", prompt, re.DOTALL)


def quotes(home, slug):
    return [each["quote"] for each in home.memory.show(slug)["evidence"]]


def answer(home, model, chat, question, fact):
    """Ask in one tick, and answer in the next, after a restart."""
    chat.say("assistant", question)
    model.reply = []
    home.work()
    chat.say("user", "Yes")
    model.reply = [fact]
    return home.configure().work()


def test_each_yes_comes_with_its_question_and_keeps_it_as_evidence(home, model, chat):
    answer(home, model, chat, "Welcome back. Are you vegetarian?", VEGETARIAN)
    assert new_turns(model.prompts[-1]) == ["user: Yes"]
    assert "Are you vegetarian?" in model.prompts[-1]
    answer(home, model, chat, "Do you cycle to work?", CYCLES)

    assert quotes(home, "diet") == ["Are you vegetarian?", "user: Yes"]
    assert quotes(home, "commute") == ["Do you cycle to work?", "user: Yes"]
    assert home.entry("diet")["freshness"] == "fresh"
    assert b"Welcome back" not in b"".join(file.read_bytes() for file in (home.folder / ".data").glob("*.db"))
    assert home.tables_with("Welcome back") == []


@pytest.mark.parametrize(
    ("change", "freshness"),
    [
        ("UPDATE messages SET content = 'No' WHERE role = 'user'", "stale"),
        ("DELETE FROM messages WHERE role = 'user'", "orphaned"),
        ("DELETE FROM messages WHERE role = 'assistant'", "fresh"),
    ],
)
def test_a_question_alone_does_not_keep_its_answer_fresh(home, model, change, freshness):
    table = Table(home)
    answer(home, model, table, "Are you vegetarian?", VEGETARIAN)
    table.sql(change)
    model.reply = []
    home.work()
    assert home.entry("diet")["freshness"] == freshness


def test_context_yields_no_fact_and_parks_nothing(home, model, chat):
    report = answer(home, model, chat, "Oslo is lovely in May. Shall I go on?", add("oslo", "Oslo is lovely in May."))
    assert (home.slugs(), report["refused"], report["pending"]) == ([], 1, 0)
    assert home.json("status")["parked"] == []


@pytest.mark.parametrize("removal", ["forget", "purge"])
def test_removed_words_are_no_context_and_ban_no_other_yes(home, model, chat, removal):
    answer(home, model, chat, "Are you vegetarian?", VEGETARIAN)
    home.ok(removal, "diet")
    answer(home, model, chat, "Do you cycle to work?", CYCLES)
    assert not any("vegetarian" in prompt for prompt in model.prompts[2:])
    assert home.slugs() == ["commute"]


def test_a_yes_can_retire_what_another_yes_said(home, model, chat):
    answer(home, model, chat, "Are you vegetarian?", VEGETARIAN)
    answer(home, model, chat, "Have you started to eat meat again?", retire("diet", "Yes"))
    assert home.slugs() == []


def test_answers_in_one_batch_find_their_own_questions(home, model, chat):
    for question in ("Are you vegetarian?", "Do you cycle to work?", "Is that all?"):
        chat.say("assistant", question)
        chat.say("user", "Yes.")
    model.reply = [VEGETARIAN, CYCLES]
    home.work()
    assert quotes(home, "diet")[0] == "Are you vegetarian?"
    assert quotes(home, "commute")[0] == "Do you cycle to work?"


def test_a_batch_starts_with_the_end_of_the_one_before(home, model, chat):
    home.configure(max_source_bytes=1000)
    chat.say("assistant", "Here is a thought. " * 51 + "Are you vegetarian?")
    chat.say("user", "Yes, I am.")
    home.work()
    assert new_turns(model.prompts[1]) == ["user: Yes, I am."]
    assert re.search(r"assistant: \[…\] .*Are you vegetarian\?", model.prompts[1])


def test_a_long_transcript_gives_context_from_its_end(home, model):
    chat = Transcript(home)
    chat.say("assistant", "Are you vegetarian?")
    with chat.file.open("a") as stream:
        stream.write((json.dumps({"type": "progress", "sessionId": "s", "data": "x" * 1000}) + "\n") * 600)
    home.work()
    chat.say("user", "Yes")
    home.work()
    assert "Are you vegetarian?" in model.prompts[-1]


def test_rows_go_by_conversation_and_then_by_time(home, model):
    chat = Table(home)
    home.configure(max_source_bytes=300, passages=True)
    for number in range(30):
        for session in "ab":
            chat.say("user", f"This is {session}{number}", session)
    home.work()
    sent = [turn.split()[-1] for prompt in model.prompts for turn in new_turns(prompt)]
    assert sent == [f"{session}{number}" for session in "ab" for number in range(30)]
    near = {fact["body"].split()[-1] for fact in home.memory.grab("b7", limit=20)}
    assert near == {"b5", "b6", "b7", "b8", "b9"}


def test_context_stays_in_its_conversation_and_scope_and_is_never_deleted_text(home, model):
    chat = Table(home)
    chat.say("assistant", "Is this the right one?", user="ann")
    chat.say("assistant", "Is this another session?", session="b", user="ann")
    chat.say("assistant", "Is this another user?", user="bob")
    chat.say("assistant", "Is this deleted?", user="ann")
    home.work()
    chat.sql("DELETE FROM messages WHERE content LIKE '%deleted%'")
    chat.say("user", "Yes", user="ann")
    home.work()
    assert re.findall(r"Is this (.*?)\?", model.prompts[-1]) in (["the right one"], [])
    assert new_turns(model.prompts[-1]) == ["user: Yes"]


OLD = chatgpt("diet", "Are you vegetarian?", "Yes", "Noted. Do you cycle to work?")
NEW = chatgpt("diet", "Are you vegetarian?", "Yes", "Noted. Do you cycle to work?", "Yes")
OTHER = chatgpt("pets", "Have you got a dog?", "Yes", began=MARCH_2024 + 9000)


@pytest.mark.parametrize("name", ["old.zip", "new.zip"])
def test_a_newer_export_pays_only_for_what_is_new(home, model, name):
    old = home.write("notes/old.zip", zipped({"conversations.json": [OLD]}))
    model.reply = [VEGETARIAN]
    home.work()
    old.unlink()
    home.write(f"notes/{name}", zipped({"conversations-000.json": [OTHER], "conversations-001.json": [NEW]}))
    model.reply = [CYCLES]
    assert home.work()["calls"] == 1
    assert new_turns(model.prompts[-1]) == ["user: Yes", "assistant: Have you got a dog?", "user: Yes"]
    assert quotes(home, "commute")[0] == "Do you cycle to work?"
    assert home.entry("diet")["freshness"] == "fresh"


def test_two_exports_at_once_pay_once(home, model):
    home.write("notes/a.zip", zipped({"conversations.json": [OLD]}))
    home.write("notes/b/conversations.json", json.dumps([NEW]))
    assert home.json("sync", "--dry-run")["parts"] == 4
    assert home.work()["pending"] == 0
    assert [len(new_turns(prompt)) for prompt in model.prompts] == [4]


def test_an_old_export_does_not_overwrite_a_newer_fact(home, model):
    home.write("notes/new.zip", zipped({"conversations.json": [chatgpt("b", "Hi", "I live in Bath.", began=1.75e9)]}))
    model.reply = [add("home", "I live in Bath.")]
    home.work()
    home.write("notes/old.zip", zipped({"conversations.json": [chatgpt("a", "Hi", "I live in Leeds.")]}))
    model.reply = [add("home", "I live in Leeds.", action="update")]
    home.work()
    assert home.entry("home")["body"] == "I live in Bath."
