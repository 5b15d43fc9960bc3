"""What erasing one scope costs as the number of scopes grows, beside a purge, which builds the index anew.

python benchmarks/erase.py [--scopes 100 10000] [--rounds 3] [--cpu]

The stores are those of scopes.py. Their worker runs in this process, and serves no other write meanwhile.
"""

import argparse
import tempfile
import time
from itertools import count
from pathlib import Path

from report import print_header
from scopes import Store, measure, show

from memhelper.client.submit import command
from memhelper.config import config_of
from memhelper.log import Log


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scopes", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="count processor time, which a busy machine distorts less")
    options = parser.parse_args()
    clock = time.process_time if options.cpu else time.perf_counter
    users = (f"user-{number}" for number in count())

    with tempfile.TemporaryDirectory() as scratch:
        roots = {scopes: Path(scratch, str(scopes)) for scopes in options.scopes}
        stores = [Store(root, scopes) for scopes, root in roots.items()]

        def erase(store: Store) -> None:
            assert store.memory.erase(next(users))["removed"]["entries"] == 2

        def purge(store: Store) -> None:
            config = config_of({"output": "memory"}, str(roots[store.scopes]), Log())
            assert command(config, "purge", next(users), {"slug": "home"})["status"] == "applied"

        print_header("Scopes", [*(f"{scopes:,}" for scopes in options.scopes), "Last / first"])
        show("entries, ms", measure(stores, lambda store: store.memory.entries(scope="user-50"), 100, clock))
        show("scopes, ms", measure(stores, lambda store: store.memory.scopes(), 20, clock))
        show("erase, ms", measure(stores, erase, options.rounds, clock))
        show("purge, ms", measure(stores, purge, 1, clock))
        for store in stores:
            store.memory.close()


if __name__ == "__main__":
    main()
