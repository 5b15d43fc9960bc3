"""The pipeline against a real llama.cpp server and a model that invents quotes. Opt-in: see docs/providers.md."""

import json
import os
import socket
import subprocess
import time
from dataclasses import replace

import frontmatter
import httpx2
import pytest

from memhelper import Memhelper
from memhelper.llm.model import ContextOverflowError, ModelRequest
from tests.llm.asking import REQUEST, ask, strict
from tests.needs import program, unavailable

NOTES = {
    "dog.md": "My dog is called Roger.",
    "deploy.md": "We deploy the shop on Tuesdays.",
    "backup.md": "Backups are kept for 30 days.",
    "garten.md": "Der Gärtner kommt jeden Montag.",
}
# The model fills a list for ever unless the tokens that close one, such as `]` and `"],`, are favoured.
CLOSING_TOKENS = (3222, 9224, 77, 1750, 31845, 6329, 11897)


def is_ready(origin):
    try:
        return httpx2.get(f"{origin}/health").is_success
    except httpx2.TransportError:
        return False


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    model = os.environ.get("MEMHELPER_TEST_GGUF") or unavailable("MEMHELPER_TEST_GGUF does not name a model file")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llamacpp") / "server.log"
    options = f"--host 127.0.0.1 --port {port} --ctx-size 2048 --parallel 1 --threads 1".split()
    options += ["--flash-attn", "off", "--seed", "1", "--temp", "0.4", "--repeat-penalty", "1.15"]
    options += [word for token in CLOSING_TOKENS for word in ("--logit-bias", f"{token}+4")]
    with log.open("w") as output:
        server = subprocess.Popen([program("llama-server"), "--model", model, *options], stdout=output, stderr=output)
    try:
        while not is_ready(f"http://127.0.0.1:{port}"):
            assert server.poll() is None, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


def test_the_schema_is_enforced(origin):
    schema = strict(verdict={"enum": ["ok", "block"]}, sure={"type": ["boolean", "null"]})
    reply = ask("llamacpp", request=ModelRequest("judge", "Judge this.", "Tell me a story.", schema), base_url=origin)
    assert reply.data["verdict"] in ("ok", "block") and reply.data["sure"] in (True, False, None)


def test_overflow_is_told_apart(origin):
    with pytest.raises(ContextOverflowError):
        ask("llamacpp", request=replace(REQUEST, prompt="word " * 10_000), base_url=origin)


def words(text):
    return " ".join(text.casefold().split())


def test_only_what_a_source_says_is_stored(origin, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs = []
    for name, text in NOTES.items():  # a scope each, so that the model gets several tries
        note = tmp_path / "notes" / name.removesuffix(".md") / name
        note.parent.mkdir(parents=True)
        note.write_text(text, encoding="utf-8")
        inputs.append({"path": f"notes/{note.stem}", "scope": note.stem})
    ai = {"provider": "llamacpp", "base_url": origin, "concurrency": 1, "timeout_seconds": 600}
    config, memory = tmp_path / "memhelper.yaml", tmp_path / "memory"
    config.write_text(json.dumps({"output": "memory", "ai": ai, "input_files": inputs}))

    def outside():
        return {
            file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file() and memory not in file.parents
        }

    before = outside()
    report = Memhelper(config).work()
    print(report)

    assert report["calls"] >= len(NOTES) and report["added"] + report["refused"] > 0
    assert outside() == before
    entries = [frontmatter.load(file)["metadata"] for file in memory.glob("scopes/**/*.md")]
    assert len(entries) == report["added"] - report["retired"] - report["compacted"]
    for entry in entries:
        assert entry["evidence"]
        for evidence in entry["evidence"]:
            assert words(evidence["quote"]) in words(NOTES[evidence["source"].rpartition("/")[2]])
