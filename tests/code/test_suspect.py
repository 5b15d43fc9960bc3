"""What readers are told about changed code, and what that does to the memory folder."""

import re
import shutil

import pytest

from memhelper import Memhelper
from memhelper.code.doubt import allowance, past
from memhelper.code.source import CodeFile
from memhelper.console import Console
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


def test_confirm_says_where_the_anchor_has_moved(memory, config, shop):
    write(shop, {"pay.py": PAY.replace("charge", "_charge").replace("= 3", "= 5")})
    receipt = Console(config).command("confirm", None, slug="retries")
    assert "It is now anchored to pay.py::_charge in place of pay.py::charge." in str(receipt)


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


def reword_many_times(shop, first, last):
    for number in range(first, last):
        write(shop, {"pay.py": re.sub('"starting.*"', f'"starting {number}"', (shop / "pay.py").read_text())})
        save(shop, f"Reword {number}")


def test_a_question_leaves_a_long_search_to_the_worker_and_says_so(memory, config, shop, monkeypatch):
    reword_many_times(shop, 0, 2)
    shutil.rmtree(config.folder / ".data/anchors")
    monkeypatch.setattr(allowance, "PER_QUESTION", 1)
    (unjudged,) = memory.grab("payment retries")
    assert unjudged["suspect"]
    assert "It is not known yet whether that matters; 'memhelper sync'" in unjudged["warnings"][0]
    assert not fact(memory)["suspect"]  # `show` has no limit
    memory.work()
    assert memory.grab("payment retries")[0]["warnings"] == []


def test_new_annotations_need_no_search(memory, config, shop, monkeypatch):
    edit(shop / "pay.py", "(order):", "(order: Order):")
    shutil.rmtree(config.folder / ".data/anchors")
    monkeypatch.delattr(history, "run_git")
    assert (fact(memory)["freshness"], fact(memory)["suspect"]) == ("stale", False)


def test_a_long_history_is_searched_from_the_day_of_the_entry_and_by_halves(memory, config, shop, monkeypatch):
    reword_many_times(shop, 0, 7)
    edit(shop / "pay.py", "= 3", "= 5")
    culprit = save(shop, "Retry more")
    reword_many_times(shop, 7, 30)
    *later, first = history.versions_of(shop, "pay.py")
    dated = [version._replace(time=version.time + 3600) for version in later] + [first]
    monkeypatch.setattr(past, "versions_of", lambda *_, **__: dated)
    shutil.rmtree(config.folder / ".data/anchors")
    past._shared.cache_clear()
    assert f"See commit {culprit}" in fact(memory)["warnings"][0]
    assert past._shared.cache_info().misses <= 8


def test_a_warning_does_not_pair_a_removed_line_with_another_edit(tmp_path, shop):
    before = "LIMIT = 3\n\ndef charge(order):\n    verify_signature(order)\n    send(order, LIMIT)\n"
    write(shop, {"pay.py": before})
    configure(tmp_path)
    memory = Memhelper(tmp_path / "memhelper.yaml")
    memory.propose("remember", slug="retries", content="We verify the signature.", files=["pay.py::charge"])
    memory.work()
    write(shop, {"pay.py": "LIMIT = 5\n\ndef charge(order: Order):\n    send(order, LIMIT)\n"})
    assert fact(memory)["warnings"][0].split("\n")[1:] == ["- verify_signature(order)"]


@pytest.mark.parametrize(
    ("path", "code", "reader"),
    [
        (
            "cart.py",
            "class Cart:\n    limit = 5\n    count = 0\n    owner: str\n\n"
            "    def add(self):\n        self.count += self.limit == self.owner\n",
            "Cart.add",
        ),
        (
            "cart.ts",
            "class Cart { limit = 5; #count = 0; owner?: string;\n"
            "add() { this.#count++; return this.limit === this.owner; } }",
            "Cart.add",
        ),
    ],
)
def test_a_field_is_a_constant_only_if_it_keeps_its_value(path, code, reader):
    assert CodeFile(path, code.encode()).constants_of(reader) == ["Cart.limit"]


def test_check_reminds_of_a_decision_only_when_it_comes_into_doubt(memory, shop):
    memory.propose("remember", slug="sending", content=f"{MEMORY} No more.", kind="decision", files=["pay.py::charge"])
    memory.work()
    edit(shop / "pay.py", "(order):", "(order: Order):")
    assert memory.check(diff=git(shop, "diff"))["verdict"] == "ok"
    save(shop, "Add types")
    edit(shop / "pay.py", "= 3", "= 5")
    result = memory.check(diff=git(shop, "diff"))
    assert result["verdict"] == "advise"
    assert "This changes charge, so check that sending still holds." in result["warnings"]


def test_code_that_was_never_committed_is_kept_without_a_tick(tmp_path, config, shop):
    edit(shop / "pay.py", "order.total", "order.sum")
    console = Console(config)
    console.command("remember", None, slug="retries", content=MEMORY, files=["pay.py::charge"])
    memory = Memhelper(tmp_path / "memhelper.yaml")
    edit(shop / "pay.py", '"starting"', '"charging"')
    assert (fact(memory)["freshness"], fact(memory)["suspect"]) == ("stale", False)
