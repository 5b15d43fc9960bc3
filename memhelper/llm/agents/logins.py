"""Asks a coding agent whether it could answer our calls with the user's own login."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from memhelper.llm.agents.runner import AGENTS
from memhelper.llm.model import ModelError
from memhelper.llm.processes import Processes, find_program

_SECONDS = 30
# Each question, with the words of its answer that mean no. OpenCode has a login for each provider, or needs none.
_QUESTIONS = {
    "claudecode": (("auth", "status"), '"loggedIn": false'),
    "codex": (("login", "status"), "Not logged in"),
}


def is_logged_out(provider: str) -> bool:
    """Whether the agent says that it has no login. An older version that cannot tell is taken to have one."""
    if provider not in _QUESTIONS:
        return False
    arguments, denial = _QUESTIONS[provider]
    with TemporaryDirectory(prefix="memhelper-", ignore_cleanup_errors=True) as empty:
        try:
            program = find_program(AGENTS[provider].program, Path(empty), "")
            output = Processes(_SECONDS).run([program, *arguments], "", Path(empty), os.environ | {"PWD": empty})
        except ModelError:
            return False
    return denial in output.stdout + output.stderr
