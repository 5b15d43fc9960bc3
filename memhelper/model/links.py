"""Finds the links and tags in an entry's body, as Obsidian, Foam, Dendron, Notion and Claude Code write them."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from memhelper.model.entry import Link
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
# Where a heading or a block's id starts. "C# tips" has none.
_FRAGMENT = r"(?<![CFcf])#|(?<=\w[CFcf])#|#(?![\s#]|$|\.md\b|[-_])|\^"
_HIERARCHY = r"[\w-]++(?:\.[\w-]++)++"  # a name as Dendron makes them: project.kiln.plan
_IN_VAULT = r"dendron://([^/]++)/(.+)"
_NOTE = r"(?i)\.(md|markdown)$"
_ATTACHMENT = r"(?i)\.(png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|mov|webm|canvas|base|docx|xlsx)$"


def links_in(body: str, is_dendron: bool = False) -> list[Link]:
    """Return the wiki-links, embeds, Markdown links and `@` includes, one for each target."""
    # Here and below, a quick test for a sign spares most bodies a slow pattern.
    if "[" not in body and "@" not in body:
        return []
    prose = without_code(body)
    found = [wiki_link(inner, is_dendron) for inner in re.findall(_WIKI_LINK, prose)]
    if "](" in prose or "]: " in prose:
        found += map(markdown_link, _addresses(prose))
    if "@" in prose:
        found += map(wiki_link, re.findall(_INCLUDE, prose))
    links: dict[str, Link] = {}
    for link in filter(None, found):
        links.setdefault(link.target, link)
    return list(links.values())


def body_links(body: str) -> list[str]:
    """Return the targets of the links, without labels or headings."""
    return [link.target for link in links_in(body)]


def wiki_link(inner: str, is_dendron: bool = False) -> Link | None:
    """Read what stands between `[[` and `]]`. Return None if that names no note.

    Dendron writes `[[label|target]]`, and other tools `[[target|label]]`. Notes also move between tools, so the other
    side is a second choice where the shape of the names allows it.
    """
    left, bar, right = inner.partition("|")
    in_vault = re.fullmatch(_IN_VAULT, (right or left).strip()) if "dendron://" in inner else None
    if in_vault:
        name = _dendron_target(in_vault[2])
        return _link(name, f"{in_vault[1]}/{name}", name)
    if not is_dendron:
        name = target_of(left)
        if bar and name and re.fullmatch(_HIERARCHY, _dendron_target(right)):
            return _link(name, name, _dendron_target(right))
        return _link(name, name, normalize(unquote(name)))

    name = _dendron_target(right or left)
    label = target_of(left)
    if not bar or not label or re.fullmatch(_HIERARCHY, name):
        return _link(name)
    if re.fullmatch(_HIERARCHY, label):
        return _link(name, label, name)
    return _link(name, name, label)


def label_of(inner: str, is_dendron: bool = False) -> str:
    """Return the words that a wiki-link shows."""
    left, _, right = inner.partition("|")
    link = wiki_link(inner, is_dendron)
    is_label_first = is_dendron or "dendron://" in right
    if link and link.names[0] == target_of(left):
        is_label_first = False
    if is_label_first or not right:
        return left.rstrip("\\")
    return right


def with_target(link: str, old: str, new: str, is_dendron: bool = False) -> str:
    """Return a wiki-link with another name in place of its target, which its label may spell too."""
    left, bar, right = link.partition("|")
    if old in right and (is_dendron or old not in left):
        return left + bar + right.replace(old, new, 1)
    return link.replace(old, new, 1)


def markdown_link(address: str) -> Link | None:
    """Read the address of a Markdown link. Return None if it leads to no note."""
    # The address is taken apart before it is decoded, since %23 and %3A belong to the file's name.
    encoded = re.sub(r"\\(?=[()])", "", address.replace("&amp;", "&")).partition("#")[0].strip()
    # Obsidian lets the extension go, which leaves a name or a relative path.
    is_bare = not re.search(r"^/|/$|\?|\.[^/]*$", encoded)
    if ":" in encoded or encoded.startswith("//") or not (is_bare or re.search(_NOTE, encoded)):
        return None
    path = normalize(unquote(encoded)).strip().replace("\\", "/").replace("\xa0", " ")
    if path.startswith("[["):  # Logseq's way to give a link a label
        return wiki_link(path.strip("[]"))
    if path.startswith("(("):  # and its link to a block
        return None
    name = re.sub(_NOTE, "", path)
    if "%" in name:  # some exports encode twice
        return _link(name, name, normalize(unquote(name)))
    if "/" not in name:
        return _link(name, f"./{name}", name)
    return _link(name)


def included_files(body: str) -> list[str]:
    """Return the Markdown files that Claude Code's `@path` pulls in."""
    return list(dict.fromkeys(re.findall(_INCLUDE, without_code(body))))


