from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from memhelper.cli.invocation import Invocation, add_json
from memhelper.client.status import status
from memhelper.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(call: Invocation) -> None:
    call.report(call.read(status), _lines)


def _lines(status: dict[str, Any]) -> Iterator[str]:
    worker = {True: f"running (pid {status['worker']['pid']})", False: "not running", None: "unknown"}
    scopes = ", ".join(f"{each['scope'] or 'global'} {each['entries']:,}" for each in status["scopes"][:10])
    yield f"Folder    {status['folder']}"
    yield f"Entries   {status['entries']:,}" + f" ({scopes}{', …' * (len(status['scopes']) > 10)})" * bool(scopes)
    yield f"Worker    {worker[status['worker']['running']]}; last tick: {status['last_tick'] or 'never'}"
    yield f"Waiting   {counted(status['pending'], 'part')} of sources, {counted(status['inbox'], 'request')}"
    yield f"Provider  {status['provider'] or 'none'}"
    if status["provider"] not in (None, "extractive"):
        for unit in ("calls", "tokens"):
            today, total, most = status["usage"]["today"][unit], status["usage"]["total"][unit], status["budget"][unit]
            yield f"{unit.title():<10}{today:,}{'' if most is None else f' of {most:,}'} today, {total:,} in all"
    for each in status["inputs"]:
        skipped = ", ".join(f"{count:,} {reason}" for reason, count in each["skipped"].items())
        yield f"Input     {each['name']}: {'away' if each['away'] else 'read'}{f'; skipped {skipped}' * bool(skipped)}"
    yield from (f"Parked    {each['source']}: {each['error']}" for each in status["parked"])
    if status["candidates"]:
        yield f"! {counted(status['candidates'], 'candidate')} for 'memhelper review'."
    if status["files_with_warnings"]:
        yield f"! {counted(status['files_with_warnings'], 'file')} with warnings; 'memhelper lint' lists them."
    withheld = [f"{each['path']} is withheld: {each['reason']}." for each in status["withheld"]]
    yield from (f"! {problem}" for problem in dict.fromkeys([*withheld, *status["problems"]]))
