"""The commands that move memories in and out: import and export."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from memhelper.cli.invocation import Handler, Invocation, add_json, add_scope_and_json
from memhelper.cli.lines import first_few
from memhelper.errors import UsageError
from memhelper.exchange.export import Export
from memhelper.exchange.exported import is_export
from memhelper.exchange.importing import import_path
from memhelper.store.atomic import write_file
from memhelper.text import counted, did_you_mean, printable

_MAX_LISTED = 12
_OUTCOMES = {
    "added": "Added",
    "updated": "Updated",
    "renamed": "Added beside a different entry of the same name",
    "archived": "Archived, as the original no longer has them",
    "kept": "Kept as they were edited here",
    "left_out": "Left out, as they were removed here",
}


def import_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", help="a project or memory folder, an instruction or rule file, a graph or an export")
    parser.add_argument("--scope", help="default: an export's own scope, else the global store, which '' also names")
    parser.add_argument("--dry-run", action="store_true", help="say what would happen, and write nothing")
    add_json(parser)


def import_memories(call: Invocation) -> int:
    args = call.args
    scope = call.scope if args.scope else None
    keeps_own_scope = args.scope is None
    path = Path(args.path).expanduser().absolute()
    report = import_path(call.config, path, scope, keeps_own_scope, args.dry_run)
    call.report(report, _import_lines)
    if call.config.review == "all" and (report["added"] or report["updated"]) and not args.json:
        print("They are candidates, hidden until you approve them with 'memhelper review'.")
    return int(bool(report["problems"]))


def _import_lines(report: Mapping[str, Any]) -> Iterator[str]:
    where = f"scope '{report['scope']}'" if report["scope"] else "the global store"
    if report["dry_run"]:
        yield f"Dry run for {where}: nothing is written."
    else:
        yield f"Import into {where}."
    for outcome, words in _OUTCOMES.items():
        slugs = report[outcome]
        if slugs:
            yield f"{words} ({len(slugs)}): {first_few(slugs, _MAX_LISTED)}"
    if report["unchanged"]:
        yield f"Already there: {counted(len(report['unchanged']), 'entry', 'entries')}."
    if report["history"]:
        yield f"History: {counted(report['history'], 'event')}."
    if report["ignored"]:
        files = first_few(report["ignored"], _MAX_LISTED)
        yield f"Skipped, as git ignores them ({len(report['ignored'])}): {files}. Name a file to import it anyway."
    if report["redacted"]:
        yield f"Redacted: {', '.join(report['redacted'])}."
    for problem in report["problems"]:
        yield f"Problem: {problem}"


def export_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", help="default: standard output")
    add_scope_and_json(parser)


def export(call: Invocation) -> int:
    result = call.memory.export(call.scope)
    if call.scope and not (result.entries or result.events or result.problems):
        scopes = sorted(filter(None, call.memory.scope_sizes()))
        hint = ""
        if scopes:
            hint = did_you_mean(call.scope, scopes)
        raise UsageError(f"Scope '{call.scope}' is empty. {hint}".strip())

    if call.args.file == "-":
        sys.stdout.write("".join(result.lines))
    else:
        file = Path(call.args.file).expanduser()
        _write_export(file, result)
        summary = {"file": str(file), "entries": result.entries, "history": result.events, "problems": result.problems}
        counts = f"{counted(result.entries, 'entry', 'entries')} and {counted(result.events, 'event')} of history"
        call.report(summary, lambda _: [f"Wrote {counts} to {file}."])
    for problem in result.problems:
        print(f"memhelper: {printable(problem)}", file=sys.stderr)
    return int(bool(result.problems))


def _write_export(file: Path, result: Export) -> None:
    text = "".join(result.lines)
    if file.exists() and not file.is_file():  # a pipe or a device must not be replaced
        file.write_text(text)
    elif file.exists() and file.stat().st_size and not is_export(file):
        raise UsageError(f"{file} exists and is no memhelper export, so it is left alone. Name a new file.")
    else:
        write_file(file.resolve(), text.encode(), result.mode_limit)


HANDLERS = {
    "import": Handler(import_arguments, import_memories),
    "export": Handler(export_arguments, export),
}
