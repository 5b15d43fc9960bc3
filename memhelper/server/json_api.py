"""The routes under /api, which are Memhelper's methods for programs. Those that are also tools share their schemas."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypedDict, get_args

from anyio import CapacityLimiter
from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from memhelper.client.add import AddReceipt
from memhelper.client.erase import EraseReceipt
from memhelper.console import Console
from memhelper.guard.check import CheckResult
from memhelper.model.entry import Trust
from memhelper.recall.facts import Fact
from memhelper.recall.show import Shown
from memhelper.server import openapi
from memhelper.server.access import Access, MissingRightError, confined
from memhelper.server.arguments import Tool, checked
from memhelper.server.endpoints import json_endpoint
from memhelper.server.tools import TOOLS, Tools
from memhelper.store.inbox import Receipt

_WAITING_THREADS = 256


class Facts(TypedDict):
    result: list[Fact]


class Block(TypedDict):
    result: str


class Scopes(TypedDict):
    result: list[str]


class Route(NamedTuple):
    tool: Tool
    result: type
    may_wait: bool = False  # for the worker or a model


_SCOPE = TOOLS["grab"].arguments["scope"]
_CONVERSATION = {"anyOf": [{"type": "string"}, {"type": "integer"}], "description": "Your name for it."}
# An agent adds no turns, so its tool does without a conversation.
_INJECT = replace(TOOLS["inject"], arguments=TOOLS["inject"].arguments | {"conversation": _CONVERSATION})
_ADD = Tool(
    "Keep the turns of a conversation, for the worker to learn from. They are on disk when the answer comes.",
    {
        "messages": {"type": "array", "items": {"type": "object"}},
        "scope": _SCOPE,
        "conversation": _CONVERSATION,
        "wait": {"type": "boolean", "description": "Answer only when the facts are there."},
    },
    ("messages",),
    {},
)
_ENTRIES = Tool(
    "One page of a scope's current entries, in the order of their slugs.",
    {
        "scope": _SCOPE,
        "kind": TOOLS["grab"].arguments["kind"],
        "tags": TOOLS["grab"].arguments["tags"],
        "status": {"type": "string", "description": "Only work with this status, such as open."},
        "trust": {"type": "string", "enum": list(get_args(Trust))},
        "suspect": {"type": "boolean", "description": "Only entries that a change has probably made wrong."},
        "limit": {"type": "integer", "description": "Default 100."},
        "after": {"type": "string", "description": "The last slug of the page before."},
    },
    (),
    {},
)
_SCOPES = Tool("The scopes that hold anything and that the token reaches, in order.", {}, (), {})
_ERASE = Tool(
    "Destroy all that the memory folder has of one scope. This cannot be undone, and needs a token that may erase.",
    {"scope": {"type": "string"}},
    ("scope",),
    {},
)

ROUTES = {
    "grab": Route(TOOLS["grab"], Facts),
    "inject": Route(_INJECT, Block),
    "show": Route(TOOLS["show"], Shown),
    "entries": Route(_ENTRIES, Facts),
    "scopes": Route(_SCOPES, Scopes),
    "check": Route(TOOLS["check"], CheckResult, may_wait=True),
    "propose": Route(TOOLS["propose"], Receipt, may_wait=True),
    "add": Route(_ADD, AddReceipt, may_wait=True),
    "erase": Route(_ERASE, EraseReceipt, may_wait=True),
}


class JsonApi:
    """Answers each route as far as the caller's access allows."""

    def __init__(self, memory: Console, tools: Tools, default_scope: str | None) -> None:
        self._memory = memory
        self._tools = tools
        self._default_scope = default_scope

    def router(self) -> APIRouter:
        # This only describes the token, which the gate has checked by now.
        router = APIRouter(prefix="/api", dependencies=[Depends(HTTPBearer(auto_error=False))])
        waiting_threads = CapacityLimiter(_WAITING_THREADS)  # so that no read queues behind a call that waits
        for name, route in ROUTES.items():
            threads = waiting_threads if route.may_wait else None
            router.add_api_route(
                f"/{name}",
                json_endpoint(partial(self._answer, name), self._memory.config.log, threads),
                methods=["POST"],
                name=name,
                operation_id=name,
                description=route.tool.description,
                responses=openapi.responses(route.result),
                openapi_extra={"requestBody": openapi.request_body(name, route.tool)},
            )
        return router

    def _answer(self, name: str, given: dict[str, Any], access: Access) -> Any:
        if ROUTES[name].tool is TOOLS.get(name):
            return self._tools.call(name, given, access)
        arguments = checked(name, ROUTES[name].tool, given)
        if name == "scopes":
            return Scopes(result=[scope for scope in self._memory.scopes() if access.reaches(scope)])
        if name == "inject":
            return Block(result=self._memory.inject(**confined(access, arguments, self._default_scope)))
        if name == "entries":
            return Facts(result=self._memory.entries(**confined(access, arguments, self._default_scope)))
        if name == "erase":
            return self._erase(arguments["scope"], access)
        self._tools.require_writing(access)
        return self._memory.add(**confined(access, arguments, self._default_scope))

    def _erase(self, scope: str, access: Access) -> EraseReceipt:
        if not access.may_erase:
            raise MissingRightError("erase", "Erasing needs a token from 'memhelper token add NAME --allow-erase'.")
        access.admitted(scope)
        return self._memory.erase(scope)
