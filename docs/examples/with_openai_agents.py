"""An agent of the OpenAI Agents SDK that remembers. It needs the `openai-agents` extra and OPENAI_API_KEY."""

from agents import Agent, Runner

from memhelper import Memhelper
from memhelper.integrations.openai_agents import with_memory

with Memhelper({"output": "memory", "passages": True, "ai": {"provider": "openai", "model": "gpt-6-luna"}}) as memory:
    agent = Agent(name="Cook", instructions="You help in the kitchen.", model="gpt-6-luna")
    agent = with_memory(agent, memory, scope=lambda context: context["user"])

    for said in ("I am allergic to peanuts.", "Suggest a snack."):
        print(Runner.run_sync(agent, said, context={"user": "ann"}).final_output)
        memory.work()  # learns at once; a server calls memory.start_worker() instead
