"""Lists what programs may rely on. `python -m tests.release.surface` adds what is new to surface.txt."""

import inspect
from pathlib import Path

import memhelper
from memhelper.cli import mcp, worker
from memhelper.cli.commands import COMMANDS
from memhelper.cli.main import command_parser
from memhelper.client.add import AddReceipt
from memhelper.client.erase import EraseReceipt
from memhelper.guard.check import CheckResult
from memhelper.recall.show import Shown
from memhelper.server.json_api import ROUTES
from memhelper.server.tools import TOOLS
from memhelper.store.inbox import Receipt
from memhelper.worker.runtime.report import TickReport

PINNED = Path(__file__).with_name("surface.txt")


def surface():
    return {*_python(), *_flags(), *_tools(), *_routes()}


def _python():
    # The frameworks take seconds to import, which only this list should wait for.
    from memhelper.integrations.langchain import MemhelperMiddleware
    from memhelper.integrations.openai_agents import with_memory
    from memhelper.integrations.pydantic_ai import MemhelperCapability

    yield from (f"python {name}" for name in memhelper.__all__)
    for name, method in inspect.getmembers(memhelper.Memhelper, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            yield from _parameters(f"Memhelper.{name}", method)
    adapters = {
        "openai_agents.with_memory": with_memory,
        "langchain.MemhelperMiddleware": MemhelperMiddleware,
        "langchain.MemhelperMiddleware.inject": MemhelperMiddleware.inject,
        "langchain.MemhelperMiddleware.add": MemhelperMiddleware.add,
        "pydantic_ai.MemhelperCapability": MemhelperCapability,
    }
    for name, adapter in adapters.items():
        yield from _parameters(f"integrations.{name}", adapter)
    for result in (memhelper.Fact, Shown, CheckResult, Receipt, AddReceipt, EraseReceipt, TickReport):
        yield from (f"result {result.__name__} {key}" for key in result.__required_keys__)


def _parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = place if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else "keyword"
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        yield f"python {name} {where} {parameter.name}{default}"


def _flags():
    for parser in (*map(command_parser, COMMANDS), mcp.command_parser(), worker.command_parser()):
        for action in parser._actions:
            for name in action.option_strings or [f"<{action.dest}>"]:
                if name not in ("-h", "--help", "--config") or parser.prog == "memhelper-mcp":
                    yield from (f"{parser.prog} {name} {choice}".strip() for choice in action.choices or [""])


def _tools():
    for name, tool in TOOLS.items():
        for direction, schemas in (("takes", tool.arguments), ("gives", tool.result)):
            for key, schema in schemas.items():
                needed = " (required)" * (direction == "takes" and key in tool.required)
                for form in schema.get("anyOf", [schema]):
                    yield from (f"mcp {name} {direction} {key}{needed}: {v}" for v in form.get("enum", [form["type"]]))


def _routes():
    for name, route in ROUTES.items():
        for key in route.tool.arguments:
            needed = " (required)" * (key in route.tool.required)
            yield f"route /api/{name} takes {key}{needed}"


if __name__ == "__main__":
    pinned = set(PINNED.read_text().splitlines()) if PINNED.exists() else set()
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned | surface())))
