"""How much one file may hold."""

from memhelper.sources.model import SourceError

MEGABYTE = 1_000_000
TEXT_BYTES = 20 * MEGABYTE  # a text file, and the text taken from a PDF
DOCUMENT_BYTES = 100 * MEGABYTE  # pdf, docx and xlsx on disk, pictures included
DOCX_XML_BYTES = 50 * MEGABYTE
XLSX_XML_BYTES = 200 * MEGABYTE
NODES = 2_000_000  # tags, attributes, lines or brackets: each costs a parser about 100 bytes, however short it is
TRANSCRIPT_BYTES = 2000 * MEGABYTE
TRANSCRIPT_LINE_BYTES = 50 * MEGABYTE
EXPORT_BYTES = 2000 * MEGABYTE  # the chats of an export, unpacked
CHAT_BYTES = 100 * MEGABYTE  # one chat of an export, or one of Slack's files
EXPANSION = 200  # times the packed size; real exports expand about tenfold
PART_CHARACTERS = 100 * MEGABYTE  # all parts of one file, with the column names that each repeats
PARTS = 500_000
PDF_PAGES = 5000
SHEET_CELLS = 20_000_000  # empty ones count
NESTING = 64


def check_size(size: int, limit: int, what: str = "the file") -> None:
    if size > limit:
        raise too_much(f"{what} is over the limit of {limit // MEGABYTE:,} MB")


def check_nodes(count: int, what: str) -> None:
    if count > NODES:
        raise too_much(f"the file is over the limit of {NODES:,} {what}")


def check_parts(count: int, characters: int) -> None:
    check_size(characters, PART_CHARACTERS, "its text")
    if count > PARTS:
        raise too_much(f"the file is over the limit of {PARTS:,} rows or sections")


def too_much(problem: str) -> SourceError:
    return SourceError(f"{problem}. Split the file, or add it to exclude.")
