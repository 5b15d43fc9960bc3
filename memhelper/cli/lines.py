"""Results as lines for people."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memhelper.recall.facts import Fact
from memhelper.text import one_line

if TYPE_CHECKING:
    from memhelper.recall.show import HistoryItem, Shown
    from memhelper.worker.runtime.report import TickReport

_BODY_LINES = 8


def fact_lines(fact: Fact, *labels: str | None, whole: bool = False) -> Iterator[str]:
    trust = None if fact["trust"] == "normal" else fact["trust"]
    notes = (fact["updated"][:10], fact["kind"], trust, *labels, *(f"#{tag}" for tag in fact["tags"]))
    yield f"{one_line(fact['slug'])}  ({one_line(', '.join(filter(None, notes)))})"
    if state := fact["state"]:
        yield f"  = {state['subject']} {state['attribute']}: {state['value']} {state['unit'] or ''}".rstrip()
    lines = fact["body"].split("\n")
    if not whole:
        lines = [line for line in lines if line.strip()]
        if len(lines) > _BODY_LINES + 1:
            lines[_BODY_LINES:] = [f"… {len(lines) - _BODY_LINES} more lines"]
    yield textwrap.indent("\n".join([fact["description"]] * bool(fact["description"]) + lines), "  ")
    yield from (f"  ! {warning}" for warning in fact["warnings"])


def basis_lines(shown: "Shown") -> Iterator[str]:
    """What an entry rests on."""
    for each in shown["evidence"]:
        yield f'  Evidence ({each["freshness"]}): {each["source"]}\n    "{each["quote"]}"'
    quoted = {each["source"] for each in shown["evidence"]}
    yield from (f"  Source: {source}" for source in shown["entry"]["sources"] if source not in quoted)
    for anchor in shown["anchors"]:
        yield f"  Anchor ({anchor['freshness']}): {'::'.join(filter(None, (anchor['path'], anchor['symbol'])))}"
    for rule in shown["rules"]:
        kind = "forbid" if rule["forbid"] else "require"
        yield f"  Rule: {kind} '{rule[kind]}' in {', '.join(rule['paths']) or 'every file'}"


def history_lines(history: "list[HistoryItem]") -> Iterator[str]:
    for item in history:
        version = f" [version {item['revision']}]" if item["revision"] else ""
        yield f"  {item['at'][:16].replace('T', ' ')} UTC  {item['slug']} {item['event']}: {item['reason']}{version}"


def tick_lines(report: "TickReport") -> Iterator[str]:
    counts = [f"{name} {count:,}" for name, count in report.items() if isinstance(count, int) and count]
    yield (
        f"Done: {', '.join(counts)}."
        if counts
        else "Nothing changed."
        if report["problems"]
        else "Everything is up to date."
    )
    yield from (f"! {problem}" for problem in report["problems"])
