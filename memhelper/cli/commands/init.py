import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from memhelper.cli.commands.sync import estimate_lines
from memhelper.cli.invocation import Invocation, add_json, say
from memhelper.cli.lines import tick_lines
from memhelper.cli.tick import tick
from memhelper.client.estimate import estimate
from memhelper.config import DEFAULT_NAMES, Ai
from memhelper.errors import UsageError
from memhelper.index.backend import open_reader
from memhelper.llm.choice import choose_model
from memhelper.llm.providers import provider_from_environment
from memhelper.model.operations import Sync
from memhelper.store.format.render import block
from memhelper.text import printable

DAILY_BUDGET = {"daily_calls": 200, "daily_tokens": 2_000_000}
_NOT_SENT = "Nothing was sent. 'memhelper sync' or a worker will send it, unless you set ai.provider to extractive."


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--from", dest="folders", action="append", default=[], metavar="DIR", help="a folder to read")
    parser.add_argument("--extractive", action="store_true", help="use no model, even if the environment has a key")


def run(call: Invocation) -> None:
    args = call.args
    file = Path(args.config or os.environ.get("MEMHELPER_CONFIG") or DEFAULT_NAMES[0]).expanduser().absolute()
    if file.exists():
        raise UsageError(f"{file} exists already. Edit it and run 'memhelper sync', or name another with --config.")
    inputs = [_input(folder, file) for folder in args.folders]
    ai: dict[str, Any] = {"provider": "extractive"}
    hosted = None if args.extractive else provider_from_environment()
    choice = None
    if hosted:
        choice = choose_model(msgspec.convert(hosted, Ai))
        ai = {**hosted, "model": choice.model, **DAILY_BUDGET}
    _write_config(file, ai, inputs)
    args.config = file
    if not args.json:
        say(f"Wrote {file}.", _provider_note(ai))
    if choice and choice.warning:
        _tell(call, f"! {choice.warning}")

    report = None
    if choice is None or (not choice.is_gone and _may_send(call, ai["provider"])):
        report = tick(call, Sync())
    result = {"config": str(file), "provider": ai["provider"], "report": report}
    call.report(result, lambda _: [*(tick_lines(report) if report else [_NOT_SENT]), *_next_steps()])


def _write_config(file: Path, ai: dict[str, Any], inputs: list[str]) -> None:
    settings: dict[str, Any] = {"output": "memory", "ai": ai, "input_files": inputs}
    if (file.parent / ".git").exists():
        settings["projects"] = [{"path": "."}]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"# Relative paths start at this file.\n{block(settings)}\n", encoding="utf-8")


def _tell(call: Invocation, line: str) -> None:
    """Print a line for people, apart from the JSON if that was asked for."""
    print(printable(line), file=sys.stderr if call.args.json else sys.stdout, flush=True)


def _may_send(call: Invocation, provider: str) -> bool:
    """Show what the first tick would cost, and ask if there is a person to answer."""
    cost = estimate(call.config, open_reader(call.config, warns=False))
    if not cost["calls"]:
        return True
    for line in estimate_lines(cost):
        _tell(call, line)
    if not (sys.stdin and sys.stdin.isatty()):
        return True
    print(f"Send them to {provider} now? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _next_steps() -> Iterator[str]:
    yield "Next: memhelper grab 'a question', or memhelper setup claude|codex|cursor|vscode."
    if found := [name for name in ("CLAUDE.md", "AGENTS.md") if os.path.isfile(name)]:
        yield f"To bring in {' and '.join(found)}, which needs no model: memhelper import ."


def _input(folder: str, config_file: Path) -> str:
    """A path that also works in a clone, or for the same user on another machine."""
    path = Path(os.path.abspath(os.path.expanduser(folder)))
    if not path.exists():
        raise UsageError(f"{path} does not exist. Name a folder with notes, or run plain 'memhelper init'.")
    if path.is_relative_to(config_file.parent / "memory"):
        raise UsageError(f"{path} is where memories go, and is indexed anyway. Leave out --from.")
    if path.is_relative_to(config_file.parent):
        return path.relative_to(config_file.parent).as_posix()
    return f"~/{path.relative_to(Path.home()).as_posix()}" if path.is_relative_to(Path.home()) else str(path)


def _provider_note(ai: dict[str, Any]) -> str:
    if ai["provider"] == "extractive":
        return "Provider: extractive. It needs no key and is no LLM: it keeps your sources' sections word for word."
    return f"Provider: {ai['provider']} ({ai['model']}), from {ai['api_key']}; {ai['daily_calls']} calls a day."
