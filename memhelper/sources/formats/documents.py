"""Reads PDF, Word and Excel files, through the libraries of the `documents` extra."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memhelper.sources.fields import text_of
from memhelper.sources.formats import limits
from memhelper.sources.formats.archives import check_archive
from memhelper.sources.formats.tables import table_parts
from memhelper.sources.model import Part, SourceError
from memhelper.sources.parts import Heading, PartMaker

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SPACING = {f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}tab": "\t", f"{_WORD}noBreakHyphen": "-"}


def read_pdf(file: Path, maker: PartMaker) -> Iterator[Part]:
    """Read a PDF as one run of text. Pages are no headings, so a page more or less changes only the parts near it."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file, uncleaned
    reader = PdfReader(file)
    if reader.is_encrypted and not reader.decrypt(""):
        raise SourceError("the PDF is encrypted. Save a copy without a password.")
    if len(reader.pages) > limits.PDF_PAGES:
        raise limits.too_much(f"the PDF is over the limit of {limits.PDF_PAGES:,} pages")
    pages = []
    size = 0
    for page in reader.pages:
        text = page.extract_text()
        pages.append(text)
        size += len(text)
        limits.check_size(size, limits.TEXT_BYTES, "its text")
    if not any(text.strip() for text in pages):
        raise SourceError("the PDF holds no text, so it is probably a scan. Run OCR on it, with ocrmypdf for example.")
    return maker.document(pages)


def read_docx(file: Path, maker: PartMaker) -> Iterator[Part]:
    from docx import Document

    check_archive(file, limits.DOCX_XML_BYTES)
    document = Document(str(file))
    levels = {style.style_id: _heading_level(style) for style in document.styles}
    return maker.document(_word_outline(document.element.body, levels))


def read_xlsx(file: Path, maker: PartMaker) -> Iterator[Part]:
    from openpyxl import load_workbook

    check_archive(file, limits.XLSX_XML_BYTES)
    with file.open("rb") as stream:
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                named = not re.fullmatch(r"(Sheet|Tabelle|Feuil|Hoja) ?\d*", sheet.title)
                yield from table_parts(_sheet_rows(sheet), maker, (sheet.title,) if named else ())


def _sheet_rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs declare them wrongly
    cells = 0
    for row in sheet.iter_rows(values_only=True):
        cells += len(row) + 1
        if cells > limits.SHEET_CELLS:
            raise limits.too_much(f"a sheet is over the limit of {limits.SHEET_CELLS:,} cells")
        yield [f"{value:.15g}" if isinstance(value, float) else text_of(value) for value in row]


def _heading_level(style: Any) -> int:
    """Return a style's level, or 0: by its built-in name, which is English in every Word, or its outline level."""
    found = re.fullmatch(r"title|heading ([1-8])", (style.name or "").lower())
    if found:
        return int(found[1] or 0) + 1
    outline = style.element.xpath("w:pPr/w:outlineLvl/@w:val")
    if outline and outline[0] in "01234567":
        return int(outline[0]) + 2
    return 0


def _word_outline(container: Any, levels: dict[str, int]) -> Iterator[Heading | str]:
    """Read the XML itself, because python-docx passes over content controls and tracked insertions."""
    for element in container:
        if element.tag == f"{_WORD}p":
            text = _paragraph_text(element).strip()
            if not text:
                continue
            if levels.get(element.style):
                yield Heading(levels[element.style], text)
            elif element.xpath("w:pPr/w:numPr") or (element.style or "").startswith("List"):
                yield f"- {text}"
            else:
                yield text
        elif element.tag == f"{_WORD}tbl":
            yield "\n".join(_row_text(row, levels) for row in _children(element, "tr"))
        else:
            yield from _word_outline(element, levels)


def _children(element: Any, tag: str) -> Iterator[Any]:
    """The nearest descendants with the tag."""
    for child in element:
        if child.tag == _WORD + tag:
            yield child
        else:
            yield from _children(child, tag)


def _row_text(row: Any, levels: dict[str, int]) -> str:
    cells = []
    for cell in _children(row, "tc"):
        texts = [item.text if isinstance(item, Heading) else item for item in _word_outline(cell, levels)]
        cells.append(" ".join(texts))
    return " | ".join(cells)


def _paragraph_text(element: Any) -> str:
    if element.tag == f"{_WORD}t":
        return element.text or ""
    if str(element.tag).endswith(("}pPr", "}del", "}moveFrom", "}Fallback")):
        return ""
    if element.tag in _SPACING:
        return _SPACING[element.tag]
    text = "".join(map(_paragraph_text, element))
    if element.tag == f"{_WORD}p":
        return text + "\n"
    return text
