"""The commands for what a person decides: review, ratings, trust, conflicts and purging."""

import sys
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from memhelper.cli.invocation import Handler, Invocation, add_json, add_scope_and_json, add_slug, receipt_lines, say
from memhelper.cli.lines import basis_lines, fact_lines
from memhelper.cli.progress import sync_with_progress
from memhelper.errors import NotFoundError, UsageError
from memhelper.model.decision import Decision
from memhelper.model.entry import united
from memhelper.model.operations import Sync
from memhelper.recall.listing import ReviewQueue
from memhelper.recall.show import ShownEntry
from memhelper.text import counted, printable

if TYPE_CHECKING:
    from memhelper.recall.cards import Card, Sort

_TITLES = {
    "candidates": "Candidate",
    "conflicts": "Conflict",
    "stale": "Stale",
    "misleading": "Misleading",
    "unshared": "Personal",
}
_ANSWERS = {  # any other is the name of its action
    "keep": "{position} keep {slug}",
    "keep_both": "both",
    "demote": "demote {slug}",
    "reanchor": "new anchor",
    "share": "team: share it",
    "keep_personal": "mine: keep it",
}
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


def _mention_other_scopes(call: Invocation) -> None:
    for scope, count in call.memory.candidate_counts().items():
        if scope != call.scope:
            where = f"--scope {scope}" if scope else "the global store"
            say(f"{counted(count, 'candidate')} in {where} as well.")


def _walk_through(call: Invocation, queue: ReviewQueue) -> None:
    for entry in queue["candidates"]:
        _ask(call, "candidates", [entry])
    for pair in queue["conflicts"]:
        _ask(call, "conflicts", pair)
    for entry in queue["stale"]:
        _ask(call, "stale", [entry])
    # The answers so far may have changed these two lists.
    for entry in call.memory.review_queue(call.scope)["misleading"]:
        _ask(call, "misleading", [entry], warnings=entry["warnings"])
    for entry in call.memory.unshared(call.scope):
        _ask(call, "unshared", [entry])


def _ask(call: Invocation, sort: "Sort", entries: list[ShownEntry], warnings: Sequence[str] = ()) -> None:
    """Show the entries as they are now, with any further warnings, and apply what the person chooses."""
    try:
        card = call.memory.card(sort, [entry["slug"] for entry in entries], call.scope)
    except NotFoundError:  # an earlier answer has settled it
        return
    if not card.choices:
        return
    say(f"\n== {_TITLES[sort]}", *_card_lines(sort, card, warnings))
    decision = _choose(_answers(card))
    if decision is None:
        return
    if decision.action == "reanchor":
        decision = _with_new_anchors(card, decision)
    if decision:
        _apply(call, decision)
    if decision and decision.action == "demote":  # the conflict is still open
        _ask(call, sort, entries)


def _card_lines(sort: "Sort", card: "Card", warnings: Sequence[str]) -> Iterator[str]:
    for side in card.sides:
        entry = side.shown["entry"]
        yield from fact_lines(entry | {"warnings": united(entry["warnings"], warnings)}, whole=True)
        if sort == "unshared":  # its quote is not shown, as that stays behind
            continue
        if side.origin:
            yield f"  {side.origin}"
        yield from basis_lines(side.shown)
        for link_type, targets in side.entry.typed_links.items():
            yield f"  It {link_type} {', '.join(targets)}"
    for old in card.replaced:
        yield textwrap.indent(old.entry.body, "    - ")
    refusals = united(choice.refusal for choice in card.choices if choice.refusal)
    for note in (*card.effects, *refusals):
        yield f"  ! {note}"


def _answers(card: "Card") -> dict[str, Decision]:
    """Word each decision that would be accepted. The first character of an answer is its key."""
    answers = {}
    for position, (decision, refusal) in enumerate(card.choices, start=1):
        if refusal or decision.action == "edit":
            continue
        wording = _ANSWERS.get(decision.action, decision.action)
        answers[wording.format(position=position, slug=decision.slug)] = decision
    return answers


def _choose(answers: dict[str, Decision]) -> Decision | None:
    """Ask until a known key is typed. Returns None for skip, and raises EOFError for quit."""
    by_key = {answer[0]: decision for answer, decision in answers.items()}
    say(", ".join(f"[{answer[0]}]{answer[1:]}" for answer in (*answers, "skip", "quit")))
    while True:
        key = input("> ").strip().lower()[:1]
        if key in by_key:
            return by_key[key]
        if key in ("s", ""):
            return None
        if key == "q":
            raise EOFError
        say("Type one of the keys in brackets.")


def _with_new_anchors(card: "Card", decision: Decision) -> Decision | None:
    """Ask for the code that the entry is about now. Returns None if the person names none."""
    suggestions = [spec for change in card.sides[0].code for spec in change["suggestions"]]
    if suggestions:
        say(f"Its file still has: {', '.join(suggestions)}")
    say("Name all its code as PATH[::SYMBOL], from the project's root, with commas between.")
    files = tuple(filter(None, (spec.strip() for spec in input("> ").split(","))))
    if not files:
        return None
    return replace(decision, files=files)


def _apply(call: Invocation, decision: Decision) -> None:
    try:
        receipt = call.memory.decide(decision, call.scope).receipt
    except (UsageError, NotFoundError) as error:
        say(f"Not done. {error}")
        return
    if receipt is None:
        return
    if receipt["status"] == "queued":
        say(f"Waiting. {receipt['reason']}")
    elif receipt["status"] != "applied":
        say(f"Not done. {receipt['reason']}")
    elif decision.action == "share":
        say(*receipt_lines("Shared", receipt))
    else:
        say("Done.")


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
