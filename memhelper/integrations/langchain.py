"""Gives memory to a LangChain agent or a LangGraph graph. It needs the `langchain` extra."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain.messages import AIMessage, HumanMessage, SystemMessage
from langchain.tools import ToolRuntime, tool
from langgraph.runtime import Runtime

from memhelper.api import Memhelper
from memhelper.async_api import AsyncMemhelper
from memhelper.integrations.chat_memory import GRAB_DESCRIPTION, ChatMemory, Message, Name

__all__ = ["MemhelperMiddleware"]

State = Mapping[str, Any]
Request = ModelRequest[Any]
Response = ModelResponse[Any]


class MemhelperMiddleware(AgentMiddleware[Any, Any, Any]):
    """Recalls before each turn, adds after it, and offers the tool `grab`.

    `scope` and `conversation` are texts, or functions of the run's `context`. The conversation defaults to the thread.
    """

    def __init__(
        self,
        memory: Memhelper | AsyncMemhelper,
        *,
        scope: Name,
        conversation: Name | None = None,
        max_tokens: int | None = None,
    ) -> None:
        self._chat = ChatMemory(memory, scope, conversation, max_tokens)

        @tool(description=GRAB_DESCRIPTION)
        def grab(query: str, runtime: ToolRuntime[Any, Any]) -> str:
            return self._chat.grab(query, runtime.context)

        self.tools = [grab]

    def inject(self, state: State, runtime: Runtime[Any]) -> str:
        """Return the block for the state's latest user message, for a node that calls a model itself."""
        return self._chat.recall(_messages_of(state["messages"]), runtime.context, _thread_of(runtime))

    def add(self, state: State, runtime: Runtime[Any]) -> None:
        """Add the state's latest exchange. It serves as a graph's last node."""
        self._chat.add(_messages_of(state["messages"]), runtime.context, _thread_of(runtime))

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        recalled = self.inject(request.state, request.runtime)
        return handler(_with_block(request, recalled))

    async def awrap_model_call(self, request: Request, handler: Callable[[Request], Awaitable[Response]]) -> Response:
        recalled = await asyncio.to_thread(self.inject, request.state, request.runtime)
        return await handler(_with_block(request, recalled))

    def after_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        self.add(state, runtime)

    async def aafter_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        await asyncio.to_thread(self.add, state, runtime)


def _thread_of(runtime: Runtime[Any]) -> str | None:
    if runtime.execution_info:
        return runtime.execution_info.thread_id
    return None


def _with_block(request: Request, recalled: str) -> Request:
    """End the system message with the block. The state does not get it, so no checkpoint keeps it."""
    if not recalled:
        return request
    system = request.system_message
    if system is None:
        return request.override(system_message=SystemMessage(recalled))
    content: Any = f"{system.text}\n\n{recalled}"
    if isinstance(system.content, list):  # its blocks may carry marks for the provider's cache
        content = [*system.content, {"type": "text", "text": recalled}]
    return request.override(system_message=system.model_copy(update={"content": content}))


def _messages_of(messages: Iterable[object]) -> list[Message]:
    said = []
    for message in messages:
        if isinstance(message, AIMessage):
            said.append(Message(role="assistant", content=str(message.text), id=message.id))
        # LangChain puts texts of its own, such as a summary of the history, into the user's mouth.
        elif isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs:
            said.append(Message(role="user", content=str(message.text), id=message.id))
    return said
