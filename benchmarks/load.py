"""How many reads and writes a second `memhelper serve --worker` answers, for many HTTP clients and many scopes.

python benchmarks/load.py [--scopes 10000] [--clients 32] [--seconds 3] [--rounds 3]

The routes take turns, so that a busy machine slows each alike. A write counts once it is answered: an added turn is
then on disk, and a proposal is applied and searchable. No model is called.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlsplit

from report import print_header, print_row
from scopes import PLACES, THINGS, exchange

from memhelper import Memhelper

PROGRAM = Path(sys.executable).with_name("memhelper")
ENTRIES_PER_SCOPE = 5

Arguments = Callable[[random.Random], dict[str, Any]]


def sentence(chance: random.Random) -> str:
    return f"The user took up {chance.choice(THINGS)} in {chance.choice(PLACES)} on day {chance.randrange(10**6)}."


def question(chance: random.Random) -> str:
    return f"Where did I take up {chance.choice(THINGS)}?"


ROUTES: dict[str, Arguments] = {
    "inject": lambda chance: {"context": question(chance)},
    "grab": lambda chance: {"query": question(chance)},
    "propose": lambda chance: {"op": "remember", "content": sentence(chance)},
    "add": lambda chance: {"messages": exchange(chance)},
}


def make_store(root: Path, scopes: int) -> Path:
    chance = random.Random(0)
    for number in range(scopes):
        folder = root / "memory" / "scopes" / f"user-{number}"
        folder.mkdir(parents=True)
        for entry in range(ENTRIES_PER_SCOPE):
            (folder / f"fact-{entry}.md").write_text(f"{sentence(chance)}\n")
    config = root / "memhelper.yaml"
    config.write_text("output: memory\npassages: true\n")
    with Memhelper(config) as memory:
        memory.work()
    return config


@contextmanager
def serving(config: Path) -> Iterator[tuple[str, str]]:
    """Run a server, and give its URL and a token."""
    command = [PROGRAM, "--config", config]
    token = subprocess.run([*command, "token", "add", "load", "--allow-propose"], check=True, capture_output=True)
    serve = [*command, "serve", "--port", "0", "--worker", "--allow-propose"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().split()[1], token.stdout.decode().strip()
        finally:
            server.terminate()


async def client(url: str, token: str, route: str, scopes: int, until: float) -> list[float]:
    """Call one route again and again, and return each call's seconds. An HTTP library would take the server's CPU."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    chance = random.Random()
    times = []
    while not times or time.perf_counter() < until:
        body = json.dumps(ROUTES[route](chance) | {"scope": f"user-{chance.randrange(scopes)}"})
        head = f"POST /api/{route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
        start = time.perf_counter()
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        headers = await reader.readuntil(b"\r\n\r\n")
        length = headers.lower().partition(b"content-length:")[2].split()[0]
        answer = json.loads(await reader.readexactly(int(length)))
        assert headers.startswith(b"HTTP/1.1 200"), answer
        assert answer.get("status") != "rejected", answer
        assert route != "add" or answer["added"] == 2, answer
        if route != "propose" or answer["status"] == "applied":
            times.append(time.perf_counter() - start)
    writer.close()
    return times


async def burst(url: str, token: str, route: str, options: argparse.Namespace) -> tuple[float, list[float]]:
    """Return the calls a second, and each call's seconds."""
    start = time.perf_counter()
    clients = [client(url, token, route, options.scopes, start + options.seconds) for _ in range(options.clients)]
    times = [seconds for each in await asyncio.gather(*clients) for seconds in each]
    return len(times) / (time.perf_counter() - start), times


def wait_for_worker(url: str, token: str) -> None:
    """Let the worker finish with the added turns, as its work would otherwise slow the next route."""
    with Memhelper.connect(url, token) as memory:
        receipt = memory.add(exchange(random.Random()), scope="user-0", wait=True)
    assert receipt["status"] == "applied", receipt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scopes", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    rates = defaultdict(list)
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, serving(make_store(Path(scratch), options.scopes)) as (url, token):
        wait_for_worker(url, token)
        for route in ROUTES:  # the first call of each imports what it needs
            asyncio.run(client(url, token, route, options.scopes, until=0))
        for _ in range(options.rounds):
            wait_for_worker(url, token)
            for route in ROUTES:
                rate, seconds = asyncio.run(burst(url, token, route, options))
                rates[route].append(rate)
                times[route] += seconds

    print_header("Route", ["Calls a second", "Median, ms", "99th percentile, ms", "Rate / inject", "Rate / grab"])
    for route in ROUTES:
        rate = median(rates[route])
        slowest = quantiles(times[route], n=100)[-1]
        ratios = [f"{rate / median(rates[read]):.2f}" for read in ("inject", "grab")]
        print_row(route, [f"{rate:.0f}", f"{median(times[route]) * 1000:.0f}", f"{slowest * 1000:.0f}", *ratios])


if __name__ == "__main__":
    main()
