"""Requests from hosts that have nothing but the database's URL."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from memhelper.config import load_config
from memhelper.errors import StoreError
from memhelper.store import inbox
from tests.databases import PgBouncer
from tests.home import eventually
from tests.hosts.links import LossyLink, Standby

COUNT = {"subject": "shop", "attribute": "orders", "value": 1, "mode": "add"}


def orders(host):
    return len(host.memory.entries())


def test_requests_are_applied_in_their_order_whatever_the_clocks_say(home, app, monkeypatch):
    first = app.memory.propose("remember", content="Ship it.", slug="task", kind="todo")
    assert first["status"] == "queued" and "No worker" in first["reason"]
    with monkeypatch.context() as slow_clock:
        slow_clock.setattr(time, "time_ns", lambda: 1)
        second = app.memory.propose("status", slug="task", status="done")
    assert second["id"] < first["id"]
    home.work()
    assert app.entry("task")["status"] == "done"


def test_a_request_whose_commit_answer_is_lost_is_applied_once(home, hosts, database):
    home.work()
    with closing(LossyLink(database, stays_down=False)) as link:
        link.before_hanging_up = home.work  # so it is sent again when it has left the queue
        app = hosts("app", has_folder=False, url=link.url)
        assert app.memory.propose("assert", **COUNT)["status"] == "applied"
        assert link.has_lost
    assert home.work()["proposals"] == 0 and orders(home) == 1


def test_a_request_whose_fate_cannot_be_learned_says_so(home, hosts, database):
    home.work()
    with closing(LossyLink(database, stays_down=True)) as link:
        app = hosts("app", has_folder=False, url=link.url)
        with pytest.raises(StoreError, match="unknown whether the request was stored"):
            app.memory.propose("assert", **COUNT)
        with pytest.raises(StoreError, match="The request was not stored"):
            app.memory.propose("assert", **COUNT)
    home.work()
    assert orders(home) == 1


def test_many_wait_for_their_receipts_through_one_pooled_session(home, hosts, database):
    with closing(PgBouncer(database.server)) as pooler, home.worker(), ThreadPoolExecutor(30) as threads:
        app = hosts("app", has_folder=False, url=database.url_at("127.0.0.1", pooler.port))
        receipts = list(threads.map(lambda _: app.memory.propose("assert", **COUNT), range(30)))
        assert "rejected" not in {receipt["status"] for receipt in receipts}
        eventually(lambda: orders(app) == 30)
        assert app.memory.propose("assert", **COUNT)["status"] == "applied"


def test_an_unreadable_request_is_kept_until_its_scope_is_erased(home, app, database):
    newer = json.dumps({"version": 2, "by": "agent", "at": "", "operations": [], "scope": "ann"})
    home.work()
    database.sql(f"INSERT INTO memhelper.inbox (id, request) VALUES ('0', '{newer}')")
    home.ok("remember", "Lunch is at noon.")
    config = load_config(app.config)
    with closing(config.pools):
        assert "upgrade the worker" in inbox.open_inbox(config).read_receipt("0")["reason"]
    assert database.sql("SELECT request FROM memhelper.rejected_requests") == [(newer.encode(),)]
    home.memory.erase("ann")
    assert database.sql("SELECT request FROM memhelper.rejected_requests") == []


def test_a_full_inbox_refuses_and_old_receipts_go(home, app, database, monkeypatch):
    monkeypatch.setattr(inbox, "MAX_WAITING", 2)
    receipts = [app.memory.propose("assert", **COUNT) for _ in range(3)]
    assert [receipt["status"] for receipt in receipts] == ["queued", "queued", "rejected"]
    assert "inbox is full" in receipts[2]["reason"]
    home.work()
    database.sql(f"UPDATE memhelper.inbox SET answered = answered - 90000 WHERE id = '{receipts[0]['id']}'")
    home.work()
    assert database.sql("SELECT id FROM memhelper.inbox") == [(receipts[1]["id"],)]


def test_a_standby_reads_and_refuses_writes_unless_the_primary_is_named_too(home, hosts, database):
    home.ok("remember", "Lunch is at noon.", "--slug", "lunch")
    with closing(Standby(database.server)) as standby:
        reader = hosts("reader", has_folder=False, url=database.url_at("127.0.0.1", standby.port))
        assert reader.slugs("lunch") == ["lunch"]
        assert "read-only, as a standby" in reader.memory.propose("assert", **COUNT)["reason"]
        with pytest.raises(StoreError, match="read-only, as a standby"):
            reader.memory.add("I like tea.")
        for command in (["remember", "No."], ["token", "add", "bot"], ["erase", "--scope", "ann", "--yes"]):
            ran = reader.run(*command)
            assert ran.status == 1 and "read-only, as a standby" in ran.err
        assert "reads go to a standby" in reader.ok("doctor")

        url = database.url_at(f"127.0.0.1:{standby.port},127.0.0.1", database.server.port)
        both = hosts("both", has_folder=False, url=url)
        with home.worker():
            slug = both.json("remember", "Tea is at five.")["slug"]
            assert both.slugs("tea") == [slug]
