"""Reads the text of a web page, without its scripts, styles and navigation. lxml works out the page's structure."""

import re
from collections.abc import Iterator

from memhelper.sources.model import Part
from memhelper.sources.parts import Heading, PartMaker

_HIDDEN = {"script", "style", "template", "noscript", "svg", "nav", "select"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PARAGRAPHS = {"p", "blockquote", "table", "ul", "ol", "dl", "section", "article", "main", "body", "hr", "figure"}
_LINES = {"br", "div", "dt", "dd", "summary"}
_BULLET = "\n- "

_START_OF_CLEANING_TAG = re.compile(r"(?i)<(?=/?(?:private|memhelper-memory)(?:\s[^<>]*)?>)")
_OPTIONAL_TAG = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)"  # what looks like a tag in these is none
    r"|<(?P<closes>/?)(?P<name>template|noscript|svg|nav|select)(?:\s[^<>]*)?(?<!/)>"
)


def read_html(text: str, maker: PartMaker) -> Iterator[Part]:
    from lxml import etree

    # As elements, `<private>` tags would end with their paragraph. As text, they are cleaned across the whole page.
    text = _START_OF_CLEANING_TAG.sub("&lt;", _without_unclosed_tags(text))
    page = _PageText()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    parser.feed(text.encode(errors="replace"))
    return maker.document(parser.close())


def _without_unclosed_tags(text: str) -> str:
    """Take out each `<nav>` or the like that is never closed, as it would hide the rest of the page."""
    open_tags: dict[str, list[int]] = {}
    for tag in _OPTIONAL_TAG.finditer(text):
        if not tag["name"]:
            continue
        starts = open_tags.setdefault(tag["name"].lower(), [])
        if not tag["closes"]:
            starts.append(tag.start())
        elif starts:
            starts.pop()
    unclosed = set[int]().union(*open_tags.values())
    return _OPTIONAL_TAG.sub(lambda tag: "" if tag.start() in unclosed else tag[0], text)


class _PageText:
    """Collects headings and paragraphs. lxml calls it for each element, and supplies the end tags that a page omits."""

    def __init__(self) -> None:
        self._outline: list[Heading | str] = []
        self._title = ""
        self._pieces: list[str] = []  # of the text that is being collected
        self._inside = ""  # the open heading, pre or title
        self._hidden_depth = 0
        self._cells = 0  # so far in the open table row

    def start(self, tag: str, attributes: object) -> None:
        if tag in _HIDDEN:
            self._hidden_depth += 1
        if self._hidden_depth:
            return
        if tag in _HEADINGS or tag in ("pre", "title"):
            self._flush()
            self._inside = tag
        elif tag == "tr":
            self._start_row()
        elif tag in ("td", "th"):
            if self._cells:
                self._pieces.append(" | ")
            self._cells += 1
        elif self._cells and tag in ("p", "div", "br"):
            self._pieces.append(" ")
        elif tag == "li":
            self._pieces.append(_BULLET)
        elif tag in _LINES:
            self._pieces.append("\n")
        elif tag in _PARAGRAPHS and not self._is_after_bullet():
            self._flush()

    def end(self, tag: str) -> None:
        if tag in _HIDDEN:
            self._hidden_depth -= 1
        elif self._hidden_depth:
            return
        elif tag in ("tr", "table"):
            self._start_row()
        elif tag == self._inside or (tag in _PARAGRAPHS and not self._cells):
            self._flush()
        elif tag == "div" and not self._cells:
            self._pieces.append("\n")

    def data(self, text: str) -> None:
        if self._hidden_depth:
            return
        if self._inside == "pre":
            self._pieces.append(text)
        elif text.strip() or not self._is_after_bullet():
            self._pieces.append(re.sub(r"\s+", " ", text))

    def close(self) -> list[Heading | str]:
        """Return the page's outline. Its title stands in for a missing `<h1>`."""
        self._flush()
        if self._title and not any(isinstance(item, Heading) and item.level == 1 for item in self._outline):
            return [Heading(1, self._title), *self._outline]
        return self._outline

    def _start_row(self) -> None:
        self._pieces.append("\n")
        self._cells = 0

    def _is_after_bullet(self) -> bool:
        return self._pieces[-1:] == [_BULLET]

    def _flush(self) -> None:
        """End the heading or paragraph that is being collected."""
        text = "".join(self._pieces)
        inside = self._inside
        self._pieces = []
        self._inside = ""
        if not text.strip():
            return
        if inside == "pre":
            self._outline.append("```\n" + text.strip("\n") + "\n```")
        elif inside == "title":
            self._title = self._title or text
        elif inside:
            self._outline.append(Heading(_HEADINGS[inside], text.rstrip("¶ ")))
        else:
            lines = (" ".join(line.split()) for line in text.split("\n"))
            self._outline.append("\n".join(filter(None, lines)))
