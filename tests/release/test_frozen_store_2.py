"""store-2 has every format of the release that brought PostgreSQL and review. Every later release must open it whole.

freeze.py made it, on SQLite and on PostgreSQL, and it is never made again.
"""

import json
import shutil
import time
import zipfile
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import psycopg
import pytest
import yaml

from memhelper import Memhelper
from tests.backends import PostgresHome
from tests.conftest import Model
from tests.curation.replies import add
from tests.databases import StoreDatabase
from tests.home import Home
from tests.openai_stand_in import OpenAIStandIn
from tests.release.freeze import SHOP, UNVERIFIED, decide
from tests.server.serving import served

STORE = Path(__file__).with_name("store-2")
ANSWERS = json.loads(STORE.with_suffix(".json").read_text())
WAITING_ROW = "Lunch is at noon."
# These are the entries that the waiting requests and the held removal change.
CHANGED = set("revised forgotten linked stock confirmed anchored kept dropped purged reopened signed garage".split())


class Frozen(NamedTuple):
    home: Home
    model: Model
    tokens: dict
    shown: list


@pytest.fixture(params=["sqlite", "postgres", "migrated"])
def frozen(request, tmp_path):
    """The folder as it was frozen, the dump beside an empty folder, or the folder after a migration."""
    with ExitStack() as stack:
        if request.param == "postgres":
            home = PostgresHome(tmp_path / "home", stack)
            unpack(home)
            shutil.rmtree(home.folder)
            with psycopg.connect(home.database.url) as connection:
                connection.execute(STORE.with_suffix(".sql").read_bytes())
        else:
            home = unpack(Home(tmp_path / "home"))
        # Where the clock is behind the day of freezing, a compaction would be due at once.
        now = time.time()
        home.ledger_sql(f"UPDATE settings SET value = '{now}' WHERE key = 'compacted' AND value > '{now}'")
        model = Model()
        server = stack.enter_context(OpenAIStandIn(model))
        home.configure(ai={"provider": "openai", "model": "scripted", "api_key": "test", "base_url": server.url})
        if request.param == "migrated":
            home.configure(database=stack.enter_context(closing(StoreDatabase())).url).ok("migrate")
        stack.callback(lambda: home.memory.close())
        yield Frozen(home, model, **ANSWERS["postgres" if request.param == "postgres" else "sqlite"])


def unpack(home):
    with zipfile.ZipFile(STORE.with_suffix(".zip")) as stored:
        stored.extractall(home.root)
    return home.configure(**yaml.safe_load(home.config.read_text()))


def assert_shown_as_before(memory, shown, but=()):
    for then in shown:
        now = memory.show(then["entry"]["slug"], scope=then["entry"]["scope"], depth=0)
        ignored = {"warnings", "lease", *but}  # a warning's words may change, and a lease runs out
        if then["entry"]["slug"] == "testing":  # it is dated by its file, which was just unpacked
            ignored.add("updated")
        assert with_keys_of(then, now, ignored) == with_keys_of(then, then, ignored)
        assert len(now["entry"]["warnings"]) == len(then["entry"]["warnings"]), now


