from argparse import ArgumentParser

from memhelper.cli.fields import add_fields, fields_of
from memhelper.cli.invocation import Invocation, add_slug, text_or_input
from memhelper.cli.places import settle_files
from memhelper.model.entry import revision_of
from memhelper.recall.show import find


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("content", nargs="*", help="the new text, or - for standard input")
    parser.add_argument("--revision", help="refuse if the entry is no longer at this revision")
    add_fields(parser)


def run(call: Invocation) -> int:
    args = call.args
    settle_files(call, args.slug)
    content = text_or_input(" ".join(args.content)) if args.content else None
    revision = args.revision or _revision_on_disk(call)
    return call.change("Updated", "update", slug=args.slug, revision=revision, content=content, **fields_of(args))


def _revision_on_disk(call: Invocation) -> str:
    entry = call.read(lambda catalog: find(catalog, call.args.slug, call.scope))
    return revision_of((call.config.folder / entry.path).read_bytes())
