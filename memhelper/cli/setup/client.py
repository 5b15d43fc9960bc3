"""Connects a client to memhelper, or takes it out again."""

from pathlib import Path

from memhelper.cli.invocation import Invocation, say
from memhelper.cli.setup.edits import carry_out, forget_local_paths
from memhelper.integrations.setup.files import remove_empty_folders
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.launch import SharedLauncher, launcher_for, variables
from memhelper.integrations.setup.notes import cautions, permission_notes, sharing_note
from memhelper.integrations.setup.plan import Plan, folder_with_settings, removals


def set_up_client(call: Invocation, client: Client) -> None:
    args = call.args
    project = _project(call, client)
    config = call.config
    launcher = launcher_for(project, config.file)
    plan = Plan(client, project, launcher, config, call.scope, args.allow_propose, args.hooks, learns=False)
    server_edit = plan.server_edit()
    edits = [server_edit, *plan.hook_edits()]
    if isinstance(launcher, SharedLauncher) and not args.dry_run:
        launcher.save_local_paths()
    carry_out(args, edits, client.next_step)
    say(*cautions(client, launcher, server_edit), *permission_notes(client, project, server_edit, args.hooks))
    if project:
        say(sharing_note(launcher))
    names = variables(config)
    if names and not args.dry_run:
        say(f"The client needs in its environment: {', '.join(names)}.")


def remove_from_client(call: Invocation, client: Client) -> None:
    project = _project(call, client)
    edits = removals(client, project)
    carry_out(call.args, edits)
    if call.args.dry_run or not project:
        return
    for edit in edits:
        if edit.before and edit.after is None:
            remove_empty_folders(edit.path.parent, below=project)
    forget_local_paths(project)


def _project(call: Invocation, client: Client) -> Path | None:
    """The folder whose settings are meant: one above in which the client is set up already, or else this one."""
    if call.args.user:
        return None
    return folder_with_settings(client, Path.cwd()) or Path.cwd()
