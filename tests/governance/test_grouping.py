"""Waiting requests share one write, and each still sees the earlier ones."""

import errno
import os

import pytest

from memhelper.config import load_config
from memhelper.store.inbox import open_inbox, request_path
from memhelper.worker.write.writer import Writer


def serve(home, monkeypatch, requests):
    """Let the requests wait together. Return how many each write answered, and the receipts."""
    home.work()
    queued = [home.memory.propose(op, scope=scope, **fields) for op, scope, fields in requests]

    receipts_in_each_write = []
    write = Writer.write

    def counted_write(writer, changes):
        receipts_in_each_write.append(sum("receipts" in path for path in changes.files))
        write(writer, changes)

    monkeypatch.setattr(Writer, "write", counted_write)
    home.work()

    receipts = [open_inbox(load_config(home.config)).read_receipt(each["id"]) for each in queued]
    return [count for count in receipts_in_each_write if count], receipts


def test_waiting_requests_share_writes_and_keep_their_own_answers(home, monkeypatch):
    requests = [("remember", f"user-{number}", {"content": "Lunch is at noon daily."}) for number in range(10)]
    requests[4] = ([{"op": "remember", "content": "Never kept."}, {"op": "forget", "slug": "nothing"}], "user-4", {})
    requests.append(("remember", "user-0", {"content": "Lunch is at noon daily, always."}))

    writes, receipts = serve(home, monkeypatch, requests)

    assert writes == [11]
    assert [receipt["status"] for receipt in receipts] == ["applied"] * 4 + ["rejected"] + ["applied"] * 6
    assert [len(home.slugs(scope=f"user-{number}")) for number in range(10)] == [2, 1, 1, 1, 0, 1, 1, 1, 1, 1]
    assert receipts[-1]["similar"] == [receipts[0]["slug"]]


@pytest.mark.parametrize("scope", [None, "ann"])
def test_new_texts_of_one_scope_share_a_write_and_see_each_other(home, monkeypatch, scope):
    refused = [{"op": "remember", "content": "Lunch is at noon."}, {"op": "remember", "content": "x", "slug": "lunch"}]
    requests = [
        ("remember", scope, {"content": "Lunch is at noon on every weekday.", "slug": "lunch"}),
        (refused, scope, {}),
        ("remember", scope, {"content": "Lunch is at noon on every Sunday."}),
        ("remember", scope, {"content": "Lunch is at noon on every holiday."}),
    ]

    writes, receipts = serve(home, monkeypatch, requests)

    assert writes == [4]
    assert [receipt["status"] for receipt in receipts] == ["applied", "rejected", "applied", "applied"]
    assert sorted(home.slugs(scope=scope)) == ["lunch", "lunch-is-at-noon-on-every", "lunch-is-at-noon-on-every-2"]
    assert set(receipts[3]["similar"]) == {"lunch", "lunch-is-at-noon-on-every"}


def test_a_request_sees_what_the_one_before_has_superseded(home, monkeypatch):
    home.write("memory/old.md", "Lunch is at noon.\n")
    requests = [
        ("remember", None, {"content": "Lunch is at one.", "links": {"supersedes": "old"}}),
        ("remember", None, {"content": "Lunch is at noon."}),
    ]

    _, receipts = serve(home, monkeypatch, requests)

    assert [receipt["slug"] for receipt in receipts] == ["lunch-is-at-one", "lunch-is-at-noon"]


def test_a_group_that_meets_a_full_disk_is_answered_only_when_it_is_whole(home, monkeypatch):
    home.work()
    queued = [home.memory.propose("remember", content=f"Room {number} is free.") for number in range(12)]
    inbox = open_inbox(load_config(home.config))
    replace = os.replace

    def fail_for_one(draft, path):
        if path.name == "room-7-is-free.md":
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", fail_for_one)
        assert "No space" in " ".join(home.memory.work()["problems"])
    assert not any(inbox.read_receipt(each["id"]) for each in queued)

    home.work()
    assert [inbox.read_receipt(each["id"])["slug"] for each in queued] == [f"room-{n}-is-free" for n in range(12)]
    assert len(home.slugs()) == 12


@pytest.mark.sqlite_only("the fsync of a file in .data/inbox")
def test_a_proposal_that_is_called_safe_has_been_flushed(home, monkeypatch):
    home.work()
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))

    queued = home.memory.propose("remember", content="Lunch is at noon.")

    file = home.folder / request_path(queued["id"])
    assert "safe in the inbox" in queued["reason"]
    assert flushed == [file.stat().st_ino, file.parent.stat().st_ino]
