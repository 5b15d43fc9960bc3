"""Nothing that was acknowledged is lost or doubled when the database or the way to it fails."""

import itertools
import os
import subprocess
import threading
from collections import Counter
from contextlib import ExitStack, closing, contextmanager

import pytest

from memhelper import MemhelperError
from tests.databases import PgBouncer, Postgres, StoreDatabase
from tests.home import PROGRAMS, eventually
from tests.needs import program, unavailable

KNOWN = "The staging server needs the VPN."


class Load:
    """Threads that write and read all the time, and note what they were told."""

    def __init__(self, memory):
        self.memory = memory
        self.asserted, self.added, self.failures, self.wrong = [], [], [], []
        self.stop = threading.Event()
        self.threads = [
            threading.Thread(target=self.repeat, args=(call,)) for call in (self.propose, self.add, self.read)
        ]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.stop.set()
        for thread in self.threads:
            thread.join()

    def repeat(self, call):
        for number in itertools.count():
            if self.stop.wait(0.02):
                return
            try:
                call(number)
            except MemhelperError as error:
                self.failures.append(str(error))
            except Exception as error:
                self.wrong.append(repr(error))

    def propose(self, number):
        # Unlike `remember`, this would make a second entry if it were applied twice.
        receipt = self.memory.propose(
            "assert", subject="load", attribute=f"n{number}", value=1, mode="add", scope="load"
        )
        if receipt["status"] == "rejected":
            self.failures.append(receipt["reason"])
        else:
            self.asserted.append(f"n{number}")

    def add(self, number):
        self.memory.add(f"Turn number t{number}t.", scope="talk", conversation=str(number))
        self.added.append(f"Turn number t{number}t.")

    def read(self, _):
        if KNOWN not in self.memory.inject("Why can I not reach the staging server without the VPN?"):
            self.wrong.append("a read came back without the memory")

    def goes_on(self):
        """Wait until several more writes of each kind have been acknowledged."""
        asserted, added = len(self.asserted), len(self.added)
        eventually(lambda: len(self.asserted) > asserted + 5 and len(self.added) > added + 5)

    def check(self, app, database):
        eventually(lambda: app.json("status")["inbox"] == 0)
        facts = app.memory.entries(scope="load", limit=1000)
        stored = Counter(fact["body"].split()[1].rstrip(":") for fact in facts)
        turns = Counter(text for (text,) in database.sql("SELECT text FROM memhelper.added_turns"))
        assert self.wrong == []
        assert set(self.asserted) <= stored.keys() and set(stored.values()) == {1}
        assert set(self.added) <= turns.keys() and set(turns.values()) == {1}


def is_active(host):
    return host.json("status")["worker"]["running"]


def test_postgres_is_restarted_under_load(home, hosts, app, database):
    home.note("vpn", KNOWN)
    home.work()
    with home.worker_process() as first, hosts("second", has_folder=True).worker_process() as second:
        with Load(app.memory) as load:
            for _ in range(2):
                load.goes_on()
                failures = len(load.failures)
                database.stop()
                eventually(lambda: len(load.failures) > failures + 6)  # noqa: B023
                database.start()
            load.goes_on()
        load.check(app, database)
        assert first.poll() is None and second.poll() is None
    assert all(database.name in failure and "4711" not in failure for failure in load.failures)


def test_applications_work_through_pgbouncer_in_transaction_mode(home, hosts, database):
    home.note("vpn", KNOWN)
    home.work()
    with closing(PgBouncer(database.server)) as bouncer, home.worker_process():
        url = database.url_at("127.0.0.1", bouncer.port)
        apps = [hosts(name, has_folder=False, url=url) for name in ("one", "two")]
        eventually(lambda: is_active(apps[0]))
        with Load(apps[0].memory) as load:
            for _ in range(20):  # often enough for psycopg to have prepared its statements, on the one shared session
                assert apps[1].slugs("staging") == ["vpn"]
            load.goes_on()
        load.check(apps[0], database)
        assert load.failures == []


class Namespace:
    """Another host on this machine, whose only link leads here."""

    def __init__(self):
        if os.name != "posix" or os.geteuid() != 0:
            unavailable("network namespaces need root")
        self.ip = program("ip", "/usr/sbin")
        self.name = f"memhelper{os.getpid()}"
        network = f"198.18.{os.getpid() % 256}"  # reserved for tests of networks
        self.here = f"{network}.1"
        self.run("netns", "add", self.name)
        self.run("link", "add", f"mh{os.getpid()}", "type", "veth", "peer", "name", "inner", "netns", self.name)
        self.run("address", "add", f"{self.here}/30", "dev", f"mh{os.getpid()}")
        self.run("link", "set", f"mh{os.getpid()}", "up")
        self.run("-n", self.name, "address", "add", f"{network}.2/30", "dev", "inner")
        self.set_link("up")

    def run(self, *arguments):
        subprocess.run([self.ip, *arguments], check=True)

    def set_link(self, state):
        self.run("-n", self.name, "link", "set", "inner", state)

    @contextmanager
    def worker(self, host):
        command = [self.ip, "netns", "exec", self.name, PROGRAMS / "memhelper-worker", host.config, host.root / "log"]
        with subprocess.Popen(command) as process:
            try:
                yield process
            finally:
                process.kill()

    def close(self):
        self.run("link", "delete", f"mh{os.getpid()}")
        self.run("netns", "delete", self.name)


class ReachablePostgres(Postgres):
    """Also listens on the link to a namespace."""

    def __init__(self, address):
        self.address = address
        super().__init__()
        with open(self.folder / "data/pg_hba.conf", "a") as rules:
            rules.write("host all all samenet scram-sha-256\n")

    def command(self):
        return [*super().command(), "-h", f"127.0.0.1,{self.address}"]


@pytest.fixture
def network():
    with ExitStack() as stack:
        namespace = stack.enter_context(closing(Namespace()))
        server = ReachablePostgres(namespace.here)
        stack.callback(server.remove)
        yield namespace, StoreDatabase(server)


def test_a_worker_is_cut_off_and_comes_back(network, hosts):
    namespace, database = network
    far = hosts("far", has_folder=True, url=database.url_at(namespace.here, database.server.port))
    near = hosts("near", has_folder=True, url=database.url)
    app = hosts("app", has_folder=False, url=database.url)
    far.note("vpn", KNOWN)
    far.work()

    with namespace.worker(far) as cut_off:
        eventually(lambda: is_active(app))
        with Load(app.memory) as load:
            with near.worker_process():
                load.goes_on()
                namespace.set_link("down")
                far.note("offline", "Written while the host was cut off.")
                assert app.memory.propose("remember", content="Meanwhile.", slug="meanwhile")["status"] != "rejected"
                eventually(lambda: app.slugs("meanwhile") == ["meanwhile"])
                assert not (far.folder / "meanwhile.md").exists()

                namespace.set_link("up")
                eventually((far.folder / "meanwhile.md").exists)
                load.goes_on()
            eventually(lambda: "offline" in app.slugs("cut off"))
            load.goes_on()
        load.check(app, database)
        assert cut_off.poll() is None and load.failures == []
    assert "has lost its lock" in (far.root / "log").read_text()
