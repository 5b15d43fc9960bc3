"""Reading from PostgreSQL: the same answers as from SQLite, in few round trips, and side by side."""

import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from typing import NamedTuple

import pytest

from benchmarks.people import fill
from benchmarks.round_trips import CountingRelay
from memhelper import Memhelper
from memhelper.config import load_config
from memhelper.database import pools
from memhelper.errors import DatabaseAwayError, StoreError
from memhelper.index.backend import open_reader
from tests.databases import StoreDatabase
from tests.home import Home, eventually
from tests.hosts.links import Standby
from tests.ranking.embeddings import need_model

DOG = "What is the puppy's name?"


class Stores(NamedTuple):
    sqlite: Memhelper
    postgres: Memhelper
    relay: CountingRelay
    people: list


def write_hard_cases(home, count):
    """A scope with many of each thing that takes a look-up of its own."""
    day = {"created": "2025-03-01", "updated": "2025-03-01"}
    later = {"created": "2025-06-01", "updated": "2025-06-01"}
    for number in range(count):

        def note(slug, body, **metadata):
            home.note(f"scopes/hard-{count}/{slug}-{number}", body, **day | metadata)  # noqa: B023

        note("old", f"The harbour crane {number} is to be painted red.")
        note("new", f"Crane {number} is blue now.", supersedes=f"old-{number}", **later)
        note("yes", f"The harbour gate {number} opens at dawn.", conflicts=f"no-{number}")
        note("no", f"Gate {number} stays shut. [[hub-0]]", evidence=[{"source": "log", "quote": f"shut {number}"}])
        note("hub", f"Notes on quay {number} of the harbour. [[yes-{number}]]")
        note("long", f"# Rules {number}\n\n" + "Ropes are coiled daily.\n\n" * 90 + "The harbour pilot boards at noon.")
        boats = {"subject": f"pier {number}", "attribute": "boats", "value": 2}
        note("count", f"The harbour pier {number} has two boats.", assertion=boats | {"op": "set"})
        note("more", f"Two more came to pier {number}.", assertion=boats | {"op": "add"}, **later)


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """The same store on both back ends. Its first person has 25 entries and passages, and its second 500."""
    with closing(StoreDatabase()) as database, closing(CountingRelay(database.url)) as relay:
        sqlite = Home(tmp_path_factory.mktemp("sqlite")).configure(passages=True)
        worker = Home(tmp_path_factory.mktemp("worker")).configure(passages=True, database=database.url)
        for home in (sqlite, worker):
            write_hard_cases(home, 2)
            write_hard_cases(home, 30)
            people = fill(home.config, [1], rows=25) + fill(home.config, [2], rows=500)
        with sqlite.memory, Memhelper({"database": relay.url, "passages": True}) as postgres:
            postgres.grab("")  # which connects
            yield Stores(sqlite.memory, postgres, relay, people)


def asked_of_both(stores, method, *arguments, **options):
    """Check that both back ends give the same answer, which is not empty. Return PostgreSQL's round trips."""
    before = stores.relay.round_trips
    answer = getattr(stores.postgres, method)(*arguments, **options)
    round_trips = stores.relay.round_trips - before
    assert answer
    assert without_ids(answer) == without_ids(getattr(stores.sqlite, method)(*arguments, **options))
    return round_trips


def without_ids(answer):
    """Each store gives its added turns ids of its own, and other hashes follow from those."""
    return re.sub(r"src-\w+|added:[^'\s]+|'revision': '\w+'", "", str(answer))


@pytest.mark.parametrize("person", [0, 1], ids=["25 rows", "500 rows"])
def test_facts_passages_links_typos_and_a_profile_take_ten_round_trips_at_most(stores, person):
    person = stores.people[person]
    chance = Random(0)
    first, second = person.topics[:2]
    typo = first[:2] + first[3] + first[2] + first[4:]
    long_prompt = " ".join(person.sentence(chance) for _ in range(30))
    questions = [typo, f"{typo} and {second}", " ".join(person.topics)]
    for question in questions:
        assert 4 < asked_of_both(stores, "inject", question, scope=person.scope, profile=True) <= 10
        for limit in (3, 100):
            assert 4 < asked_of_both(stores, "grab", question, limit, scope=person.scope) <= 10
    # Among so many words, one names a time.
    assert asked_of_both(stores, "inject", long_prompt, scope=person.scope, profile=True) <= 12


@pytest.mark.parametrize("count", [2, 30])
@pytest.mark.parametrize(
    ("question", "options", "most"),
    [
        ("harbour", {}, 13),
        ("dawn", {}, 13),  # whose opponents are no hits
        ("harbour", {"history": True}, 13),
        ("harbour", {"as_of": "2025-04-01"}, 14),
        ("the harbour in March 2025", {}, 14),
        ("to be", {}, 10),
        ("", {}, 10),
    ],
)
def test_successors_conflicts_values_hubs_and_long_entries_cost_no_round_trip_each(
    stores, count, question, options, most
):
    assert asked_of_both(stores, "grab", question, 200, scope=f"hard-{count}", **options) <= most


