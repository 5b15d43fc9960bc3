from argparse import ArgumentParser

from memhelper.cli.invocation import Invocation, add_slug


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser, leased=True)
    parser.add_argument("target")
    parser.add_argument("--type", help="supersedes, conflicts, implements, reviews, informs, ...; default: related")
    parser.add_argument("--remove", action="store_true")


def run(call: Invocation) -> int:
    args = call.args
    done = "Unlinked" if args.remove else "Linked"
    return call.change(done, "link", slug=args.slug, target=args.target, type=args.type, remove=args.remove)
