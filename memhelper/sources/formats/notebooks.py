"""Reads a Jupyter notebook as the Markdown document that its cells make. Outputs and attachments are left out."""

import json
import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from memhelper.sources.formats.markdown import read_markdown
from memhelper.sources.model import Part, SourceError
from memhelper.sources.parts import PartMaker
from memhelper.text import normalize, one_line


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    # Before version 4 of the format, code was `input`, and a heading was a cell with a level.
    input: str | list[str] = ""
    level: int = 1


class _Worksheet(Struct):
    cells: list[_Cell]


class _Notebook(Struct):
    cells: list[_Cell] | None = None
    worksheets: list[_Worksheet] | None = None


def read_notebook(text: str, maker: PartMaker) -> Iterator[Part]:
    document = "\n\n".join(map(_as_markdown, _cells(text)))
    return read_markdown(normalize(document.replace("\0", "")), maker)


def _cells(text: str) -> list[_Cell]:
    try:
        notebook = msgspec.convert(json.loads(text, strict=False), _Notebook)
    except (ValueError, msgspec.ValidationError) as error:
        raise SourceError(f"the notebook is damaged ({one_line(str(error), 100)}). Save it again.") from None
    if notebook.cells is not None:
        return notebook.cells
    if notebook.worksheets is None:
        raise SourceError("the file has no cells, so it is no notebook. Rename it, or add it to exclude.")
    return [cell for sheet in notebook.worksheets for cell in sheet.cells]


def _as_markdown(cell: _Cell) -> str:
    text = "".join(cell.source or cell.input).strip("\r\n")
    if not text.strip():
        return ""
    if cell.cell_type == "heading":
        return f"{'#' * min(cell.level, 6)} {one_line(text)}"
    if cell.cell_type != "code":
        return _with_fence_closed(text)
    longest = max(map(len, re.findall("``+", text)), default=2)
    fence = "`" * (longest + 1)
    return f"{fence}\n{text}\n{fence}"


def _with_fence_closed(text: str) -> str:
    """Close a code block that a cell leaves open, as it would turn the later cells' code into text."""
    open_fence = ""
    for fence, rest in re.findall(r"(?m)^ {0,3}(`{3,}+(?!.*`)|~{3,}+)(.*)", text):
        if not open_fence:
            open_fence = fence
        elif fence.startswith(open_fence) and not rest.strip():
            open_fence = ""
    return f"{text}\n{open_fence}".rstrip("\n")
