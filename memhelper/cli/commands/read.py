"""The commands that only read: grab, inject, show, why, list and state."""

from argparse import ArgumentParser
from collections.abc import Iterator
from typing import get_args

from memhelper.api import MAX_DEPTH
from memhelper.cli.invocation import Handler, Invocation, add_scope_and_json, add_slug, text_or_input
from memhelper.cli.lines import basis_lines, fact_lines, history_lines
from memhelper.errors import NotFoundError
from memhelper.model.entry import Trust
from memhelper.recall.facts import Fact, owner_label
from memhelper.recall.listing import StateHistory
from memhelper.recall.question import Preset
from memhelper.recall.show import Shown, ShownEntry, earlier_line
from memhelper.text import one_line

_TEXT_HELP = "any text, or - for standard input; none gives the newest entries"
_FILE_HELP = "add the entries anchored near this project file"
_GLOBAL_HELP = "search the global store as well as the scope"
_AS_OF_HELP = "what was true on this day or at this time"
_MAX_SLUG_COLUMN = 40


def grab_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", help=_TEXT_HELP)
    add_scope_and_json(parser)
    parser.add_argument("--limit", type=int, default=10)
    parser.add_argument("--file", action="append", default=[], help=_FILE_HELP)
    parser.add_argument("--kind")
    parser.add_argument("--tag", action="append", default=[])
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--history", action="store_true", help="include superseded entries and earlier texts")
    parser.add_argument("--as-of", metavar="YYYY-MM-DD", help=_AS_OF_HELP)
    parser.add_argument("--include-global", action="store_true", help=_GLOBAL_HELP)
    parser.add_argument("--preset", choices=get_args(Preset), default="knowledge")
    parser.add_argument("--explain", action="store_true", help="show each signal's share of the score")


def grab(call: Invocation) -> None:
    args = call.args
    search = call.memory.grab_explained if args.explain else call.memory.grab
    facts = search(
        text_or_input(args.query),
        args.limit,
        scope=call.scope,
        files=args.file,
        kind=args.kind,
        tags=args.tag,
        max_tokens=args.max_tokens,
        history=args.history,
        include_global=args.include_global,
        preset=args.preset,
        as_of=args.as_of,
    )
    if facts:
        call.report(facts, _grab_lines)
    else:
        call.report(facts, lambda _: [_why_nothing_matches(call)])


def _grab_lines(facts: list[Fact]) -> Iterator[str]:
    for fact in facts:
        labels = [f"score {fact['score']:.2f}"]
        if fact["via"]:
            labels.append(f"via {fact['via']}")
        if fact["via"] == "source":
            labels += fact["sources"]
        yield from fact_lines(fact, *labels)
        signals = fact.get("signals")
        if signals:
            yield "  score: " + ", ".join(f"{name} {share:.0%}" for name, share in signals.items())
        yield ""


def _why_nothing_matches(call: Invocation) -> str:
    filled = list(call.memory.scope_sizes() | call.memory.passage_counts())
    if call.scope in filled or not filled:
        return "Nothing matches."
    where = f"the scope {call.scope!r}" if call.scope else "the global store"
    others = ", ".join(scope or "(global)" for scope in filled[:10])
    return f"Nothing matches: {where} is empty. Try: {others}."


def inject_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("context", nargs="*", help=_TEXT_HELP)
    add_scope_and_json(parser)
    parser.add_argument("--file", action="append", default=[], help=_FILE_HELP)
    parser.add_argument("--include-global", action="store_true", help=_GLOBAL_HELP)
    parser.add_argument("--max-tokens", type=int, help="keep the block within about this many tokens")
    parser.add_argument("--as-of", metavar="YYYY-MM-DD", help=_AS_OF_HELP)
    parser.add_argument("--profile", action="store_true", help="start with what always matters about the person")


def inject(call: Invocation) -> None:
    args = call.args
    context = text_or_input(args.context)
    block = call.memory.inject(
        context,
        scope=call.scope,
        files=args.file,
        include_global=args.include_global,
        max_tokens=args.max_tokens,
        as_of=args.as_of,
        profile=args.profile,
    )
    if block or args.json:
        call.report(block, lambda block: [block])


def show_arguments(parser: ArgumentParser) -> None:
    add_slug(parser)
    parser.add_argument("--depth", type=int, default=1, choices=range(MAX_DEPTH + 1), help="links to follow")


def show(call: Invocation) -> None:
    shown = call.memory.show(call.args.slug, scope=call.scope, depth=call.args.depth)
    call.report(shown, _show_lines)


