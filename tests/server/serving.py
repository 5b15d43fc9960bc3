"""Real servers in processes of their own, and real clients for them."""

import json
import os
import subprocess
from contextlib import asynccontextmanager, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from prometheus_client.parser import text_string_to_metric_families

from tests.home import PROGRAMS

GENERATIONS = {"auto": "2026-07-28", "legacy": "2025-11-25"}


class Answer(NamedTuple):
    status: int
    text: str
    headers: dict

    @property
    def json(self):
        return json.loads(self.text)


class Server(NamedTuple):
    process: subprocess.Popen
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def request(self, method, path, body=None, token=None, headers=()):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            connection.request(method, path, body, bearer | dict(headers))
            response = connection.getresponse()
            return Answer(response.status, response.read().decode(), dict(response.getheaders()))
        finally:
            connection.close()

    def post(self, path, token=None, **arguments):
        return self.request("POST", path, json.dumps(arguments), token)

    @asynccontextmanager
    async def client(self, token=None, mode="auto"):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{self.url}/mcp", http_client=http), mode=mode) as client,
        ):
            yield client


@contextmanager
def served(home, *flags):
    home.index_edits()
    command = [PROGRAMS / "memhelper", "--config", home.config, "serve", "--port", "0", *flags]
    with (
        open(home.root.parent / "server.log", "a") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            address = process.stdout.readline()
            assert address, (home.root.parent / "server.log").read_text()
            home.is_served = True
            yield Server(process, int(address.strip().rstrip("/").rpartition(":")[2]))
        finally:
            home.is_served = False
            process.terminate()


def stdio_client(home, *flags, mode="auto"):
    home.index_edits()
    program = str(PROGRAMS / "memhelper-mcp")
    environment = {"MEMHELPER_CONFIG": str(home.config), "MEMHELPER_LOG": str(home.root.parent / "server.log")}
    environment["XDG_DATA_HOME"] = os.environ["XDG_DATA_HOME"]
    return Client(StdioServerParameters(command=program, args=list(flags), env=environment), mode=mode)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


async def applied(client, op, **fields):
    receipt = await call(client, "propose", op=op, **fields)
    assert receipt["status"] == "applied", receipt
    return receipt


async def rejected(client, op, **fields):
    receipt = await call(client, "propose", op=op, **fields)
    assert receipt["status"] == "rejected", receipt
    return receipt["reason"]


def slugs(found):
    return [fact["slug"] for fact in found["result"]]


def add_token(home, name, *grant):
    return home.ok("token", "add", name, *grant).strip()


def scrape(server, token=None):
    """The server's metrics as Prometheus's own parser reads them, by name and then the values of the labels."""
    answer = server.request("GET", "/metrics", token=token)
    assert answer.status == 200, answer
    values = {}
    for family in text_string_to_metric_families(answer.text):
        for sample in family.samples:
            values[" ".join([sample.name, *sample.labels.values()])] = sample.value
    return values