def body_tags(body: str) -> list[str]:
    """Return the #tags in the prose."""
    if "#" not in body:
        return []
    prose = re.sub(_WIKI_LINK, "[]", without_code(body))
    found = dict.fromkeys(re.findall(_INLINE_TAG, prose))
    return [tag for tag in found if not re.fullmatch(_NO_TAG, tag)]


def target_of(link: str) -> str:
    """Return the name in a link: `[[Run Book.md#Steps|label]]` names `Run Book`."""
    if link.replace("-", "").isalnum():
        return link
    inner = link.strip().lstrip("![").rstrip("]")
    without_label = inner.partition("|")[0].rstrip("\\")  # in a table, the bar has a backslash before it
    name = re.split(_FRAGMENT, without_label)[0]
    name = name.strip().replace("\\", "/").replace("\xa0", " ")
    return re.sub(_NOTE, "", name)


def split_fragment(link: str) -> tuple[str, str]:
    """Divide `Run Book.md#Steps` into the name and the heading. A block's id keeps its `^`."""
    name = re.split(_FRAGMENT, link)[0]
    return target_of(name), link[len(name) :].removeprefix("#")


def link_key(name: str) -> str:
    """Return what two names must share for one to resolve the other."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", name).casefold().replace("’", "'")


def loose_key(name: str) -> str:
    """Return a key that also ignores how words are joined, as Foam does: `[[Run Book]]` finds run-book.md."""
    return link_key(name).replace(" ", "-").replace("_", "-")


def without_code(body: str) -> str:
    """Return the text outside code and comments."""
    if "```" in body or "~~~" in body or "    " in body or "\t" in body:
        body = "\n".join(_prose_lines(body))
    if "`" in body:
        body = re.sub(_INLINE_CODE, "", body)
    if "<!--" in body or "%%" in body:
        body = re.sub(_COMMENT, "", body)
    return body


def _prose_lines(body: str) -> Iterator[str]:
    """Yield the lines outside code blocks. Indented lines are code only after a blank line, and never in a list."""
    fence_pattern = re.compile(_FENCE)
    item_pattern = re.compile(_LIST_ITEM)
    fence = ""  # the one that is open
    in_list = False
    in_paragraph = False
    for line in body.split("\n"):
        if fence:
            if _closes(fence, line):
                fence = ""
            continue
        opening = fence_pattern.match(line)
        if opening:
            fence = opening[1]
        if opening or not line.strip():
            in_paragraph = False
            yield ""
            continue
        if item_pattern.match(line):
            in_list = True
        elif not in_paragraph and not line.startswith((" ", "\t")):
            in_list = False
        if in_list or in_paragraph or not line.startswith(("    ", "\t")):
            in_paragraph = True
            yield line


def _closes(fence: str, line: str) -> bool:
    bare = line.strip(" \t>")
    return bare.startswith(fence) and not bare.strip(fence[0])


def _addresses(prose: str) -> Iterator[str]:
    """Yield the addresses of Markdown links, without their titles."""
    for target in dict.fromkeys((*re.findall(_MARKDOWN_LINK, prose), *re.findall(_DEFINITION, prose))):
        yield re.split(r""" ["']""", target.strip("<>"))[0]


def _link(target: str, *choices: str) -> Link | None:
    if not target or re.search(_ATTACHMENT, target):
        return None
    if len(set(choices)) < 2:
        return Link(target)
    return Link(target, choices=choices)


def _dendron_target(side: str) -> str:
    """Return the name in one side of a link. In Dendron, `topic.markdown` is a note below `topic`."""
    return re.split("[#^]", side)[0].rstrip("\\").strip().removesuffix(".md")
