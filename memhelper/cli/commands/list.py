from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from typing import get_args

from memhelper.api import view
from memhelper.cli.invocation import Invocation, add_scope_and_json
from memhelper.model.entry import Trust
from memhelper.recall.listing import entries
from memhelper.recall.show import ShownEntry
from memhelper.text import one_line


def add_arguments(parser: ArgumentParser) -> None:
    add_scope_and_json(parser)
    parser.add_argument("--kind")
    parser.add_argument("--status")
    parser.add_argument("--trust", choices=get_args(Trust), help="candidates are listed only when asked for")
    parser.add_argument("--tag", action="append", default=[])
    parser.add_argument("--stale", action="store_true", help="only entries whose code or source changed or is gone")
    parser.add_argument("--limit", type=int)


def run(call: Invocation) -> None:
    args = call.args
    asked_of, status = view(call.scope, args.kind, args.tag), args.status and args.status.lower().replace("-", "_")
    limit = None if args.limit is None else max(args.limit, 0)
    found = call.read(lambda catalog: list(islice(entries(catalog, asked_of, status, args.trust, args.stale), limit)))
    call.report(found, _lines)


def _lines(found: list[ShownEntry]) -> Iterator[str]:
    width = min(max((len(entry["slug"]) for entry in found), default=0), 40)
    for entry in found:
        marks = [entry["kind"], entry["status"], entry["trust"], entry["freshness"], "pinned" * entry["pinned"]]
        marks += [warning.split()[0].lower() for warning in entry["warnings"] if warning.startswith(("Sup", "Conf"))]
        noted = ", ".join(mark for mark in marks if mark and mark not in ("normal", "fresh"))
        title = one_line(entry["description"] or entry["body"], 70)
        yield f"{entry['updated'][:10]}  {one_line(entry['slug']):<{width}}  {title}{f'  [{noted}]' * bool(noted)}"
    if not found:
        yield "No entries."
