"""What the model learns from my conversations: which of it follows me, and what it leaves to the team."""

import pytest

from memhelper.personal.settings import edit_personal
from tests.conftest import Model
from tests.curation.replies import add, retire, update
from tests.openai_stand_in import OpenAIStandIn
from tests.sources.chats import claude_says


@pytest.fixture
def model(tmp_path):
    with OpenAIStandIn(scripted := Model()) as server:
        ai = {"provider": "openai", "model": "scripted", "api_key": "test", "base_url": server.url}
        chats = {"path": str(tmp_path / "chats"), "capture": True, "passages": True}
        edit_personal(lambda _: {"ai": ai, "input_files": [chats]})
        yield scripted


@pytest.fixture
def says(model, tmp_path):
    """Hold a conversation in a repository, and have the model answer it with these actions."""
    names = iter(range(100))

    def say(clone, text, *actions):
        claude_says(tmp_path / f"chats/{next(names)}.jsonl", clone.root, text)
        model.reply = [
            action if action["quote"] and action["quote"] in text else action | {"quote": text} for action in actions
        ]
        assert clone.json("sync")["personal"]["calls"] == 1

    return say


@pytest.fixture
def blog(clone):
    return clone("blog").learn()


def bodies(clone, query=""):
    return {fact["body"] for fact in clone.json("grab", query)}


def test_only_a_preference_that_nothing_ties_to_the_project_follows_me(shop, blog, says):
    says(
        shop,
        "Keep answers short, always. Here use tabs, and keep src/pay.py free of floats.",
        add("short", "The user wants short answers.", kind="preference", quote="Keep answers short, always."),
        add("tabs", "Indent with tabs.", kind="convention"),
        add("named", "In shop, the user likes tabs.", kind="preference"),
        add("filed", "The user dislikes floats.", kind="preference", files=["src/pay.py"]),
    )

    assert len(bodies(shop)) == 4
    assert bodies(blog) == {"The user wants short answers."}
    assert bodies(blog, "tabs floats") == set()
    assert "The user wants short answers." in blog.hook("SessionStart")
    assert shop.git("status", "--porcelain") == ""


def test_a_correction_in_another_project_replaces_it_there_and_in_the_first(shop, blog, says, model):
    says(shop, "I always want tabs for indenting.", add("indent", "The user indents with tabs.", kind="preference"))

    says(blog, "Two blanks from now on, in all my code.", update("indent", "The user indents with two blanks."))

    assert 'kind="preference">\nThe user indents with tabs.' in model.prompts[-1]
    assert bodies(shop, "indenting with tabs") == {"The user indents with two blanks."}

    says(blog, "I no longer care about that at all.", retire("indent"))
    assert bodies(shop, "indenting with tabs") == set()


def test_an_exception_for_one_project_leaves_the_preference_as_it_is(shop, blog, says):
    says(shop, "I always want tabs for indenting.", add("indent", "The user indents with tabs.", kind="preference"))

    says(blog, "This code has two blanks, though.", update("indent", "Indent with two blanks.", kind="convention"))

    assert bodies(shop) == {"The user indents with tabs."}
    assert bodies(blog) == {"The user indents with tabs.", "Indent with two blanks."}


def test_a_convention_that_i_make_a_preference_moves(shop, blog, says):
    says(shop, "Use tabs in this code.", add("tabs", "Indent with tabs.", kind="convention"))

    says(
        shop,
        "In fact I want that everywhere.",
        add("indent", "The user uses tabs.", kind="preference", replaces=["tabs"]),
    )

    assert bodies(shop) == bodies(blog) == {"The user uses tabs."}


@pytest.mark.parametrize("command", ["forget", "purge"])
def test_a_preference_that_i_remove_takes_my_words_with_it(shop, blog, says, command):
    says(shop, "Never mention my dyslexia in commits.", add("quiet", "Keep health out of commits.", kind="preference"))

    blog.ok(command, "quiet")

    assert bodies(shop, "dyslexia commits") == set()


def test_what_i_shared_is_not_learned_as_mine_again(shop, says, model):
    lesson = add("vpn", "Staging needs the VPN.", kind="gotcha")
    says(shop, "Mind that staging only works over the VPN.", lesson)
    shop.ok("share", "vpn")

    says(shop, "As I said, connect the VPN for staging.", lesson)

    assert 'locked="yes">\nStaging needs the VPN.' in model.prompts[-1]
    assert [fact.get("personal") for fact in shop.json("list")] == [None]
