import pytest

from memhelper.model.links import body_links, body_tags


@pytest.mark.parametrize(
    ("text", "target"),
    [
        *((text, "Run Book") for text in ("![[Run Book]]", "[[ Run Book.MD | it ]]", "[[Run Book#^a1|x]]")),
        *((text, "Run Book") for text in ("[[Run Book#A#B]]", "[x](Run%20Book.md#a)", "[x](<Run Book.md>)")),
        *((text, "Run Book") for text in ('[x](Run Book.md "title")', "[x](Run%20Book)", "![x](Run%20Book.markdown)")),
        *((text, "a") for text in ('[a]: a.md "A"', "See @a.md.", "- item\n\n    more [[a]]", "- x\n\t- [[a]]")),
        *((text, "a") for text in ("> [!note]\n> [[a]]", "```\ncode\n```\n[[a]]", "\\`[[a]]\\`", "```x``` [[a]]")),
        ("[x](../ops/Plan%20(old).md)", "../ops/Plan (old)"),
        ("[[ops\\plan]]", "ops/plan"),
        ("[x](ops/plan)", "ops/plan"),
        ("[x](./plan)", "./plan"),
        ("**@a.md**", "a"),
        ("[[C#]]", "C#"),
        ("[[C# tips#Async]]", "C# tips"),
        ("[[RFC# 1]]", "RFC"),
        ("[[v1.2]]", "v1.2"),
    ],
)
def test_a_link(text, target):
    assert body_links(text) == [target]


@pytest.mark.parametrize(
    "text",
    [
        *("`[[a]]`", "``x ` [[a]]``", "~~~\n[[a]]\n~~~", "````\n```\n[[a]]\n```\n````", "Text.\n\n    [[a]]"),
        *("> ```\n> [[a]]\n> ```", "1. ```\n   [[a]]\n   ```", "```\n[[a]]", "<!-- [[a]] -->", "%% [[a]] %%"),
        *("\\[[a]]", "[[#Heading]]", "![[photo.PNG|200]]", "[x](https://a.b/c.md)", "[x](#top)", "[x](src/a.py)"),
        *("ana@example.md", "[^1]: note", "[[]]"),
    ],
)
def test_no_link(text):
    assert body_links(text) == []


def test_tags_in_the_text():
    text = "# Title\n#ops, #a/b-c. #bad #1a2 #e2e #ec2 #हिन्दी #🚀 #日本語。"
    text += " not#this #12 #1a2b3c #fff `#code` [[x #y]] [z](#top) ## x"
    assert body_tags(text) == ["ops", "a/b-c", "bad", "e2e", "ec2", "हिन्दी", "🚀", "日本語"]
