"""Each adapter, under its real framework."""

import asyncio
import re

import pytest

from memhelper import AsyncMemhelper, Memhelper, MemhelperError
from tests.api.conftest import served_here
from tests.frameworks.chat_model import last_item, reply, system_text, tool_result
from tests.openai_stand_in import OpenAIStandIn
from tests.server.serving import add_token

INSTRUCTIONS = "You help in the kitchen."


def user_of(context):
    return context.get("user")


def agents_model(url):
    from agents import OpenAIResponsesModel, set_tracing_disabled
    from openai import AsyncOpenAI

    set_tracing_disabled(True)
    return OpenAIResponsesModel("scripted", AsyncOpenAI(base_url=url, api_key="test"))


def openai_agent(memory, url):
    from agents import Agent

    from memhelper.integrations.openai_agents import with_memory

    return with_memory(Agent("Cook", instructions=INSTRUCTIONS, model=agents_model(url)), memory, scope=user_of)


async def streamed_by_openai_agents(memory, url, user, turns):
    from agents import Runner, SQLiteSession

    agent = openai_agent(memory, url)
    session = SQLiteSession("chat")
    for said in turns:
        async for _ in Runner.run_streamed(agent, said, context={"user": user}, session=session).stream_events():
            pass
    session.close()


async def with_openai_agents(memory, url, user, turns):
    from agents import Runner, SQLiteSession

    agent = openai_agent(memory, url)
    session = SQLiteSession("chat")
    for said in turns:
        await Runner.run(agent, said, context={"user": user}, session=session)
    session.close()


def langchain_agent(memory, url):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.memory import InMemorySaver

    from memhelper.integrations.langchain import MemhelperMiddleware

    model = ChatOpenAI(model="scripted", base_url=url, api_key="test")
    middleware = [MemhelperMiddleware(memory, scope=user_of)]
    return create_agent(model, system_prompt=INSTRUCTIONS, middleware=middleware, checkpointer=InMemorySaver())


async def with_langchain(memory, url, user, turns):
    agent = langchain_agent(memory, url)
    for said in turns:
        agent.invoke({"messages": [said]}, {"configurable": {"thread_id": "t1"}}, context={"user": user})


async def with_langchain_awaited(memory, url, user, turns):
    agent = langchain_agent(memory, url)
    for said in turns:
        await agent.ainvoke({"messages": [said]}, {"configurable": {"thread_id": "t1"}}, context={"user": user})


async def streamed_by_langchain(memory, url, user, turns):
    agent = langchain_agent(memory, url)
    thread = {"configurable": {"thread_id": "t1"}}
    for said in turns:
        async for _ in agent.astream({"messages": [said]}, thread, context={"user": user}, stream_mode="messages"):
            pass


def pydantic_agent(memory, url):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    from memhelper.integrations.pydantic_ai import MemhelperCapability

    model = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=url, api_key="test"))
    return Agent(model, instructions=INSTRUCTIONS, capabilities=[MemhelperCapability(memory, scope=user_of)])


async def streamed_by_pydantic_ai(memory, url, user, turns):
    agent = pydantic_agent(memory, url)
    history = []
    for said in turns:
        async with agent.run_stream(said, deps={"user": user}, message_history=history) as result:
            async for _ in result.stream_text(delta=True):
                pass
        history = result.all_messages()


async def with_pydantic_ai_and_no_prompt(memory, url, user, turns):
    """The user's message ends the history, as Pydantic AI's adapters for web front ends pass it."""
    from pydantic_ai.messages import ModelRequest

    agent = pydantic_agent(memory, url)
    history = []
    for said in turns:
        result = await agent.run(deps={"user": user}, message_history=[*history, ModelRequest.user_text_prompt(said)])
        history = result.all_messages()


async def with_pydantic_ai(memory, url, user, turns):
    agent = pydantic_agent(memory, url)
    history = []
    for said in turns:
        result = await agent.run(said, deps={"user": user}, message_history=history)
        history = result.all_messages()


WHOLE = [with_openai_agents, with_langchain, with_langchain_awaited, with_pydantic_ai]
STREAMED = [streamed_by_openai_agents, streamed_by_langchain, streamed_by_pydantic_ai]
in_each_framework = pytest.mark.parametrize("chat", WHOLE)
in_each_kind_of_run = pytest.mark.parametrize("chat", [*WHOLE, *STREAMED, with_pydantic_ai_and_no_prompt])


@pytest.fixture
def memory(home, model):
    home.note("scopes/ann/allergy", "Ann is allergic to peanuts.", profile=True)
    home.note("scopes/ann/oven", "Ann's oven runs twenty degrees too hot.")
    home.note("scopes/bob/oven", "Bob's oven is a wood stove.")
    home.work()
    with Memhelper(home.config) as opened:
        yield opened


