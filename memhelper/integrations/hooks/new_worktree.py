"""Has the index of a new worktree built. An agent that moves there leaves its server, and so the worker, behind."""

import os
from contextlib import suppress
from itertools import islice

from memhelper.config import Config
from memhelper.disk.checkouts import checkout_of
from memhelper.errors import MemhelperError
from memhelper.store.layout import INDEX, walk

_QUICKLY_READ = 100  # entries, which each hook can read for itself


def index_new_worktree(config: Config) -> None:
    """Start a tick in the background, unless that could call a model: a hook must not spend the team's money."""
    if config.ai or config.database or (config.folder / INDEX).exists():
        return
    checkout = checkout_of(os.path.realpath(config.folder))
    if checkout is None or not checkout.is_linked:
        return
    has_many_entries = any(islice(walk(config.folder, []), _QUICKLY_READ, None))
    if has_many_entries or (config.has_any_passages and config.has_only_passages):
        from memhelper.client.background import tick_in_background  # which few hooks need

        with suppress(MemhelperError, OSError):  # the hook has its answer without it
            tick_in_background(config, patient=True)
