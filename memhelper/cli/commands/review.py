import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from memhelper.cli.invocation import Invocation, add_scope_and_json, say
from memhelper.cli.lines import basis_lines, fact_lines
from memhelper.errors import NotFoundError
from memhelper.recall.listing import review_queue
from memhelper.recall.show import Shown, ShownEntry, find, show
from memhelper.text import counted

Choices = dict[str, dict[str, Any]]  # each answer, whose first character is its key, with its operation


def add_arguments(parser: ArgumentParser) -> None:
    add_scope_and_json(parser)


def run(call: Invocation) -> None:
    queue = call.read(lambda catalog: review_queue(catalog, call.scope))
    if not call.args.json:
        waiting = call.read(lambda catalog: catalog.candidate_counts())
        for scope, count in waiting.items():
            if scope != call.scope:
                say(f"{counted(count, 'candidate')} in {f'--scope {scope}' if scope else 'the global store'} as well.")
    if call.args.json or not any(queue.values()):
        return call.report(queue, lambda _: ["Nothing needs review."])
    with suppress(EOFError):
        for entry in queue["candidates"]:
            trust = {"op": "trust", "slug": entry["slug"]}
            verdicts = ("approve", "promote", "reject")
            _ask(call, "Candidate", [entry], {verdict: trust | {"verdict": verdict} for verdict in verdicts})
        for pair in queue["conflicts"]:
            first, second = (side["slug"] for side in pair)
            choices: Choices = {
                f"1 keep {first}": {"op": "resolve", "slug": first, "other": second},
                f"2 keep {second}": {"op": "resolve", "slug": second, "other": first},
                "both": {"op": "resolve", "slug": first, "other": second, "both": True},
            }
            _ask(call, "Conflict", pair, choices)
        for entry in queue["stale"]:
            _ask(call, "Stale", [entry], {op: {"op": op, "slug": entry["slug"]} for op in ("confirm", "forget")})
    return None


def _ask(call: Invocation, title: str, entries: list[ShownEntry], choices: Choices) -> None:
    try:
        shown = call.read(lambda catalog: [show(catalog, entry["slug"], call.scope, 1) for entry in entries])
    except NotFoundError:  # an earlier answer has settled it
        return
    say(f"\n== {title}")
    for each in shown:
        say(*fact_lines(each["entry"], whole=True), *basis_lines(each), *_effect_lines(call, each))
    by_key = {answer[0]: operation for answer, operation in choices.items()}
    say(", ".join(f"[{answer[0]}]{answer[1:]}" for answer in (*choices, "skip", "quit")))
    while (key := input("> ").strip().lower()[:1] or "s") not in (*by_key, "s", "q"):
        say("Type one of the keys in brackets.")
    if key == "q":
        raise EOFError
    if key in by_key:
        # The answer is about the text that was shown, whatever an agent has written since.
        revision = next(each["entry"]["revision"] for each in shown if each["entry"]["slug"] == by_key[key]["slug"])
        receipt = call.submit([by_key[key] | {"revision": revision}])
        say("Done." if receipt["status"] == "applied" else f"Not done. {receipt['reason']}")


def _effect_lines(call: Invocation, shown: Shown) -> Iterator[str]:
    """The entry's typed links, with the text of each entry that it puts out of sight."""
    for link in shown["neighbourhood"]["links"]:
        if link["source"] == shown["entry"]["slug"] and link["type"] != "link":
            yield f"  It {link['type']} {link['target']}"
            if link["type"] == "supersedes":
                old = call.read(partial(find, slug=link["target"], scope=call.scope))
                yield textwrap.indent(old.body, "    - ")
