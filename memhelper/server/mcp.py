"""Serves the tools over the Model Context Protocol."""

import json
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import anyio
import anyio.to_thread
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memhelper.errors import MemhelperError
from memhelper.log import Log
from memhelper.server.access import FULL_ACCESS, Access
from memhelper.server.failures import masked
from memhelper.server.tools import Tool, Tools


def build_server(tools: Tools, access_of: Callable[[Any], Access], log: Log) -> Server[Any]:
    """`access_of` tells from a request's context who is calling."""

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        offered = tools.offered(access_of(context))
        return types.ListToolsResult(tools=[_described(name, tool) for name, tool in offered.items()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await anyio.to_thread.run_sync(tools.call, params.name, params.arguments or {}, access_of(context))
        except Exception as error:
            if isinstance(error, MemhelperError):
                reason = str(error)
            else:
                reason = masked(error, log)
            return types.CallToolResult(content=[types.TextContent(text=reason)], is_error=True)
        if params.name == "inject":
            text = result["result"]
        else:
            text = json.dumps(result, ensure_ascii=False)
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=result)

    async def instruct(ctx: Any, call_next: Any) -> Any:
        """The instructions name the default scope, of which not every token may learn."""
        result = await call_next(ctx)
        if ctx.method not in ("initialize", "server/discover"):
            return result
        return result | {"instructions": tools.instructions(access_of(ctx))}

    server: Server[Any] = Server(
        "memhelper", version=version("memhelper"), on_list_tools=list_tools, on_call_tool=call_tool
    )
    server.middleware.append(instruct)
    return server


def serve_stdio(tools: Tools, log: Log) -> None:
    async def serve() -> None:
        server = build_server(tools, lambda _: FULL_ACCESS, log)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


def _described(name: str, tool: Tool) -> types.Tool:
    arguments = {"properties": tool.arguments, "required": list(tool.required), "additionalProperties": False}
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema={"type": "object", **arguments},
        output_schema={"type": "object", "properties": tool.result, "required": list(tool.result)},
        annotations=types.ToolAnnotations(
            read_only_hint=name != "propose", destructive_hint=False, open_world_hint=False
        ),
    )
