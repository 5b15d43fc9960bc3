import json
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from memhelper.model.operations import FOR_AGENTS, FOR_PEOPLE
from memhelper.store.lock import FolderLock
from tests.home import PROGRAMS, eventually
from tests.server.serving import GENERATIONS, applied, call, refusal, rejected, slugs, stdio_client

HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture(autouse=True)
def notes(home):
    home.note("dog", "The dog is called Roger. See [[food]].")
    home.note("food", "Kibble, twice a day.")
    home.note("mascot", "The shop's dog is called Till.", scope="shop")


@pytest.mark.anyio
@pytest.mark.parametrize("mode", GENERATIONS)
async def test_the_default_tools_read(home, mode):
    async with stdio_client(home, mode=mode) as client:
        assert client.protocol_version == GENERATIONS[mode]
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["grab", "inject", "show", "check", "list", "code"]
        assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

        found = await client.call_tool("grab", {"query": "Roger"})
        assert slugs(found.structured_content) == ["dog", "food"]
        assert found.content[0].text.startswith("## dog (")
        block = await client.call_tool("inject", {"context": "Roger"})
        assert block.content[0].text == block.structured_content["result"] == home.memory.inject("Roger")
        assert await call(client, "show", slug="dog") == home.memory.show("dog")
        assert (await call(client, "check", paths="a.py"))["unknown"] == ["a.py"]

        assert "Did you mean 'scope'?" in await refusal(client, "grab", query="dog", scoep="shop")
        assert "needs the argument 'query'" in await refusal(client, "grab")
        assert "limit must be a whole number" in await refusal(client, "grab", query="dog", limit="many")
        assert "non-empty" in await refusal(client, "grab", query="dog", scope="")
        assert "No entry 'cat'" in await refusal(client, "show", slug="cat")
        assert "--allow-propose" in await refusal(client, "propose", op="forget", slug="dog")
        assert "no tool 'work'" in await refusal(client, "work")
    if "database" not in home.settings:  # there, the folder had to be indexed first
        assert not (home.folder / ".data").exists()


@pytest.mark.anyio
async def test_scope_is_the_default_of_calls_that_name_none(home):
    home.note("cat", "The neighbour's dog chases it.", scope="home")
    async with stdio_client(home, "--scope", "shop", "--allow-propose", "--worker") as client:
        assert slugs(await call(client, "grab", query="dog")) == ["mascot"]
        assert slugs(await call(client, "grab", query="dog", scope=None)) == ["mascot"]
        assert slugs(await call(client, "grab", query="dog", scope="home")) == ["cat"]
        assert {"dog", "mascot"} <= set(slugs(await call(client, "grab", query="dog", include_global=True)))
        eventually(lambda: FolderLock(home.folder).is_taken())
        await applied(client, "remember", content="We close at six.", slug="hours")
    assert home.entry("hours", scope="shop")["body"] == "We close at six."


@pytest.mark.anyio
async def test_what_only_a_person_may_do_is_out_of_reach(home):
    home.note("law", "Never deploy on a Friday.", trust="promoted")
    home.note("guess", "It may rain.", trust="candidate")
    with home.worker():
        async with stdio_client(home, "--allow-propose") as client:
            assert not (await client.list_tools()).tools[-1].annotations.read_only_hint
            for op in (*FOR_PEOPLE.keys() - FOR_AGENTS.keys(), "approve", "promote", "demote", "reject"):
                assert "no operation" in await rejected(client, op, slug="guess")
                assert "no operation" in await rejected(client, [{"op": op, "slug": "guess", "verdict": "approve"}])
            for field in ({"pinned": True}, {"trust": "promoted"}, {"by": "person"}):
                assert "no argument" in await refusal(client, "propose", op="remember", content="Mine.", **field)
                assert "no field" in await rejected(client, [{"op": "remember", "content": "Mine.", **field}])
            assert "only a person" in await rejected(client, "forget", slug="law")
    assert sorted(home.slugs()) == ["dog", "food", "law"]


@pytest.mark.anyio
@pytest.mark.sqlite_only("it damages the inbox's folder")
async def test_an_unexpected_error_goes_to_the_log_alone(home):
    home.write("memory/.data/inbox", "a file where the folder belongs")
    async with stdio_client(home, "--allow-propose") as client:
        said = await refusal(client, "propose", op="remember", content="Anything.")
        assert said == "The server met an unexpected error. Its log has the cause."
        assert slugs(await call(client, "grab", query="kibble"))[0] == "food"
    assert "NotADirectoryError" in (home.root.parent / "server.log").read_text()


@contextmanager
def raw_server(home, *flags):
    command = [PROGRAMS / "memhelper-mcp", "--config", home.config, *flags]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            assert json.loads(exchange(process, "initialize", HELLO))["result"]["serverInfo"]["name"] == "memhelper"
            print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=process.stdin, flush=True)
            yield process
        finally:
            process.kill()


def exchange(process, method, params):
    print(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=process.stdin)
    process.stdin.flush()
    return process.stdout.readline()


def test_stdout_holds_only_json_rpc_and_the_tool_list_is_small(home):
    with raw_server(home) as process:
        listed = exchange(process, "tools/list", {})
        assert len(json.loads(listed)["result"]["tools"]) == 6
        assert len(listed.encode()) < 6000
        answer = json.loads(exchange(process, "tools/call", {"name": "grab", "arguments": {"query": "Roger"}}))
        assert slugs(answer["result"]["structuredContent"])[0] == "dog"
        rest, log = process.communicate("this is not JSON\n")
    assert all(json.loads(line)["jsonrpc"] == "2.0" for line in rest.splitlines())
    assert "no index yet" in log
    assert process.returncode == 0


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT])
@pytest.mark.sqlite_only("it looks at how the databases' files were closed")
def test_the_worker_takes_over_a_freed_lock_and_ends_cleanly(home, ending):
    other = ExitStack()
    other.enter_context(home.worker())
    with other, raw_server(home, "--worker") as process:
        other.close()
        (closed := home.folder / ".data/closed").unlink()
        eventually(lambda: home.json("status")["worker"]["pid"] == process.pid)
        assert home.memory.propose("remember", content="The vet is on Elm Street.")["status"] == "applied"
        process.send_signal(ending) if ending else process.stdin.close()
        assert process.wait(60) == 0
        assert process.stdout.read() == ""
        assert "Traceback" not in process.stderr.read()
    assert not FolderLock(home.folder).is_taken()
    assert closed.read_bytes()  # a worker writes it only after closing its databases


def test_a_bad_config_is_one_line_on_stderr(home):
    home.config.write_text("outptu: memory")
    ran = subprocess.run([PROGRAMS / "memhelper-mcp", "--config", home.config], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (1, "", 1)
    assert "Did you mean 'output'?" in ran.stderr
