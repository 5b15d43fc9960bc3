"""`memhelper setup` adds memhelper to an agent's client, a supervisor or git, or takes it out again."""

import getpass
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from memhelper.cli.invocation import Handler, Invocation, say
from memhelper.config import Config
from memhelper.disk.projects import locate
from memhelper.errors import UsageError
from memhelper.integrations.setup import pre_commit, services
from memhelper.integrations.setup.files import Edit, edit_text, remove_if_empty
from memhelper.integrations.setup.hook_entries import with_hooks, without_hooks
from memhelper.integrations.setup.known import CLIENTS, Client
from memhelper.integrations.setup.launch import program, scope_arguments, variables
from memhelper.integrations.setup.notes import notes
from memhelper.integrations.setup.server_entry import with_entry, without_entry
from memhelper.llm.needs import runs_a_program

_TARGETS = [*CLIENTS, "supervisord", "systemd", "pre-commit"]
_TARGETS_OF_OPTION = {
    "user": [*CLIENTS, "systemd"],
    "remove": [*CLIENTS, "systemd", "pre-commit"],
    "scope": [*CLIENTS, "pre-commit"],
    "allow_propose": [*CLIENTS],
    "hooks": [name for name, client in CLIENTS.items() if client.project_hooks],
}


def setup_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", choices=_TARGETS)
    parser.add_argument(
        "--user", action="store_true", help="use your own settings, not this folder's; systemd: install"
    )
    parser.add_argument("--scope", help="default: that of the project which holds this folder")
    parser.add_argument("--allow-propose", action="store_true", help="let the agent propose changes to memory")
    parser.add_argument("--hooks", action="store_true", help="claude, codex: also recall unasked, and guard edits")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and write nothing")
    parser.add_argument("--remove", action="store_true", help="take out all that setup added")


def setup(call: Invocation) -> None:
    target = call.args.target
    for option, targets in _TARGETS_OF_OPTION.items():
        if getattr(call.args, option) and target not in targets:
            raise UsageError(f"--{option.replace('_', '-')} does not apply to {target}, only to {', '.join(targets)}.")
    if target == "supervisord":
        _set_up_supervisord(call.config)
    elif target == "systemd":
        _set_up_systemd(call)
    elif target == "pre-commit":
        _set_up_pre_commit(call)
    else:
        _set_up_client(call, CLIENTS[target])


def _set_up_client(call: Invocation, client: Client) -> None:
    args = call.args
    project = None if args.user else Path.cwd()
    if args.remove:
        _remove_from_client(args, client, project)
        return
    server_edit = _add_server(call, client, project)
    edits = [server_edit]
    hooks_file = client.hooks_file(project)
    if args.hooks and hooks_file:
        hook = [program("memhelper"), "hook", "--config", call.config.file, *scope_arguments(call.scope)]
        edits.append(edit_text(hooks_file, lambda text: with_hooks(client, text, hook)))
    _carry_out(args, edits, client.next_step)
    say(*notes(client, project, server_edit, args.hooks))
    names = variables(call.config)
    if names and not args.dry_run:
        say(f"The client needs in its environment: {', '.join(names)}.")


def _add_server(call: Invocation, client: Client, project: Path | None) -> Edit:
    config = call.config
    scope = call.scope
    if project and not scope:
        found = locate(config, project)
        if found:
            scope = found.scope
    server = [program("memhelper-mcp"), "--config", config.file, "--worker", *scope_arguments(scope)]
    if not project:
        # The user's own entry serves every folder, so it finds its scope when it starts, as the hook does.
        server.append("--scope-from-cwd")
    if call.args.allow_propose:
        server.append("--allow-propose")
    return edit_text(client.servers_file(project), lambda text: with_entry(client, text, server, variables(config)))


def _remove_from_client(args: Namespace, client: Client, project: Path | None) -> None:
    edits = list(_removals(client, project))
    _carry_out(args, edits)
    if args.dry_run or not project:
        return
    for edit in edits:
        was_deleted = edit.before and edit.after is None
        if was_deleted and edit.path.parent != project:
            remove_if_empty(edit.path.parent)


def _removals(client: Client, project: Path | None) -> Iterator[Edit]:
    yield edit_text(client.servers_file(project), lambda text: without_entry(client, text))
    file = client.hooks_file(project)
    # Without its zero bytes, a file in UTF-16 shows the word too.
    if file and file.is_file() and b"memhelper" in file.read_bytes().replace(b"\0", b""):
        yield edit_text(file, without_hooks)


def _set_up_supervisord(config: Config) -> None:
    settings = {"HOME": str(Path.home())} | _search_path(config)  # supervisord's `user` does not set HOME
    print(services.supervisord_block(_worker_command(config), getpass.getuser(), settings, variables(config)), end="")


def _set_up_systemd(call: Invocation) -> None:
    if call.args.remove:
        _carry_out(call.args, [services.edit_unit(None)])
        say("If it runs, stop it: systemctl --user disable --now memhelper")
        return
    unit = services.systemd_unit(_worker_command(call.config), _search_path(call.config), variables(call.config))
    if call.args.user:
        start = "Start it: systemctl --user daemon-reload && systemctl --user enable --now memhelper"
        _carry_out(call.args, [services.edit_unit(unit)], start)
    else:
        print(unit, end="")


def _set_up_pre_commit(call: Invocation) -> None:
    hook = pre_commit.hook_of(Path.cwd())
    if call.args.remove:
        _carry_out(call.args, pre_commit.uninstall(hook, call.args.dry_run))
        return
    check = [program("memhelper"), "check", "--staged", "--config", call.config.file, *scope_arguments(call.scope)]
    if not call.scope:
        pre_commit.require_project(call.config, hook.repository)
    edits = pre_commit.install(hook, check, call.args.dry_run)
    _carry_out(call.args, edits, "Each commit is now checked against the promoted decisions.")
    if hook.manager == "lefthook":
        say(pre_commit.lefthook_advice(check))


def _carry_out(args: Namespace, edits: list[Edit], next_step: str | None = None) -> None:
    """Write the edits, or only show them in a dry run."""
    for edit in edits:
        if args.dry_run and edit.before != edit.after:
            say(*edit.diff())
        else:
            edit.write()
            say(edit.summary())
    if next_step and not args.dry_run:
        say(next_step)


def _worker_command(config: Config) -> list[str]:
    return [program("memhelper-worker"), config.file]


def _search_path(config: Config) -> dict[str, str]:
    """Pass on PATH if the provider is a program, since a service's own PATH would not lead to it."""
    if runs_a_program(config):
        return {"PATH": os.environ.get("PATH", os.defpath)}
    return {}


HANDLERS = {"setup": Handler(setup_arguments, setup)}
