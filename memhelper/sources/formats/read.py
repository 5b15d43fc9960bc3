"""Picks the reader for a file by its ending, and explains why a file cannot be read."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from memhelper.errors import MissingExtraError
from memhelper.redact.private import with_long_spans_emptied
from memhelper.sources.fields import looks_binary
from memhelper.sources.formats import (
    asciidoc,
    documents,
    exports,
    html,
    limits,
    markdown,
    notebooks,
    org,
    records,
    rst,
    tables,
    transcripts,
)
from memhelper.sources.model import Part, ReaderBugError, SourceError
from memhelper.sources.parts import PartMaker
from memhelper.store.format.fences import conflict_line
from memhelper.text import decode_as_saved, one_line

_TEXT_READERS: dict[str, Callable[[str, PartMaker], Iterable[Part]]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".mdc"), markdown.read_markdown),
    **dict.fromkeys((".txt", ".text"), markdown.read_plain),
    ".rst": rst.read_rst,
    **dict.fromkeys((".adoc", ".asciidoc"), asciidoc.read_asciidoc),
    ".org": org.read_org,
    ".ipynb": notebooks.read_notebook,
    **dict.fromkeys((".html", ".htm", ".xhtml"), html.read_html),
    **dict.fromkeys((".csv", ".tsv"), tables.read_csv),
    ".json": records.read_json,
    **dict.fromkeys((".jsonl", ".ndjson"), records.read_json_lines),
    **dict.fromkeys((".yaml", ".yml"), records.read_yaml),
}
_DOCUMENT_READERS: dict[str, Callable[[Path, PartMaker], Iterable[Part]]] = {
    ".pdf": documents.read_pdf,
    ".docx": documents.read_docx,
    ".xlsx": documents.read_xlsx,
    ".xlsm": documents.read_xlsx,
}
_CODE_BLOCKS = {
    **dict.fromkeys((".adoc", ".asciidoc"), r"(?ms)^(-{4,}+|\.{4,}+)[ \t]*+$.*?(?:^\1[ \t]*+$|\Z)"),
    ".org": r"(?ims)^#\+begin_.*?(?:^#\+end_|\Z)",
}
_RECORD_READERS = (tables.read_csv, records.read_json, records.read_json_lines, records.read_yaml)
_LINES = (".jsonl", ".jsonl.zst")
_ENDINGS = (*_TEXT_READERS, *_DOCUMENT_READERS, *_LINES)
_FIRST_ENDING_BYTES = 64_000
_PARSERS = ("pypdf", "docx", "openpyxl", "lxml", "xml", "zipfile", "zstandard", "markdown_it")


class ParsedFile(NamedTuple):
    """What a reader has found in a file."""

    parts: tuple[Part, ...]
    working_folder: str = ""  # of a transcript
    checkpoint: transcripts.Checkpoint | None = None


def is_supported(file: Path) -> bool:
    """Whether there is a reader for the file. Raises OSError."""
    return file.name.lower().endswith(_ENDINGS) or exports.is_zipped_export(file)


def read_file(file: Path, maker: PartMaker) -> ParsedFile:
    """Read a whole file. Raises SourceError."""
    with _explained_failures(file, maker):
        if file.name.lower().endswith(_LINES) and transcripts.is_transcript(file):
            return _read_transcript(transcripts.Transcript(file), maker)
        return ParsedFile(_collect(_parts(file, maker)))


def read_as_records(file: Path, maker: PartMaker) -> tuple[Part, ...]:
    """Read a file with chats as the first release did, which took them for records and read no archive."""
    if file.suffix.lower() == ".zip":
        return ()
    with suppress(SourceError), _explained_failures(file, maker):
        return _collect(_parts(file, replace(maker, finds_turns=False)))
    return ()


def read_after(file: Path, maker: PartMaker, checkpoint: transcripts.Checkpoint) -> ParsedFile | None:
    """What was added to a transcript, or None if it has changed in another way. Raises SourceError."""
    with _explained_failures(file, maker):
        transcript = transcripts.Transcript(file, checkpoint)
        if not transcript.has_only_grown():
            return None
        reading = _read_transcript(transcript, maker)
        if transcript.revises_earlier_parts():
            return None
        return reading


def read_endings(file: Path, maker: PartMaker) -> Iterator[tuple[Part, ...]]:
    """Yield the parts of ever longer ends of a transcript, and then all of the file's. Raises SourceError."""
    with _explained_failures(file, maker):
        if file.name.lower().endswith(".jsonl") and transcripts.is_transcript(file):
            size = file.stat().st_size
            length = _FIRST_ENDING_BYTES
            while length < size:
                start = transcripts.Checkpoint(offset=size - length)  # a line that this cuts is passed over
                yield _collect(transcripts.Transcript(file, start).parts(maker))
                length *= 8
    yield read_file(file, maker).parts


