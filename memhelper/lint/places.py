"""Finds the line of a file on which something stands. Lines count from 1, which also stands for the whole file."""

import re
from collections import defaultdict
from collections.abc import Iterable

from memhelper.model.links import links_in
from memhelper.store.format.frontmatter import find_frontmatter
from memhelper.store.format.header import field_name

_HEADER_KEY = re.compile(r"""(?m)(?:^|[{,])[ \t-]*["']?(?P<name>[\w -]{1,40})["']?[ \t]*[:=]""")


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


def lines_linking(text: str, targets: Iterable[str], is_dendron: bool) -> dict[str, list[int]]:
    """Find the lines that spell a link to each target, or else the one that names it, as in the header's `links`."""
    numbers = defaultdict(list)
    for number, line in enumerate(text.split("\n"), 1):
        for link in links_in(line.lstrip(), is_dendron):
            numbers[link.target].append(number)
    return {target: numbers[target] or [_last_line_naming(text, target)] for target in targets}


def _last_line_naming(text: str, target: str) -> int:
    frontmatter = find_frontmatter(text)
    if frontmatter:
        text = text[: frontmatter.body_start]
    mentions = list(re.finditer(rf"(?<![\w-]){re.escape(target)}(?![\w-])", text))
    if not mentions:
        return 1
    return line_at(text, mentions[-1].start())
