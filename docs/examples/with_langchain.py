"""A LangChain agent that remembers. It needs the `langchain` extra, langchain-openai and OPENAI_API_KEY."""

from langchain.agents import create_agent

from memhelper import Memhelper
from memhelper.integrations.langchain import MemhelperMiddleware

with Memhelper({"output": "memory", "passages": True, "ai": {"provider": "openai", "model": "gpt-6-luna"}}) as memory:
    remembering = MemhelperMiddleware(memory, scope=lambda context: context["user"])
    agent = create_agent("openai:gpt-6-luna", system_prompt="You help in the kitchen.", middleware=[remembering])

    for said in ("I am allergic to peanuts.", "Suggest a snack."):
        state = agent.invoke({"messages": [said]}, context={"user": "ann"})
        print(state["messages"][-1].text)
        memory.work()  # learns at once; a server calls memory.start_worker() instead