def searching_once(body, **more_arguments):
    if tool_result(body) is None:
        return reply(body, tool="grab", arguments={"query": "oven", **more_arguments})
    return reply(body, "Done.")


def learned(home, model):
    """The new turns that reach the model which distills."""
    home.work()
    return re.findall(r"<source [^>]*>\n(.*?)\n</source>", "".join(model.prompts), re.S)


@in_each_kind_of_run
def test_each_turn_gets_the_profile_and_what_it_is_about(memory, chat):
    with OpenAIStandIn(lambda body: reply(body, "Done.")) as server:
        asyncio.run(chat(memory, server.url, "ann", ["Suggest a snack.", "How hot does my oven run?"]))
    first, second = (system_text(request.body) for request in server.requests)
    assert first.index(INSTRUCTIONS) < first.index("allergic to peanuts")
    assert "twenty degrees" not in first
    assert "twenty degrees" in second
    assert str(server.requests[1].body).count("allergic to peanuts") == 1  # the history holds no earlier block
    assert "wood stove" not in second


@in_each_kind_of_run
def test_what_was_said_is_added_once_without_tools_and_blocks(memory, home, model, chat):
    with OpenAIStandIn(searching_once) as server:
        asyncio.run(chat(memory, server.url, "ann", ["I moved to Dresden.", "I play the oboe."]))
    assert bool(server.requests[0].body.get("stream")) == (chat in STREAMED)
    assert "twenty degrees" in tool_result(server.requests[1].body)
    assert learned(home, model) == [
        "user: I moved to Dresden.",
        "assistant: Done.",
        "user: I play the oboe.",
        "assistant: Done.",
    ]


@pytest.mark.parametrize("chat", [with_langchain, with_pydantic_ai])
def test_a_chats_own_turns_are_not_injected_beside_its_history(home, chat):
    home.configure(passages=True)

    def script(body):
        home.work()
        return reply(body, "Done.")

    with Memhelper(home.config) as memory, OpenAIStandIn(script) as server:
        memory.add("My oboe needs a reed.", scope="ann", conversation="earlier")
        asyncio.run(chat(memory, server.url, "ann", ["I play the oboe.", "Hello.", "What about my oboe?"]))
    block = system_text(server.requests[-1].body)
    assert "needs a reed" in block and "I play the oboe" not in block


@in_each_framework
def test_the_model_cannot_choose_the_scope(memory, chat):
    with OpenAIStandIn(lambda body: searching_once(body, scope="bob", runtime={"context": {"user": "bob"}})) as server:
        asyncio.run(chat(memory, server.url, "ann", ["Hello."]))
    [tool] = server.requests[0].body["tools"]
    assert list(tool.get("function", tool)["parameters"]["properties"]) == ["query"]
    assert tool_result(server.requests[1].body)
    assert "wood stove" not in str([request.body for request in server.requests])


@in_each_framework
def test_a_run_without_a_user_fails_rather_than_share_the_global_store(memory, chat):
    with OpenAIStandIn(searching_once) as server, pytest.raises(MemhelperError, match="scope must be"):
        asyncio.run(chat(memory, server.url, None, ["Hello."]))
    assert server.requests == []


@in_each_framework
def test_an_awaited_remote_memory_serves_as_well(memory, home, model, chat):
    token = add_token(home, "app", "--allow-propose")
    with served_here(home) as url, OpenAIStandIn(searching_once) as server:
        remote = AsyncMemhelper.connect(url, token)
        asyncio.run(chat(remote, server.url, "ann", ["I moved to Dresden."]))
        asyncio.run(remote.close())
    assert "allergic to peanuts" in system_text(server.requests[0].body)
    assert "twenty degrees" in tool_result(server.requests[1].body)
    assert learned(home, model) == ["user: I moved to Dresden.", "assistant: Done."]


@pytest.mark.parametrize("has_memory", [True, False])
def test_a_handoff_loses_no_words_and_the_agents_own_hooks_still_run(memory, home, model, has_memory):
    from agents import Agent, AgentHooks, Runner

    from memhelper.integrations.openai_agents import with_memory

    handoffs = []

    class OwnHooks(AgentHooks):
        async def on_handoff(self, context, agent, source):
            handoffs.append(agent.name)

    def script(body):
        if last_item(body).get("role") == "user":
            return reply(body, tool="transfer_to_baker")
        return reply(body, "Done.")

    with OpenAIStandIn(script) as server:
        baker = Agent("baker", model=agents_model(server.url))
        if has_memory:
            baker = with_memory(baker, memory, scope="ann")
        cook = Agent("cook", model=agents_model(server.url), handoffs=[baker], hooks=OwnHooks())
        asyncio.run(Runner.run(with_memory(cook, memory, scope="ann"), "I moved to Dresden."))
    assert handoffs == ["baker"]
    answers = ["assistant: Done."] if has_memory else []
    assert learned(home, model) == ["user: I moved to Dresden.", *answers]
