"""The text of a web page, without its scripts, styles and navigation."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from memhelper.sources.model import Part
from memhelper.sources.parts import Block, PartMaker

_SILENT = {"script", "style", "template", "noscript", "svg", "nav", "select"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "pre", "blockquote", "table", "ul", "ol", "dl", "section", "article", "main", "body", "hr", "figure"}
_LINES = {"br": "\n", "div": "\n", "tr": "\n", "dt": "\n", "dd": "\n", "summary": "\n", "li": "\n- "}
_FOR_CLEANING = re.compile(r"private|mem.*")  # tags that mark secrets and injected memory

_Place = tuple[int, int]  # line and column


def read_html(text: str, maker: PartMaker) -> Iterator[Part]:
    page = _Page(text, set())
    if unclosed := page.unclosed():  # they would silence the rest of the page
        page = _Page(text, unclosed)
    if page.title and not any(level == 1 for level, _ in page.blocks):
        page.blocks.insert(0, (1, page.title))
    return maker.document(page.blocks)


class _Page(HTMLParser):
    def __init__(self, text: str, ignored: set[_Place]) -> None:
        super().__init__()
        self._ignored = ignored
        self.title = ""
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._inside = ""  # the open heading, pre or title
        self._silent: dict[str, list[_Place]] = {}  # where each open tag starts
        self._cells = 0  # so far in the open table row
        self.feed(text)
        self.close()
        self.end_block()

    def unclosed(self) -> set[_Place]:
        """Not scripts and styles: what follows them is code, to a browser too."""
        return {place for tag, places in self._silent.items() if tag not in ("script", "style") for place in places}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _SILENT:
            if self.getpos() not in self._ignored:
                self._silent.setdefault(tag, []).append(self.getpos())
        elif self._silent:
            return
        elif tag in _HEADINGS or tag in ("pre", "title"):
            self.end_block()
            self._inside = tag
        elif tag in ("td", "th"):
            self._pieces.append(" | " if self._cells else "")
            self._cells += 1
        elif self._cells and tag in ("p", "div", "br"):
            self._pieces.append(" ")
        elif tag in _BLOCKS and self._pieces[-1:] != [_LINES["li"]]:
            self.end_block()
        elif tag in _LINES:
            self._pieces.append(_LINES[tag])
            self._cells = 0 if tag == "tr" else self._cells
        elif _FOR_CLEANING.fullmatch(tag):
            self._pieces.append(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if self._silent:
            if tag in self._silent:
                self._silent[tag].pop()
                self._silent = {name: places for name, places in self._silent.items() if places}
        elif tag in ("tr", "table"):
            self._pieces.append("\n")
            self._cells = 0
        elif tag == self._inside or tag in _HEADINGS or (tag in _BLOCKS and not self._cells):
            self.end_block()
        elif tag == "div" and not self._cells:
            self._pieces.append("\n")
        elif _FOR_CLEANING.fullmatch(tag):
            self._pieces.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        if self._inside == "pre":
            self._pieces.append(data)
        elif not self._silent and (data.strip() or self._pieces[-1:] != [_LINES["li"]]):
            self._pieces.append(re.sub(r"\s+", " ", data))

    def end_block(self) -> None:
        text, inside = "".join(self._pieces), self._inside
        self._pieces, self._inside = [], ""
        if not text.strip():
            return
        if inside == "pre":
            self.blocks.append((0, "```\n" + text.strip("\n") + "\n```"))
        elif inside == "title":
            self.title = self.title or text
        elif inside:
            self.blocks.append((_HEADINGS[inside], text.rstrip("¶ ")))
        else:
            lines = (" ".join(line.split()) for line in text.split("\n"))
            self.blocks.append((0, "\n".join(filter(None, lines))))
