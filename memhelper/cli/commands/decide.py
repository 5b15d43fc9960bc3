"""The commands for what a person decides: review, ratings, trust, conflicts and purging."""

import sys
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from memhelper.cli.invocation import Handler, Invocation, add_json, add_scope_and_json, add_slug, receipt_lines, say
from memhelper.cli.lines import basis_lines, fact_lines
from memhelper.cli.progress import sync_with_progress
from memhelper.errors import NotFoundError, UsageError
from memhelper.model.entry import united
from memhelper.model.operations import Sync
from memhelper.recall.listing import ReviewQueue
from memhelper.recall.show import Shown, ShownEntry
from memhelper.store.inbox import Receipt
from memhelper.text import counted, printable

Choices = dict[str, dict[str, Any]]  # each answer, whose first character is its key, with its operation

_DONE = {"approve": "Approved", "reject": "Rejected", "promote": "Promoted", "demote": "Demoted"}


def review(call: Invocation) -> None:
    queue = call.memory.review_queue(call.scope)
    unshared = call.memory.unshared(call.scope)
    if not call.args.json:
        _mention_other_scopes(call)
    if call.args.json or not (any(queue.values()) or unshared):
        listed = {**queue, "unshared": unshared} if unshared else queue
        call.report(listed, lambda _: ["Nothing needs review."])
        return
    with suppress(EOFError):  # the person quit, or the input ended
        _walk_through(call, queue)
        for entry in call.memory.unshared(call.scope):  # the answers so far may have changed the list
            _offer_to_share(call, entry)


def _mention_other_scopes(call: Invocation) -> None:
    for scope, count in call.memory.candidate_counts().items():
        if scope != call.scope:
            where = f"--scope {scope}" if scope else "the global store"
            say(f"{counted(count, 'candidate')} in {where} as well.")


def _walk_through(call: Invocation, queue: ReviewQueue) -> None:
    choices: Choices
    for entry in queue["candidates"]:
        choices = {verdict: _trust_operation(entry["slug"], verdict) for verdict in ("approve", "promote", "reject")}
        _ask(call, "Candidate", [entry], choices)
    for pair in queue["conflicts"]:
        first, second = (side["slug"] for side in pair)
        choices = {
            f"1 keep {first}": {"op": "resolve", "slug": first, "other": second},
            f"2 keep {second}": {"op": "resolve", "slug": second, "other": first},
            "both": {"op": "resolve", "slug": first, "other": second, "both": True},
        }
        _ask(call, "Conflict", pair, choices)
    for entry in queue["stale"]:
        choices = {op: {"op": op, "slug": entry["slug"]} for op in ("confirm", "forget")}
        _ask(call, "Stale", [entry], choices)
    for entry in call.memory.review_queue(call.scope)["misleading"]:  # the answers so far may have settled some
        choices = {op: {"op": op, "slug": entry["slug"]} for op in ("confirm", "forget")}
        _ask(call, "Misleading", [entry], choices, warnings=entry["warnings"])


def _ask(
    call: Invocation, title: str, entries: list[ShownEntry], choices: Choices, warnings: Sequence[str] = ()
) -> None:
    """Show the entries as they are now, with any further warnings, and submit the operation that the person chooses."""
    try:
        current = [call.memory.show(entry["slug"], scope=call.scope) for entry in entries]
    except NotFoundError:  # an earlier answer has settled it
        return
    say(f"\n== {title}")
    for shown in current:
        shown["entry"]["warnings"] = united(shown["entry"]["warnings"], warnings)
        say(*fact_lines(shown["entry"], whole=True), *basis_lines(shown), *_effect_lines(call, shown))

    operation = _choose(choices)
    if operation is None:
        return
    # The answer is about the text that was shown, whatever an agent has written since.
    revisions = {shown["entry"]["slug"]: shown["entry"]["revision"] for shown in current}
    _say_outcome(call.submit([operation | {"revision": revisions[operation["slug"]]}]))


def _offer_to_share(call: Invocation, entry: ShownEntry) -> None:
    """Ask whether the team should have a personal entry. Its quote is not shown, as that stays behind."""
    say("\n== Personal", *fact_lines(entry, whole=True))
    operation = _choose(
        {"team: share it": {"op": "share"}, "mine: keep it": {"op": "keep"}, "forget": {"op": "forget"}}
    )
    if operation is None:
        return
    if operation["op"] == "keep":
        call.memory.keep_personal(entry["slug"])
    elif operation["op"] == "forget":
        _say_outcome(call.submit("forget", slug=entry["slug"], revision=entry["revision"]))
    else:
        try:
            receipt = call.memory.share(entry["slug"], call.scope, entry["revision"])
        except (UsageError, NotFoundError) as error:
            say(f"Not done. {error}")
        else:
            say(*receipt_lines("Shared" if receipt["status"] == "applied" else "Not shared", receipt))


