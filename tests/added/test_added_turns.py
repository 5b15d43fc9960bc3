"""Added turns as a source, and the worker that takes them in."""

import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from openai.types.chat import ChatCompletion
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage

from memhelper import ConfigError, Memhelper, MemhelperError
from memhelper.store.lock import FolderLock
from memhelper.worker.ingest import input_pass
from memhelper.worker.runtime.loop import Worker
from tests.api.test_add import ALLERGY, FACT, assistant, sent, user
from tests.home import eventually

CITY = {"action": "add", "slug": "city", "content": "The user lives in Leipzig.", "quote": "I live in Leipzig."}
ADD_AND_WAIT = """
import sys
from memhelper import Memhelper
receipt = Memhelper(sys.argv[1]).add(f"I am {sys.argv[2]}.", scope=sys.argv[2], wait=True)
print(receipt["status"], *receipt["slugs"])
"""


def holders_of(home, text):
    files = [file for file in home.folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]
    return files + home.tables_with(text)


def passages(memory, query, scope):
    return [fact["body"] for fact in memory.grab(query, scope=scope) if fact["via"] == "source"]


def test_a_mapping_a_fresh_folder_and_a_worker_in_a_thread(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "memhelper.yaml").write_text("output: elsewhere")
    threads = set(threading.enumerate())
    with Memhelper({"output": Path("memory"), "passages": True}) as memory:
        monkeypatch.chdir(tmp_path.parent)
        assert memory.inject("peanuts", scope="ann") == caplog.text == ""
        memory.start_worker()
        memory.start_worker()
        memory.add(ALLERGY, scope="ann")
        assert eventually(lambda: passages(memory, "peanuts", "ann")) == [ALLERGY]
        assert FolderLock(tmp_path / "memory").is_taken()
    assert not FolderLock(tmp_path / "memory").is_taken()
    eventually(lambda: set(threading.enumerate()) <= threads)


def test_a_proposal_waits_for_the_worker_that_was_just_started(home, monkeypatch):
    forever = Worker.forever

    def slow_to_start(worker, wait_for_lock):
        eventually(lambda: holders_of(home, ALLERGY))
        time.sleep(0.3)
        forever(worker, wait_for_lock)

    monkeypatch.setattr(Worker, "forever", slow_to_start)
    with Memhelper(home.config) as memory:
        memory.start_worker()
        assert memory.propose("remember", content=ALLERGY, scope="ann")["status"] == "applied"


@pytest.mark.parametrize(
    ("settings", "named"), [({}, "output"), ({"output": "m", "pasages": True}, "passages"), ({"output": print}, "text")]
)
def test_a_bad_mapping_is_explained(settings, named):
    with pytest.raises(ConfigError, match=named):
        Memhelper(settings)


def test_turns_are_searchable_while_the_model_is_busy(home, model):
    may_answer = threading.Event()
    model.reply = lambda prompt: may_answer.wait(60) and []
    memory = home.configure(passages=True, interval_seconds=3600).memory
    with home.worker(), ThreadPoolExecutor() as pool:
        waiting = pool.submit(memory.add, "I live in Leipzig.", scope="bob", wait=True)
        eventually(lambda: model.prompts)
        memory.add(ALLERGY, scope="ann")
        eventually(lambda: passages(memory, "peanuts", "ann"))
        assert not waiting.done()
        may_answer.set()
        assert waiting.result()["status"] == "applied"


def test_a_conversation_is_distilled_once_it_pauses_and_its_next_turn_has_context(home, model, monkeypatch):
    monkeypatch.setattr(input_pass, "PAUSE_SECONDS", 0.2)
    memory = home.configure(interval_seconds=0.05).memory
    with home.worker():
        memory.add([assistant("Are you vegetarian?")], scope="ann")
        eventually(lambda: model.prompts)
    memory.add([assistant("Do you smoke?")], scope="ann", conversation="other", wait=True)
    memory.add("Yes", scope="ann", wait=True)
    assert sent(model)[2] == ["user: Yes"]
    assert "vegetarian" in model.prompts[2] and "smoke" not in model.prompts[2]


def test_threads_and_processes_wait_at_once_without_a_worker(home, model):
    model.reply = [{"action": "add", "slug": "name", "content": "The user has a name.", "quote": "user: I am"}]
    command = [sys.executable, "-c", ADD_AND_WAIT, home.config]
    processes = [subprocess.Popen([*command, name], stdout=subprocess.PIPE, text=True) for name in ("ann", "bob")]
    with ThreadPoolExecutor(4) as pool:
        receipts = list(pool.map(lambda name: home.memory.add(f"I am {name}.", scope=name, wait=True), "wxyz"))
    assert [(receipt["status"], receipt["slugs"]) for receipt in receipts] == [("applied", ["name"])] * 4
    assert [process.communicate()[0] for process in processes] == ["applied name\n"] * 2
    assert len(model.prompts) == 6


def test_concurrent_adds_are_each_stored_once(home):
    memory = home.configure(passages=True).memory
    with ThreadPoolExecutor(16) as pool:
        receipts = list(pool.map(lambda number: memory.add(user(f"Turn {number % 50}", id=number % 50)), range(200)))
    assert sum(receipt["added"] for receipt in receipts) == home.work()["sources"] == 50


def test_a_spent_budget_is_named(home, model):
    memory = home.configure(ai=home.settings["ai"] | {"daily_calls": 0}).memory
    receipt = memory.add(ALLERGY, wait=True)
    assert receipt["status"] == "queued" and "daily_calls" in receipt["reason"]


