import os
import shlex
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from memhelper.cli.invocation import Invocation, add_json
from memhelper.cli.subjects import CheckRequest, Scope
from memhelper.config import Git
from memhelper.disk.projects import live_roots
from memhelper.errors import MemhelperError, UsageError
from memhelper.guard.check import CheckResult, Examination, conclude, examine
from memhelper.index.catalog import Catalog
from memhelper.text import one_line

_VERDICTS = ("ok", "advise", "block")
_WAYS_ON = """\
Change the code, or first change the decision by itself, or override it with a reason, which is recorded:
  memhelper check --override REASON
  MEMHELPER_OVERRIDE=REASON git commit"""
_LISTED = 15


def add_arguments(parser: ArgumentParser) -> None:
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


def run(call: Invocation) -> int:
    try:
        return _run(call)
    except (MemhelperError, OSError) as error:
        raise UsageError(str(error)) from None  # status 1 is kept for a block


def _run(call: Invocation) -> int:
    reason = call.args.override
    if reason is not None and not reason.strip():
        raise UsageError("--override needs a reason, which is recorded with the decision.")
    reason, request = reason or os.environ.get("MEMHELPER_OVERRIDE", "").strip(), CheckRequest(call)

    def ask(catalog: Catalog) -> list[Examination]:
        return [examine(call.config, catalog, each, across=True) for each in request.subjects(catalog)]

    examined = call.reader.read_afresh(ask)  # a checkout changes entries, and no worker may have seen it
    results = {each.subject.scope: conclude(call.config, each) for each in examined}
    if request.doubts:
        first = next(iter(results.values()))
        first["warnings"][:0] = request.doubts
        first["verdict"] = "block" if first["verdict"] == "block" else "advise"
    for scope, result in results.items():
        if result["verdict"] == "block" and reason:
            call.args.scope = scope
            _override(call, result, reason)
    whole = _joined(call, results)
    call.report(whole, lambda whole: _lines(results, whole["verdict"]))
    return int(whole["verdict"] == "block")


def _joined(call: Invocation, results: dict[Scope, CheckResult]) -> CheckResult:
    parts = list(results.values())
    if len(parts) == 1:
        return parts[0]
    commands = [
        f"(cd {shlex.quote(str(live_roots(call.config, scope)[0]))} && {command})"
        for scope, result in results.items()
        if (command := result["test_command"])
    ]
    return CheckResult(
        verdict=max((part["verdict"] for part in parts), key=_VERDICTS.index),
        violations=[each for part in parts for each in part["violations"]],
        memories=[each for part in parts for each in part["memories"]],
        dependents=[each for part in parts for each in part["dependents"]],
        callers=[each for part in parts for each in part["callers"]],
        tests=[each for part in parts for each in part["tests"]],
        test_command=" && ".join(commands) or None,
        unknown=[each for part in parts for each in part["unknown"]],
        warnings=list(dict.fromkeys(each for part in parts for each in part["warnings"])),
    )


def _override(call: Invocation, result: CheckResult, reason: str) -> None:
    slugs = list(dict.fromkeys(each["slug"] for each in result["violations"] if each["blocking"]))
    if "GIT_INDEX_FILE" in os.environ:  # a commit from within a hook would make the person's own fail
        call.config = replace(call.config, git=Git(commit=False))
    receipt = call.submit([{"op": "override", "slug": slug, "reason": reason} for slug in slugs])
    if receipt["status"] == "applied":
        result["verdict"] = "advise"
        result["warnings"].insert(0, f"Overridden, and the reason is recorded with {', '.join(slugs)}.")
    else:
        result["warnings"].insert(0, f"The override could not be recorded, so it does not count: {receipt['reason']}")


def _lines(results: dict[Scope, CheckResult], verdict: str) -> Iterator[str]:
    for scope, result in results.items():
        if len(results) > 1:
            yield f"== Scope {scope}" if scope else "== Global store"
        yield from _findings(result)
    yield f"Verdict: {verdict}"
    if verdict == "block":
        yield _WAYS_ON


def _findings(result: CheckResult) -> Iterator[str]:
    said = {fact["slug"]: one_line(fact["description"] or fact["body"], 100) for fact in result["memories"]}
    for each in result["violations"]:
        place = f"{each['path']}:{each['line']}" if each["line"] else each["path"]
        yield f"{place}: {each['message']}\n  {each['slug']}: {said.get(each['slug'], '')}".removesuffix(": ")
    callers = [f"{each['path']}:{each['line']} {each['symbol'] or ''} -> {each['calls']}" for each in result["callers"]]
    memories = [f"{fact['slug']} ({fact['freshness'] or 'rule'}): {said[fact['slug']]}" for fact in result["memories"]]
    yield from _section("Dependents", result["dependents"])
    yield from _section("Callers", callers)
    yield from _section("Tests", result["tests"])
    if command := result["test_command"]:
        yield f"  Run: {command}" if len(result["tests"]) <= _LISTED else "  --json has the command that runs them."
    yield from _section("Memories", memories)
    yield from (f"! {warning}" for warning in result["warnings"])


def _section(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"{title} ({len(items)})"
        yield from (f"  {item}" for item in items[:_LISTED])
        yield from [f"  … and {len(items) - _LISTED} more"] if len(items) > _LISTED else []
