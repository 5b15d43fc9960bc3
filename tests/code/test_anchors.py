import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from memhelper.code.anchors import anchors_in_diff, anchors_named_in, spec_of, take_anchor
from memhelper.code.freshness import AnchorChecker
from memhelper.code.paths import AnchorError
from memhelper.disk.projects import live_roots, locate
from memhelper.model.entry import Anchor
from tests.code.projects import PAY, configure, edit, git, write

CHARGE = "src/shop/pay.py::charge"


@pytest.mark.parametrize(
    ("text", "symbol", "file"),
    [
        (PAY.replace("\n", "\r\n"), "fresh", "fresh"),
        ("\ufeff" + PAY.replace("never without", "always with").replace("    ", "\t"), "fresh", "fresh"),
        (PAY.replace("return 3", "return 4"), "fresh", "stale"),
        (PAY.replace("100", "101"), "stale", "stale"),
        (PAY.replace("def charge", "def bill"), "orphaned", "stale"),
        (PAY.replace("def charge(order)", "def charge(order"), "unknown", "stale"),
        (None, "orphaned", "orphaned"),
    ],
)
def test_freshness_follows_the_live_file(shop, text, symbol, file):
    checker, anchors = AnchorChecker(), [take_anchor([shop], CHARGE), take_anchor([shop], "src/shop/pay.py")]
    assert [checker.check([shop], anchor) for anchor in anchors] == [("fresh", None)] * 2
    (shop / "src/shop/pay.py").write_bytes(text.encode()) if text else (shop / "src/shop/pay.py").unlink()
    findings = [checker.check([shop], anchor) for anchor in anchors]
    assert [state for state, _ in findings] == [symbol, file]
    assert symbol == "fresh" or CHARGE in findings[0][1]


def test_an_edit_that_keeps_size_and_time_is_seen(shop):
    checker, anchor, file = AnchorChecker(), take_anchor([shop], CHARGE), shop / "src/shop/pay.py"
    status = file.stat()
    for number in range(20):
        file.write_text(PAY.replace("100", "200") if number % 2 else PAY)
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        with ThreadPoolExecutor(3) as pool:
            states = set(pool.map(lambda _: checker.check([shop], anchor)[0], range(3)))
        assert states == {"stale" if number % 2 else "fresh"}


def test_an_absent_project_is_unknown(shop):
    anchor = take_anchor([shop], CHARGE)
    shutil.rmtree(shop)
    assert AnchorChecker().check([shop], anchor)[0] == "unknown"
    shop.mkdir()
    assert AnchorChecker().check([shop], anchor)[0] == "unknown"
    assert AnchorChecker().check([], anchor)[0] == "unknown"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("../outside.py", "outside the project"),
        ("link.py", "outside the project"),
        ("up/outside.py", "outside the project"),
        ("a\0.py", "outside the project"),
        ("src/shop/pai.py", "Did you mean 'src/shop/pay.py'"),
        ("src/shop", "not a file"),
        ("", "not a file"),
        ("src/shop/pay.py::charg", "nearest are: charge"),
        ("README.md::Shop", "whole file"),
    ],
)
def test_what_cannot_be_anchored(shop, spec, message):
    write(shop.parent, {"outside.py": "A = 1\n"})
    (shop / "link.py").symlink_to("../outside.py")
    (shop / "up").symlink_to("..")
    with pytest.raises(AnchorError, match=message):
        take_anchor([shop], spec)


def test_typed_anchors_are_confined_and_unconfirmed(shop):
    outside = take_anchor([write(shop.parent, {"outside.py": "A = 1\n"})], "outside.py")
    (shop / "link.py").symlink_to("../outside.py")
    for path in ("../outside.py", "link.py", str(shop.parent / "outside.py")):
        state, warning = AnchorChecker().check([shop], Anchor(path, hash=outside.hash))
        assert state == "unknown" and "outside the project" in warning
    assert AnchorChecker().check([shop], Anchor("./src/shop/pay.py", "total"))[0] == "unknown"
    assert AnchorChecker().check([shop], Anchor("src/shop/pay.py", "nothing"))[0] == "orphaned"


def test_spellings_of_one_anchor(shop, tmp_path):
    roots, specs = [write(tmp_path / "first", {"a.txt": "a"}), shop], ["Cart.total", "Cart::total()", "total"]
    paths = ["src/shop/pay.py", ".\\src\\shop\\pay.py", shop / "src/shop/pay.py"]
    anchors = {take_anchor(roots, f"{path}::{symbol}") for path in paths for symbol in specs}
    assert list(map(spec_of, anchors)) == ["src/shop/pay.py::Cart.total"]


def test_paths_named_in_a_text(shop):
    text = f"See `{CHARGE}`, (README.md) and src/shop/auth.py::gone. Not ../x.py, e.g. a/b or {'x/' * 9000}."
    assert list(map(spec_of, anchors_named_in([shop], text))) == [CHARGE, "README.md", "src/shop/auth.py"]


def test_a_diff_anchors_what_it_touches_applied_or_not(shop):
    edit(shop / "src/shop/pay.py", "return 3", "return 4")
    edit(shop / "README.md", "Shop", "Store")
    (shop / "src/shop/alone.py").unlink()
    wanted = [take_anchor([shop], "README.md"), take_anchor([shop], "src/shop/pay.py::Cart.total")]
    diff = git(shop, "diff")
    assert anchors_in_diff([shop], diff) == wanted
    git(shop, "checkout", ".")
    assert anchors_in_diff([shop], diff) == wanted


@pytest.mark.parametrize("place", ["../branch", "src/.worktrees/branch"])
def test_a_worktree_counts_as_its_repository(shop, tmp_path, place):
    config = configure(tmp_path, projects=[{"path": "shop/src", "scope": "shop"}])
    git(shop, "worktree", "add", place)
    branch = (shop / place).resolve() / "src"
    edit(branch / "shop/pay.py", "100", "1000")
    anchor = take_anchor([shop / "src"], f"{branch}/shop/pay.py::charge")
    assert anchor.path == "shop/pay.py"
    assert locate(config, branch / "shop") == ("shop", branch)
    assert locate(config, shop / "src/shop/pay.py") == ("shop", shop / "src")
    assert locate(config, shop / "tests") is None
    assert AnchorChecker().check(live_roots(config, "shop"), anchor)[0] == "stale"
    config = replace(config, working_folder=lambda: str(branch.parent))
    assert AnchorChecker().check(live_roots(config, "shop"), anchor)[0] == "fresh"


def test_without_the_extra(shop):
    anchors = [take_anchor([shop], "src/shop/pay.py"), take_anchor([shop], CHARGE)]
    script = f"""
import sys
sys.modules["tree_sitter"] = None
from memhelper.code.paths import AnchorError
from memhelper.code.anchors import Anchor, take_anchor
from memhelper.code.freshness import AnchorChecker
for anchor in [take_anchor([sys.argv[1]], "src/shop/pay.py"), *{anchors!r}]:
    print(*AnchorChecker().check([sys.argv[1]], anchor))
"""
    lines = subprocess.check_output([sys.executable, "-c", script, shop], text=True).splitlines()
    assert lines[:2] == ["fresh None"] * 2
    assert lines[2].startswith("unknown") and "pip install" in lines[2]
