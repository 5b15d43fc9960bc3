"""Runs git. Only the modules of this package call it, each for the questions of one kind."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from memhelper.errors import MemhelperError
from memhelper.filenames import to_os
from memhelper.text import one_line

_TIMEOUT_SECONDS = 120
_GRACE_SECONDS = 5


class GitError(MemhelperError):
    """git is missing, or has complained."""


def run_git(
    folder: Path | str,
    *arguments: str,
    given: bytes = b"",
    accept: int | range = 0,
    hooks_index: bool = False,
    index: Path | None = None,
) -> bytes:
    """Run git, and return its output. An exit status in `accept` is an answer as well, and no failure.

    With `hooks_index`, a call from within a git hook sees the index of the commit that is being made.
    `index` is a file to use in place of the repository's index.
    """
    # A git hook is told its repository in these, which would win over the folder.
    dropped = ["GIT_DIR", "GIT_WORK_TREE"]
    if not hooks_index:
        dropped.append("GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    if index:
        environment["GIT_INDEX_FILE"] = str(index)
    # In a session of its own, git can be stopped together with its hooks, but cannot ask for a passphrase.
    has_own_session = os.name == "posix" and not os.isatty(0)
    try:
        process = subprocess.Popen(
            ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *map(to_os, arguments)],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=has_own_session,
        )
    except OSError as error:
        raise GitError(f"git could not be run ({one_line(str(error))}). Check that it is installed.") from None
    with process:
        try:
            output, complaint = process.communicate(given, timeout=_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            _stop(process, has_own_session)
            raise GitError(
                f"git took more than {_TIMEOUT_SECONDS} seconds in {folder}, and was stopped. "
                "Look for a hook, a filter or a signing prompt that hangs."
            ) from None
        except BaseException:
            _stop(process, has_own_session)
            raise
    answers = accept if isinstance(accept, range) else [accept]
    if process.returncode != 0 and process.returncode not in answers:
        raise GitError(f"git failed in {folder}: {one_line((complaint or output).decode(errors='replace'), 400)}")
    return output


def _stop(process: subprocess.Popen[bytes], has_own_session: bool) -> None:
    """Ask git to end before killing it, since only then does it remove its lock files."""
    with suppress(ProcessLookupError):
        if sys.platform != "win32" and has_own_session:
            os.killpg(process.pid, signal.SIGTERM)
        else:
            process.terminate()
    try:
        process.wait(_GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
