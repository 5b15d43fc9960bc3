"""The README's assistant and the programs in docs/examples run as they are, with a scripted model in OpenAI's place."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.frameworks.chat_model import reply, system_text
from tests.openai_stand_in import OpenAIStandIn

PROJECT = Path(__file__).parents[2]
KNOWN = "Have an apple."
UNKNOWN = "I know nothing about you yet."
ALLERGY = {
    "action": "add",
    "slug": "allergy",
    "content": "The user is allergic to peanuts.",
    "quote": "I am allergic to peanuts.",
    "profile": True,
}


def script(body):
    if body.get("response_format"):  # memhelper asks, and not the application
        is_news = "user: I am allergic" in body["messages"][-1]["content"]
        return {"actions": [ALLERGY] if is_news else []}
    if "allergic to peanuts" in system_text(body):
        return reply(body, KNOWN)
    return reply(body, UNKNOWN)


def run(arguments, script, folder):
    with OpenAIStandIn(script) as server:
        environment = {
            "HOME": str(folder),
            "OPENAI_API_KEY": "test",
            "OPENAI_BASE_URL": server.url,
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
        }
        return subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)


def test_the_readmes_assistant_remembers_each_user(tmp_path):
    [assistant] = re.findall(r"(?s)```python\n(.*?)```", (PROJECT / "README.md").read_text(encoding="utf-8"))
    conversation = """
print(answer("ann", "I am allergic to peanuts."))
memory.add([], scope="ann", wait=True)
print(answer("ann", "Suggest a snack."))
print(answer("bob", "Suggest a snack."))
"""
    done = run(["-c", assistant + conversation], script, tmp_path)
    assert done.stdout.splitlines() == [UNKNOWN, KNOWN, UNKNOWN], done.stderr


@pytest.mark.parametrize("name", ["openai_agents", "langchain", "langgraph", "pydantic_ai"])
def test_the_second_answer_knows_what_the_first_turn_said(name, tmp_path):
    done = run([PROJECT / f"docs/examples/with_{name}.py"], script, tmp_path)
    assert done.stdout.splitlines() == [UNKNOWN, KNOWN], done.stderr