def test_a_page_of_entries_and_a_map_of_links_cost_no_round_trip_for_each(stores):
    assert asked_of_both(stores, "show", "hub-0", scope="hard-30", depth=3) <= 20
    assert asked_of_both(stores, "entries", scope="hard-30", limit=200) <= 8


def test_two_reads_run_side_by_side(home):
    home.note("a", "Backups run nightly.")
    home.work()
    both_inside = threading.Barrier(2, timeout=30)

    def question(catalog):
        entry = catalog.find(None, "a")
        both_inside.wait()
        return entry.slug

    config = load_config(home.config)
    reader = open_reader(config)
    with closing(config.pools), ThreadPoolExecutor(2) as threads:
        assert list(threads.map(reader.read, [question, question])) == ["a", "a"]


def test_a_read_sees_one_state_and_the_next_one_sees_the_change(home, app):
    home.note("a", "Backups run nightly.")
    home.work()

    def question(catalog):
        before = catalog.scope_sizes()
        home.note("b", "Backups are kept for a year.")
        home.work()
        return before, catalog.find(None, "b")

    config = load_config(app.config)
    assert app.slugs("backups") == ["a"]
    with closing(config.pools):
        assert open_reader(config).read(question) == ({None: 1}, None)
    assert set(app.slugs("backups")) == {"a", "b"}


def test_searches_work_on_a_standby(home, hosts, database):
    home.note("a", "Backups run nightly. [[b]]")
    home.note("b", "The vault is in Dublin.")
    home.work()
    with closing(Standby(database.server)) as standby:
        app = hosts("app", has_folder=False, url=database.url_at("127.0.0.1", standby.port))
        assert app.slugs("bakcups nightly") == ["a", "b"]
        home.note("c", "Lunch is at noon.")
        home.work()
        eventually(lambda: app.slugs("lunch") == ["c"])


def test_a_stale_connection_is_replaced_and_a_database_that_is_away_is_an_error(home, app, database):
    home.note("a", "Backups run nightly.")
    home.work()
    assert app.slugs("backups") == ["a"]
    database.stop()
    database.start()
    assert app.slugs("backups") == ["a"]
    database.stop()
    for host in (app, home):
        with pytest.raises(DatabaseAwayError):
            host.memory.inject("backups")


def test_a_read_that_gets_no_answer_gives_up(home, app, database, monkeypatch):
    home.note("a", "Backups run nightly.")
    home.work()
    assert app.slugs("backups") == ["a"]
    with closing(database.server.connect(database.name)) as blocker, monkeypatch.context() as patched:
        blocker.execute("BEGIN; LOCK TABLE memhelper.postings")
        patched.setattr(pools, "PATIENCE_SECONDS", 1)
        with pytest.raises(DatabaseAwayError, match="no answer came"):
            app.memory.inject("backups")
    assert app.slugs("backups") == ["a"]


def test_a_host_without_a_folder_says_that_there_is_no_index_yet(app, caplog):
    app.memory.add([{"role": "user", "content": "I keep bees."}])
    with pytest.raises(StoreError, match="no worker has indexed it yet"):
        app.memory.inject("bees")
    assert caplog.text == ""


def copy_of_model(home, name):
    folder = home.root / name
    folder.mkdir()
    for file, target in zip(need_model(Home(home.root / "scratch")), ("model.onnx", "tokenizer.json"), strict=True):
        shutil.copy(file, folder / target)
    return folder


def test_each_host_embeds_with_its_own_copy_of_the_model_and_not_with_another(home, app, caplog):
    home.note("a", "Our dog is called Roger.")
    workers_model = copy_of_model(home, "model")
    home.configure(semantic="model").work()
    shutil.rmtree(workers_model)
    own_model = copy_of_model(app, "weights")
    with app.configure(semantic="weights").memory:
        assert app.slugs(DOG) == ["a"]

    with open(own_model / "tokenizer.json", "a") as file:
        file.write("\n")
    app.configure()
    assert (app.slugs(DOG), app.slugs("Roger")) == ([], ["a"])
    assert caplog.text.count("is not the worker's") == 1


def test_pgvector_gives_the_same_answers(home, database):
    if not database.sql("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
        pytest.skip("this PostgreSQL has no pgvector")
    need_model(home.configure(semantic=True))
    for number, animal in enumerate(["dog", "cat", "horse", "terrier", "parrot", "poodle"]):
        home.note(f"n{number}", f"Our {animal} is called Roger.")
    home.work()
    without = home.memory.grab(DOG)
    database.sql('CREATE SCHEMA "Add Ons"', 'CREATE EXTENSION vector SCHEMA "Add Ons"')
    assert home.memory.grab(DOG) == without != []  # this role may not use that schema

    database.sql(
        'GRANT USAGE ON SCHEMA "Add Ons" TO PUBLIC', f"ALTER DATABASE {database.name} SET log_statement = 'all'"
    )
    home.memory.close()
    assert home.memory.grab(DOG) == without
    assert '"Add Ons".hamming_distance(' in (database.server.folder / "log").read_text()
