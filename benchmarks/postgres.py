"""What reads, writes and a takeover cost on PostgreSQL, beside SQLite and beside a database of a tenth the size.

python benchmarks/postgres.py [--scopes 10000] [--rows 1000000] [--keep FOLDER] [--only reads|writes]

The store is built once on SQLite, and `memhelper migrate` moves a copy. With `--keep`, a later run uses it again.
The stores take turns, so that a busy machine slows each alike. Server, workers and clients share this machine, and no
model is called.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psycopg
from own_server import running_server
from people import Person, fill
from report import print_header, print_row
from round_trips import CountingRelay

from memhelper import Memhelper

PROGRAM = Path(sys.executable).with_name("memhelper")
SETTINGS = "output: memory\npassages: true\n"
ON_POSTGRES = f"{SETTINGS}database: ${{BENCHMARK_SERVER}}/{{name}}\n"  # the server's port differs in each run
WARM_UP = 30  # reads, which import what is needed and let the connection prepare its statements
COUNTED_READS = 100
MAX_SILENCES = 20  # in a row
CLIENT_THREADS = 32
PATIENCE_SECONDS = 3600

Write = Callable[[Memhelper, str, str], None]  # writes a text to a scope


def build(root: Path, server: str, name: str, scopes: int, rows_per_scope: int, keeps_sqlite: bool) -> None:
    """Make the database of this name, with its worker's folder below `root`, unless an earlier run has."""
    own = root / name
    done = own / "built"
    if done.exists():
        return
    shutil.rmtree(own, ignore_errors=True)
    config = own / "first" / "memhelper.yaml"
    config.parent.mkdir(parents=True)
    config.write_text(SETTINGS)
    with step(f"Building {scopes:,} scopes on SQLite"):
        fill(config, range(scopes), rows_per_scope)
    if keeps_sqlite:
        with step("Copying them"):
            shutil.copytree(config.parent, own / "sqlite")
            with Memhelper(own / "sqlite" / config.name) as memory:
                memory.work()  # or a reader might take the copies for edits
    with psycopg.connect(f"{server}/postgres", autocommit=True) as db:
        db.execute(f"DROP DATABASE IF EXISTS {name}")
        db.execute(f"CREATE DATABASE {name}")
    config.write_text(ON_POSTGRES.replace("{name}", name))
    with step("Migrating them"):
        subprocess.run([PROGRAM, "--config", config, "migrate"], check=True, stdout=subprocess.DEVNULL)
    with step("Vacuuming, as the server soon would"), psycopg.connect(f"{server}/{name}", autocommit=True) as db:
        db.execute("VACUUM ANALYZE")
    done.touch()


@contextmanager
def step(name: str) -> Iterator[None]:
    print(f"{name} …", file=sys.stderr, flush=True)
    start = time.perf_counter()
    yield
    print(f"… took {time.perf_counter() - start:.0f} s", file=sys.stderr, flush=True)


def read_once(memory: Memhelper, method: str, scopes: int, chance: Random) -> float | None:
    """Return the milliseconds that an answer took. Each question is new, so no store gains from another's stemming."""
    person = Person(chance.randrange(scopes))
    question = person.question(chance)
    options = {"profile": True} if method == "inject" else {}
    start = time.perf_counter()
    answer = getattr(memory, method)(question, scope=person.scope, **options)
    took = time.perf_counter() - start
    return took * 1000 if answer else None


def time_answer(memory: Memhelper, method: str, scopes: int, chance: Random) -> float:
    """Only a question that gets an answer counts, because silence is quicker."""
    for _ in range(MAX_SILENCES):
        took = read_once(memory, method, scopes, chance)
        if took is not None:
            return took
    raise SystemExit(f"{method} finds nothing in this store.")


