import sys
from argparse import ArgumentParser
from pathlib import Path

from memhelper.cli.invocation import Invocation, add_scope_and_json
from memhelper.errors import UsageError
from memhelper.exchange.export import export
from memhelper.exchange.exported import is_export
from memhelper.store.atomic import write_file
from memhelper.text import counted, did_you_mean, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", help="default: standard output")
    add_scope_and_json(parser)


def run(call: Invocation) -> int:
    result = call.reader.read_afresh(lambda catalog: export(catalog, call.scope))
    if call.scope and not (result.entries or result.events or result.problems):
        scopes = call.read(lambda catalog: sorted(filter(None, catalog.scope_sizes())))
        raise UsageError(f"Scope '{call.scope}' is empty. {did_you_mean(call.scope, scopes) if scopes else ''}".strip())
    text, file = "".join(result.lines), Path(call.args.file).expanduser()
    if call.args.file == "-":
        sys.stdout.write(text)
    else:
        if file.exists() and not file.is_file():  # a pipe or a device must not be replaced
            file.write_text(text)
        elif file.exists() and file.stat().st_size and not is_export(file):
            raise UsageError(f"{file} exists and is no memhelper export, so it is left alone. Name a new file.")
        else:
            write_file(file.resolve(), text.encode(), result.mode_limit)
        summary = {"file": str(file), "entries": result.entries, "history": result.events, "problems": result.problems}
        counts = f"{counted(result.entries, 'entry', 'entries')} and {counted(result.events, 'event')} of history"
        call.report(summary, lambda _: [f"Wrote {counts} to {file}."])
    for problem in result.problems:
        print(f"memhelper: {printable(problem)}", file=sys.stderr)
    return int(bool(result.problems))
