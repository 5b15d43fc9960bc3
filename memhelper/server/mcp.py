"""Serves the tools over the Model Context Protocol."""

from collections.abc import Callable
from functools import partial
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
from memhelper.server.arguments import Tool
from memhelper.server.failures import masked
from memhelper.server.tools import Tools
from memhelper.server.wording import as_text

# Given structured fields, these clients show them to the model as JSON, in place of the text.
_TEXT_ONLY_CLIENTS = ("claude-code", "codex-mcp-client")


def build_server(tools: Tools, access_of: Callable[[Any], Access], log: Log) -> Server[Any]:
    """`access_of` tells from a request's context who is calling."""

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        offered = tools.offered(access_of(context))
        is_structured = _gets_fields(context)
        return types.ListToolsResult(tools=[_described(name, tool, is_structured) for name, tool in offered.items()])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        call = partial(tools.call_for_model, params.name, params.arguments or {})
        try:
            result = await anyio.to_thread.run_sync(call, access_of(context))
        except Exception as error:
            if isinstance(error, MemhelperError):
                reason = str(error)
            else:
                reason = masked(error, log)
            return types.CallToolResult(content=[types.TextContent(text=reason)], is_error=True)
        text = types.TextContent(text=as_text(params.name, result))
        if _gets_fields(context):
            return types.CallToolResult(content=[text], structured_content=result)
        return types.CallToolResult(content=[text])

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


def _gets_fields(context: Any) -> bool:
    """Whether the client gets structured fields beside the text. One that does not name itself does."""
    client = context.session.client_params
    return client is None or client.client_info.name not in _TEXT_ONLY_CLIENTS


def _described(name: str, tool: Tool, is_structured: bool) -> types.Tool:
    arguments = {"properties": tool.arguments, "required": list(tool.required), "additionalProperties": False}
    result = {"type": "object", "properties": tool.result, "required": list(tool.result)}
    return types.Tool(
        name=name,
        description=tool.description,
        input_schema={"type": "object", **arguments},
        output_schema=result if is_structured else None,
        annotations=types.ToolAnnotations(
            read_only_hint=name != "propose",
            destructive_hint=name == "propose",  # False would promise that it only adds, but it can update and forget
            open_world_hint=False,
        ),
    )
