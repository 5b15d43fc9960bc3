"""`semantic: true` with the real model."""

import shutil
import threading
from contextlib import closing

import pytest

from memhelper.config import load_config
from memhelper.index.backend import open_writer
from memhelper.index.embeddings import Embedder, load_embedder
from tests.home import eventually
from tests.ranking.embeddings import need_model

DOG = "What is the puppy's name?"


@pytest.fixture
def pets(home):
    need_model(home.configure(semantic=True))
    home.note("a", "Our dog is called Roger.")
    home.note("b", "Invoices go out monthly.")
    return home


def test_meaning_finds_what_words_miss_and_no_more(pets):
    pets.work()
    assert [(fact["slug"], fact["via"]) for fact in pets.memory.grab(DOG)] == [("a", None)]
    assert pets.slugs("How do volcanoes form?") == []
    assert pets.configure(semantic=False).slugs(DOG) == []


@pytest.mark.parametrize("asked", ["Wie wird das Wetter morgen?", "今天天气怎么样", "👍", "illness"])
def test_foreign_words_symbols_and_private_spans_have_no_meaning(pets, asked):
    pets.note("de", "Meine Schwester wohnt in Hamburg.")
    pets.note("zh", "部署数据库在周五")
    pets.note("th", "ผู้ใช้ชอบกินข้าวผัด")
    pets.note("hidden", "Misc. <private>I am being treated for diabetes.</private>")
    pets.work()
    assert pets.slugs(asked) == []


def test_a_running_worker_embeds_an_edit_before_its_next_tick(pets):
    with pets.configure(interval_seconds=3600).worker():
        eventually(lambda: pets.slugs(DOG) == ["a"])
        pets.note("c", "The roof leaks.")
        eventually(lambda: pets.slugs("water drips from the ceiling") == ["c"])


def test_meaning_keeps_to_scope_trust_and_filters(pets):
    pets.note("scopes/x/c", "The dog is called Bello.")
    pets.note("d", "The dog is called Rex.", trust="candidate")
    pets.note("e", "The dog is called Fido.", tags=["old"])
    pets.work()
    assert set(pets.slugs(DOG)) == {"a", "e"}
    assert pets.slugs(DOG, tags=["old"]) == ["e"]
    assert pets.slugs(DOG, scope="x") == ["c"]


@pytest.mark.sqlite_only("it opens the index file")
def test_a_running_reader_follows_edits_and_each_text_is_embedded_once(pets, monkeypatch):
    pets.work()
    with closing(open_writer(load_config(pets.config), print)) as index:
        assert pets.slugs(DOG) == ["a"]
        embedded, embed = [], Embedder.embed
        monkeypatch.setattr(Embedder, "embed", lambda self, text: embedded.append(text) or embed(self, text))
        (pets.folder / "a.md").rename(pets.folder / "c.md")
        pets.note("b", "Invoices go out monthly.", tags=["money"])
        pets.note("d", "Lunch is at noon.")
        index.scan()
        index.embed_rows(threading.Lock(), lambda: False)
        assert embedded == ["Lunch is at noon."]
        assert pets.slugs(DOG) == ["c"]


@pytest.mark.sqlite_only("it opens the index file")
def test_an_entry_that_changes_while_it_is_embedded_gets_its_new_meaning(pets):
    (pets.folder / ".data").mkdir()
    with closing(open_writer(load_config(pets.config), print)) as index:
        index.scan()

        class Lock:
            uses = 0

            def __enter__(self):
                self.uses += 1
                if self.uses == 4:  # two to set up, one to read the batch
                    pets.note("a", "The roof leaks.")
                    index.scan()

            def __exit__(self, *error):
                pass

        index.embed_rows(Lock(), lambda: False)
    assert (pets.slugs(DOG), pets.slugs("water drips from the ceiling")) == ([], ["a"])


def test_a_reader_without_the_model_warns_once_and_searches_by_words(pets, caplog):
    folder = pets.root / "model"
    folder.mkdir()
    for file, name in zip(need_model(pets), ("model.onnx", "tokenizer.json"), strict=True):
        shutil.copy(file, folder / name)
    pets.configure(semantic="model").work()
    assert pets.slugs(DOG) == ["a"]
    shutil.rmtree(folder)
    load_embedder.cache_clear()
    assert (pets.slugs(DOG), pets.slugs("invoice")) == ([], ["b"])
    assert caplog.text.count("Searching by words alone") == 1


def test_a_folder_without_a_model_is_reported_and_words_still_work(home):
    home.write("model/readme.txt", "empty")
    home.note("b", "Invoices go out monthly.")
    (problem,) = home.configure(semantic="model").memory.work()["problems"]
    assert "needs tokenizer.json" in problem
    assert home.slugs("invoice") == ["b"]


def test_a_passage_of_a_source_is_found_by_its_meaning(home):
    need_model(home.configure(semantic=True, passages=True, input_files=["notes"]))
    home.write("notes/a.md", "Our dog is called Roger.")
    home.write("notes/b.md", "Invoices go out monthly.")
    home.work()
    assert [(fact["body"], fact["via"]) for fact in home.memory.grab(DOG)] == [("Our dog is called Roger.", "source")]


def test_inject_trusts_a_clear_meaning_among_many_entries(pets):
    for number in range(40):
        pets.note(f"parcel-{number}", f"Parcel {number} left the depot.")
    pets.work()
    assert "Roger" in pets.memory.inject("What is the puppy's name?")
    assert pets.memory.inject("Which volcano left the most ash?") == ""
