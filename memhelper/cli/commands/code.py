"""The commands that look at a project's code: check and code."""

import os
import shlex
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from memhelper.cli.check_request import CheckRequest
from memhelper.cli.invocation import Handler, Invocation, add_json
from memhelper.cli.lines import warning_lines
from memhelper.cli.places import resolve_spec, scope_here
from memhelper.config import Config, Git
from memhelper.console import Console, Scope
from memhelper.disk.projects import live_roots
from memhelper.errors import MemhelperError, UsageError
from memhelper.guard.check import CheckResult
from memhelper.text import one_line

_VERDICTS = ("ok", "advise", "block")  # mildest first
_AFTER_A_BLOCK = """\
Change the code, or first change the decision by itself, or override it with a reason, which is recorded:
  memhelper check --override REASON
  MEMHELPER_OVERRIDE=REASON git commit"""
_MAX_LISTED = 15
_OVERVIEW_FORMATS = {
    "symbols": "{line:>5}  {kind} {name}",
    "endpoints": "{method} {route}  {path}:{line} {handler}",
    "dependencies": "{name} {version}  {path} {group}",
    "project_imports": "{from} imports {to} ({imports})",
    "memories": "{slug} ({freshness})",
}


def check_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "With no path and no option, checks all that is not committed. Exits with 1 only if it blocks."
    parser.add_argument("paths", nargs="*", metavar="PATH[::SYMBOL]", help="show what a change to these would touch")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--staged", action="store_true", help="check what is staged for the next commit")
    change.add_argument("--base", metavar="REV", help="check all that changed since branching from REV")
    change.add_argument("--diff", metavar="FILE", help="check this diff, applied or not; - is standard input")
    parser.add_argument(
        "--override", metavar="REASON", help="let a blocked change pass, and record why; default: $MEMHELPER_OVERRIDE"
    )
    parser.add_argument("--scope", help="default: every scope whose project has a named or changed path")
    add_json(parser)


def check(call: Invocation) -> int:
    try:
        return _check(call)
    except (MemhelperError, OSError) as error:
        raise UsageError(str(error)) from None  # status 1 is kept for a block


def _check(call: Invocation) -> int:
    reason = _reason_to_override(call.args.override)
    request = CheckRequest(call)
    results = call.memory.check_scopes(request.scopes, request.paths, request.diffs)
    if request.warnings:
        first = next(iter(results.values()))
        first["warnings"] = request.warnings + first["warnings"]
        if first["verdict"] == "ok":
            first["verdict"] = "advise"
    for scope, result in results.items():
        if result["verdict"] == "block" and reason:
            _override(call.config, scope, result, reason)
    joined = _join_results(call.config, results)
    call.report(joined, lambda _: _check_lines(results, joined["verdict"]))
    return int(joined["verdict"] == "block")


def _reason_to_override(given: str | None) -> str:
    if given is None:
        return os.environ.get("MEMHELPER_OVERRIDE", "").strip()
    if not given.strip():
        raise UsageError("--override needs a reason, which is recorded with the decision.")
    return given


def _override(config: Config, scope: Scope, result: CheckResult, reason: str) -> None:
    """Record the reason with each decision that blocks, and only then lift the block."""
    if "GIT_INDEX_FILE" in os.environ:  # a commit from within a hook would make the person's own fail
        config = replace(config, git=Git(commit=False))
    slugs = list(dict.fromkeys(violation["slug"] for violation in result["violations"] if violation["blocking"]))
    receipt = Console(config).command([{"op": "override", "slug": slug, "reason": reason} for slug in slugs], scope)
    if receipt["status"] == "applied":
        result["verdict"] = "advise"
        result["warnings"].insert(0, f"Overridden, and the reason is recorded with {', '.join(slugs)}.")
    else:
        result["warnings"].insert(0, f"The override could not be recorded, so it does not count: {receipt['reason']}")


