import getpass
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from memhelper.cli.invocation import Invocation, say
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

_FOR_CLIENTS = ("user", "remove", "scope", "allow_propose")
_FLAGS: dict[str, tuple[str, ...]] = {
    **{name: (*_FOR_CLIENTS, "hooks") if client.project_hooks else _FOR_CLIENTS for name, client in CLIENTS.items()},
    "supervisord": (),
    "systemd": ("user", "remove"),
    "pre-commit": ("remove", "scope"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("target", choices=list(_FLAGS))
    parser.add_argument(
        "--user", action="store_true", help="use your own settings, not this folder's; systemd: install"
    )
    parser.add_argument("--scope", help="default: that of the project which holds this folder")
    parser.add_argument("--allow-propose", action="store_true", help="let the agent propose changes to memory")
    parser.add_argument("--hooks", action="store_true", help="claude, codex: also recall unasked, and guard edits")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and write nothing")
    parser.add_argument("--remove", action="store_true", help="take out all that setup added")


def run(call: Invocation) -> None:
    args = call.args
    for flag in _FLAGS["claude"]:
        if getattr(args, flag) and flag not in _FLAGS[args.target]:
            takers = ", ".join(name for name, flags in _FLAGS.items() if flag in flags)
            raise UsageError(f"--{flag.replace('_', '-')} does not apply to {args.target}, only to {takers}.")
    if args.target in CLIENTS:
        _client(call, CLIENTS[args.target])
    else:
        {"supervisord": _supervisord, "systemd": _systemd, "pre-commit": _pre_commit}[args.target](call)


def _client(call: Invocation, client: Client) -> None:
    args = call.args
    project = None if args.user else Path.cwd()
    edits = list(_removals(client, project) if args.remove else _additions(call, client, project))
    _carry_out(args, edits, client.next_step)
    if not args.remove:
        say(*notes(client, project, edits[0], args.hooks))
    if args.dry_run:
        return
    for edit in edits:
        if edit.before and edit.after is None and project and edit.path.parent != project:
            remove_if_empty(edit.path.parent)
    if not args.remove and (names := variables(call.config)):
        say(f"The client needs in its environment: {', '.join(names)}.")


def _additions(call: Invocation, client: Client, project: Path | None) -> Iterator[Edit]:
    config, args = call.config, call.args
    # The user's own entry serves every folder, so it finds its scope when it starts, as the hook does.
    scope = call.scope or (found[0] if project and (found := locate(config, project)) else None)
    server = [program("memhelper-mcp"), "--config", config.file, "--worker", *scope_arguments(scope)]
    server += [] if project else ["--scope-from-cwd"]
    server += ["--allow-propose"] if args.allow_propose else []
    yield edit_text(client.servers_file(project), lambda text: with_entry(client, text, server, variables(config)))
    if args.hooks and (file := client.hooks_file(project)):
        hook = [program("memhelper"), "hook", "--config", config.file, *scope_arguments(call.scope)]
        yield edit_text(file, lambda text: with_hooks(client, text, hook))


def _removals(client: Client, project: Path | None) -> Iterator[Edit]:
    yield edit_text(client.servers_file(project), lambda text: without_entry(client, text))
    if (
        (file := client.hooks_file(project))
        and file.is_file()
        and b"memhelper" in file.read_bytes().replace(b"\0", b"")
    ):
        yield edit_text(file, without_hooks)


def _supervisord(call: Invocation) -> None:
    config = call.config
    settings = {"HOME": str(Path.home())} | _search_path(config)  # supervisord's `user` does not set HOME
    print(services.supervisord_block(_worker(config), getpass.getuser(), settings, variables(config)), end="")


def _systemd(call: Invocation) -> None:
    if call.args.remove:
        _carry_out(call.args, [services.edit_unit(None)], "")
        say("If it runs, stop it: systemctl --user disable --now memhelper")
        return
    unit = services.systemd_unit(_worker(call.config), _search_path(call.config), variables(call.config))
    if call.args.user:
        start = "Start it: systemctl --user daemon-reload && systemctl --user enable --now memhelper"
        _carry_out(call.args, [services.edit_unit(unit)], start)
    else:
        print(unit, end="")


def _pre_commit(call: Invocation) -> None:
    hook = pre_commit.hook_of(Path.cwd())
    if call.args.remove:
        _carry_out(call.args, pre_commit.uninstall(hook, call.args.dry_run), "")
        return
    check = [program("memhelper"), "check", "--staged", "--config", call.config.file, *scope_arguments(call.scope)]
    if not call.scope:
        pre_commit.require_project(call.config, hook.repository)
    edits = pre_commit.install(hook, check, call.args.dry_run)
    _carry_out(call.args, edits, "Each commit is now checked against the promoted decisions.")
    if hook.manager == "lefthook":
        say(pre_commit.lefthook_advice(check))


def _carry_out(args: Namespace, edits: list[Edit], next_step: str) -> None:
    for edit in edits:
        if args.dry_run and edit.before != edit.after:
            say(*edit.diff())
        else:
            edit.write()
            say(edit.summary())
    if not (args.dry_run or args.remove):
        say(next_step)


def _worker(config: Config) -> list[str]:
    return [program("memhelper-worker"), config.file]


def _search_path(config: Config) -> dict[str, str]:
    """A service's own PATH would not lead to a provider that is a program."""
    return {"PATH": os.environ.get("PATH", os.defpath)} if runs_a_program(config) else {}
