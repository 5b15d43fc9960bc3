import asyncio
import json
import shlex
import sys
import tomllib

import mcp
import pytest

from memhelper.integrations.setup import json_edits
from tests.clients.shop import snapshot
from tests.home import PROGRAMS

FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "cursor": ".cursor/mcp.json",
    "vscode": ".vscode/mcp.json",
}
KEYS = {"claude": "mcpServers", "codex": "mcp_servers", "cursor": "mcpServers", "vscode": "servers"}
each_client = pytest.mark.parametrize("client", FILES)


def entry_in(file, client):
    text = file.read_text("utf-8-sig")
    return (tomllib.loads(text) if client == "codex" else json_edits.get(text, ()))[KEYS[client]]["memhelper"]


@each_client
def test_setup_is_repeatable_and_leaves_no_trace(shop, user, client):
    before, flags = snapshot(shop.root), ["--hooks"] * (client in ("claude", "codex"))
    assert "memhelper-mcp" in shop.ok("setup", client, "--dry-run", *flags)
    assert snapshot(shop.root) == before
    shop.ok("setup", client, *flags)
    entry, once = entry_in(shop.root / FILES[client], client), snapshot(shop.root)
    assert entry["command"] == str(PROGRAMS / "memhelper-mcp")
    assert entry["args"] == ["--config", str(shop.config), "--worker", "--scope", "shop"]
    assert "needs no change" in shop.ok("setup", client, *flags)
    shop.ok("setup", client, "--remove", "--dry-run")
    assert snapshot(shop.root) == once
    shop.ok("setup", client, "--remove")
    assert (snapshot(shop.root), snapshot(user)) == (before, {})


def test_the_entry_starts_a_server_in_the_projects_scope(shop, user):
    shop.ok("setup", "claude", "--allow-propose")
    entry = entry_in(shop.root / ".mcp.json", "claude")

    async def ask():
        async with mcp.Client(mcp.StdioServerParameters(command=entry["command"], args=entry["args"], cwd=user)) as c:
            return (await c.list_tools()).tools, await c.call_tool("grab", {"query": "money"})

    tools, found = asyncio.run(ask())
    assert "propose" in [tool.name for tool in tools]
    assert [fact["slug"] for fact in found.structured_content["result"]] == ["cents"]


@pytest.mark.parametrize(
    "original",
    [
        b"",
        b"{}",
        b"// nothing yet",
        b'{"servers":{}}\n',
        b'{\n  "servers": {\n  }\n}\n',
        b'\xef\xbb\xbf// mine\r\n{\r\n\t"servers": {\r\n\t\t"caf\xc3\xa9": {"n": 1.0}, // keep\r\n\t},\r\n}',
        '{"inputs": []}'.encode("utf-16"),
    ],
)
def test_a_file_comes_back_byte_for_byte(home, original):
    file = home.write(".vscode/mcp.json", original)
    home.ok("setup", "vscode")
    assert b"memhelper-mcp" in file.read_bytes().replace(b"\0", b"")
    home.ok("setup", "vscode", "--remove")
    assert file.read_bytes() == original


@pytest.mark.parametrize(
    ("client", "text", "style"),
    [
        ("cursor", '{\r\n\t"mcpServers": {\r\n\t\t"a": {}\r\n\t}\r\n}', b'\r\n\t\t\t"type"'),
        ("codex", "a = 1\r\n", b"\r\nargs"),
    ],
)
def test_style_mode_and_links_survive(home, user, client, text, style):
    real, link = user / "dotfile", home.root / FILES[client]
    real.write_bytes(f"\ufeff{text}".encode())
    real.chmod(0o600)
    link.parent.mkdir()
    link.symlink_to(real)
    home.ok("setup", client)
    data = real.read_bytes()
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert data.startswith(b"\xef\xbb\xbf") and style in data and data.count(b"\n") == data.count(b"\r\n")
    home.ok("setup", client, "--remove")
    assert real.read_bytes() == f"\ufeff{text}".encode()


@pytest.mark.parametrize(
    ("client", "text"),
    [
        ("vscode", '{"servers": {"memhelper": {\n// slow\n"wait": 9, "command": "old", "env": {"MINE": "1"}}}}'),
        (
            "codex",
            '[mcp_servers.memhelper]\n# slow\nwait = 9\ncommand = "old"\n[mcp_servers.memhelper.env]\nMINE = "1"\n',
        ),
    ],
)
def test_a_rerun_keeps_what_the_user_added(home, client, text):
    file = home.configure(ai={"provider": "xai", "api_key": "${KEY}"}).write(FILES[client], text)
    home.ok("setup", client, "--scope=-odd")
    entry = entry_in(file, client)
    assert (entry["wait"], entry["env"]["MINE"], entry["args"][-1]) == (9, "1", "--scope=-odd")
    assert "KEY" in entry.get("env_vars", entry["env"]) and " slow" in file.read_text() and entry["command"] != "old"


