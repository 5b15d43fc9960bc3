"""Requests of different scopes share one write, and get the answers that each would get alone."""

from memhelper.config import load_config
from memhelper.store.inbox import open_inbox
from memhelper.worker.write.writer import Writer


def test_waiting_requests_share_writes_and_keep_their_own_answers(home, monkeypatch):
    home.work()
    requests = [("remember", f"user-{number}", {"content": "Lunch is at noon daily."}) for number in range(10)]
    requests[4] = ([{"op": "remember", "content": "Never kept."}, {"op": "forget", "slug": "nothing"}], "user-4", {})
    requests.append(("remember", "user-0", {"content": "Lunch is at noon daily, always."}))
    queued = [home.memory.propose(op, scope=scope, **fields) for op, scope, fields in requests]

    receipts_in_each_write = []
    write = Writer.write

    def counted_write(writer, changes):
        receipts_in_each_write.append(sum("receipts" in path for path in changes.files))
        write(writer, changes)

    monkeypatch.setattr(Writer, "write", counted_write)
    home.work()

    assert [count for count in receipts_in_each_write if count] == [10, 1]
    receipts = [open_inbox(load_config(home.config)).read_receipt(each["id"]) for each in queued]
    assert [receipt["status"] for receipt in receipts] == ["applied"] * 4 + ["rejected"] + ["applied"] * 6
    assert [len(home.slugs(scope=f"user-{number}")) for number in range(10)] == [2, 1, 1, 1, 0, 1, 1, 1, 1, 1]
    assert receipts[-1]["similar"] == [receipts[0]["slug"]]
