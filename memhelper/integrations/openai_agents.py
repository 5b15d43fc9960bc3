"""Gives memory to an agent of the OpenAI Agents SDK. It needs the `openai-agents` extra."""

import asyncio
from typing import Any, TypeVar

from agents import Agent, AgentHookContext, AgentHooks, ModelResponse, RunContextWrapper, Tool, function_tool
from agents.items import TResponseInputItem
from pydantic_core import to_json

from memhelper.api import Memhelper
from memhelper.async_api import AsyncMemhelper
from memhelper.integrations.chat_memory import GRAB_DESCRIPTION, ChatMemory, Message, Name
from memhelper.sources.conversations.messages import texts_in

__all__ = ["with_memory"]

Context = TypeVar("Context")
Run = RunContextWrapper[Any]


def with_memory(
    agent: Agent[Context],
    memory: Memhelper | AsyncMemhelper,
    *,
    scope: Name,
    conversation: Name | None = None,
    max_tokens: int | None = None,
) -> Agent[Context]:
    """Return a copy of the agent that recalls before each turn, adds after it, and has the tool `grab`.

    `scope` and `conversation` are texts, or functions of the `context` that is passed to the runner.
    """
    chat = ChatMemory(memory, scope, conversation, max_tokens)

    async def instructions(run: Run, _: Agent[Context]) -> str:
        own = await agent.get_system_prompt(run)
        recalled = await asyncio.to_thread(chat.recall, _messages_of(run), run.context)
        return "\n\n".join(filter(None, [own, recalled]))

    @function_tool(description_override=GRAB_DESCRIPTION)
    async def grab(run: Run, query: str) -> str:
        return await asyncio.to_thread(chat.grab, query, run.context)

    hooks = _AddingHooks(chat, agent.hooks or AgentHooks())
    return agent.clone(instructions=instructions, tools=[*agent.tools, grab], hooks=hooks)


class _AddingHooks(AgentHooks[Any]):
    """Adds the turn when the agent is done with it. An agent has one set of hooks, so its own are called from here."""

    def __init__(self, chat: ChatMemory, own: AgentHooks[Any]) -> None:
        self._chat = chat
        self._own = own

    async def on_end(self, context: AgentHookContext[Any], agent: Agent[Any], output: Any) -> None:
        await self._own.on_end(context, agent, output)
        if not isinstance(output, str):
            output = to_json(output, fallback=str).decode()
        messages = [*_messages_of(context), Message(role="assistant", content=output)]
        await asyncio.to_thread(self._chat.add, messages, context.context)

    async def on_handoff(self, context: Run, agent: Agent[Any], source: Agent[Any]) -> None:
        await self._own.on_handoff(context, agent, source)
        if not isinstance(agent.hooks, _AddingHooks):  # no one else will add what the user said
            await asyncio.to_thread(self._chat.add, _messages_of(context), context.context)

    async def on_start(self, context: AgentHookContext[Any], agent: Agent[Any]) -> None:
        await self._own.on_start(context, agent)

    async def on_tool_start(self, context: Run, agent: Agent[Any], tool: Tool) -> None:
        await self._own.on_tool_start(context, agent, tool)

    async def on_tool_end(self, context: Run, agent: Agent[Any], tool: Tool, result: object) -> None:
        await self._own.on_tool_end(context, agent, tool, result)

    async def on_llm_start(
        self, context: Run, agent: Agent[Any], system_prompt: str | None, input_items: list[TResponseInputItem]
    ) -> None:
        await self._own.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(self, context: Run, agent: Agent[Any], response: ModelResponse) -> None:
        await self._own.on_llm_end(context, agent, response)


def _messages_of(run: Run) -> list[Message]:
    """Return what was said in the run's input, which starts with the history of its session."""
    messages = []
    for item in run.turn_input:
        role = item.get("role")
        if role in ("user", "assistant"):
            messages.append(Message(role=str(role), content="\n\n".join(texts_in(item.get("content")))))
    return messages
