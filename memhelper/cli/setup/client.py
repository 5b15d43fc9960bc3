"""Connects a client to memhelper, or takes it out again."""

from pathlib import Path

from memhelper.cli.invocation import Invocation, say
from memhelper.cli.setup.choices import config_for_user, existing_config
from memhelper.cli.setup.edits import carry_out, forget_local_paths
from memhelper.cli.setup.learning import is_learning, stop_learning
from memhelper.disk.checkouts import checkout_of
from memhelper.integrations.setup.files import remove_empty_folders
from memhelper.integrations.setup.known import CLIENTS, Client
from memhelper.integrations.setup.launch import SharedLauncher, launcher_for, variables
from memhelper.integrations.setup.notes import cautions, permission_notes, sharing_note
from memhelper.integrations.setup.plan import Plan, folder_with_settings, is_set_up, removals


def set_up_client(call: Invocation, client: Client) -> None:
    args = call.args
    project = _project(call, client)
    if project:
        config = existing_config(call)
    else:
        config = config_for_user(call, client)
    if config is None and project and not checkout_of(str(project)):
        config = call.config  # only a repository can do without one, so this raises the error that says so
    launcher = launcher_for(project, config.file if config else None)
    plan = Plan(client, project, launcher, config, call.scope, args.allow_propose, args.hooks, learns=False)
    server_edit = plan.server_edit()
    edits = [server_edit, *plan.hook_edits()]
    if isinstance(launcher, SharedLauncher) and not args.dry_run:
        launcher.save_local_paths()
    carry_out(args, edits, client.next_step)
    say(*cautions(client, launcher, server_edit), *permission_notes(client, project, server_edit, args.hooks))
    if project:
        say(sharing_note(launcher))
    if config and variables(config) and not args.dry_run:
        say(f"The client needs in its environment: {', '.join(variables(config))}.")


def remove_from_client(call: Invocation, client: Client) -> None:
    project = _project(call, client)
    edits = removals(client, project)
    carry_out(call.args, edits)
    if not _is_set_up_otherwise(client, project):
        stop_learning(Path.cwd(), call.args.dry_run)
    elif client.provider and is_learning(Path.cwd()):
        say("Conversations here are still captured, as other settings remain. --no-learn ends that.")
    if call.args.dry_run or not project:
        return
    for edit in edits:
        if edit.before and edit.after is None and edit.path.is_relative_to(project):
            remove_empty_folders(edit.path.parent, below=project)
    forget_local_paths(project)


def _is_set_up_otherwise(removed_client: Client, removed_from: Path | None) -> bool:
    """Whether another client that can learn, or this one by other settings, still works in this folder."""
    for client in CLIENTS.values():
        places: list[Path | None] = [None, folder_with_settings(client, Path.cwd()) or Path.cwd()]
        if client is removed_client:
            places = [place for place in places if place != removed_from]
        if client.provider and any(is_set_up(client, place) for place in places):
            return True
    return False


def _project(call: Invocation, client: Client) -> Path | None:
    """The folder whose settings are meant: one above in which the client is set up already, or else this one."""
    if call.args.user:
        return None
    return folder_with_settings(client, Path.cwd()) or Path.cwd()
