"""The commands that start a store and keep it going: init, sync and status."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from memhelper.cli.invocation import Handler, Invocation, add_json, say
from memhelper.cli.lines import as_personal, first_few, tick_lines, warning_lines
from memhelper.cli.progress import sync_with_progress
from memhelper.config import DEFAULT_NAMES, Ai
from memhelper.disk.checkouts import checkout_of
from memhelper.disk.git import GitError
from memhelper.disk.merge_driver import install_merge_driver
from memhelper.errors import UsageError
from memhelper.guard.disarmed import off_warning
from memhelper.llm.choice import choose_model
from memhelper.llm.providers import provider_from_environment
from memhelper.model.operations import Sync
from memhelper.model.stage import Stage
from memhelper.store.format.render import block
from memhelper.text import counted, printable

DAILY_BUDGET = {"daily_calls": 200, "daily_tokens": 2_000_000}
_NOT_SENT = "Nothing was sent. 'memhelper sync' or a worker will send it, unless you remove 'ai:' from the config."


def init_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--from", dest="folders", action="append", default=[], metavar="DIR", help="a folder to read")
    parser.add_argument("--extractive", action="store_true", help="copy each section into an entry, and use no model")


def init(call: Invocation) -> None:
    args = call.args
    file = Path(args.config or os.environ.get("MEMHELPER_CONFIG") or DEFAULT_NAMES[0]).expanduser().absolute()
    if file.exists():
        raise UsageError(f"{file} exists already. Edit it and run 'memhelper sync', or name another with --config.")
    inputs = [_portable_input(folder, file) for folder in args.folders]

    ai: dict[str, Any] = {}
    choice = None
    hosted = None
    if args.extractive:
        ai = {"provider": "extractive"}
    else:
        hosted = provider_from_environment()
    if hosted:
        choice = choose_model(msgspec.convert(hosted, Ai))
        ai = {**hosted, "model": choice.model, **DAILY_BUDGET}
    _write_config(file, ai, inputs)
    args.config = file
    with suppress(GitError):  # doctor tells of a driver that is missing
        install_merge_driver(call.config.folder)
    if not args.json:
        say(f"Wrote {file}.", _provider_note(ai))
    for folder in inputs:
        if checkout_of(str(file.parent)) and (folder.startswith("~") or os.path.isabs(folder)):
            _tell(call, f"! {folder} is outside this repository, so a clone will not have it.")
    if choice and choice.warning:
        _tell(call, f"! {choice.warning}")

    report = None
    if choice is None or (not choice.is_gone and _may_send(call, ai["provider"])):
        report = sync_with_progress(call.memory, Sync())
    call.report({"config": str(file), "provider": ai.get("provider"), "report": report}, _init_lines)


def _portable_input(folder: str, config_file: Path) -> str:
    """Spell a folder's path so that it also works in a clone, or for the same user on another machine."""
    path = Path(os.path.abspath(os.path.expanduser(folder)))
    if not path.exists():
        raise UsageError(f"{path} does not exist. Name a folder with notes, or run plain 'memhelper init'.")
    if path.is_relative_to(config_file.parent / "memory"):
        raise UsageError(f"{path} is where memories go, and is indexed anyway. Leave out --from.")
    if path.is_relative_to(config_file.parent):
        return path.relative_to(config_file.parent).as_posix()
    real_path = os.path.realpath(path)
    real_base = os.path.realpath(config_file.parent)
    checkout = checkout_of(real_base)
    if checkout and Path(real_path).is_relative_to(checkout.top):
        return Path(os.path.relpath(real_path, real_base)).as_posix()
    if path.is_relative_to(Path.home()):
        return f"~/{path.relative_to(Path.home()).as_posix()}"
    return str(path)


def _write_config(file: Path, ai: dict[str, Any], inputs: list[str]) -> None:
    settings: dict[str, Any] = {"output": "memory"}
    if ai:
        settings["ai"] = ai
    if ai.get("provider") != "extractive":  # whose copies are the sources' own words already
        settings["passages"] = True
    settings["input_files"] = inputs
    if (file.parent / ".git").exists():
        settings["projects"] = [{"path": "."}]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"# Relative paths start at this file.\n{block(settings)}\n", encoding="utf-8")


def _provider_note(ai: dict[str, Any]) -> str:
    if not ai:
        return "No API key was found, so your sources are searched in their own words. Add 'ai:' to distill them too."
    if ai["provider"] == "extractive":
        return "Provider: extractive. It needs no key and is no LLM: it keeps your sources' sections word for word."
    return f"Provider: {ai['provider']} ({ai['model']}), from {ai['api_key']}; {ai['daily_calls']} calls a day."


def _tell(call: Invocation, line: str) -> None:
    """Print a line for people, apart from the JSON if that was asked for."""
    stream = sys.stderr if call.args.json else sys.stdout
    print(printable(line), file=stream, flush=True)


