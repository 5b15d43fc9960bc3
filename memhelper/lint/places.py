"""Finds the line of a file on which something stands. Lines count from 1, which also stands for the whole file."""

import re
from urllib.parse import unquote

from memhelper.store.format.frontmatter import find_frontmatter
from memhelper.store.format.header import field_name

_HEADER_KEY = re.compile(r"""(?m)(?:^|[{,])[ \t-]*["']?(?P<name>[\w -]{1,40})["']?[ \t]*[:=]""")
_CODE_SPAN = re.compile("`[^`]*`")


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_of_key(text: str, name: str) -> int:
    """Find the first line that sets a header field, however it spells the field's name."""
    for key in _HEADER_KEY.finditer(text):
        if field_name(key["name"]) == field_name(name):
            return line_at(text, key.end())
    return 1


def line_of_rule(text: str, rule_text: str) -> int:
    found = re.search(rf"(?:forbid|require)\W{{1,6}}{re.escape(rule_text)}", text)
    if found:
        return line_at(text, found.start())
    return line_of_key(text, "rules")


def lines_linking(text: str, target: str) -> list[int]:
    """Find the lines that spell a link to the target, or else the one that names it, as under `links` in the header."""
    name = re.escape(target)
    wiki_link = rf"\[\[\s*{name}(?:\.md)?\s*[\]|#^\\]"
    markdown_link = rf"\]\(<?{name}\.(?i:md)"
    unescaped = text
    if "%0" not in text:  # an escaped line break would shift the lines
        unescaped = unquote(text)
    numbers = []
    for number, line in enumerate(unescaped.split("\n"), 1):
        if re.search(f"{wiki_link}|{markdown_link}", _CODE_SPAN.sub("", line)):
            numbers.append(number)
    return numbers or [_last_line_naming(text, target)]


def _last_line_naming(text: str, target: str) -> int:
    frontmatter = find_frontmatter(text)
    if frontmatter:
        text = text[: frontmatter.body_start]
    mentions = list(re.finditer(rf"(?<![\w-]){re.escape(target)}(?![\w-])", text))
    if not mentions:
        return 1
    return line_at(text, mentions[-1].start())
