"""`memhelper setup CLIENT --learn` sets up all that lets an agent learn by itself in a repository."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from memhelper.cli.invocation import Invocation, say
from memhelper.cli.lines import warning_lines
from memhelper.cli.progress import sync_with_progress
from memhelper.cli.setup.choices import config_for_user, existing_config, is_named
from memhelper.config import DEFAULT_NAMES, Ai, Config, find_config, personal_config_file
from memhelper.console import Console
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.merge_driver import install_merge_driver
from memhelper.disk.status import uncommitted
from memhelper.disk.worktrees import config_for
from memhelper.errors import MemhelperError, UsageError
from memhelper.integrations.setup.files import Edit
from memhelper.integrations.setup.known import Client
from memhelper.integrations.setup.launch import LocalLauncher, SharedLauncher, launcher_for
from memhelper.integrations.setup.notes import cautions
from memhelper.integrations.setup.plan import Plan, folder_with_settings
from memhelper.integrations.setup.provider import ProviderChoice, choose_provider, describe
from memhelper.integrations.setup.team_config import completed_config, new_config
from memhelper.llm.needs import destination
from memhelper.model.operations import Sync
from memhelper.personal.scopes import learns_in, load_personal, repository_at
from memhelper.personal.settings import Settings, edit_personal, listed, register, unregister
from memhelper.sources.capture.clients import capture_inputs
from memhelper.text import counted


def set_up_learning(call: Invocation, client: Client) -> None:
    """Every edit is worked out before the first is written, so a file that cannot be used stops them all."""
    if call.args.user:
        plan = _plan_for_user(call, client)
        config_edits: list[Edit] = []
    else:
        plan, config_edits = _plan_for_project(call, client)
    server_edit = plan.server_edit()
    edits = [*config_edits, server_edit, *plan.hook_edits()]
    folder = plan.project or _top_of(Path.cwd())
    choice = _provider(client, may_ask=not call.args.dry_run)
    if call.args.dry_run:
        say(*_dry_run_lines(edits, folder, choice))
        return

    personal = _switch_on(client, folder, choice)
    if isinstance(plan.launcher, SharedLauncher):
        plan.launcher.save_local_paths()
    for edit in edits:
        edit.write()
    warnings = [choice.warning, *cautions(client, plan.launcher, server_edit)]

    warnings += _index_without_model(personal)
    say(_where(client, folder), *_model_lines(client, personal))
    say("On: recall at each prompt and edit, the memory's tools with proposals, and capture of the conversations here.")
    if plan.project:
        team = config_for(call.args.config, plan.project)
        to_commit = [edit.path for edit in edits]
        if team.has_folder:
            install_merge_driver(team.folder)
            warnings += _index_without_model(team)
            say(_docs_line(team))
            to_commit.append(team.folder)
        say(_commit_line(to_commit))
    say(f"Private: what is learned stays in {personal.base} until you run 'memhelper share SLUG'.")
    say(*warning_lines(filter(None, warnings)), client.next_step)


def is_learning(folder: Path) -> bool:
    personal = load_personal()
    return personal is not None and learns_in(personal, folder)


def stop_learning(folder: Path, dry_run: bool) -> bool:
    """Stop capturing the conversations in the repository round a folder. Tells whether they were captured."""
    if not is_learning(folder):
        return False
    root = repository_at(folder).root
    if dry_run:
        say(f"Conversations in {root} would no longer be captured.")
    else:
        unregister(folder)
        say(f"Conversations in {root} are no longer captured. What was learned stays in your personal store.")
    return True


def _plan_for_user(call: Invocation, client: Client) -> Plan:
    config = config_for_user(call, client)
    launcher = LocalLauncher(config.file if config else None)
    return Plan(client, None, launcher, config, call.scope, allow_propose=True, hooks=True, learns=True)


def _plan_for_project(call: Invocation, client: Client) -> tuple[Plan, list[Edit]]:
    """Plan the client's settings, and the edit that writes or completes the team's config."""
    here = Path.cwd()
    top = _top_of(here)
    config = None
    config_file = _named_new_config(call, top)
    if config_file is None:
        config = existing_config(call)
    if config:
        config_file = Path(config.file)
    if config_file is None:
        if top is None:
            raise UsageError("This folder is in no git repository. Run 'git init' or 'memhelper init' here first.")
        config_file = top / DEFAULT_NAMES[0]
    project = top or here
    if top and here.is_relative_to(config_file.parent) and _top_of(config_file.parent) == top:
        project = config_file.parent  # in a large repository, it may be one project among many
    project = folder_with_settings(client, here) or project

    launcher = launcher_for(project, str(config_file))
    plan = Plan(client, project, launcher, config, call.scope, allow_propose=True, hooks=True, learns=True)
    if config is None:
        return plan, [new_config(config_file)]
    # Once a team learns, its config is as the team wants it, and one more member changes nothing.
    if config_file.parent == project and not plan.is_learning_already():
        return plan, [completed_config(config)]
    return plan, []


def _named_new_config(call: Invocation, top: Path | None) -> Path | None:
    """The config that the user has named in this checkout, if it is yet to be written."""
    if top is None or not is_named(call):
        return None
    file = find_config(call.args.config)
    if file.exists() or _top_of(file.parent) != top:
        return None
    return file


def _top_of(folder: Path) -> Path | None:
    checkout = checkout_of(str(folder))
    if checkout is None:
        return None
    top = Path(checkout.top)
    if top == Path.home() and folder != top:  # a repository of dotfiles, which this folder is hardly part of
        return None
    return top


def _provider(client: Client, may_ask: bool) -> ProviderChoice:
    """Choose a model, unless the personal config has one."""
    personal = load_personal()
    if personal and personal.ai:
        return ProviderChoice({})
    return choose_provider(client, may_ask=may_ask)


def _switch_on(client: Client, folder: Path | None, choice: ProviderChoice) -> Config:
    """Put the model, the client's conversations and the repository into the personal config."""

    def add(settings: Settings) -> Settings:
        inputs = listed(settings, "input_files")
        paths = [each.get("path") if isinstance(each, dict) else each for each in inputs]
        added = [each for each in capture_inputs(client.name) if each["path"] not in paths]
        changes: Settings = {}
        if choice.ai:
            changes["ai"] = choice.ai
        if added:
            changes["input_files"] = [*inputs, *added]
        return changes

    if folder:
        register(folder)
    return edit_personal(add)