def _may_send(call: Invocation, provider: str) -> bool:
    """Show what the first tick would cost, and ask if there is a person to answer."""
    cost = call.memory.estimate(warns_without_index=False)
    if not cost["calls"]:
        return True
    for line in _estimate_lines(cost):
        _tell(call, line)
    if not (sys.stdin and sys.stdin.isatty()):
        return True
    print(f"Send them to {provider} now? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _init_lines(result: dict[str, Any]) -> Iterator[str]:
    if result["report"]:
        yield from tick_lines(result["report"])
    else:
        yield _NOT_SENT
    yield "Next: memhelper grab 'a question', or memhelper setup claude|codex|opencode|cursor|vscode."
    importable = [name for name in ("CLAUDE.md", "AGENTS.md") if os.path.isfile(name)]
    if importable:
        yield f"To bring in {' and '.join(importable)}, which needs no model: memhelper import ."


def sync_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--dry-run", action="store_true", help="estimate the calls and tokens, and change nothing")
    parser.add_argument("--retry", action="store_true", help="try parked and postponed sources again now")


def sync(call: Invocation) -> None:
    if call.args.dry_run:
        call.report(call.memory.estimate(), _estimate_lines)
    else:
        call.report(sync_with_progress(call.memory, Sync(retry=call.args.retry)), tick_lines)


def _estimate_lines(cost: Mapping[str, Any]) -> Iterator[str]:
    yield f"{counted(cost['sources'], 'source')} new or changed."
    work = "Distilling"
    if cost["memories"]:
        yield f"The model would be asked about {counted(cost['memories'], 'changed memory', 'changed memories')}."
        work = "With distilling, that"
    yield f"{work} takes about {counted(cost['calls'], 'call')} and sends {cost['tokens']:,} tokens."
    if cost["calls"]:
        yield "Replies, compaction and the entries that this adds to later calls come on top."
    yield from warning_lines(cost["problems"])
    if "personal" in cost:
        yield from as_personal(_estimate_lines(cost["personal"]))


def show_status(call: Invocation) -> None:
    call.report(call.memory.status(), _status_lines)


def _status_lines(status: dict[str, Any]) -> Iterator[str]:
    yield from _store_lines(status)
    if "personal" in status:
        yield from _personal_lines(status["personal"], is_only_store=status["personal"]["config"] == status["config"])


def _personal_lines(status: dict[str, Any], is_only_store: bool) -> Iterator[str]:
    sizes = {each["scope"]: each["entries"] for each in status["scopes"]}
    here = counted(sizes.get(status["scope"], 0), "entry", "entries")
    learning = "you learn here" if status["learning"] else "you do not learn here"
    yield ""
    yield f"Personal  {here} in this repository ({status['scope']}), {sizes.get(None, 0):,} in all projects; {learning}"
    if not is_only_store:
        yield from _store_lines(status)


def _store_lines(status: dict[str, Any]) -> Iterator[str]:
    if status["folder"]:
        yield f"Folder    {status['folder']}"
    if status["database"]:
        yield f"Database  {status['database']}"
    yield f"Entries   {_entry_counts(status)}"
    if status["passages"]:
        yield f"Passages  {status['passages']:,}, of the sources' own words"
    yield f"Worker    {_worker_state(status)}; last tick: {status['last_tick'] or 'never'}"
    if status["progress"]:
        yield f"Progress  {Stage(**status['progress'])}"
    yield f"Waiting   {counted(status['pending'], 'part')} of sources, {counted(status['inbox'], 'request')}"
    if status["unmended"]:
        memories = counted(status["unmended"], "changed memory", "changed memories")
        yield f"Mending   {memories} to ask the model about, once the change is committed"
    yield f"Provider  {status['provider'] or 'none'}"
    if status["provider"] not in (None, "extractive"):
        yield f"Calls     {_usage(status, 'calls')}"
        yield f"Tokens    {_usage(status, 'tokens')}"
    for each in status["inputs"]:
        yield f"Input     {each['name']}: {_input_state(each)}"
        for note in each.get("notes", ()):  # an older worker left none
            yield f"          {note}"
    for each in status["parked"]:
        yield f"Parked    {each['source']}: {each['error']}"

    if status["candidates"]:
        yield f"! {counted(status['candidates'], 'candidate')} for 'memhelper review'."
    if status["files_with_warnings"]:
        yield f"! {counted(status['files_with_warnings'], 'file')} with warnings; 'memhelper lint' lists them."
    yield from warning_lines(map(off_warning, status["rules_off"]))
    withheld = [f"{each['path']} is withheld: {each['reason']}." for each in status["withheld"]]
    yield from warning_lines(dict.fromkeys([*withheld, *status["problems"]]))


def _entry_counts(status: dict[str, Any]) -> str:
    by_scope = [f"{each['scope'] or 'global'} {each['entries']:,}" for each in status["scopes"]]
    if not by_scope:
        return f"{status['entries']:,}"
    return f"{status['entries']:,} ({first_few(by_scope, 10)})"


def _worker_state(status: dict[str, Any]) -> str:
    worker = status["worker"]
    if worker["running"] is None:
        return "unknown"
    if worker["running"] and status["database"] and worker["host"]:
        return f"running on {worker['host']} (pid {worker['pid']})"
    if worker["running"]:
        return f"running (pid {worker['pid']})"
    return "not running"


def _usage(status: dict[str, Any], unit: str) -> str:
    today = f"{status['usage']['today'][unit]:,}"
    budget = status["budget"][unit]
    if budget is not None:
        today += f" of {budget:,}"
    return f"{today} today, {status['usage']['total'][unit]:,} in all"


def _input_state(details: dict[str, Any]) -> str:
    state = "away" if details["away"] else "read"
    skipped = [f"{count:,} {reason}" for reason, count in details["skipped"].items()]
    if skipped:
        state += f"; skipped {', '.join(skipped)}"
    return state


HANDLERS = {
    "init": Handler(init_arguments, init),
    "sync": Handler(sync_arguments, sync),
    "status": Handler(add_json, show_status),
}
