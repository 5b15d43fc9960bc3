"""`python -m memhelper.cli.background CONFIG` is the short-lived worker that a hook starts."""

import sys

from memhelper.cli.exits import run_program
from memhelper.client.background import tick_while_asked
from memhelper.config import load_config
from memhelper.log import open_log

if __name__ == "__main__":
    sys.exit(run_program(lambda: tick_while_asked(load_config(sys.argv[1], open_log()))))
