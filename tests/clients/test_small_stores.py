"""A person's store starts with a few short lessons, and each of them has to come back."""

import re

import pytest

from memhelper import Memhelper
from memhelper.config import personal_config_file
from memhelper.integrations.hooks.answer import answer
from memhelper.integrations.hooks.event import HookEvent
from memhelper.log import Log
from memhelper.model.source_passage import SLUG_PREFIX
from memhelper.personal.settings import edit_personal, register
from memhelper.sources.capture.clients import capture_inputs
from memhelper.together.opening import find_stores
from tests.curation.replies import add
from tests.home import Home
from tests.sources.chats import claude_says

LESSONS = {
    "vpn": "Staging needs the VPN.",
    "pnpm": "Use pnpm, never npm, in this repository.",
    "sandbox": "The payment tests are flaky because the sandbox resets.",
    "merged": "Never edit a migration that has been merged.",
    "redis": "Redis must be running before the worker starts.",
}


def told(home, name, **fields):
    """The entries that a hook tells of."""
    folder = str(home.root)
    block = answer(find_stores(None, folder, Log()), HookEvent(name, **fields), folder, None)
    slugs = re.findall(r"(?m)^## (\S+)", block.get("additionalContext", ""))
    return [slug for slug in slugs if not slug.startswith(SLUG_PREFIX)]


@pytest.fixture
def store(home, user):
    """The personal store, with the scope that the repository has in it."""
    home.commit()
    scope = register(home.root)
    store = Home(personal_config_file().parent)
    store.scope = scope
    return store


@pytest.fixture
def learn(home, user, model):
    """Have the user say each lesson in a conversation, and the personal store distill it."""
    home.commit()
    register(home.root)
    config = edit_personal(lambda _: {"input_files": capture_inputs("claude"), "ai": home.settings["ai"]})

    def learn(lessons, other_turns=100):
        conversation = user / ".claude/projects/shop/one.jsonl"
        for number in range(other_turns):
            claude_says(conversation, home.root, f"Now tidy module{number}.")
        for text in lessons.values():
            claude_says(conversation, home.root, f"{text.rstrip('.')}, as Zoë told me at lunch on Tuesday.")
        model.reply = [add(slug, text, kind="gotcha", quote=text.rstrip(".")) for slug, text in lessons.items()]
        with Memhelper(config.file) as memory:
            assert memory.work()["problems"] == []

    return learn


@pytest.mark.parametrize("other_turns", [0, 100])
def test_a_lesson_is_not_outweighed_by_the_conversation_that_it_comes_from(home, learn, other_turns):
    learn({"vpn": LESSONS["vpn"]}, other_turns)
    assert told(home, "UserPromptSubmit", prompt="why can't I reach staging?") == ["vpn"]


def test_a_short_prompt_recalls_a_short_lesson(home, learn):
    learn(LESSONS)
    expected = {
        "deploy this to staging": ["vpn"],
        "npm install fails": ["pnpm"],
        "the sandbox gives 500s": ["sandbox"],
        "can I change the old migration?": ["merged"],
        "why does the worker crash?": ["redis"],
        "please fix it": [],
        "run it again": [],
        "why is the footer blue?": [],
    }
    assert {prompt: told(home, "UserPromptSubmit", prompt=prompt) for prompt in expected} == expected


def test_a_conversation_starts_with_the_latest_lessons_of_its_repository(home, store):
    for day in range(1, 8):
        store.note(f"lesson-{day}", f"Lesson {day}.", scope=store.scope, updated=f"2026-03-0{day}")
    store.note("newer", "Lesson 8.", scope=store.scope, updated="2026-03-08", links={"supersedes": ["lesson-7"]})
    store.note("plan", "First the cart.", scope=store.scope, updated="2026-03-09", kind="plan")
    store.note("unreviewed", "Lesson 9.", scope=store.scope, updated="2026-03-09", trust="candidate")
    store.note("elsewhere", "Lesson 10.", scope="blog", updated="2026-03-09")
    store.work()
    home.configure(projects=[{"path": "."}])
    home.note("ours", "The team's lesson.")
    home.work()
    assert told(home, "SessionStart") == ["newer", "lesson-6", "lesson-5", "lesson-4", "lesson-3"]


def test_long_lessons_keep_to_the_budget_and_leave_room_for_what_is_pinned(home, store):
    store.note("freeze", "There is a release freeze.", scope=store.scope, updated="2026-03-01", pinned=True)
    for number in range(5):
        store.note(f"long-{number}", f"Lesson {number} goes on and on. " * 35, scope=store.scope)
    store.work()
    first, *lessons = told(home, "SessionStart")
    assert first == "freeze"
    assert 0 < len(lessons) < 5