def test_the_objects_of_an_sdk_are_messages(home, model):
    choice = {"index": 0, "finish_reason": "stop", "message": assistant("From chat.")}
    completion = ChatCompletion(id="1", created=0, model="m", object="chat.completion", choices=[choice])
    text = {"type": "output_text", "text": "From responses.", "annotations": []}
    output = ResponseOutputMessage(id="2", type="message", role="assistant", status="completed", content=[text])
    call = ResponseFunctionToolCall(type="function_call", call_id="3", name="weather", arguments="{}")
    messages = [completion, completion.choices[0].message, call, output, assistant(output.content)]
    assert home.memory.add(messages, wait=True)["skipped"] == 1
    assert sent(model) == [["assistant: From chat."] * 2 + ["assistant: From responses."] * 2]


def test_own_instructions_follow_ours_and_changing_them_sends_nothing_again(home, model):
    systems = []
    answer = type(model).__call__
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(model), "__call__", lambda self, body: systems.append(body) or answer(self, body))
        home.memory.add(ALLERGY, wait=True)
        home.configure(ai=home.settings["ai"] | {"instructions": "Keep only recipes."})
        assert home.work()["calls"] == 0
        home.memory.add("I live in Leipzig.", wait=True)
    first, second = [body["messages"][0]["content"] for body in systems]
    assert "Keep only recipes." not in first
    assert second.index("Keep only recipes.") > 2000 and second[:2000] == first[:2000]


def test_a_deleted_index_is_rebuilt_with_no_call(home, model):
    model.reply = [FACT]
    memory = home.configure(passages=True).memory
    memory.add([user(ALLERGY), user("My oboe is from Markneukirchen.")], scope="ann", wait=True)
    home.delete_index()
    assert home.work()["calls"] == 0
    assert memory.grab("allergic", scope="ann")[0]["freshness"] == "fresh"
    assert passages(memory, "oboe", "ann")


def test_a_purge_leaves_no_byte_and_keeps_what_other_facts_quote(home, model):
    model.reply = [FACT, CITY]
    memory = home.configure(passages=True).memory
    history = [user(f"{ALLERGY} Satay is dangerous. I live in Leipzig."), assistant(f"You said: {ALLERGY} Noted.")]
    memory.add(history, scope="ann", wait=True)
    memory.add(f"Again, {ALLERGY}", scope="ann", conversation="unread")
    home.ok("purge", "allergy", "--scope", "ann")
    assert holders_of(home, "peanuts") == holders_of(home, "Satay") == []

    model.reply = []
    assert memory.add(history, scope="ann")["added"] == 0
    home.work()
    assert sent(model)[1:] == [["user: Again, [purged]"]]
    assert holders_of(home, "peanuts") == []
    assert memory.grab("Leipzig", scope="ann")[0]["freshness"] == "fresh"


def test_turns_stay_out_of_git_and_a_clone_does_not_take_them_for_deleted(home, model, tmp_path):
    model.reply = [FACT]
    home.memory.add([user(ALLERGY), user("My oboe is from Markneukirchen.")], scope="ann", wait=True)
    home.write("notes/.keep", "")
    home.commit()
    clone = home.clone(tmp_path / "clone")
    assert holders_of(clone, "Markneukirchen") == []
    model.reply = []
    clone.memory.add("Hello there.", scope="ann", wait=True)
    assert clone.memory.grab("peanuts", scope="ann")[0]["freshness"] == "unknown"


@pytest.mark.sqlite_only("turns.db is put back alone")
def test_turns_that_follow_a_restored_backup_are_read(home, tmp_path):
    memory = home.configure(passages=True).memory
    file = home.folder / ".data/turns.db"
    memory.add("I play the oboe.", scope="ann")
    memory.close()
    shutil.copy(file, tmp_path / "backup")
    memory.add("I live in Leipzig.", scope="ann", wait=True)
    memory.close()
    shutil.copy(tmp_path / "backup", file)
    assert memory.add(ALLERGY, scope="bob", wait=True)["status"] == "applied"
    assert passages(memory, "peanuts", "bob") and passages(memory, "oboe", "ann")


@pytest.mark.sqlite_only("turns.db is damaged")
def test_a_newer_or_damaged_file_is_refused_and_left_alone(home):
    file = home.folder / ".data/turns.db"
    home.memory.add(ALLERGY)
    home.memory.close()
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(MemhelperError, match="newer memhelper"):
        home.memory.add("Hello")
    file.write_bytes(b"damaged" * 1000)
    with pytest.raises(MemhelperError, match="backup"):
        home.memory.add("Hello")
    assert "backup" in home.memory.work()["problems"][0]
    assert file.read_bytes() == b"damaged" * 1000


def test_a_wait_ends_with_its_facts_while_the_model_works_for_others(home, model):
    may_answer = threading.Event()
    model.reply = lambda prompt: [FACT] if ALLERGY in prompt else may_answer.wait(60) and []
    memory = home.configure(interval_seconds=3600, ai=home.settings["ai"] | {"concurrency": 1}).memory
    with home.worker():
        eventually(lambda: home.json("status")["last_tick"])
        memory.add([user(f"Turn {number}") for number in range(30)], scope="bob")
        assert memory.add(ALLERGY, scope="ann", wait=True)["slugs"] == ["allergy"]
        eventually(lambda: len(model.prompts) == 2)
        assert ALLERGY in model.prompts[0]
        may_answer.set()
