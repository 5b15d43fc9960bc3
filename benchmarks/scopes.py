"""What `add`, `inject` and the worker's ticks cost as the number of scopes grows. Each scope is one person.

python benchmarks/scopes.py [--scopes 100 10000] [--rounds 300] [--cpu]

All stores are open at once and take turns, so that a busy machine slows each alike. No model is called.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from report import print_header, print_row

from memhelper import Memhelper
from memhelper.client.submit import command
from memhelper.config import config_of
from memhelper.log import Log

THINGS = ["tea", "cycling", "jazz", "chess", "pottery", "sailing", "curry", "tennis", "poetry", "baking", "hiking"]
PLACES = ["Leipzig", "Porto", "Osaka", "Quito", "Tartu", "Accra", "Perth", "Bergen", "Austin", "Pune", "Lyon"]
TURNS_PER_SCOPE = 4
WRITERS = 32

Clock = Callable[[], float]


def exchange(chance: random.Random) -> list[dict[str, str]]:
    thing = chance.choice(THINGS)
    place = chance.choice(PLACES)
    return [
        {"role": "user", "content": f"I tried {thing} in {place} on day {chance.randrange(10**6)} and liked it."},
        {"role": "assistant", "content": f"Good to hear. There are several clubs for {thing} around {place}."},
    ]


class Store:
    """A store in which each scope has two entries and a few turns, with a worker in this process."""

    def __init__(self, root: Path, scopes: int) -> None:
        self.scopes = scopes
        self._chance = random.Random(scopes)
        settings = {"output": root / "memory", "passages": True, "interval_seconds": 3600}
        self._config = config_of(settings, str(root), Log())
        self.memory = Memhelper(settings)
        for number in range(scopes):
            folder = root / "memory" / "scopes" / f"user-{number}"
            folder.mkdir(parents=True)
            (folder / "home.md").write_text(f"The user lives in {self._chance.choice(PLACES)}.\n")
            (folder / "hobby.md").write_text(f"The user enjoys {self._chance.choice(THINGS)}.\n")
        with ThreadPoolExecutor(WRITERS) as pool:
            list(pool.map(self._fill, range(scopes)))
        self.memory.work()
        self.memory.start_worker()
        self.add(wait=True)

    def _fill(self, number: int) -> None:
        chance = random.Random(number)
        messages = [message for _ in range(TURNS_PER_SCOPE // 2) for message in exchange(chance)]
        self.memory.add(messages, scope=f"user-{number}")

    def _someone(self) -> str:
        return f"user-{self._chance.randrange(self.scopes)}"

    def add(self, wait: bool = False) -> None:
        receipt = self.memory.add(exchange(self._chance), scope=self._someone(), wait=wait)
        assert receipt["added"] == 2 and (receipt["status"] == "applied") == wait, receipt

    def inject(self) -> None:
        self.memory.inject(f"Where can I go {self._chance.choice(THINGS)} near home?", scope=self._someone())

    def idle_tick(self) -> None:
        """Ask for the tick that the worker does by itself at each interval."""
        receipt = command(self._config, "sync", None, {"patient": True})
        assert receipt["report"]["sources"] == 0, receipt

    def adds_per_second(self, threads: int, count: int) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(lambda _: self.add(), range(count)))
        return count / (time.perf_counter() - start)


def measure(stores: list[Store], job: Callable[[Store], None], rounds: int, clock: Clock) -> list[float]:
    """Return the job's median milliseconds in each store."""
    times = defaultdict(list)
    for _ in range(rounds):
        for store in stores:
            start = clock()
            job(store)
            times[store].append((clock() - start) * 1000)
    return [median(times[store]) for store in stores]


def show(name: str, figures: list[float]) -> None:
    print_row(name, [*(f"{figure:.2f}" for figure in figures), f"{figures[-1] / figures[0]:.2f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scopes", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--cpu", action="store_true", help="count processor time, which a busy machine distorts less")
    options = parser.parse_args()
    own_clock = time.thread_time if options.cpu else time.perf_counter
    shared_clock = time.process_time if options.cpu else time.perf_counter  # a tick runs in other threads
    tick_rounds = max(1, options.rounds // 10)

    with tempfile.TemporaryDirectory() as scratch, ExitStack() as open_stores:
        stores = []
        for number, scopes in enumerate(options.scopes):
            stores.append(Store(Path(scratch, str(number)), scopes))
            open_stores.enter_context(stores[-1].memory)
        print_header("Scopes", [*(f"{scopes:,}" for scopes in options.scopes), "Last / first"])
        show("Idle tick, ms", measure(stores, Store.idle_tick, tick_rounds, shared_clock))
        show("add and its tick, ms", measure(stores, partial(Store.add, wait=True), tick_rounds, shared_clock))
        show("inject, ms", measure(stores, Store.inject, options.rounds, own_clock))
        show("add, ms", measure(stores, Store.add, options.rounds, own_clock))
        for store in stores:
            store.memory.close()  # or one store's worker would still be reading while the next is timed
        for threads in (1, WRITERS):
            rates = [store.adds_per_second(threads, options.rounds * 3) for store in stores]
            show(f"adds a second, {threads} at a time, no worker", rates)


if __name__ == "__main__":
    main()
