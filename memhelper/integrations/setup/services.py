"""Writes the settings that make the worker a service of supervisord or systemd."""

import re
import shlex
from pathlib import Path

from memhelper.integrations.setup.files import Edit, edit_text
from memhelper.integrations.setup.known import folder_named_by

_UNIT_MARK = "# Written by 'memhelper setup systemd'."


def supervisord_block(command: list[str], user: str, settings: dict[str, str], variables: list[str]) -> str:
    """`settings` are written with their values, and `variables` only by name."""
    # A ; or # after a space would start a comment, even between quotes.
    line = re.sub(r"(?<=\s)(?=[;#])", "''", shlex.join(command))
    environment = ",".join(f'{name}="{value}"' for name, value in settings.items())
    # %(ENV_NAME)s would keep supervisord and all its programs from starting while a variable is not set.
    needs = ""
    if variables:
        needs = f"; Export in supervisord's own environment: {', '.join(variables)}\n"
    return f"""\
[program:memhelper]
command={line}
user={user}
{needs}environment={environment}
autostart=true
autorestart=true
stopsignal=TERM
stopwaitsecs=30
killasgroup=true
redirect_stderr=true
""".replace("%", "%%")


def systemd_unit(command: list[str], settings: dict[str, str], variables: list[str]) -> str:
    program, *arguments = map(_quoted, command)
    lines = [f"Environment={_quoted(f'{name}={value}')}\n" for name, value in settings.items()]
    if variables:
        lines.append(f"# Give these as NAME=value lines in the file below: {', '.join(variables)}\n")
    return f"""\
{_UNIT_MARK}
[Unit]
Description=memhelper worker

[Service]
ExecStart={program} {" ".join(arguments).replace("$", "$$")}
{"".join(lines)}EnvironmentFile=-%E/memhelper/environment
Restart=always
RestartSec=5
KillMode=mixed
TimeoutStopSec=30

[Install]
WantedBy=default.target
"""


def edit_unit(unit: str | None) -> Edit:
    """Install the user's unit, or remove it for None."""

    def replace(text: str | None) -> str | None:
        if text and not text.startswith(_UNIT_MARK):
            raise ValueError("memhelper did not write this unit")
        return unit

    return edit_text(Path(folder_named_by("XDG_CONFIG_HOME", ".config"), "systemd/user/memhelper.service"), replace)


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n") + '"'