def with_keys_of(then, now, but):
    """Leave out the keys that a later release has added."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: with_keys_of(value, now[key], but) for key, value in then.items() if key not in but}
    if isinstance(then, list) and len(then) == len(now):
        return [with_keys_of(old, new, but) for old, new in zip(then, now, strict=True)]
    return now


@pytest.mark.parametrize("has_index", [True, False])
def test_the_folder_reads_as_it_did_with_no_worker(tmp_path, has_index):
    home = unpack(Home(tmp_path / "home"))
    if not has_index:
        home.delete_index()
    assert_shown_as_before(home.memory, ANSWERS["sqlite"]["shown"], but=["freshness"])  # which needs a usable index
    assert home.json("status")["usage"]["total"]["calls"] == 11
    assert home.entry("draft")["trust"] == home.entry("tea", scope="team")["trust"] == "candidate"
    history = home.memory.show("tea", scope="team")["history"]
    assert [item["event"] for item in history] == ["proposed", "approved", "reopened"]


def test_a_tick_sends_only_what_waited_and_turns_nothing_stale(frozen):
    home, model = frozen.home, frozen.model
    model.reply = [add("lunch", WAITING_ROW)]
    assert home.work()["calls"] == 1
    assert WAITING_ROW in model.prompts[0] and model.prompts[0].count("<source") == 1
    assert home.work()["calls"] == 0
    assert home.json("status")["usage"]["total"]["calls"] == 12

    untouched = [then for then in frozen.shown if then["entry"]["slug"] not in CHANGED]
    assert_shown_as_before(home.memory, [then for then in untouched if then["entry"]["scope"] != "guest"])
    assert [fact["slug"] for fact in home.json("list", "--stale", "--scope", SHOP)] == ["retried"]
    assert home.memory.check(diff=UNVERIFIED, scope=SHOP)["verdict"] == "block"
    assert "I will bear it in mind." in home.memory.inject("bear it in mind", scope="ann")
    assert "allergic to peanuts" in home.memory.inject("zeppelin", scope="ann", profile=True)
    assert home.slugs("canaries", scope="bob") == []


def test_the_journal_the_inbox_and_the_held_removal_carry_on(frozen):
    home = frozen.home
    requests = home.inbox.waiting()
    home.work()
    assert [home.inbox.read_receipt(each)["status"] for each in requests] == ["applied"] * len(requests)
    assert home.slugs("interrupted") == ["interrupted"] and home.slugs("queued") == ["waiting"]
    assert home.entry("revised", scope=SHOP)["body"] == "It has new words."
    assert home.entry("stock", scope=SHOP)["status"] == "done"
    assert home.memory.grab("till", scope=SHOP)[0]["state"]["value"] == 80
    assert [anchor["path"] for anchor in home.memory.show("anchored", scope=SHOP)["anchors"]] == ["pay.py", "retry.py"]
    assert home.memory.show("leased", scope=SHOP)["lease"]["holder"] == "agent-2"
    assert {fact["slug"] for fact in home.memory.entries(scope=SHOP, trust="candidate")} == {"reopened", "task"}
    assert {"forgotten", "dropped", "purged"}.isdisjoint(fact["slug"] for fact in home.memory.entries(scope=SHOP))
    assert "guest" not in home.memory.scopes()
    assert "garage" not in home.slugs(scope="talks")


def test_the_archive_and_the_working_state_still_count(frozen):
    home, model = frozen.home, frozen.model
    home.write("notes/pets.md", "The cat is called Tom. He is old.")
    model.reply = lambda prompt: [add("cat", "The cat is called Tom.")] * ("He is old." in prompt)
    assert home.work()["refused"] == 1
    home.ok("restore", "cat")
    assert home.entry("cat")["body"] == "The cat is called Tom."
    home.ok("restore", "router", "--scope", "team")
    assert "Sunfl0wer" in (home.folder / "scopes/team/router.md").read_text()

    assert "It was replaced." in json.dumps(home.json("review", "--scope", "ann"))
    again = {"role": "user", "content": "I am allergic to peanuts.", "id": "m1"}
    assert home.memory.add([again], scope="ann", conversation="c1")["repeated"] == 1


def test_a_lease_holds_until_its_end(tmp_path):
    (lease,) = [then["lease"] for then in ANSWERS["sqlite"]["shown"] if then["lease"]]
    home = unpack(Home(tmp_path / "home"))
    with mock.patch("time.time", return_value=datetime.fromisoformat(lease["until"]).timestamp() - 1):
        assert home.memory.show("task", scope="board:launch")["lease"] == lease


def test_each_token_keeps_its_rights(frozen):
    home, tokens = frozen.home, frozen.tokens
    home.work()
    with served(home, "--allow-propose") as server:

        def allowed(path, **arguments):
            return [name for name, token in tokens.items() if server.post(path, token, **arguments).status == 200]

        assert server.post("/api/grab", query="tea").status == 401
        assert allowed("/api/grab", query="tea", scope="team") == ["reader", "reviewer"]
        assert allowed("/api/propose", op="remember", content="It rains.", scope="board:launch-2") == ["agent"]
        decided = {name: decide(home, server, token, "team", "approve", "tea").status for name, token in tokens.items()}
        assert decided == {"reader": 403, "agent": 403, "eraser": 403, "reviewer": 200}
        assert allowed("/api/erase", scope="nobody") == ["eraser"]


@pytest.mark.parametrize("frozen", ["postgres"], indirect=True)
def test_a_host_without_a_folder_reads_the_dump(frozen):
    frozen.home.work()
    with Memhelper({"database": frozen.home.database.url}) as memory:
        assert_shown_as_before(memory, [then for then in frozen.shown if then["entry"]["scope"] in ("ann", "team")])