def _join_results(config: Config, results: dict[Scope, CheckResult]) -> CheckResult:
    """Make one result of those of several scopes, with the strictest verdict."""
    parts = list(results.values())
    if len(parts) == 1:
        return parts[0]
    test_commands = []
    for scope, result in results.items():
        if result["test_command"]:
            root = live_roots(config, scope)[0]
            test_commands.append(f"(cd {shlex.quote(str(root))} && {result['test_command']})")
    return CheckResult(
        verdict=max((part["verdict"] for part in parts), key=_VERDICTS.index),
        violations=[each for part in parts for each in part["violations"]],
        memories=[each for part in parts for each in part["memories"]],
        dependents=[each for part in parts for each in part["dependents"]],
        callers=[each for part in parts for each in part["callers"]],
        tests=[each for part in parts for each in part["tests"]],
        test_command=" && ".join(test_commands) or None,
        unknown=[each for part in parts for each in part["unknown"]],
        warnings=list(dict.fromkeys(each for part in parts for each in part["warnings"])),
    )


def _check_lines(results: dict[Scope, CheckResult], verdict: str) -> Iterator[str]:
    for scope, result in results.items():
        if len(results) > 1:
            yield f"== Scope {scope}" if scope else "== Global store"
        yield from _result_lines(result)
    yield f"Verdict: {verdict}"
    if verdict == "block":
        yield _AFTER_A_BLOCK


def _result_lines(result: CheckResult) -> Iterator[str]:
    titles = {fact["slug"]: one_line(fact["description"] or fact["body"], 100) for fact in result["memories"]}
    for violation in result["violations"]:
        where = violation["path"]
        if violation["line"]:
            where += f":{violation['line']}"
        yield f"{where}: {violation['message']}"
        yield f"  {violation['slug']}: {titles.get(violation['slug'], '')}".removesuffix(": ")

    yield from _section("Dependents", result["dependents"])
    callers = [f"{each['path']}:{each['line']} {each['symbol'] or ''} -> {each['calls']}" for each in result["callers"]]
    yield from _section("Callers", callers)
    yield from _section("Tests", result["tests"])
    if result["test_command"] and len(result["tests"]) > _MAX_LISTED:
        yield "  --json has the command that runs them."
    elif result["test_command"]:
        yield f"  Run: {result['test_command']}"
    memories = []
    for each in result["memories"]:
        label: str = each["freshness"] or "rule"
        if each["suspect"]:
            label += ", suspect"
        memories.append(f"{each['slug']} ({label}): {titles[each['slug']]}")
    yield from _section("Memories", memories)
    yield from warning_lines(result["warnings"])


def _section(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"{title} ({len(items)})"
    for item in items[:_MAX_LISTED]:
        yield f"  {item}"
    if len(items) > _MAX_LISTED:
        yield f"  … and {len(items) - _MAX_LISTED} more"


def code_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", help="a file or folder; default: the whole project")
    parser.add_argument("--scope", help="default: that of the project that holds the path or the current folder")
    add_json(parser)


def code(call: Invocation) -> None:
    specs = []
    if call.args.path:
        specs = [resolve_spec(call, call.args.path)]
    scope = scope_here(call, specs)
    call.report(call.memory.code_overview(next(iter(specs), "."), scope, across=True), _overview_lines)


def _overview_lines(overview: dict[str, Any]) -> Iterator[str]:
    if overview.get("path"):
        yield overview["path"]
    else:
        yield "Files: " + ", ".join(f"{count:,} {kind}" for kind, count in overview["files"].items())
    for key, items in overview.items():
        if not items or key in ("path", "files", "warnings"):
            continue
        yield f"{key.replace('_', ' ').capitalize()} ({len(items)})"
        for item in items:
            if key in _OVERVIEW_FORMATS:
                item = _OVERVIEW_FORMATS[key].format_map(item)
            yield f"  {item}".rstrip()
    yield from warning_lines(overview["warnings"])


HANDLERS = {
    "check": Handler(check_arguments, check),
    "code": Handler(code_arguments, code),
}
