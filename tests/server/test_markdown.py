import json

import pytest

from memhelper.server.explorer.markdown import MAX_RENDERED, outline, plain_text

KNOWN = {"Run Book": "run-book", "notes/plan": "plan"}


def inline(text):
    return [node for node in outline(text, KNOWN.get)[0]["children"] if node]


@pytest.mark.parametrize(
    ("text", "label", "target"),
    [
        ("[[Run Book]]", "Run Book", {"slug": "run-book"}),
        ("![[Run Book#Steps|the steps]]", "the steps", {"slug": "run-book", "heading": "Steps"}),
        ("[[Run Book|issue #4]]", "issue #4", {"slug": "run-book"}),
        ("[[#Steps]]", "#Steps", {"heading": "Steps"}),
        ("[up](#caf%C3%A9)", "up", {"heading": "café"}),
        (
            "https://example.com/__init__.py",
            "https://example.com/__init__.py",
            {"url": "https://example.com/__init__.py"},
        ),
        ("[[nowhere]]", "nowhere", {"slug": None}),
        ("[plan](notes/plan.md#top)", "plan", {"slug": "plan", "heading": "top"}),
        ("[book](<Run Book.md>)", "book", {"slug": "run-book"}),
        ("[site](https://example.com/a.md)", "site", {"url": "https://example.com/a.md"}),
        ("![cat](https://example.com/cat.png)", "[image: cat]", {"url": "https://example.com/cat.png"}),
    ],
)
def test_links(text, label, target):
    assert inline(text) == [{"tag": "a", "children": [label], **target}]


@pytest.mark.parametrize(
    "text",
    [
        "setup.py",
        "`https://example.com`",
        "`[[Run Book]]`",
        r"\[[Run Book]]",
        "[a](javascript:x)",
        "[a](ssh://x)",
        "![a](data:image/png;base64,AA)",
    ],
)
def test_what_is_no_link(text):
    assert '"a", "children"' not in json.dumps(inline(text))


def test_dendron_names_the_heading_after_the_label():
    (link,) = outline("[[step #2|Run Book#steps]]", KNOWN.get, is_dendron=True)[0]["children"]
    assert link == {"tag": "a", "children": ["step #2"], "slug": "run-book", "heading": "steps"}


def test_html_is_text():
    assert inline("<b onclick=x>bold</b>") == ["<b onclick=x>bold</b>"]


def test_depth_and_length_are_bounded_and_no_text_is_lost():
    assert '"deep"' in json.dumps(outline("*" * 5000 + "deep" + "*" * 5000, KNOWN.get))
    assert outline("a" * MAX_RENDERED + "*rest*", KNOWN.get)[-1] == {"tag": "pre", "children": ["*rest*"]}


def test_plain_text():
    words = plain_text("# Title\nSome **bo**ld\n[[a|label]] `code`\n- one\n- two\n```\nfenced\n```").split()
    assert words == ["Title", "Some", "bold", "label", "code", "one", "two", "fenced"]


def test_only_the_start_of_a_list_item_is_a_task():
    text = "- [ ] wash\n- [X] *dry*\n  1. [x] fold\n- not [x] here\n- [x](https://example.com)\n\n[ ] prose"
    assert plain_text(text).split() == [
        "☐",
        "wash",
        "☑",
        "dry",
        "☑",
        "fold",
        "not",
        "[x]",
        "here",
        "x",
        "[",
        "]",
        "prose",
    ]
    assert json.dumps(outline(text, KNOWN.get)).count('"checked": true') == 2
