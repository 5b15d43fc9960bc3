"""The options for an entry's fields, which `remember` and `update` share."""

from argparse import ArgumentParser, Namespace
from typing import Any

from memhelper.cli.invocation import diff_in


def add_fields(parser: ArgumentParser) -> None:
    parser.add_argument("--description")
    parser.add_argument("--kind", help="fact, preference, decision, convention, gotcha, todo, plan, handoff, ...")
    parser.add_argument("--tag", action="append")
    parser.add_argument("--alias", action="append", help="other words for it, or a question that it answers")
    parser.add_argument("--valid-until", metavar="YYYY-MM-DD")
    parser.add_argument("--file", action="append", metavar="PATH[::SYMBOL]", help="anchor it to this code")
    parser.add_argument("--diff", metavar="FILE", help="anchor it to the code that this diff touches")
    parser.add_argument("--forbid", action="append", default=[], metavar="TEXT", help="a rule: no line may add this")
    parser.add_argument("--require", action="append", default=[], metavar="TEXT", help="a rule: this must stay in use")
    parser.add_argument("--path", action="append", default=[], metavar="GLOB", help="where the rules apply")


def fields_of(args: Namespace) -> dict[str, Any]:
    rules = [{kind: text, "paths": args.path} for kind in ("forbid", "require") for text in getattr(args, kind)]
    return {
        "description": args.description,
        "kind": args.kind,
        "tags": args.tag,
        "aliases": args.alias,
        "valid_until": args.valid_until,
        "files": args.file,
        "diff": args.diff and diff_in(args.diff),
        "rules": rules or None,
    }
