"""Tells another program how to start memhelper, and which variables it needs.

Settings in a git checkout may be committed, so they name nothing of this machine. They run a line of shell, which
takes the programs' folder from the repository's own git config, and otherwise looks on the PATH.
"""

import os
import shlex
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from memhelper.config import DEFAULT_NAMES, Config
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git_settings import read_setting, write_setting
from memhelper.disk.repository import git_ignores
from memhelper.errors import MemhelperError
from memhelper.llm.needs import implied_variables

# Runs the program that $0 names, and ends quietly where it is not installed. Codex asks for trust anew when a hook's
# command changes, so change this only for a good reason.
_RUN = 'p="$(git config memhelper.bin)/$0"; [ -f "$p" ] || p=$(command -v "$0") || exit 0; exec "$p" "$@"'
_FIND_IN_POWERSHELL = (
    "$p = Get-Command (-join ((git config memhelper.bin), '/{name}')), {name} -CommandType Application"
    " -ErrorAction Ignore | Select-Object -First 1"
)


@dataclass(frozen=True)
class LocalLauncher:
    """For settings that stay on this machine. It names the program and the config by absolute paths."""

    config: str | None  # None: the program looks for it from the folder that it works in

    def command(self, name: str, *arguments: str, folder: str = "") -> list[str]:
        """`folder` is not needed here, as these commands work from anywhere."""
        if not self.config:
            return [program(name), *arguments]
        if name == "memhelper":  # whose first argument is the command
            return [program(name), arguments[0], "--config", self.config, *arguments[1:]]
        return [program(name), "--config", self.config, *arguments]

    def in_powershell(self, name: str, *arguments: str) -> str:
        return f"& {_powershell_words(self.command(name, *arguments))}"


@dataclass(frozen=True)
class SharedLauncher:
    """For settings that may be committed. With neither config given, the program takes the nearest one."""

    top: Path  # of the checkout
    shared_config: str | None = None  # from the top
    local_config: str | None = None  # one that clones do not get, so its path goes into the git config

    def command(self, name: str, *arguments: str, folder: str = "") -> list[str]:
        """`folder` is a shell word for a folder in the checkout, for a client that may start the program elsewhere."""
        steps = []
        if folder:
            steps.append(f"cd {folder}")
        if self.shared_config:
            steps.append(
                f'export MEMHELPER_CONFIG="$(git rev-parse --show-toplevel)"/{shlex.quote(self.shared_config)}'
            )
        if self.local_config:
            steps.append('export MEMHELPER_CONFIG="$(git config memhelper.config)"')
        return ["sh", "-c", "; ".join([*steps, _RUN]), name, *arguments]

    def in_powershell(self, name: str, *arguments: str) -> str:
        steps = []
        if self.shared_config:
            path = _powershell_words([f"/{self.shared_config}"])
            steps.append(f"$env:MEMHELPER_CONFIG = (git rev-parse --show-toplevel) + {path}")
        if self.local_config:
            steps.append("$env:MEMHELPER_CONFIG = git config memhelper.config")
        steps.append(_FIND_IN_POWERSHELL.format(name=name))
        steps.append(f"if ($p) {{ & $p {_powershell_words(list(arguments))} }}")
        return "; ".join([*steps, "exit 0"])

    def save_local_paths(self) -> None:
        """Put into the git config what the commands need to know of this machine."""
        write_setting(self.top, "bin", Path(program("memhelper")).parent.as_posix())
        if self.local_config:
            write_setting(self.top, "config", self.local_config)


Launcher = LocalLauncher | SharedLauncher


def launcher_for(project: Path | None, config_file: str | None) -> Launcher:
    """Choose how the settings in a project's folder start memhelper. With no folder, they are the user's own."""
    checkout = project and checkout_of(os.path.realpath(project))
    if not (project and checkout):
        return LocalLauncher(config_file)
    top = Path(checkout.top)
    if config_file is None:
        return SharedLauncher(top)
    file = Path(os.path.realpath(os.path.dirname(config_file)), os.path.basename(config_file))
    home = checkout_of(str(file.parent))  # which may be another worktree
    if home is None or home.repository != checkout.repository or git_ignores(file):
        return SharedLauncher(top, local_config=config_file)
    from_top = file.relative_to(home.top)
    if _is_nearest(top / from_top, Path(os.path.realpath(project))):
        return SharedLauncher(top)
    return SharedLauncher(top, shared_config=from_top.as_posix())


def _is_nearest(config_file: Path, start: Path) -> bool:
    """Whether a search from that folder finds this config, which need not be written yet."""
    for folder in (start, *start.parents):
        file = folder / DEFAULT_NAMES[0]
        if file == config_file or file.is_file():
            return file == config_file
    return False


def is_shared(command: list[str]) -> bool:
    return command[:2] == ["sh", "-c"] and len(command) > 3 and "memhelper.bin" in command[2]


def unwrapped(command: list[str]) -> list[str]:
    """The program and the arguments of a launcher's command, without the shell round them."""
    if is_shared(command):
        return command[3:]
    return command


def shared_program(folder: Path, name: str) -> str | None:
    """Find the program that a shared command would run in this folder."""
    programs = read_setting(folder, "bin")
    return (programs and shutil.which(name, path=programs)) or shutil.which(name)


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


def _powershell_words(words: list[str]) -> str:
    return " ".join("'" + word.replace("'", "''") + "'" for word in words)
