"""Markdown as a tree of plain data. The page builds elements from it, so no text of an entry is ever parsed as HTML."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from memhelper.model.entry import Link
from memhelper.model.links import label_of, markdown_link, split_fragment, wiki_link

Element = dict[str, Any]  # tag, children, and for a link its url, or its slug and heading
Node = str | Element
SlugOf = Callable[[str], str | None]

MAX_RENDERED = 100_000  # characters; the rest is shown as it was typed
_MAX_DEPTH = 40
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]\n]{1,300})\]\]")
_VAULT = re.compile(r"^dendron://[^/]+/")
_SAFE_URL = re.compile(r"https?://|mailto:", re.IGNORECASE)


def outline(text: str, slug_of: SlugOf, is_dendron: bool = False) -> list[Node]:
    """Turn Markdown into a tree. `slug_of` tells which entry a link's name means, if any."""
    root = _element("div")
    open_elements = [root]
    for token in _flat(_PARSER.parse(text[:MAX_RENDERED], {"is_dendron": is_dendron})):
        siblings = open_elements[min(len(open_elements) - 1, _MAX_DEPTH)]["children"]
        if token.nesting < 0:
            open_elements.pop()
        elif token.nesting > 0:
            open_elements.append(_opened(token, slug_of))
            siblings.append(open_elements[-1])
        else:
            siblings.append(_leaf(token, slug_of))
    nodes: list[Node] = root["children"]
    if len(text) > MAX_RENDERED:
        nodes.append(_element("pre", text[MAX_RENDERED:]))
    return nodes


def plain_text(text: str) -> str:
    """The words without their markup."""
    pieces = []
    for token in _flat(_PARSER.parse(text)):
        if token.block or token.tag == "br":
            pieces.append(" ")
        pieces.append(token.content)
    return "".join(pieces)


def _flat(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "inline":
            yield from token.children or ()
        else:
            yield token


def _opened(token: Token, slug_of: SlugOf) -> Element:
    if token.tag == "a":
        return _link(str(token.attrs["href"]), slug_of)
    tag = "span" if token.hidden else token.tag  # the paragraphs of a tight list are hidden
    element = _element(tag)
    if "start" in token.attrs:
        element["start"] = token.attrs["start"]
    if "style" in token.attrs:  # a cell of a table
        element["align"] = str(token.attrs["style"]).removeprefix("text-align:")
    return element


def _leaf(token: Token, slug_of: SlugOf) -> Node:
    match token.type:
        case "wiki_link":
            target = _target(token.meta["link"], token.meta["heading"], slug_of)
            if not target:
                return token.content
            return _element("a", token.content) | target
        case "image":  # never loaded: fetching it would tell its host who reads what
            label = f"[image: {token.content}]" if token.content else "[image]"
            return _link(str(token.attrs["src"]), slug_of) | {"children": [label]}
        case "task":
            return _element("task") | {"checked": token.content == "☑"}
        case "fence" | "code_block":
            return _element("pre", token.content)
        case "code_inline":
            return _element("code", token.content)
        case "hr" | "hardbreak":
            return _element(token.tag)
        case "softbreak":
            return "\n"
    return token.content


def _link(url: str, slug_of: SlugOf) -> Element:
    if _SAFE_URL.match(url):
        return _element("a") | {"url": url}
    link = markdown_link(url)
    if link or url.startswith("#"):
        target = _target(link, unquote(url.partition("#")[2]), slug_of)
        if target:
            return _element("a") | target
    return _element("span")


def _target(link: Link | None, heading: str, slug_of: SlugOf) -> dict[str, str | None]:
    """Say where a link leads. A heading without a slug is in the same entry."""
    target: dict[str, str | None] = {}
    if link:
        target["slug"] = next(filter(None, map(slug_of, link.names)), None)
    if heading:
        target["heading"] = heading
    return target


def _heading_in(inner: str, link: Link | None) -> str:
    """Return the heading or the block's id that a wiki-link names. Either side of its bar may be the label."""
    for side in inner.replace("\\|", "|").split("|"):
        name, fragment = split_fragment(side.strip())
        is_target = name.endswith(link.target) if link else not name
        if fragment and is_target:
            return fragment
    return ""


def _element(tag: str, *children: Node) -> Element:
    return {"tag": tag, "children": list(children)}


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        is_dendron = state.env.get("is_dendron", False)
        token = state.push("wiki_link", "a", 0)
        token.content = _VAULT.sub("", label_of(found[1], is_dendron))
        token.meta["link"] = wiki_link(found[1], is_dendron)
        token.meta["heading"] = _heading_in(found[1], token.meta["link"])
    state.pos = found.end()
    return True


def _tasks(state: StateCore) -> None:
    """Turn the `[ ]` or `[x]` that opens a list item into a token, before it can be taken for a link."""
    for item, text in zip(state.tokens, state.tokens[2:], strict=False):
        if item.type == "list_item_open" and text.type == "inline" and re.match(r"\[[ xX]\](\s|$)", text.content):
            box = "☐" if text.content.startswith("[ ]") else "☑"
            text.children = [Token("task", "", 0, content=box)]
            text.content = text.content[3:]


_PARSER = MarkdownIt("commonmark", {"html": False, "linkify": True}).enable(["table", "strikethrough", "linkify"])
# Only what has a scheme: README.md and setup.py are also the names of hosts.
_PARSER.linkify = LinkifyIt(options={"fuzzy_link": False, "fuzzy_email": False})
_PARSER.inline.ruler.before("link", "wiki_link", _wiki_link)
_PARSER.core.ruler.before("inline", "tasks", _tasks)
