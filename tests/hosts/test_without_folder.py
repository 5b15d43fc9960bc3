"""Every way in, on a host that has nothing but the database's URL."""

import asyncio
import json
import platform
import subprocess
from contextlib import closing
from urllib.parse import quote

import pytest

from memhelper.config import load_config
from memhelper.errors import StoreError
from memhelper.store.heartbeat import Usage
from memhelper.store.judge_usage import open_judge_usage
from tests.databases import PASSWORD
from tests.home import PROGRAMS
from tests.server.serving import add_token, applied, call, served, slugs, stdio_client

PAY = "def charge():\n    return 3\n"
RULE = ["--slug", "retries", "--file", "pay.py::charge", "--forbid", "float("]
DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -1,2 +1,3 @@\n def charge():\n     return 3\n+x = float(1)\n"


def hook(host, name, **fields):
    event = json.dumps({"hook_event_name": name, "cwd": str(host.root)} | fields)
    command = [PROGRAMS / "memhelper", "--config", host.config, "hook"]
    done = subprocess.run(command, input=event, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return json.loads(done.stdout)


def rows_with(database, word):
    """The durable tables that have a word, as text or as bytes."""
    names = ("inbox", "rejected_requests", "heartbeat", "tokens", "folder_files", "journal")
    holds = f"each::text LIKE '%{word}%' OR each::text LIKE '%{word.encode().hex()}%'"
    return [name for name in names if database.sql(f"SELECT 1 FROM memhelper.{name} AS each WHERE {holds}")]


def test_a_person_s_commands_go_through_the_worker_and_write_nothing_here(home, app):
    notes = home.write("CLAUDE.md", "# Rules\n\nIndent with tabs.\n")
    commands = [
        ["remember", "Lunch is at noon.", "--slug", "lunch"],
        ["update", "lunch", "Lunch is at one."],
        ["remember", "Book the room.", "--slug", "room", "--kind", "todo"],
        ["link", "room", "lunch"],
        ["mark", "room", "in_progress"],
        ["assert", "shop", "orders", "3"],
        ["rate", "lunch", "--helped"],
        ["promote", "lunch"],
        ["demote", "lunch"],
        ["forget", "lunch"],
        ["restore", "lunch"],
        ["rate", "room", "--misled", "--reason", "The room is gone."],
        ["reserve", "room", "--holder", "ann"],
        ["import", notes],
        ["sync"],
    ]
    with home.worker():
        for command in commands:
            app.ok(*command)
        assert f"running on {platform.node()}" in app.ok("status")
        doctor = app.json("doctor")
    assert doctor["ok"] and {"database", "index", "worker"} <= {row["check"] for row in doctor["checks"]}
    assert app.memory.show("room")["lease"]["holder"] == "ann"
    assert "The room is gone." in str(app.json("review"))
    shown = app.memory.show("lunch")
    assert [version["body"] for version in shown["versions"]] == ["Lunch is at noon."]
    assert [event["event"] for event in shown["history"]][-2:] == ["forgotten", "restored"]
    for command in (["list"], ["state"], ["why", "lunch"], ["conflicts"], ["review"], ["grab", "lunch", "--history"]):
        assert app.json(*command) == home.json(*command)
    assert app.ok("export").splitlines()[1:] == home.ok("export").splitlines()[1:]
    assert [path.name for path in app.root.iterdir()] == ["memhelper.yaml"]


def test_what_needs_a_worker_or_the_folder_says_so(home, app):
    with pytest.raises(StoreError, match="Start a worker"):
        app.memory.grab("lunch")
    assert app.run("doctor").status == 1
    home.work()
    for method in (app.memory.work, app.memory.start_worker):
        with pytest.raises(StoreError, match="needs the memory folder"):
            method()
    notes = home.write("CLAUDE.md", "Use tabs.")
    for command in (["lint"], ["sync", "--dry-run"], ["import", "--dry-run", notes], ["setup", "systemd"]):
        ran = app.run(*command)
        assert ran.status == 1 and "needs the memory folder" in ran.err
    worker = subprocess.run([PROGRAMS / "memhelper-worker", app.config], capture_output=True, text=True, timeout=60)
    assert worker.returncode == 1 and "needs the memory folder" in worker.stderr

    ran = app.run("remember", "Lunch is at noon.", "--slug", "lunch")
    assert ran.status == 1 and "No worker is running" in ran.err
    home.work()
    assert app.slugs() == ["lunch"]


@pytest.fixture
def anchored(home):
    home.configure(projects=[{"path": "shop"}], input_files=["notes"], ai={"provider": "extractive"})
    home.write("shop/pay.py", PAY)
    home.write("notes/lunch.md", "Lunch is at noon, says src/bell.py.\n")
    home.ok("remember", "charge retries 3 times.", *RULE)
    home.ok("promote", "retries")
    home.work()


@pytest.mark.parametrize("projects", [[], [{"path": "shop"}]])
def test_code_that_this_host_lacks_is_unknown(anchored, app, projects):
    app.configure(projects=projects, input_files=["notes"])
    [fact] = app.memory.grab("charge retries")
    assert fact["freshness"] == "unknown" and not fact["suspect"] and "cannot be checked" in fact["warnings"][0]
    assert app.memory.grab("lunch")[0]["freshness"] == "fresh"
    assert app.memory.entries(suspect=True) == []
    result = app.memory.check(diff=DIFF)
    assert result["verdict"] != "ok"
    assert any("has no project" in warning or "missing or empty" in warning for warning in result["warnings"])


def test_a_host_with_the_project_guards_it(anchored, app):
    code = app.configure(projects=[{"path": "."}]).write("pay.py", PAY)
    app.write("cart.py", "import pay\n")
    assert app.entry("retries")["freshness"] == "fresh"
    result = app.memory.check(diff=DIFF)
    assert result["verdict"] == "block" and result["dependents"] == ["cart.py"]
    assert app.run("check", "--diff", app.write("change.diff", DIFF)).status == 1
    assert "cart.py" in app.ok("code", code)
    assert (
        "retries 3"
        in hook(app, "UserPromptSubmit", prompt="charge retries?")["hookSpecificOutput"]["additionalContext"]
    )
    edit = {"file_path": str(code), "content": PAY + "x = float(1)\n"}
    assert (
        hook(app, "PreToolUse", tool_name="Write", tool_input=edit)["hookSpecificOutput"]["permissionDecision"]
        == "deny"
    )
    app.commit()
    code.write_text(PAY.replace("3", "5"))
    fact = app.entry("retries")
    assert fact["freshness"] == "stale" and fact["suspect"]


def test_an_erase_keeps_the_worker_s_sources_out_and_leaves_no_row(home, app, database):
    home.configure(input_files=[{"path": "notes", "scope": "zenobia"}], ai={"provider": "extractive"})
    file = home.write("notes/pet.md", "The pet is a quokka.\n")
    add_token(app, "bot", "--scope", "zenobia")
    with home.worker():
        app.ok("sync")
        app.ok("remember", "Feed the quokka.", "--scope", "zenobia")
        assert {"inbox", "folder_files"} <= set(rows_with(database, "quokka"))
        receipt = app.memory.erase("zenobia")
        assert rows_with(database, "quokka") == rows_with(database, "zenobia") == []
    assert receipt["removed"]["entries"] == 2 and receipt["removed"]["tokens"] == 1
    assert any("PostgreSQL" in line for line in receipt["remains"])
    file.write_text("The pet is a quokka. It is called Bo.\n")
    home.work()
    assert [fact["body"] for fact in app.memory.entries(scope="zenobia")] == ["It is called Bo."]


def test_a_purge_leaves_no_row(home, app, database):
    with home.worker():
        app.ok("remember", "Ana has zymurgitis.")
        assert "inbox" in rows_with(database, "zymurgitis")
        app.ok("purge", "ana-has-zymurgitis")
        assert rows_with(database, "zymurgitis") == []


def test_the_worker_s_config_holds_here_too(home, app):
    home.configure(redact=["email"], ai={"provider": "command", "command": ["false"], "daily_calls": 0}).work()
    status = app.json("status")
    assert status["provider"] == "command" and status["model"]["state"] == "over_budget"
    assert app.memory.propose("remember", content="Write to ann@example.com.")["redacted"] == ["email"]

    home.configure(ai=None).work()
    assert "nothing will be recalled" in app.memory.add("I keep bees.", scope="ann")["reason"]
    with home.configure(passages=True).worker():
        app.ok("sync")
        receipt = app.memory.add("My hives are at hives@example.com.", scope="ann", wait=True)
    assert receipt["status"] == "applied" and receipt["redacted"] == ["email"]
    assert "My hives are at [REDACTED" in app.memory.inject("Where are the hives?", scope="ann")
    assert app.configure(passages=False).memory.grab("hives", scope="ann") == []


def test_the_judge_s_calls_on_all_hosts_add_up(home, app):
    home.work()
    day = home.json("status")["usage_by_day"][-1]["day"]
    for host in (home, app):
        config = load_config(host.config)
        with closing(config.pools):
            open_judge_usage(config).book(day, Usage(1, 100))
    assert app.json("status")["usage"]["today"] == {"calls": 2, "tokens": 200}


def test_mcp_and_the_explorer(home, app):
    async def use_tools():
        async with stdio_client(app, "--allow-propose") as client:
            await applied(client, "remember", content="Lunch is at noon.", slug="lunch")
            assert slugs(await call(client, "grab", query="lunch")) == ["lunch"]
            assert (await call(client, "show", slug="lunch"))["entry"]["slug"] == "lunch"

    with home.worker(), served(app) as server:
        asyncio.run(use_tools())
        app.ok("update", "lunch", "Lunch is at one.")
        views = {
            "search": {"query": "lunch", "limit": 5, "tags": []},
            "entry": {"slug": "lunch"},
            "block": {"prompt": "When is lunch?"},
            "timeline": {},
        }
        for view, arguments in views.items():
            assert "Lunch is at" in server.post(f"/internal/{view}", scope=None, **arguments).text, view
        assert server.post("/internal/review", scope=None).status == 200
        assert server.post("/internal/status").json["worker"]["running"]


def test_a_scope_that_does_not_fit_is_refused(home, app):
    with home.worker():
        receipt = app.memory.propose("remember", content="Ann keeps bees.", scope="a" * 1001)
    assert receipt["status"] == "rejected" and "at most 1,000 bytes" in receipt["reason"]
    assert not list(home.folder.rglob("*.md"))


@pytest.mark.parametrize("is_public", [False, True])
def test_a_server_starts_during_an_outage_and_lets_nobody_in_unchecked(home, app, database, is_public):
    """A public server has no token here, so it would not have started had it known."""
    home.ok("remember", "Lunch is at noon.")
    if not is_public:
        add_token(app, "first")
    database.stop()
    with served(app, *["--public-host", "memory.example.com"] * is_public) as server:
        assert [server.request("GET", path).status for path in ("/health", "/ready")] == [200, 503]
        assert server.post("/api/grab", query="lunch").status == 503
        database.start()
        assert server.post("/api/grab", query="lunch").status == 401
        assert "noon" in server.post("/api/grab", add_token(app, "bot"), query="lunch").text


def test_a_server_that_is_not_ready_logs_the_cause_once(home, app, database):
    home.work()
    database.sql("UPDATE memhelper.store SET version = version + 1")
    with served(app) as server:
        assert [server.request("GET", "/ready").status for _ in range(2)] == [503, 503]
    log = (app.root.parent / "server.log").read_text()
    assert log.count("is not ready") == 1 and "newer memhelper" in log


def test_a_token_holds_on_every_server_at_once_and_an_outage_is_told(home, app, hosts, database):
    other = hosts("other", has_folder=False)
    with served(app, "--allow-propose") as server:  # before there is a store
        home.ok("remember", "Lunch is at noon.")
        assert server.post("/api/grab", query="lunch").status == 200
        token = add_token(other, "bot", "--allow-propose")
        assert server.post("/api/grab", query="lunch").status == 401
        assert server.post("/api/grab", token, query="lunch").status == 200

        database.stop()
        for secret in (token, "mh_wrong", None):
            assert server.post("/api/grab", secret, query="lunch").status == 503
        assert server.request("GET", "/ready").status == 503
        calls = [
            lambda: app.memory.inject("lunch"),
            lambda: app.memory.propose("remember", content="No."),
            lambda: app.memory.add("No."),
            lambda: app.memory.erase("ann"),
            app.memory.scopes,
        ]
        for each in calls:
            with pytest.raises(StoreError, match="cannot be used"):
                each()
        told = hook(app, "UserPromptSubmit", prompt="When is lunch?")
        assert (
            "cannot be used" in told["systemMessage"] and "missing" in told["hookSpecificOutput"]["additionalContext"]
        )
        said = [app.run(command) for command in ("status", "doctor")]
        assert [ran.status for ran in said] == [1, 1]

        database.start()
        assert "noon" in server.post("/api/grab", token, query="lunch").text
        assert "noon" in app.memory.inject("lunch")
        said += [app.run(command) for command in ("status", "doctor")]
        assert all(database.name in ran.out + ran.err for ran in said)
        assert PASSWORD not in str([said, told]) and quote(PASSWORD, safe="") not in str([said, told])
        other.ok("token", "revoke", "bot")
        assert server.post("/api/grab", token, query="lunch").status == 401
        assert server.post("/api/grab", query="lunch").status == 401