def _read_transcript(transcript: transcripts.Transcript, maker: PartMaker) -> ParsedFile:
    parts = _collect(transcript.parts(maker))
    return ParsedFile(parts, transcript.working_folder, transcript.checkpoint())


@contextmanager
def _explained_failures(file: Path, maker: PartMaker) -> Iterator[None]:
    """Turn any failure into a SourceError that says whose fault it is."""
    try:
        yield
        return
    except SourceError as error:
        problem = str(error)
    except ImportError:
        problem = str(MissingExtraError(f"Reading {file.suffix.lower()} files", "documents"))
    except Exception as error:  # parsers of damaged files raise every kind
        if isinstance(error, OSError) and error.strerror:
            problem = f"{error.strerror}. Make the file readable, or add it to exclude."
        elif _is_from_parser(error):
            problem = f"the file is damaged or not what its name says ({one_line(str(error), 100)}). Save it again."
        else:
            problem = f"memhelper's reader has a bug ({type(error).__name__}). Report it with the log's traceback."
            raise ReaderBugError(problem) from error
    raise SourceError(maker.clean(problem))


def _is_from_parser(error: Exception) -> bool:
    """Whether a library gave up on the file. Our own readers raise SourceError for bad input."""
    if type(error).__module__ != "builtins" or isinstance(error, UnicodeError | RecursionError | MemoryError):
        return True
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return any(module.partition(".")[0] in _PARSERS for module in modules)


def _parts(file: Path, maker: PartMaker) -> Iterable[Part]:
    ending = file.suffix.lower()
    size = file.stat().st_size
    if size == 0:
        return ()
    if ending in _DOCUMENT_READERS:
        limits.check_size(size, limits.DOCUMENT_BYTES)
        return _DOCUMENT_READERS[ending](file, maker)
    if ending == ".zip":
        return exports.read_zipped_export(file, maker)
    if ending == ".json" and maker.finds_turns and exports.is_large_export(file):
        return exports.read_large_export(file, maker)
    with transcripts.open_bytes(file) as stream:
        data = stream.read(limits.TEXT_BYTES + 1)
    limits.check_size(len(data), limits.TEXT_BYTES)
    reader = records.read_json_lines if ending == ".zst" else _TEXT_READERS.get(ending, markdown.read_plain)
    saved = decode_as_saved(data)
    text = saved.normalized()
    if saved.is_garbled or looks_binary(text):
        raise SourceError("the file holds binary data, such as zero bytes. Save it as UTF-8, or add it to exclude.")
    if reader not in (markdown.read_plain, tables.read_csv):  # which build nothing for a line
        limits.check_nodes(sum(map(text.count, "\n[{<")), "lines and brackets")
    line = conflict_line(_without_examples(text, ending))
    if line:  # neither side is a fact yet
        raise SourceError(f"line {line} has git conflict markers. Resolve the conflict.")
    text = text.replace("\0", "").removesuffix("\x1a")
    if reader in _RECORD_READERS:
        text = with_long_spans_emptied(text)
    if reader is records.read_json and maker.finds_turns and (said := exports.read_slack_day(file, text, maker)):
        return said
    return reader(text, maker)


def _without_examples(text: str, ending: str) -> str:
    """Empty the lines of AsciiDoc's and Org's code blocks, which may show a conflict as Markdown's fences may."""
    if ending not in _CODE_BLOCKS or "<<<<<<<" not in text:
        return text
    return re.sub(_CODE_BLOCKS[ending], lambda block: "\n" * block[0].count("\n"), text)


def _collect(parts: Iterable[Part]) -> tuple[Part, ...]:
    """Gather the parts, and stop as soon as they are past a limit."""
    collected = []
    size = 0
    for part in parts:
        collected.append(part)
        size += len(part.text)
        limits.check_parts(len(collected), size)
    return tuple(collected)
