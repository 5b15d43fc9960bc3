"""Gives memory to a Pydantic AI agent. It needs the `pydantic-ai` extra."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from pydantic_ai import AgentRunResult, FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import ModelResponse, TextContent, ToolReturnPart, UserContent, UserPromptPart

from memhelper.api import Memhelper
from memhelper.async_api import AsyncMemhelper
from memhelper.integrations.chat_memory import GRAB_DESCRIPTION, ChatMemory, Message, Name

__all__ = ["MemhelperCapability"]


class MemhelperCapability(AbstractCapability[Any]):
    """Recalls before each turn, adds after it, and offers the tool `grab`.

    `scope` and `conversation` are texts, or functions of the run's `deps`. The conversation defaults to the run's own.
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

    @classmethod
    def get_serialization_name(cls) -> None:
        """An open store cannot come from an agent's YAML file."""

    def get_instructions(self) -> Callable[[RunContext[Any]], Awaitable[str]]:
        return self._recall

    def get_toolset(self) -> FunctionToolset[Any]:
        return FunctionToolset([Tool(self._grab, name="grab", description=GRAB_DESCRIPTION)])

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        said = [_prompt_of(ctx)]
        for message in result.new_messages():
            if isinstance(message, ModelResponse) and message.text:
                said.append(Message(role="assistant", content=message.text))
        await asyncio.to_thread(self._chat.add, said, ctx.deps, ctx.conversation_id)
        return result

    async def _recall(self, ctx: RunContext[Any]) -> str:
        return await asyncio.to_thread(self._chat.recall, [_prompt_of(ctx)], ctx.deps, ctx.conversation_id)

    async def _grab(self, ctx: RunContext[Any], query: str) -> str:
        return await asyncio.to_thread(self._chat.grab, query, ctx.deps)


def _prompt_of(ctx: RunContext[Any]) -> Message:
    """Return the words that the run answers."""
    prompts = [ctx.prompt] if ctx.prompt else _unanswered_prompts(ctx)
    texts = []
    for prompt in prompts:
        items = [prompt] if isinstance(prompt, str) else prompt
        for item in items:
            if isinstance(item, str):
                texts.append(item)
            elif isinstance(item, TextContent):
                texts.append(item.content)
    return Message(role="user", content="\n\n".join(texts))


def _unanswered_prompts(ctx: RunContext[Any]) -> list[str | Sequence[UserContent]]:
    """Return the prompts with which the given history ends. A web front end passes the user's message in this way."""
    prompts: list[str | Sequence[UserContent]] = []
    for message in ctx.messages:
        if isinstance(message, ModelResponse):
            if message.run_id == ctx.run_id:
                break
            prompts = []
        # What a tool returns can look like a user's message too.
        elif not any(isinstance(part, ToolReturnPart) for part in message.parts):
            prompts += [part.content for part in message.parts if isinstance(part, UserPromptPart)]
    return prompts
