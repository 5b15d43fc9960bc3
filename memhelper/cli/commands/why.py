from argparse import ArgumentParser
from collections.abc import Iterator

from memhelper.cli.invocation import Invocation, add_slug
from memhelper.cli.lines import basis_lines, fact_lines, history_lines
from memhelper.errors import NotFoundError
from memhelper.recall.show import Shown, history, show


def add_arguments(parser: ArgumentParser) -> None:
    add_slug(parser)


def run(call: Invocation) -> None:
    slug, scope = call.args.slug, call.scope
    try:
        call.report(call.read(lambda catalog: show(catalog, slug, scope, 0)), _lines)
    except NotFoundError:
        if not (events := call.read(lambda catalog: history(catalog, scope, slug))):
            raise
        archived = {"entry": None, "evidence": [], "anchors": [], "history": events}
        call.report(archived, lambda _: [f"{slug} is in the archive.", *history_lines(events)])


def _lines(shown: Shown) -> Iterator[str]:
    yield from fact_lines(shown["entry"])
    yield ""
    yield from list(basis_lines(shown)) or ["  It has no evidence or anchors: a person or an agent wrote it."]
    yield "\nHistory"
    yield from list(history_lines(shown["history"])) or ["  No earlier versions."]