def _index_without_model(config: Config) -> list[str]:
    """Index a store's memories and passages, and return the problems. Setup itself sends nothing to a model."""
    if config.ai:
        config = replace(config, ai=replace(config.ai, daily_calls=0))
    report = sync_with_progress(Console(config), Sync(skip_code=True))
    return [problem for problem in report["problems"] if "ai.daily_calls" not in problem]


def _docs_line(team: Config) -> str:
    passages = Console(team).status()["passages"]
    if passages:
        return f"Docs: {counted(passages, 'passage')} can be searched."
    return f"Docs: none are searched as passages. 'input_files' and 'passages' in {Path(team.file).name} decide that."


def _where(client: Client, folder: Path | None) -> str:
    if folder is None:
        return f"{client.title} is connected, but learns only in the repositories in which you run this command."
    return f"{client.title} now learns in {repository_at(folder).root}, from your earlier conversations there too."


def _model_lines(client: Client, personal: Config) -> Iterator[str]:
    ai = personal.ai
    if ai is None:
        yield "Model: none, so conversations are only searched in their own words, as passages."
        return
    yield f"Model: {describe(ai)}."
    try:
        destination(personal, ai)
    except MemhelperError as error:
        yield f"  It cannot be used now. {error} To have another chosen, remove 'ai' from {personal.file}."
        return
    if ai.api_key and ai.api_key.startswith("${"):
        yield f"  Whenever {client.title} starts without that key, conversations wait for it as passages."


def _commit_line(paths: list[Path]) -> str:
    names = uncommitted(Path.cwd(), paths)
    if not names:
        return "Commit: nothing."
    return f"Commit: {shlex.join(names)}"


def _dry_run_lines(edits: list[Edit], folder: Path | None, choice: ProviderChoice) -> Iterator[str]:
    for edit in edits:
        yield from edit.diff()
    if folder:
        yield f"{personal_config_file()} would list {repository_at(folder).root}, so its conversations are captured."
    if choice.ai:
        yield f"Model: {describe(msgspec.convert(choice.ai, Ai))}."
    yield from warning_lines(filter(None, [choice.warning]))
    yield "Nothing was changed."
