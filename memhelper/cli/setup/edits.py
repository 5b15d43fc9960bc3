"""Writes or shows the edits that `setup` has worked out."""

from argparse import Namespace
from pathlib import Path

from memhelper.cli.invocation import say
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git_settings import remove_settings
from memhelper.integrations.setup import pre_commit
from memhelper.integrations.setup.files import Edit
from memhelper.integrations.setup.known import CLIENTS
from memhelper.integrations.setup.plan import folder_with_settings


def carry_out(args: Namespace, edits: list[Edit], next_step: str | None = None) -> None:
    """Write the edits, or only show them in a dry run."""
    for edit in edits:
        if args.dry_run and edit.before != edit.after:
            say(*edit.diff())
        else:
            edit.write()
            say(edit.summary())
    if next_step and not args.dry_run:
        say(next_step)


def forget_local_paths(folder: Path) -> None:
    """Take this machine's paths out of the git config, once no settings here need them."""
    if not checkout_of(str(folder)) or any(folder_with_settings(client, folder) for client in CLIENTS.values()):
        return
    hook = pre_commit.hook_of(folder)
    if not hook.is_in(hook.file):
        remove_settings(folder)
