"""Tells another program how to start memhelper: absolute paths, and the names of the variables that it needs."""

import os
import shutil
import sys
import sysconfig

from memhelper.config import Config
from memhelper.errors import MemhelperError
from memhelper.llm.needs import implied_variables


def program(name: str) -> str:
    """Find a console script of this installation. In a checkout, that is the one in `.venv`, which `bin/` runs."""
    beside = os.path.dirname(os.path.realpath(sys.argv[0]))
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))]
    if os.path.basename(sys.argv[0]).startswith("memhelper"):
        folders.insert(0, beside)
    else:
        folders.insert(1, beside)
    found = shutil.which(name, path=os.pathsep.join(folders)) or shutil.which(name)
    if found:
        return os.path.abspath(found)
    raise MemhelperError(f"The program {name} was not found. Install memhelper with pip, or run bin/memhelper.")


def scope_arguments(scope: str | None) -> list[str]:
    if scope is None:
        return []
    if scope.startswith("-"):  # it would be taken for an option
        return [f"--scope={scope}"]
    return ["--scope", scope]


def variables(config: Config) -> list[str]:
    return sorted({*config.variables(), *implied_variables(config)})
