"""Lists what programs may rely on. `python -m tests.release.surface` adds what is new to surface.txt."""

import inspect
import tempfile
from pathlib import Path

import msgspec
from prometheus_client.parser import text_string_to_metric_families

import memhelper
from memhelper import config
from memhelper.cli import mcp, worker
from memhelper.cli.commands import COMMANDS
from memhelper.cli.main import command_parser
from memhelper.client.add import AddReceipt
from memhelper.client.erase import EraseReceipt
from memhelper.config.tidying import NOT_KEYS
from memhelper.console import Console
from memhelper.guard.check import CheckResult
from memhelper.recall.show import Shown
from memhelper.server.app import build_app
from memhelper.server.gate import Keys
from memhelper.server.json_api import ROUTES
from memhelper.server.tools import TOOLS
from memhelper.store.inbox import Receipt
from memhelper.worker.runtime.report import TickReport
from tests.home import Home
from tests.server.serving import served

PINNED = Path(__file__).with_name("surface.txt")
SECTIONS = {
    "": config.Config,
    "ai.": config.Ai,
    "input_files.": config.InputFolder,
    "input_dbs.": config.InputDatabase,
    "projects.": config.Project,
    "git.": config.Git,
    "guard.": config.Guard,
    "oauth.": config.OAuth,
}


def surface():
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder, "home"))
        return {*_python(), *_config_keys(), *_flags(), *_tools(), *_routes(), *_metrics(home), *_paths(home)}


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


def _config_keys():
    for prefix, section in SECTIONS.items():
        keys = [prefix + field.name for field in msgspec.structs.fields(section)]
        yield from (f"config {key}" for key in keys if key not in NOT_KEYS)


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


def _paths(home):
    """Every path that a server answers, but for the explorer's own."""
    home.configure(oauth={"issuer": "http://127.0.0.1/login", "resource": "http://127.0.0.1/mcp", "scopes": ["{sub}"]})
    with Console(config.load_config(home.config)) as memory:
        app = build_app(memory, Keys(memory.config, required=True), [], None, allow_propose=True)
    return [f"route {path}" for path in app._routes if not path.startswith(("/internal/", "/static/"))]


def _metrics(home):
    """Some figures exist only after a tick, a request or a call of a tool."""
    home.work()
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "inject", "arguments": {}}}
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with served(home) as server:
        server.request("POST", "/mcp", msgspec.json.encode(call), headers=headers)
        page = server.request("GET", "/metrics").text
    for family in text_string_to_metric_families(page):
        for sample in family.samples:
            if sample.name.startswith("memhelper_") and not sample.name.endswith("_created"):  # the library adds those
                yield " ".join(["metric", sample.name, family.type, *sorted(sample.labels)])


if __name__ == "__main__":
    pinned = set(PINNED.read_text().splitlines()) if PINNED.exists() else set()
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned | surface())))
