"""Links and tags in an entry's body, as Obsidian, Foam and Claude Code write them."""

import re
import unicodedata
from collections.abc import Iterator

from memhelper.text import normalize

_FENCE = r"[ \t>]*+(?:[-*+] |\d+[.)] )?(`{3,}+(?!.*`)|~{3,}+)"
_LIST_ITEM = r"[ \t]*+(?:[-*+]|\d+[.)])[ \t]"
_INLINE_CODE = r"(?<![`\\])(`{1,3})(?!`)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)\1(?!`)"
_COMMENT = r"(?s)<!--(?:(?!<!--|-->).)*+-->|%%.{0,2000}?%%"
_WIKI_LINK = r"(?<!\\)\[\[([^\[\]\n]{1,300}+)\]\]"
# `](target)`, and the `[label]: target` that Foam appends.
_MARKDOWN_LINK = r"\]\( ?(<[^<>\n]{1,600}+>|(?:[^()\n]|\([^()\n]{0,99}+\)){1,600}+(?=\)))"
_DEFINITION = r"(?m)^\[(?!\^)[^\[\]\n]{1,300}+\]: +(<[^<>\n]{1,600}+>|\S{1,600}+)"
_INCLUDE = r"(?<![^\s(*])@([^\s@()]{1,300}\.(?i:md))\b(?![.-]?\w)"
_NOT_IN_TAG = r"""\s!"#$%&'()*+,.:;<=>?@^`{|}~\[\]\\\u2000-\u200c\u200e-\u206f\u3000-\u3002，！？：；（）«»"""
_INLINE_TAG = rf"(?<!\S)#([^{_NOT_IN_TAG}/-][^{_NOT_IN_TAG}]{{0,99}}+)"
# An issue's number, or a colour. Three signs with one digit are more often a word, such as e2e or ec2.
_NO_TAG = r"(?i)\d+|(?=(?:.*\d){2}|(?=.{6}).*\d|(.)\1*$)(?:[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})"
_NOTE = r"(?i)\.(md|markdown)$"
_ATTACHMENT = r"(?i)\.(png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|mov|webm|canvas|base|docx|xlsx)$"


def body_links(body: str) -> list[str]:
    """The targets of wiki-links, embeds, Markdown links and `@` includes, without labels or headings."""
    if "[" not in body and "@" not in body:
        return []
    prose = without_code(body)
    names = re.findall(_WIKI_LINK, prose)
    if "](" in prose or "]: " in prose:
        names += _linked_files(prose)
    if "@" in prose:
        names += re.findall(_INCLUDE, prose)
    targets = dict.fromkeys(map(target_of, names))
    return [target for target in targets if target and not ("." in target and re.search(_ATTACHMENT, target))]


def included_files(body: str) -> list[str]:
    """The Markdown files that Claude Code's `@path` pulls in."""
    return list(dict.fromkeys(re.findall(_INCLUDE, without_code(body))))


def body_tags(body: str) -> list[str]:
    if "#" not in body:
        return []
    found = dict.fromkeys(re.findall(_INLINE_TAG, re.sub(_WIKI_LINK, "[]", without_code(body))))
    return [tag for tag in found if not re.fullmatch(_NO_TAG, tag)]


def target_of(link: str) -> str:
    """`[[Run Book.md#Steps|label]]` names `Run Book`."""
    if link.replace("-", "").isalnum():
        return link
    name = link.strip().lstrip("![").rstrip("]").split("|")[0].rstrip("\\")
    name = re.split(r"(?<![CFcf])#|(?<=\w[CFcf])#|#(?![\s#]|$|\.md\b|[-_])|\^", name)[0]  # "C# tips" has no heading
    return re.sub(_NOTE, "", name.strip().replace("\\", "/").replace("\xa0", " "))


def link_key(name: str) -> str:
    """What two names must share for one to resolve the other."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold().replace("’", "'")


def loose_key(name: str) -> str:
    """A key that also ignores how words are joined, as Foam does: `[[Run Book]]` finds run-book.md."""
    return link_key(name).replace(" ", "-").replace("_", "-")


def without_code(body: str) -> str:
    """The text outside code and comments."""
    if "```" in body or "~~~" in body or "    " in body or "\t" in body:
        body = "\n".join(_prose_lines(body))
    if "`" in body:
        body = re.sub(_INLINE_CODE, "", body)
    return re.sub(_COMMENT, "", body) if "<!--" in body or "%%" in body else body


def _prose_lines(body: str) -> Iterator[str]:
    """Indented lines are code only after a blank line, and never within a list."""
    match_fence, match_item = re.compile(_FENCE).match, re.compile(_LIST_ITEM).match
    fence, in_list, in_paragraph = "", False, False
    for line in body.split("\n"):
        if fence:
            bare = line.strip(" \t>")
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif not line.strip():
            in_paragraph = False
            yield ""
        elif found := match_fence(line):
            fence, in_paragraph = found[1], False
            yield ""
        elif (is_item := match_item(line)) or in_list or in_paragraph or not line.startswith(("    ", "\t")):
            in_list = bool(is_item) or (in_list and (in_paragraph or line[0] in " \t"))
            in_paragraph = True
            yield line


def _linked_files(prose: str) -> Iterator[str]:
    from urllib.parse import unquote

    for target in dict.fromkeys((*re.findall(_MARKDOWN_LINK, prose), *re.findall(_DEFINITION, prose))):
        path = unquote(re.split(r""" ["']|#""", target.strip("<>"))[0].strip())
        # Obsidian lets the extension go, which leaves a name or a relative path.
        is_bare = not re.search(r"^/|/$|\?|\.[^/]*$", path)
        if ":" not in path and not path.startswith("//") and (is_bare or re.search(_NOTE, path)):
            yield normalize(path)
