"""Writes the tools' results as compact text, for a model to read. Fields that say nothing are left out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from memhelper.recall.facts import Fact, owner_label
from memhelper.recall.show import earlier_line
from memhelper.store.block import defuse
from memhelper.text import one_line, printable

Result = Mapping[str, Any]


def as_text(tool: str, result: Result) -> str:
    """Give the text of a tool's result."""
    if tool == "inject":
        block: str = result["result"]
        return block
    return defuse(printable("\n".join(_LINES[tool](result)))).strip()


def _grab_lines(result: Result) -> Iterator[str]:
    facts = result["result"]
    has_several_scopes = len({fact["scope"] for fact in facts if not fact.get("personal")}) > 1
    for fact in facts:
        labels = [f"score {fact['score']:.2f}"]
        if fact["via"]:
            labels.append(f"via {fact['via']}")
        if has_several_scopes and not fact.get("personal"):
            labels.append(f"scope {fact['scope']}" if fact["scope"] else "global")
        yield from _fact_lines(fact, labels)
    if not facts and "left_out" not in result:
        yield "Nothing matches."
    yield from _left_out_lines(result)


def _show_lines(shown: Result) -> Iterator[str]:
    entry = shown["entry"]
    labels = [entry["status"]]
    if entry["pinned"]:
        labels.append("pinned")
    if entry["profile"]:
        labels.append("profile")
    if entry["valid_until"]:
        labels.append(f"valid until {entry['valid_until']}")
    if shown["lease"]:
        labels.append("reserved by {holder} until {until}".format_map(shown["lease"]))
    yield from _fact_lines(entry, labels)
    yield f"File: {entry['path']}"
    yield from _section("Evidence", map('{source} ({freshness}): "{quote}"'.format_map, shown["evidence"]))
    yield from _section("Anchors", map(_anchor, shown["anchors"]))
    yield from _section("Rules", map(_rule, shown["rules"]))
    yield from _section("Earlier texts", map(earlier_line, shown["versions"]))
    yield from _section("History", map("{at} {slug} {event}: {reason}".format_map, shown["history"]))

    around = shown["neighbourhood"]
    yield from _section("Links", map("{source} {type} {target}".format_map, around["links"]))
    title = "Neighbours (there are more)" if around["truncated"] else "Neighbours"
    yield from _section(title, map(_neighbour, around["entries"]))


def _check_lines(result: Result) -> Iterator[str]:
    yield f"Verdict: {result['verdict']}"
    yield from _section("Violations", map(_violation, result["violations"]))
    yield from _section("Warnings", result["warnings"])
    yield from _listed("Not checked", result["unknown"])
    yield from _listed("Dependents", result["dependents"])
    yield from _section("Callers", map(_caller, result["callers"]))
    yield from _listed("Tests", result["tests"])
    if result["test_command"]:
        yield f"Run: {result['test_command']}"
    yield ""
    for fact in result["memories"]:
        yield from _fact_lines(fact)
    yield from _left_out_lines(result)


def _list_lines(result: Result) -> Iterator[str]:
    yield f"{len(result['entries'])} of {result['total']}"
    for entry in result["entries"]:
        owner = "personal" if entry.get("personal") else None
        labels = ", ".join(filter(None, (entry["kind"], entry["status"], owner)))
        name = f"{entry['slug']} ({labels})" if labels else entry["slug"]
        yield f"- {name}: {entry['summary']}"
        for warning in entry["warnings"]:
            yield f"  Warning: {warning}"
    if result["after"]:
        yield f"For more, pass after: {result['after']}"


