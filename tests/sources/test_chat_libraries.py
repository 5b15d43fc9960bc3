"""Tables that the real OpenAI Agents SDK and LangChain write give the right facts, with no setting but the address."""

import asyncio
import re
import uuid
from contextlib import closing

import pytest
import sqlalchemy

from tests.curation.replies import add
from tests.databases import PASSWORD, USER

pytestmark = pytest.mark.filterwarnings("ignore:.*langchain.community.*:DeprecationWarning")

HOME = 'Ich wohne in Köln,\nim "Belgischen Viertel".'
QUESTION = "Bist du Vegetarierin?"
UNSAID = "never said"


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")


def address_of(db):
    if db.config()["driver"] == "sqlite":
        return sqlalchemy.URL.create("sqlite", database=str(db.file))
    return sqlalchemy.URL.create("postgresql+psycopg", USER, PASSWORD, "127.0.0.1", db.server.port, db.name)


def agents_sdk(db, session, *texts):
    """Store the user's text and then the reply, if any, with the items that an agent's run puts between them."""
    from agents import SQLiteSession
    from agents.extensions.memory.sqlalchemy_session import SQLAlchemySession
    from sqlalchemy.ext.asyncio import create_async_engine

    items = [{"role": "user", "content": texts[0]}]
    for reply in texts[1:]:
        content = [{"type": "output_text", "text": reply, "annotations": []}]
        items += [
            {"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": UNSAID}]},
            {"type": "function_call", "call_id": "call_1", "name": "look_up", "arguments": f'{{"q": "{UNSAID}"}}'},
            {"type": "function_call_output", "call_id": "call_1", "output": UNSAID},
            {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content},
        ]
    if db.config()["driver"] == "sqlite":
        with closing(SQLiteSession(session, db.file)) as stored:
            asyncio.run(stored.add_items(items))
    else:
        engine = create_async_engine(address_of(db), poolclass=sqlalchemy.NullPool)
        asyncio.run(SQLAlchemySession(session, engine=engine, create_tables=True).add_items(items))


def langchain_messages(texts):
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

    messages = [SystemMessage(UNSAID), HumanMessage(texts[0])]
    for reply in texts[1:]:
        messages += [
            AIMessage("", tool_calls=[{"name": "look_up", "args": {"q": UNSAID}, "id": "call_1"}]),
            ToolMessage(UNSAID, tool_call_id="call_1"),
            AIMessage([{"type": "reasoning", "reasoning": UNSAID}, {"type": "text", "text": reply}]),
        ]
    return messages


def langchain_sql(db, session, *texts):
    from langchain_community.chat_message_histories.sql import SQLChatMessageHistory

    engine = sqlalchemy.create_engine(address_of(db), poolclass=sqlalchemy.NullPool)
    SQLChatMessageHistory(session, connection=engine).add_messages(langchain_messages(texts))


def langchain_postgres(db, session, *texts):
    from langchain_postgres import PostgresChatMessageHistory

    with closing(db.server.connect(db.name)) as connection:
        PostgresChatMessageHistory.create_tables(connection, "message_store")
        history = PostgresChatMessageHistory("message_store", session, sync_connection=connection)
        history.add_messages(langchain_messages(texts))


@pytest.mark.parametrize(
    ("store", "driver"),
    [
        (agents_sdk, "sqlite"),
        (agents_sdk, "postgres"),
        (langchain_sql, "sqlite"),
        (langchain_sql, "postgres"),
        (langchain_postgres, "postgres"),
    ],
)
def test_a_librarys_table_gives_the_right_facts(request, home, model, store, driver):
    db = request.getfixturevalue(driver)
    first, second = str(uuid.uuid4()), str(uuid.uuid4())
    store(db, first, HOME, QUESTION)
    store(db, second, "Which train?", "The 8:15.")
    model.reply = [add("home", "The user lives in Köln.", quote=HOME)]
    home.configure(input_dbs=[db.config()]).work()

    asked = "".join(model.prompts)
    said = re.findall(r"(?m)^(user|assistant): (.{3})", asked)
    assert said == [("user", "Ich"), ("assistant", "Bis"), ("user", "Whi"), ("assistant", "The")]
    assert UNSAID not in asked
    assert home.slugs("Köln") == ["home"] and home.entry("home")["freshness"] == "fresh"

    store(db, first, "Ja, seit 2019.")
    model.reply = [add("diet", "The user is a vegetarian.", quote="Ja, seit 2019.")]
    assert home.work()["distilled"] == 1
    assert QUESTION in model.prompts[-1] and "8:15" not in model.prompts[-1]
    assert home.entry("diet")["freshness"] == "fresh"