def measure_reads(root: Path, server: str, scopes: int, rounds: int) -> None:
    chance = Random()
    with ExitStack() as stack:
        relay = stack.enter_context(closing(CountingRelay(f"{server}/whole")))
        sqlite, whole, tenth, counted = (
            stack.enter_context(Memhelper(config))
            for config in (
                root / "whole" / "sqlite" / "memhelper.yaml",
                {"database": f"{server}/whole", "passages": True},
                {"database": f"{server}/tenth", "passages": True},
                {"database": relay.url, "passages": True},
            )
        )
        stores = {sqlite: scopes, whole: scopes, tenth: scopes // 10}
        columns = ["SQLite", "PostgreSQL", "A tenth", "PostgreSQL / SQLite", "Whole / tenth"]
        print_header("Milliseconds", columns)
        for method in ("inject", "grab"):
            times = defaultdict(list)
            for _ in range(WARM_UP + rounds):
                for memory, size in stores.items():
                    times[memory].append(time_answer(memory, method, size, chance))
            for name, figure in (("median", median), ("95th percentile", lambda each: quantiles(each, n=20)[-1])):
                on_sqlite, on_whole, on_tenth = (figure(times[memory][WARM_UP:]) for memory in stores)
                figures = [on_sqlite, on_whole, on_tenth, on_whole / on_sqlite, on_whole / on_tenth]
                print_row(f"{method}, {name}", [f"{each:.2f}" for each in figures])

        print_header("Round trips", ["Median", "Most"])
        read_once(counted, "grab", scopes, chance)  # which connects
        for method in ("inject", "grab"):
            counts = []
            for _ in range(min(rounds, COUNTED_READS)):
                before = relay.round_trips
                read_once(counted, method, scopes, chance)
                counts.append(relay.round_trips - before)
            print_row(method, [f"{median(counts):.0f}", str(max(counts))])


def add(memory: Memhelper, scope: str, text: str) -> None:
    """Add an exchange, which is two turns."""
    messages = [{"role": "user", "content": text}, {"role": "assistant", "content": "Thank you, I will remember that."}]
    assert memory.add(messages, scope=scope)["added"] == len(messages)


def propose(memory: Memhelper, scope: str, text: str) -> None:
    assert memory.propose("remember", content=text, scope=scope)["status"] != "rejected"


class Application:
    """A host that has only the database's URL."""

    def __init__(self, memory: Memhelper, scopes: int) -> None:
        self._memory = memory
        self._scopes = scopes
        self._chance = Random()

    def write(self, how: Write) -> tuple[str, str]:
        """Write a sentence with a word that no other has. Return the scope and the word."""
        person = Person(self._chance.randrange(self._scopes))
        word = f"parcel{self._chance.randrange(10**9)}"
        how(self._memory, person.scope, f"{person.sentence(self._chance)} Its label is {word}.")
        return person.scope, word

    def wait_to_read(self, scope: str, word: str) -> None:
        wait_for(lambda: any(word in fact["body"] for fact in self._memory.grab(word, 3, scope=scope)))

    def seconds_until_readable(self, how: Write) -> float:
        start = time.perf_counter()
        self.wait_to_read(*self.write(how))
        return time.perf_counter() - start

    def rates(self, how: Write, seconds: float) -> tuple[float, float]:
        """Write from many threads for a while. Return the calls a second that were answered, and made searchable."""
        start = time.perf_counter()

        def keep_writing(_: int) -> list[tuple[str, str]]:
            written = [self.write(how)]
            while time.perf_counter() < start + seconds:
                written.append(self.write(how))
            return written

        with ThreadPoolExecutor(CLIENT_THREADS) as threads:
            by_thread = list(threads.map(keep_writing, range(CLIENT_THREADS)))
        answered = time.perf_counter() - start
        for written in by_thread:
            self.wait_to_read(*written[-1])
        calls = sum(map(len, by_thread))
        return calls / answered, calls / (time.perf_counter() - start)


def wait_for(condition: Callable[[], object], pause: float = 0.02) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("The workers do not answer. See their logs, beside their configs.")
        time.sleep(pause)


@contextmanager
def worker(host: Path) -> Iterator[subprocess.Popen[bytes]]:
    host.mkdir(exist_ok=True)
    config = host / "memhelper.yaml"
    config.write_text(ON_POSTGRES.replace("{name}", "whole"))
    with open(host / "worker.log", "ab") as log:
        process = subprocess.Popen([PROGRAM.with_name("memhelper-worker"), config], stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.terminate()
        process.send_signal(signal.SIGCONT)  # in case it is frozen
        process.wait()


def has_word(host: Path, scope: str, word: str) -> bool:
    return any(word in file.read_text() for file in (host / "memory" / "scopes" / scope).glob("*.md"))


def measure_writes(root: Path, server: str, scopes: int, rounds: int, seconds: float) -> None:
    ways = {"add": add, "propose": propose}
    with ExitStack() as stack:
        memory = stack.enter_context(Memhelper({"database": f"{server}/whole", "passages": True}))
        app = Application(memory, scopes)
        active = stack.enter_context(worker(root / "whole" / "first"))
        with step("Starting the worker"):
            for how in ways.values():
                app.seconds_until_readable(how)

        print_header("Seconds until another process reads a write", ["Median", "Most"])
        for name, how in ways.items():
            times = [app.seconds_until_readable(how) for _ in range(rounds)]
            print_row(name, [f"{median(times):.2f}", f"{max(times):.2f}"])

        print_header(f"Calls a second from {CLIENT_THREADS} threads", ["Answered", "Made searchable"])
        for name, how in ways.items():
            print_row(name, [f"{rate:.0f}" for rate in app.rates(how, seconds)])

        scope = f"leaver-{os.getpid()}"
        propose(memory, scope, "This person is about to leave.")
        start = time.perf_counter()
        assert memory.erase(scope)["status"] == "applied"
        print_header("Seconds for which other writes wait", ["Once"])
        print_row("erase", [f"{time.perf_counter() - start:.1f}"])

        print_header("Seconds from the active worker's end until a new write is read", ["propose", "add"])
        # A frozen worker is as silent as one that is cut off.
        for name, ending, host in (("killed", signal.SIGKILL, "second"), ("frozen", signal.SIGSTOP, "first")):
            waiting = stack.enter_context(worker(root / "whole" / host))
            with step("Letting another worker bring its folder up to date"):
                for _ in range(2):  # the second write comes when that worker has nothing else left to do
                    wait_for(partial(has_word, root / "whole" / host, *app.write(propose)), pause=0.5)
            active.send_signal(ending)
            print_row(name, seconds_of_takeover(app))
            active = waiting


def seconds_of_takeover(app: Application) -> list[str]:
    start = time.perf_counter()
    times = []
    for how in (propose, add):
        app.seconds_until_readable(how)
        times.append(f"{time.perf_counter() - start:.1f}")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scopes", type=int, default=10_000)
    parser.add_argument("--rows", type=int, default=1_000_000, help="entries and passages in all")
    parser.add_argument("--rounds", type=int, default=300, help="of reads; a tenth as many writes are timed")
    parser.add_argument("--seconds", type=float, default=20, help="for which each kind of write is kept up")
    parser.add_argument("--keep", type=Path, help="a folder for the stores, which the server's user can enter")
    parser.add_argument("--only", choices=["reads", "writes"])
    options = parser.parse_args()
    rows_per_scope = options.rows // max(options.scopes, 1)
    if options.scopes < 10 or rows_per_scope < 10 or options.rounds < 2:
        parser.error("it takes 10 scopes, 10 rows for each, and 2 rounds")

    with ExitStack() as stack:
        parent = options.keep
        if parent is None:
            parent = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            parent.chmod(0o755)
        root = parent.resolve() / f"{options.scopes}-{options.rows}"
        root.mkdir(parents=True, exist_ok=True)
        server = stack.enter_context(running_server(root / "server"))
        os.environ["BENCHMARK_SERVER"] = server
        build(root, server, "whole", options.scopes, rows_per_scope, keeps_sqlite=True)
        if options.only != "writes":
            build(root, server, "tenth", options.scopes // 10, rows_per_scope, keeps_sqlite=False)
            measure_reads(root, server, options.scopes, options.rounds)
        if options.only != "reads":
            measure_writes(root, server, options.scopes, max(options.rounds // 10, 1), options.seconds)


if __name__ == "__main__":
    main()
