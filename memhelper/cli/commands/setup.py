"""`memhelper setup` adds memhelper to an agent's client, a supervisor or git, or takes it out again."""

import getpass
import os
from argparse import ArgumentParser
from pathlib import Path

from memhelper.cli.invocation import Handler, Invocation, say
from memhelper.cli.setup.client import remove_from_client, set_up_client
from memhelper.cli.setup.edits import carry_out, forget_local_paths
from memhelper.cli.setup.learning import set_up_learning, stop_learning
from memhelper.config import Config
from memhelper.errors import UsageError
from memhelper.integrations.setup import pre_commit, services
from memhelper.integrations.setup.known import CLIENTS
from memhelper.integrations.setup.launch import (
    SharedLauncher,
    launcher_for,
    program,
    scope_arguments,
    variables,
)
from memhelper.llm.needs import runs_a_program

_TARGETS = [*CLIENTS, "supervisord", "systemd", "pre-commit"]
_LEARNING_CLIENTS = [name for name, client in CLIENTS.items() if client.provider]
_TARGETS_OF_OPTION = {
    "user": [*CLIENTS, "systemd"],
    "remove": [*CLIENTS, "systemd", "pre-commit"],
    "scope": [*CLIENTS, "pre-commit"],
    "allow_propose": [*CLIENTS],
    "hooks": [name for name, client in CLIENTS.items() if client.project_hooks],
    "learn": _LEARNING_CLIENTS,
    "no_learn": _LEARNING_CLIENTS,
}


def setup_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", choices=_TARGETS)
    learning = parser.add_mutually_exclusive_group()
    learning.add_argument(
        "--learn", action="store_true", help="set up everything, so that the agent learns from your conversations here"
    )
    learning.add_argument("--no-learn", action="store_true", help="stop capturing them, and leave the rest as it is")
    parser.add_argument(
        "--user", action="store_true", help="use your own settings, not this folder's; systemd: install"
    )
    parser.add_argument("--scope", help="default: that of the project which holds this folder")
    parser.add_argument("--allow-propose", action="store_true", help="let the agent propose changes to memory")
    parser.add_argument("--hooks", action="store_true", help="also recall unasked, and guard edits")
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
    elif call.args.remove:
        remove_from_client(call, CLIENTS[target])
    elif call.args.no_learn:
        if not stop_learning(Path.cwd(), call.args.dry_run):
            say("Your conversations here were not being captured.")
    elif call.args.learn:
        set_up_learning(call, CLIENTS[target])
    else:
        set_up_client(call, CLIENTS[target])


def _set_up_supervisord(config: Config) -> None:
    settings = {"HOME": str(Path.home())} | _search_path(config)  # supervisord's `user` does not set HOME
    print(services.supervisord_block(_worker_command(config), getpass.getuser(), settings, variables(config)), end="")


def _set_up_systemd(call: Invocation) -> None:
    if call.args.remove:
        carry_out(call.args, [services.edit_unit(None)])
        say("If it runs, stop it: systemctl --user disable --now memhelper")
        return
    unit = services.systemd_unit(_worker_command(call.config), _search_path(call.config), variables(call.config))
    if call.args.user:
        start = "Start it: systemctl --user daemon-reload && systemctl --user enable --now memhelper"
        carry_out(call.args, [services.edit_unit(unit)], start)
    else:
        print(unit, end="")


def _set_up_pre_commit(call: Invocation) -> None:
    args = call.args
    hook = pre_commit.hook_of(Path.cwd())
    if args.remove:
        carry_out(args, pre_commit.uninstall(hook, args.dry_run))
        if not args.dry_run:
            forget_local_paths(Path.cwd())
        return
    if not call.scope:
        pre_commit.require_project(call.config, hook.repository)
    arguments = ["check", "--staged", *scope_arguments(call.scope)]
    local_check = [program("memhelper"), *arguments, "--config", call.config.file]
    lines = pre_commit.local_lines(local_check)
    launcher = launcher_for(hook.top, call.config.file)
    if hook.may_be_committed and isinstance(launcher, SharedLauncher):
        lines = pre_commit.shared_lines(launcher, arguments)
        if not args.dry_run:
            launcher.save_local_paths()
    edits = pre_commit.install(hook, lines, args.dry_run)
    carry_out(args, edits, "Each commit is now checked against the promoted decisions.")
    if hook.manager == "lefthook":
        say(pre_commit.lefthook_advice(local_check))


def _worker_command(config: Config) -> list[str]:
    config.check_has_folder()
    return [program("memhelper-worker"), config.file]


def _search_path(config: Config) -> dict[str, str]:
    """Pass on PATH if the provider is a program, since a service's own PATH would not lead to it."""
    if runs_a_program(config):
        return {"PATH": os.environ.get("PATH", os.defpath)}
    return {}


HANDLERS = {"setup": Handler(setup_arguments, setup)}
