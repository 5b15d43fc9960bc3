"""What `setup` writes, under the real clients with a scripted model. Opt-in: see docs/clients.md."""

import os

import pytest

from tests.clients.shop import PAY
from tests.home import PROGRAMS, eventually

PROMPT = "How do we deploy on Fridays?"
GRAB_DESCRIPTION = "Find the memories that best match"


@pytest.fixture
def shop(shop):
    shop.note("tabs", "The user likes tabs.", pinned=True)
    shop.note("fridays", "Deploys on Fridays need a pager.", scope="shop")
    shop.ok("remember", "Cards are charged twice on retry.", "--scope", "shop", "--file", "src/pay.py")
    shop.commit()
    return shop


def assert_connected(client, folder):
    """The hooks speak, and our tools are in the first request and can be called."""
    requests = client.converse(folder, PROMPT, [client.memhelper("grab", {"query": "money"})])
    assert "likes tabs" in requests[0] and requests[0].count("need a pager") == 1
    assert "memhelper" in requests[0] and GRAB_DESCRIPTION in requests[0]
    assert "whole cents" not in requests[0] and "whole cents" in requests[-1]
    assert client.hook_failures() == []


@pytest.mark.parametrize("flags", [(), ("--user",)], ids=["project", "user"])
def test_the_server_and_the_hooks_work(shop, client, flags):
    client.env["NOTES"] = str(shop.write("notes/kiln.md", "The kiln is hot.").parent)
    shop.configure(ai={"provider": "extractive"}, input_files=["${NOTES}"])
    shop.ok("setup", client.name, "--hooks", "--allow-propose", *flags)
    file = shop.root / "src/pay.py"
    calls = [
        *client.edits(file, *(("return int(cents)", f"return {new}(cents)") for new in ("float", "round"))),
        client.memhelper("propose", {"op": "remember", "content": "Invoices go out on Mondays."}),
        client.memhelper("inject", {"context": "When do invoices go out?"}),
    ]
    requests = client.converse(shop.root, PROMPT, calls)
    first, last = requests[0], requests[-1]
    assert "likes tabs" in first and "need a pager" in first and "charged twice" not in first
    assert GRAB_DESCRIPTION in first
    assert "breaks cents" in last and last.count("charged twice") == 1
    assert file.read_text() == PAY.replace("int(", "round(")
    assert '\\"result\\"' not in last  # a tool's text reached the model, and not its fields as escaped JSON
    eventually(lambda: shop.slugs("invoices", scope="shop"))
    assert shop.slugs("kiln")  # the worker inside the server ran, and got its variable


def test_a_subfolder_and_a_worktree(shop, client, tmp_path):
    shop.ok("setup", client.name, "--hooks")
    shop.commit()
    shop.git("worktree", "add", str(tmp_path / "tree"))
    assert_connected(client, tmp_path / "tree")
    assert_connected(client, shop.root / "src")


def test_a_clone_is_quiet_without_memhelper_and_works_with_it(shop, client, tmp_path):
    shop.ok("setup", client.name, "--hooks")
    shop.commit()
    clone = shop.clone(tmp_path / "clone")
    requests = client.converse(clone.root, PROMPT + " Please." * 12_000)  # more than a pipe holds
    assert "likes tabs" not in requests[0] and client.hook_failures() == []
    client.env["PATH"] += f"{os.pathsep}{PROGRAMS}"
    assert_connected(client, clone.root)
    assert clone.git("status", "--porcelain") == ""
