from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memhelper.cli.invocation import Invocation, add_json
from memhelper.exchange.importing import ImportReport, import_path
from memhelper.text import counted

_SHOWN = 12
_OUTCOMES = {
    "added": "Added",
    "updated": "Updated",
    "renamed": "Added beside a different entry of the same name",
    "archived": "Archived, as the original no longer has them",
    "kept": "Kept as they were edited here",
    "left_out": "Left out, as they were removed here",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", help="a project or memory folder, an instruction or rule file, a graph or an export")
    parser.add_argument("--scope", help="default: an export's own scope, else the global store, which '' also names")
    parser.add_argument("--dry-run", action="store_true", help="say what would happen, and write nothing")
    add_json(parser)


def run(call: Invocation) -> int:
    args = call.args
    scope = call.scope if args.scope else None
    report = import_path(call.config, Path(args.path).expanduser(), scope, args.scope is None, args.dry_run)
    call.report(report, _lines)
    if call.config.review == "all" and (report["added"] or report["updated"]) and not args.json:
        print("They are candidates, hidden until you approve them with 'memhelper review'.")
    return int(bool(report["problems"]))


def _some(names: list[str]) -> str:
    return ", ".join(names[:_SHOWN]) + ", …" * (len(names) > _SHOWN)


def _lines(report: ImportReport) -> Iterator[str]:
    where = f"scope '{report['scope']}'" if report["scope"] else "the global store"
    yield f"Dry run for {where}: nothing is written." if report["dry_run"] else f"Import into {where}."
    listed: dict[str, Any] = dict(report)
    for outcome, words in _OUTCOMES.items():
        if slugs := listed[outcome]:
            yield f"{words} ({len(slugs)}): {_some(slugs)}"
    if report["unchanged"]:
        yield f"Already there: {counted(len(report['unchanged']), 'entry', 'entries')}."
    if report["history"]:
        yield f"History: {counted(report['history'], 'event')}."
    if files := report["ignored"]:
        yield f"Skipped, as git ignores them ({len(files)}): {_some(files)}. Name a file to import it anyway."
    if report["redacted"]:
        yield f"Redacted: {', '.join(report['redacted'])}."
    yield from (f"Problem: {problem}" for problem in report["problems"])