@each_client
def test_variables_go_by_name(home, monkeypatch, client):
    monkeypatch.setenv("GOOGLE_API_KEY", "never-written")
    home.configure(ai={"provider": "google"}, input_files=["${NOTES}"]).ok("setup", client)
    entry, names = entry_in(file := home.root / FILES[client], client), ["GOOGLE_API_KEY", "NOTES"]
    spelling = "${%s}" if client == "claude" else "${env:%s}"
    assert entry.get("env_vars") == names if client == "codex" else entry["env"] == {n: spelling % n for n in names}
    assert "never-written" not in file.read_text()


@pytest.mark.parametrize(
    ("client", "path", "text"),
    [
        ("claude", ".mcp.json", '{"mcpServers": {"a": 1 "b": 2}}'),
        ("claude", ".mcp.json", '{"mcpServers": []}'),
        ("claude", ".mcp.json", '{"mcpServers": {}, "mcpServers": {}}'),
        ("claude", ".mcp.json", '{"mcpServers": {"memhelper": {"url": "x"}}}'),
        ("claude", ".mcp.json", "[" * 5000),
        ("claude", ".claude/settings.json", '{"hooks": {"PreToolUse": {}}}'),
        ("claude", ".claude/settings.json", "{ /* open"),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", "mcp_servers = 1"),
    ],
    ids=range(9),
)
def test_an_unusable_file_is_refused_and_nothing_is_written(home, client, path, text):
    file = home.write(path, text)
    before, ran = snapshot(home.root), home.run("setup", client, "--hooks")
    assert ran.status == 1 and f"{file} cannot be used" in ran.err
    assert snapshot(home.root) == before


@each_client
def test_the_users_own_entry_takes_no_scope_from_the_folder(shop, user, client):
    code = {"darwin": "Library/Application Support", "win32": "AppData/Roaming"}.get(sys.platform, ".config")
    path = (FILES | {"claude": ".claude.json", "vscode": f"{code}/Code/User/mcp.json"})[client]
    shop.ok("setup", client, "--user")
    assert entry_in(user / path, client)["args"][-2:] == ["--worker", "--scope-from-cwd"]
    assert not (shop.root / FILES[client]).exists()


def test_hooks_come_only_when_asked_and_beside_the_users_own(home):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "echo memhelper hook"}]}
    original = json.dumps({"hooks": {"PreToolUse": [theirs], "SessionStart": []}}, indent=4)
    file = home.write(".claude/settings.json", original)
    home.ok("setup", "claude")
    assert file.read_text() == original
    home.ok("setup", "claude", "--hooks")
    hooks = json.loads(file.read_text())["hooks"]
    assert hooks["PreToolUse"][0] == theirs and set(hooks) == {"SessionStart", "UserPromptSubmit", "PreToolUse"}
    words = shlex.split(hooks["PreToolUse"][1]["hooks"][0]["command"])
    assert words == [str(PROGRAMS / "memhelper"), "hook", "--config", str(home.config)]
    home.config.unlink()
    home.ok("setup", "claude", "--remove")
    assert file.read_text() == original


def test_a_flag_that_does_not_apply_is_an_error(home):
    assert "only to claude, codex" in home.run("setup", "cursor", "--hooks").err


def test_the_users_own_server_takes_the_scope_of_the_folder_it_starts_in(shop, user):
    shop.note("euros", "My money is in euros.")
    shop.ok("setup", "claude", "--user")
    entry = entry_in(user / ".claude.json", "claude")

    async def ask(folder, arguments):
        async with mcp.Client(mcp.StdioServerParameters(command=entry["command"], args=arguments, cwd=folder)) as c:
            found = await c.call_tool("grab", {"query": "money"})
            return [fact["slug"] for fact in found.structured_content["result"]], "'shop'" in c.instructions

    shop.work()
    assert asyncio.run(ask(shop.root / "src", entry["args"])) == (["cents"], True)
    assert asyncio.run(ask(user, entry["args"])) == (["euros"], False)
    assert asyncio.run(ask(shop.root / "src", entry["args"][:-1])) == (["euros"], False)


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_a_rerun_keeps_what_is_on_and_says_what_is_off_or_dropped(shop, client):
    said = shop.ok("setup", client)
    assert "Hooks are off" in said and "can only read" in said and "this machine's paths" in said
    shop.ok("setup", client, "--hooks", "--allow-propose", "--scope", "blog")
    said = shop.ok("setup", client)
    assert "Hooks are off" not in said and "may propose" in said and "no longer gets: --scope blog." in said
    assert entry_in(shop.root / FILES[client], client)["args"][-2:] == ["shop", "--allow-propose"]
    shop.ok("setup", client, "--remove")
    assert "can only read" in shop.ok("setup", client)
