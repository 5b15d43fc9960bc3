"""Links as Dendron, Notion and Logseq write them lead to the same note wherever they are read."""

import json

import pytest

from memhelper.config import load_config
from memhelper.console import Console
from memhelper.server.explorer.markdown import outline

DENDRON = "---\nid: x1\ntitle: Start\ndesc: ''\nupdated: 1650000000000\ncreated: 1650000000000\n---\n"


def linked(home, slug="start"):
    links = home.memory.show(slug)["neighbourhood"]["links"]
    return sorted(link["target"] for link in links if link["source"] == slug)


def anchor(home):
    paragraph = Console(load_config(home.config)).show_page("start", None, outline)["markdown"][0]
    [element] = [node for node in paragraph["children"] if isinstance(node, dict)]
    return element


def findings(home):
    return [(each["path"], each["line"], each["message"]) for each in json.loads(home.run("lint", "--json").out)]


@pytest.mark.parametrize(
    ("text", "label", "target"),
    [
        (DENDRON + "[[Tags|topic.tags]]", "Tags", {"slug": "topic.tags"}),
        (DENDRON + "[[Tags|inbox#today]]", "Tags", {"slug": "inbox", "heading": "today"}),
        (DENDRON + "[[Tags|topic.gone]]", "Tags", {"slug": None}),
        (DENDRON + "[[Syntax|topic.markdown]]", "Syntax", {"slug": "topic.markdown"}),
        (DENDRON + "[[Tags|dendron://vault/topic.tags#^a1]]", "Tags", {"slug": "topic.tags", "heading": "^a1"}),
        (
            DENDRON + "[[topic.tags|Inbox]]",
            "Inbox",
            {"slug": "topic.tags"},
        ),  # converted for Obsidian, with its old header
        ("[[tags|inbox]]", "inbox", {"slug": "tags"}),
        ("[[gone|inbox]]", "inbox", {"slug": None}),
        ("[[tags|topic.tags]]", "topic.tags", {"slug": "tags"}),
        ("[bug](Bug%20%2312%3A%20a%7Cb.md#top)", "bug", {"slug": "Bug #12: a|b", "heading": "top"}),
        ("[bug](Bug%20%2313.md)", "bug", {"slug": None}),
        ("[plan](Q&amp;A%20\\(old\\).md)", "plan", {"slug": "Q&A (old)"}),
        ("[[Q%26A%20(old)]]", "Q%26A%20(old)", {"slug": "Q&A (old)"}),
        ("[[kiln/why?]]", "kiln/why?", {"slug": "kiln___why%3F"}),
        ("[[Oven]]", "Oven", {"slug": "kiln___why%3F"}),
    ],
)
def test_the_index_the_explorer_and_lint_agree(home, text, label, target):
    slug = target["slug"]
    for name in ("tags", "inbox", "topic", "topic.tags", "topic.markdown", "Bug", "Bug #12: a|b", "Q&A (old)"):
        home.note(name, f"About {name}.")
    home.note("kiln___why%3F", "alias:: Furnace, Oven\n\n- It is hot.")
    home.write("memory/start.md", text + "\n")
    home.work()
    assert linked(home) == ([slug] if slug else [])
    assert anchor(home) == {"tag": "a", "children": [label], **target}
    assert [line for _, line, _ in findings(home)] == ([] if slug else [text.count("\n") + 1])


def test_a_link_follows_whichever_of_its_names_has_a_note(home):
    home.note("start", "See [[the plan|kiln.plan]].")
    home.work()
    home.note("kiln.plan", "Fire on Monday.")
    home.work()
    assert linked(home) == ["kiln.plan"]
    home.note("the plan", "Rest on Monday.")
    home.work()
    assert linked(home) == ["the plan"]


def test_a_link_that_fits_two_notes_is_reported(home):
    home.note("p/plan", "One.", aliases=["roadmap"])
    home.note("q/plan", "Two.", aliases=["roadmap"])
    home.note("start", "See [[q/plan]].\n\nSee [[plan]].\n\nSee [[Roadmap]].")
    home.note("p/near", "See [[plan]].")
    home.note("q/beside", "See [the plan](plan.md).")
    home.work()
    assert linked(home, "beside") == ["q/plan"]
    assert findings(home) == [
        ("start.md", 3, "The link to 'plan' leads to p/plan.md, but also fits q/plan.md. Link by the path."),
        ("start.md", 5, "The link to 'Roadmap' leads to p/plan.md, but also fits q/plan.md. Link by the path."),
    ]


def test_absorbing_renames_the_target_of_a_dendron_link_and_not_its_label(home):
    home.note("plan", "Another plan.")
    home.note("scopes/draft/plan", "Fire on Monday.", scope="board:draft")
    home.write("memory/scopes/draft/start.md", DENDRON.replace("id:", "scope: board:draft\nid:") + "[[the plan|plan]]")
    home.work()
    home.memory.propose("absorb", board="board:draft", on_clash="rename")
    home.work()
    assert home.entry("start")["body"] == "[[the plan|plan-2]]"


def test_a_purge_names_the_dendron_notes_that_still_link_to_the_entry(home):
    home.note("kiln.plan", "Fire on Monday.")
    home.write("memory/start.md", DENDRON + "See [[this|kiln.plan]].")
    home.work()
    ran = home.run("purge", "kiln.plan")
    assert ran.status == 0 and "start.md" in ran.out + ran.err