def _say_outcome(receipt: Receipt) -> None:
    if receipt["status"] == "applied":
        say("Done.")
    else:
        say(f"Not done. {receipt['reason']}")


def _choose(choices: Choices) -> dict[str, Any] | None:
    """Ask until a known key is typed. Returns None for skip, and raises EOFError for quit."""
    by_key = {answer[0]: operation for answer, operation in choices.items()}
    say(", ".join(f"[{answer[0]}]{answer[1:]}" for answer in (*choices, "skip", "quit")))
    while True:
        key = input("> ").strip().lower()[:1]
        if key in by_key:
            return by_key[key]
        if key in ("s", ""):
            return None
        if key == "q":
            raise EOFError
        say("Type one of the keys in brackets.")


def _effect_lines(call: Invocation, shown: Shown) -> Iterator[str]:
    """List the entry's typed links, with the text of each entry that it puts out of sight."""
    for link in shown["neighbourhood"]["links"]:
        if link["source"] != shown["entry"]["slug"] or link["type"] == "link":
            continue
        yield f"  It {link['type']} {link['target']}"
        if link["type"] == "supersedes":
            old = call.memory.get(link["target"], call.scope)
            yield textwrap.indent(old.body, "    - ")


def rate_arguments(parser: ArgumentParser) -> None:
    add_slug(parser)
    verdict = parser.add_mutually_exclusive_group(required=True)
    verdict.add_argument("--helped", action="store_true", help="it then ranks a little higher")
    verdict.add_argument("--misled", action="store_true", help="it then comes up in review")
    parser.add_argument("--reason", help="how it misled")


def rate(call: Invocation) -> int:
    args = call.args
    return call.change("Rated", "rate", slug=args.slug, helped=args.helped, reason=args.reason)


def trust_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", nargs="+")
    add_scope_and_json(parser)


def trust(call: Invocation) -> int:
    """Run approve, reject, promote or demote. The command's name is the verdict."""
    verdict = call.args.command
    return call.change(_DONE[verdict], [_trust_operation(slug, verdict) for slug in call.args.slug])


def _trust_operation(slug: str, verdict: str) -> dict[str, Any]:
    return {"op": "trust", "slug": slug, "verdict": verdict}


def conflicts_arguments(parser: ArgumentParser) -> None:
    add_scope_and_json(parser)
    parser.add_argument("--scan", action="store_true", help="first look for more, with the model if there is one")


def conflicts(call: Invocation) -> None:
    scope = call.scope
    if call.args.scan:
        report = sync_with_progress(call.memory, Sync(find_conflicts=True))
        for problem in report["problems"]:
            print(f"! {printable(problem)}", file=sys.stderr)
    call.report(call.memory.conflicts(scope), _conflict_lines)


def _conflict_lines(pairs: list[list[ShownEntry]]) -> Iterator[str]:
    if not pairs:
        yield "No open conflicts."
        return
    for pair in pairs:
        for side in pair:
            yield from fact_lines(side)
        yield ""
    yield "Keep one side with 'memhelper resolve SLUG', or both with --both."


def resolve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", help="the side to keep; it supersedes the other")
    parser.add_argument("other", nargs="?", help="the other side, if it has several conflicts")
    add_scope_and_json(parser)
    parser.add_argument("--both", action="store_true", help="keep both: they do not conflict")


def resolve(call: Invocation) -> int:
    args = call.args
    return call.change("Resolved", "resolve", slug=args.slug, other=args.other, both=args.both)


def share_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug")
    parser.add_argument("--scope", help="the team's scope for it; default: that of the project that holds this folder")
    add_json(parser)


def share(call: Invocation) -> int:
    return call.conclude("Shared", call.memory.share(call.args.slug, call.scope))


def purge(call: Invocation) -> int:
    return call.change("Purged", "purge", slug=call.args.slug)


HANDLERS = {
    "review": Handler(add_scope_and_json, review),
    "rate": Handler(rate_arguments, rate),
    "approve": Handler(trust_arguments, trust),
    "reject": Handler(trust_arguments, trust),
    "promote": Handler(trust_arguments, trust),
    "demote": Handler(trust_arguments, trust),
    "conflicts": Handler(conflicts_arguments, conflicts),
    "resolve": Handler(resolve_arguments, resolve),
    "share": Handler(share_arguments, share),
    "purge": Handler(add_slug, purge),
}
