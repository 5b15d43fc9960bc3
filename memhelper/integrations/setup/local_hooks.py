"""Repeats Claude Code's hooks in its untracked settings.

It reads the tracked ones only when it starts at the top of a checkout, but these in every subfolder and worktree.
Where it reads both, it runs a command that they share only once.
"""

import os
from pathlib import Path
from typing import NamedTuple

from memhelper.disk.checkouts import checkout_of
from memhelper.integrations.setup.files import Edit
from memhelper.integrations.setup.known import Client
from memhelper.store.atomic import read_if_there

_NAME = ".claude/settings.local.json"
_IGNORING = f"\n# memhelper\n/{_NAME}\n".encode()


class LocalHooks(NamedTuple):
    file: Path
    exclude_file: Path  # the clone's own list of what git ignores

    def ignoring(self) -> Edit:
        before = read_if_there(self.exclude_file)
        if before and _IGNORING in before:
            return Edit(self.exclude_file, before, before)
        return Edit(self.exclude_file, before, (before or b"") + _IGNORING)

    def no_longer_ignoring(self) -> Edit:
        before = read_if_there(self.exclude_file)
        return Edit(self.exclude_file, before, before and before.replace(_IGNORING, b""))


def local_hooks(client: Client, project: Path | None) -> LocalHooks | None:
    """Find the untracked settings, if this is Claude Code and the project is a whole checkout."""
    if client.name != "claude" or project is None:
        return None
    real = os.path.realpath(project)
    checkout = checkout_of(real)
    if checkout is None or checkout.top != real:
        return None
    main = checkout.main() or checkout
    return LocalHooks(Path(main.top, _NAME), Path(checkout.repository, "info/exclude"))
