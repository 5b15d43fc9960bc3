"""Turns the results that several commands print into lines for people."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from memhelper.recall.facts import Fact, owner_label
from memhelper.text import one_line

if TYPE_CHECKING:
    from memhelper.recall.show import HistoryItem, Shown

_BODY_LINES = 8


def fact_lines(fact: Fact, *labels: str | None, whole: bool = False) -> Iterator[str]:
    """Print a fact under a heading with its slug and labels. A long body is cut short, unless `whole` is set."""
    trust = None if fact["trust"] == "normal" else fact["trust"]
    tags = [f"#{tag}" for tag in fact["tags"]]
    notes = filter(None, [fact["updated"][:10], fact["kind"], owner_label(fact), trust, *labels, *tags])
    yield f"{one_line(fact['slug'])}  ({one_line(', '.join(notes))})"

    state = fact["state"]
    if state:
        yield f"  = {state['subject']} {state['attribute']}: {state['value']} {state['unit'] or ''}".rstrip()

    lines = fact["body"].split("\n")
    if not whole:
        lines = [line for line in lines if line.strip()]
        if len(lines) > _BODY_LINES + 1:
            lines[_BODY_LINES:] = [f"… {len(lines) - _BODY_LINES} more lines"]
    if fact["description"]:
        lines.insert(0, fact["description"])
    yield textwrap.indent("\n".join(lines), "  ")
    for warning in fact["warnings"]:
        yield "  ! " + warning.replace("\n", "\n    ")


def basis_lines(shown: "Shown") -> Iterator[str]:
    """List what an entry rests on: its evidence, sources, anchors and rules."""
    for evidence in shown["evidence"]:
        yield f"  Evidence ({evidence['freshness']}): {evidence['source']}"
        yield f'    "{evidence["quote"]}"'
    quoted = {evidence["source"] for evidence in shown["evidence"]}
    for source in shown["entry"]["sources"]:
        if source not in quoted:
            yield f"  Source: {source}"
    for anchor in shown["anchors"]:
        place = "::".join(filter(None, (anchor["path"], anchor["symbol"])))
        yield f"  Anchor ({anchor['freshness']}): {place}"
    for rule in shown["rules"]:
        kind = "forbid" if rule["forbid"] else "require"
        yield f"  Rule: {kind} '{rule[kind]}' in {', '.join(rule['paths']) or 'every file'}"


def history_lines(history: "list[HistoryItem]") -> Iterator[str]:
    for item in history:
        minute = item["at"][:16].replace("T", " ")
        line = f"  {minute} UTC  {item['slug']} {item['event']}: {item['reason']}"
        if item["revision"]:
            line += f" [version {item['revision']}]"
        yield line


def tick_lines(report: Mapping[str, Any]) -> Iterator[str]:
    counts = [f"{name} {count:,}" for name, count in report.items() if isinstance(count, int) and count]
    if counts:
        yield f"Done: {', '.join(counts)}."
    elif report["problems"]:
        yield "Nothing changed."
    else:
        yield "Everything is up to date."
    yield from warning_lines([*report["problems"], *report.get("withheld", ())])  # an older worker lacks the key
    if "personal" in report:
        yield from as_personal(tick_lines(report["personal"]))


def as_personal(lines: Iterable[str]) -> list[str]:
    """Say of each line that it is about the personal store."""
    return [f"Personal: {line}" for line in lines]


def warning_lines(warnings: Iterable[str]) -> list[str]:
    return [f"! {warning}" for warning in warnings]


def first_few(names: Sequence[str], most: int) -> str:
    """Join the first names with commas, and end in an ellipsis if there are more."""
    if len(names) > most:
        names = [*names[:most], "…"]
    return ", ".join(names)
