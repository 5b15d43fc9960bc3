"""A LangGraph graph that remembers. It needs the `langchain` extra, langchain-openai and OPENAI_API_KEY."""

from langchain.chat_models import init_chat_model
from langchain.messages import SystemMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from memhelper import Memhelper
from memhelper.integrations.langchain import MemhelperMiddleware

with Memhelper({"output": "memory", "passages": True, "ai": {"provider": "openai", "model": "gpt-6-luna"}}) as memory:
    remembering = MemhelperMiddleware(memory, scope=lambda context: context["user"])
    model = init_chat_model("openai:gpt-6-luna").bind_tools(remembering.tools)

    def answer(state: MessagesState, runtime):
        system = SystemMessage(f"You help in the kitchen.\n\n{remembering.inject(state, runtime)}")
        return {"messages": [model.invoke([system, *state["messages"]])]}

    builder = StateGraph(MessagesState)
    builder.add_node("answer", answer)
    builder.add_node("tools", ToolNode(remembering.tools))
    builder.add_node("add", remembering.add)
    builder.add_edge(START, "answer")
    builder.add_conditional_edges("answer", tools_condition, {"tools": "tools", "__end__": "add"})
    builder.add_edge("tools", "answer")
    graph = builder.compile()

    for said in ("I am allergic to peanuts.", "Suggest a snack."):
        state = graph.invoke({"messages": [said]}, context={"user": "ann"})
        print(state["messages"][-1].text)
        memory.work()  # learns at once; a server calls memory.start_worker() instead
