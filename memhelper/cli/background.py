"""`python -m memhelper.cli.background CONFIG` is the short-lived worker that a hook starts."""

import os
import sys

from memhelper.cli.exits import run_program
from memhelper.client.background import tick_while_asked
from memhelper.disk.worktrees import config_for
from memhelper.log import open_log

if __name__ == "__main__":
    sys.exit(run_program(lambda: tick_while_asked(config_for(sys.argv[1], os.getcwd(), open_log()))))
