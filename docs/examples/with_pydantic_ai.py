"""A Pydantic AI agent that remembers. It needs the `pydantic-ai` extra and OPENAI_API_KEY."""

from pydantic_ai import Agent

from memhelper import Memhelper
from memhelper.integrations.pydantic_ai import MemhelperCapability

with Memhelper({"output": "memory", "passages": True, "ai": {"provider": "openai", "model": "gpt-6-luna"}}) as memory:
    remembering = MemhelperCapability(memory, scope=lambda deps: deps["user"])
    agent = Agent("openai:gpt-6-luna", instructions="You help in the kitchen.", capabilities=[remembering])

    for said in ("I am allergic to peanuts.", "Suggest a snack."):
        print(agent.run_sync(said, deps={"user": "ann"}).output)
        memory.work()  # learns at once; a server calls memory.start_worker() instead
