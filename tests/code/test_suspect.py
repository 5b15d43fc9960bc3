"""What readers are told about changed code, and what that does to the memory folder."""

import shutil

import pytest

from memhelper import Memhelper
from memhelper.code.source import CodeFile
from memhelper.disk import history
from tests.code.projects import commit, configure, edit, git, write

PAY = """\
RETRIES = 3


def charge(order):
    log.info("starting")
    verify_signature(order.token)
    receipt = gateway.send(order.total, retries=RETRIES)
    ledger.record(receipt.id, order.customer)
    return receipt
"""
MEMORY = "A payment is sent with 3 retries."


@pytest.fixture
def shop(tmp_path):
    return commit(write(tmp_path / "shop", {"pay.py": PAY}))


@pytest.fixture
def memory(tmp_path, config):
    memory = Memhelper(tmp_path / "memhelper.yaml")
    memory.propose("remember", slug="retries", content=MEMORY, files=["pay.py::charge"])
    memory.work()
    return memory


def save(shop, subject):
    git(shop, "add", "-A")
    git(shop, "commit", "-qm", subject)
    return git(shop, "rev-parse", "HEAD")[:7]


def fact(memory):
    return memory.show("retries")["entry"]


def tracked_files(config):
    files = [file for file in config.folder.rglob("*") if file.is_file() and ".data" not in file.parts]
    return {file: file.read_bytes() for file in files}


def test_a_change_with_no_doubt_is_listed_but_needs_nothing(memory, config, shop):
    files = tracked_files(config)
    edit(shop / "pay.py", '"starting"', '"charging"')
    save(shop, "Reword a log line")
    memory.work()
    assert (fact(memory)["freshness"], fact(memory)["suspect"]) == ("stale", False)
    assert MEMORY in memory.inject("payment retries")
    assert "Warning" not in memory.inject("payment retries")
    assert tracked_files(config) == files


def test_a_warning_shows_the_lines_and_the_commit_that_raised_the_doubt(memory, config, shop, monkeypatch):
    edit(shop / "pay.py", "(order):", "(order: Order):")
    save(shop, "Add types")
    edit(shop / "pay.py", "= 3", "= 5")
    headline = "pay.py::charge has changed since this was written."
    lines = "\n- RETRIES = 3\n+ RETRIES = 5"
    assert fact(memory)["warnings"] == [f"{headline} The change is not committed.{lines}"]
    culprit = save(shop, "Retry more")
    edit(shop / "pay.py", '"starting"', '"charging"')
    save(shop, "Reword a log line")
    wanted = [f"{headline} See commit {culprit} (Retry more).{lines}"]
    assert fact(memory)["warnings"] == wanted
    shutil.rmtree(config.folder / ".data/anchors")
    assert fact(memory)["warnings"] == wanted

    memory.work()
    monkeypatch.delattr(history, "run_git")  # the worker has left nothing for git to answer
    assert fact(memory)["warnings"] == wanted


def test_confirm_leaves_nothing_in_the_archive(memory, config, shop):
    files = tracked_files(config)
    edit(shop / "pay.py", "= 3", "= 5")
    memory.propose("confirm", slug="retries")
    memory.work()
    assert (fact(memory)["freshness"], fact(memory)["suspect"]) == ("fresh", False)
    assert tracked_files(config).keys() == files.keys()


def test_an_anchor_with_only_a_hash_keeps_its_meaning_and_is_found_after_a_squash(tmp_path, config, shop):
    git(shop, "checkout", "-qb", "topic")
    edit(shop / "pay.py", "order.total", "order.sum")
    save(shop, "Draft")
    old_hash = CodeFile("pay.py", (shop / "pay.py").read_bytes()).symbol_hash("charge")
    anchor = f"{{path: pay.py, symbol: charge, hash: '{old_hash}'}}"
    write(config.folder, {"retries.md": f"---\nmetadata:\n  anchors: [{anchor}]\n---\n\n{MEMORY}\n"})
    memory = Memhelper(tmp_path / "memhelper.yaml")
    edit(shop / "pay.py", "= 3", "= 5")
    assert fact(memory)["freshness"] == "fresh"
    edit(shop / "pay.py", "= 5", "= 3")
    edit(shop / "pay.py", '"starting"', '"charging"')
    git(shop, "commit", "-qa", "--amend", "-m", "Final")
    assert (fact(memory)["freshness"], fact(memory)["suspect"]) == ("stale", False)


def test_without_git_it_says_less(memory, config, shop):
    shutil.rmtree(shop / ".git")
    edit(shop / "pay.py", "= 3", "= 5")
    headline = "pay.py::charge has changed since this was written."
    assert fact(memory)["warnings"] == [f"{headline}\n- RETRIES = 3\n+ RETRIES = 5"]
    shutil.rmtree(config.folder / ".data/anchors")
    assert fact(memory)["warnings"] == [headline]
    write(shop, {"pay.py": PAY.replace("(order):", "(order: Order):").replace("receipt", "answer")})
    assert (fact(memory)["freshness"], fact(memory)["suspect"]) == ("stale", False)


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"pay.py": PAY.replace("charge", "_charge").replace("starting", "go")}, ("pay.py", "_charge")),
        ({"pay.py": PAY.replace("charge", "bill")}, ("pay.py", "bill")),
        ({"pay.py": "", "bill.py": PAY.replace("charge", "_charge").replace("starting", "go")}, ("bill.py", "_charge")),
        ({"pay.py": "", "bill.py": PAY.replace("charge", "bill")}, ("bill.py", "bill")),
    ],
)
def test_a_renamed_or_moved_symbol_is_followed(memory, config, shop, files, place):
    write(shop, files)
    assert not fact(memory)["suspect"]
    save(shop, "Move")
    memory.work()
    (anchor,) = memory.show("retries")["anchors"]
    assert (anchor["path"], anchor["symbol"], anchor["freshness"]) == (*place, "fresh")
    assert not (config.folder / ".archive").exists()


def test_a_move_that_raises_a_doubt_is_followed_by_confirm(memory, shop):
    write(shop, {"pay.py": PAY.replace("charge", "_charge").replace("= 3", "= 5")})
    memory.work()
    assert fact(memory)["warnings"][0].startswith("pay.py::charge is now pay.py::_charge")
    memory.propose("confirm", slug="retries")
    memory.work()
    assert memory.show("retries")["anchors"] == [{"path": "pay.py", "symbol": "_charge", "freshness": "fresh"}]


def test_a_similar_sibling_is_not_taken_for_a_deleted_symbol(tmp_path, shop):
    sibling = PAY.replace("charge", "refund")
    write(shop, {"pay.py": sibling + PAY.partition("\n")[2]})
    save(shop, "Refunds")
    configure(tmp_path)
    memory = Memhelper(tmp_path / "memhelper.yaml")
    memory.propose("remember", slug="retries", content=MEMORY, files=["pay.py::charge"])
    memory.work()
    write(shop, {"pay.py": sibling})
    removal = save(shop, "Stop charging")
    memory.work()
    assert fact(memory)["suspect"]
    assert removal in fact(memory)["warnings"][0]


def test_a_secret_is_neither_shown_nor_kept(memory, config, shop):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    edit(shop / "pay.py", "retries=RETRIES", f'key="{secret}"')
    save(shop, f"Use {secret}")
    memory.work()
    assert "[REDACTED" in fact(memory)["warnings"][0]
    assert secret not in fact(memory)["warnings"][0]
    assert not [file for file in (config.folder / ".data/anchors").iterdir() if secret.encode() in file.read_bytes()]
