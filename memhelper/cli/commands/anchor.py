import os
from argparse import ArgumentParser
from contextlib import suppress

from memhelper.cli.invocation import Invocation, add_slug
from memhelper.cli.places import settle_files
from memhelper.code.anchors import spec_of
from memhelper.code.paths import AnchorError, place, split_spec
from memhelper.disk.projects import live_roots
from memhelper.model.entry import Anchor


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("file", nargs="+", metavar="PATH[::SYMBOL]")
    parser.add_argument("--remove", action="store_true", help="take these anchors off")


def run(call: Invocation) -> int:
    args = call.args
    settle_files(call, args.slug)
    fields = {"detach": [_as_stored(call, spec) for spec in args.file]} if args.remove else {"files": args.file}
    return call.change("Changed the anchors of", "attach", slug=args.slug, **fields)


def _as_stored(call: Invocation, spec: str) -> str:
    """The entry's own spelling of an anchor, whose file may be gone."""
    entry = call.read(lambda catalog: catalog.find(call.scope, call.args.slug))
    given, symbol = split_spec(spec)
    with suppress(AnchorError):
        stored = spec_of(Anchor(place(live_roots(call.config, call.scope), os.path.abspath(given))[1], symbol))
        if os.path.isabs(given) or (entry and stored in map(spec_of, entry.anchors)):
            return stored
    return spec