def _show_lines(shown: Shown) -> Iterator[str]:
    entry = shown["entry"]
    labels = [entry["status"]]
    if entry["pinned"]:
        labels.append("pinned")
    if entry["profile"]:
        labels.append("profile")
    if entry["valid_until"]:
        labels.append(f"valid until {entry['valid_until']}")
    yield from fact_lines(entry, *labels, whole=True)
    if entry["via"] == "source":
        yield f"\n  A passage of {entry['path']}"
    else:
        yield f"\n  File: {entry['path']}, revision {entry['revision']}"
    lease = shown["lease"]
    if lease:
        yield f"  Reserved by {lease['holder']} until {lease['until']}"
    yield from basis_lines(shown)
    if shown["versions"]:
        yield "\nEarlier texts"
    for text in shown["versions"]:
        yield f"  {earlier_line(text)}"

    neighbourhood = shown["neighbourhood"]
    if not neighbourhood["links"]:
        return
    yield "\nLinks"
    for link in neighbourhood["links"]:
        yield f"  {link['source']} --{link['type']}--> {link['target']}"
    if neighbourhood["truncated"]:
        yield "\nNeighbours (there are more)"
    else:
        yield "\nNeighbours"
    for neighbour in neighbourhood["entries"]:
        yield f"  {neighbour['slug']}: {neighbour['description']}"


def why(call: Invocation) -> None:
    slug = call.args.slug
    try:
        call.report(call.memory.show(slug, scope=call.scope, depth=0), _why_lines)
    except NotFoundError:
        history = call.memory.history(slug, call.scope)
        if not history:
            raise
        archived = {"entry": None, "evidence": [], "anchors": [], "history": history}
        call.report(archived, lambda _: [f"{slug} is in the archive.", *history_lines(history)])


def _why_lines(shown: Shown) -> Iterator[str]:
    yield from fact_lines(shown["entry"])
    yield ""
    if shown["entry"]["via"] == "source":
        yield f"  These are the words of {shown['entry']['path']}, and no entry."
        return
    yield from list(basis_lines(shown)) or ["  It has no evidence or anchors: a person or an agent wrote it."]
    yield "\nHistory"
    yield from list(history_lines(shown["history"])) or ["  No earlier versions."]


def list_arguments(parser: ArgumentParser) -> None:
    add_scope_and_json(parser)
    parser.add_argument("--kind")
    parser.add_argument("--status")
    parser.add_argument("--trust", choices=get_args(Trust), help="candidates are listed only when asked for")
    parser.add_argument("--tag", action="append", default=[])
    parser.add_argument("--stale", action="store_true", help="only entries whose code or source changed or is gone")
    parser.add_argument("--limit", type=int)


def list_entries(call: Invocation) -> None:
    args = call.args
    if args.status:
        args.status = args.status.lower().replace("-", "_")
    if args.limit is not None:
        args.limit = max(args.limit, 0)
    entries = call.memory.list_entries(
        call.scope,
        kind=args.kind,
        tags=args.tag,
        status=args.status,
        trust=args.trust,
        stale=args.stale,
        limit=args.limit,
    )
    call.report(entries, _list_lines)


def _list_lines(entries: list[ShownEntry]) -> Iterator[str]:
    if not entries:
        yield "No entries."
        return
    longest_slug = max(len(entry["slug"]) for entry in entries)
    width = min(longest_slug, _MAX_SLUG_COLUMN)
    for entry in entries:
        title = one_line(entry["description"] or entry["body"], 70)
        line = f"{entry['updated'][:10]}  {one_line(entry['slug']):<{width}}  {title}"
        labels = _list_labels(entry)
        if labels:
            line += f"  [{', '.join(labels)}]"
        yield line


def _list_labels(entry: ShownEntry) -> list[str]:
    """Say what sets an entry apart from an ordinary one."""
    labels: list[str | None] = [entry["kind"], owner_label(entry), entry["status"], entry["trust"], entry["freshness"]]
    if entry["suspect"]:
        labels.append("suspect")
    if entry["pinned"]:
        labels.append("pinned")
    for warning in entry["warnings"]:
        if warning.startswith(("Superseded", "Conflict")):
            labels.append(warning.split()[0].lower())
    return [label for label in labels if label and label not in ("normal", "fresh")]


def state_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("subject", nargs="?")
    parser.add_argument("attribute", nargs="?")
    add_scope_and_json(parser)


def state(call: Invocation) -> None:
    call.report(call.memory.states(call.scope, call.args.subject, call.args.attribute), _state_lines)


def _state_lines(states: list[StateHistory]) -> Iterator[str]:
    if not states:
        yield "Nothing is asserted about that."
    for each in states:
        name = f"{each['subject']} {each['attribute']}"
        current = each["state"]
        if current:
            yield f"{name}: {current['value']} {current['unit'] or ''}".rstrip()
        else:
            yield f"{name}: no current value: {each['reason']}"
        for change in each["history"]:
            second = change["at"][:19].replace("T", " ")
            words = [change["op"], str(change["value"]), change["unit"], f"({change['slug']})", *change["warnings"]]
            yield f"  {second}  {' '.join(filter(None, words))}"


HANDLERS = {
    "grab": Handler(grab_arguments, grab),
    "inject": Handler(inject_arguments, inject),
    "show": Handler(show_arguments, show),
    "why": Handler(add_slug, why),
    "list": Handler(list_arguments, list_entries),
    "state": Handler(state_arguments, state),
}