def _code_lines(result: Result) -> Iterator[str]:
    if "path" in result:
        yield result["path"]
        yield from _section("Symbols", map("{line} {kind} {name}".format_map, result["symbols"]))
        for name in ("imports", "importers", "tests", "memories"):
            yield from _listed(name.capitalize(), result[name])
    else:
        yield from _listed("Files", [f"{count} {language}" for language, count in result["files"].items()])
        yield from _listed("Projects", list(map("{from} imports {to}".format_map, result["project_imports"])))
    yield from _section("Endpoints", map("{method} {route} {path}:{line} {handler}".format_map, result["endpoints"]))
    for (path, group), listed in groupby(result["dependencies"], itemgetter("path", "group")):
        title = f"Dependencies in {path} {group}".strip()
        yield from _listed(title, [f"{each['name']} {each['version']}".strip() for each in listed])
    yield from _section("Warnings", result["warnings"])


def _propose_lines(receipt: Result) -> Iterator[str]:
    yield f"Request {receipt['id']}: {receipt['status']}. {receipt['reason'] or ''}".rstrip()
    yield from _listed("Entries", receipt["slugs"])
    if receipt["revision"]:
        yield f"Revision of {receipt['slug']}: {receipt['revision']}"
    yield from _listed("Similar", receipt["similar"])
    yield from _listed("Redacted", receipt["redacted"])


def _fact_lines(fact: Fact, more_labels: Iterable[str | None] = ()) -> Iterator[str]:
    """Write a fact under its slug. The revision is there because an update needs it."""
    trust = None if fact["trust"] == "normal" else fact["trust"]
    tags = [f"#{tag}" for tag in fact["tags"]]
    labels = [fact["updated"][:10], fact["kind"], owner_label(fact), trust, fact["freshness"], *more_labels, *tags]
    labels.append(f"revision {fact['revision']}")
    yield one_line(f"## {fact['slug']} ({', '.join(filter(None, labels))})", 1000)
    for warning in fact["warnings"]:
        yield f"Warning: {warning}"
    state = fact["state"]
    if state:
        yield f"Current {state['attribute']} of {state['subject']}: {state['value']} {state['unit'] or ''}".rstrip()
    if not fact["body"].startswith(fact["description"].rstrip("…")):
        yield fact["description"]
    yield fact["body"]
    yield from _listed("Sources", fact["sources"])
    yield ""


def _left_out_lines(result: Result) -> Iterator[str]:
    if "left_out" not in result:
        return
    left_out = result["left_out"]
    names = list(left_out["slugs"])
    unnamed = left_out["count"] - len(names)
    if unnamed:
        names.append(f"{unnamed} more")
    yield f"Left out: {', '.join(names)}. Call show for one, or raise max_tokens."


def _anchor(anchor: Result) -> str:
    place = "::".join(filter(None, (anchor["path"], anchor["symbol"])))
    return f"{place} ({anchor['freshness']})"


def _rule(rule: Result) -> str:
    kind = "forbid" if rule["forbid"] else "require"
    return f"{kind} '{rule[kind]}' in {', '.join(rule['paths']) or 'every file'}"


def _neighbour(entry: Result) -> str:
    labels = ", ".join(filter(None, (entry["kind"], entry["status"])))
    if labels:
        return f"{entry['slug']} ({labels}): {entry['description']}"
    return f"{entry['slug']}: {entry['description']}"


def _violation(violation: Result) -> str:
    place = violation["path"]
    if violation["line"]:
        place += f":{violation['line']}"
    effect = "blocks" if violation["blocking"] else "advises"
    return f"{place}: {violation['message']} ({violation['slug']} {effect})"


def _caller(caller: Result) -> str:
    return f"{caller['path']}:{caller['line']} {caller['symbol'] or 'top level'} calls {caller['calls']}"


def _section(title: str, items: Iterable[str]) -> Iterator[str]:
    lines = [f"- {item}" for item in items]
    if lines:
        yield f"{title}:"
        yield from lines


def _listed(title: str, names: list[str]) -> Iterator[str]:
    if names:
        yield f"{title}: {', '.join(names)}"


_LINES: dict[str, Callable[[Result], Iterator[str]]] = {
    "grab": _grab_lines,
    "show": _show_lines,
    "check": _check_lines,
    "list": _list_lines,
    "code": _code_lines,
    "propose": _propose_lines,
}
