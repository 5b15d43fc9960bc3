"""`memhelper-worker CONFIG [LOG] [--once]` runs the worker, usually under supervisord or systemd."""

import argparse
import signal
import threading

from memhelper.api import current_folder
from memhelper.cli.exits import run_program
from memhelper.console import Console
from memhelper.disk.worktrees import config_for
from memhelper.log import open_log


def command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("memhelper-worker", description="Index, distill and compact until stopped.")
    parser.add_argument("config", nargs="?", metavar="CONFIG", help="default: $MEMHELPER_CONFIG")
    parser.add_argument("log", nargs="?", metavar="LOG", help="default: $MEMHELPER_LOG, else standard error")
    parser.add_argument("--once", action="store_true", help="do one tick and exit")
    return parser


def main() -> int:
    return run_program(_run)


def _run() -> None:
    args = command_parser().parse_intermixed_args()
    stop = threading.Event()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        # From a thread, as the handler may interrupt the very wait that holds the event's lock.
        signal.signal(signal_number, lambda *_: threading.Thread(target=stop.set).start())
    log = open_log(args.log, fallback="stderr")
    memory = Console(config_for(args.config, current_folder(), log, as_named=True))
    memory.run_worker(stop, once=args.once)
    if not args.once:
        memory.config.log.info("Stopped.")
