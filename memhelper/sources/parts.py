"""Makes parts of sections, records and chat turns: cleaned, and brought within the size of a part."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from memhelper.sources.blobs import is_only_blobs
from memhelper.sources.model import Clean, Part, Turn
from memhelper.sources.split import split
from memhelper.text import normalize

SECTION_BYTES = 4000  # a longer section makes an entry that nobody reads
_HEADING_BYTES = 300
_SPEAKER_BYTES = 120
_MARK = "\x01"  # tells headings from text while a whole document is cleaned
_MARKED_HEADING = re.compile(f"(?m)^{_MARK}([1-9]) (.*)$")


class Heading(NamedTuple):
    """A heading in a document's outline. The texts between headings are plain strings there."""

    level: int  # from 1
    text: str


@dataclass(frozen=True, slots=True)
class PartMaker:
    """Turns what a reader has found into parts. Every reader goes through it."""

    clean: Clean
    max_bytes: int
    report: Callable[[str], None] = lambda problem: None  # takes what is wrong with a file that can still be read
    finds_turns: bool = True  # or else chats in files are records, as they were to the first release

    def record(self, text: str, headings: tuple[str, ...] = (), time: str | None = None) -> Iterator[Part]:
        """Make a part of a row or record, which stays whole unless it is too long for one model call."""
        headings = tuple(self._cleaned(heading) for heading in headings)
        return self._fit(self._cleaned(text), headings, time, is_section=False)

    def turn(self, turn: Turn) -> Iterator[Part]:
        """Make parts of a turn of a conversation. Every piece of a long one says who speaks, and when."""
        speaker = turn.speaker
        if speaker not in ("user", "assistant"):  # cleaning takes as long for a word as for a short message
            speaker = " ".join(self._cleaned(speaker).split())
        speaker = speaker.encode()[: min(_SPEAKER_BYTES, self.max_bytes // 3)].decode(errors="ignore")
        label = f"{speaker}: " if speaker else ""
        for piece in split(self._cleaned(turn.text).strip(), self.max_bytes - len(label.encode())):
            yield Part(label + piece, (), turn.time, speaker, turn.conversation, turn.order, turn.id)

    def document(self, outline: Iterable[Heading | str]) -> Iterator[Part]:
        """Clean a document as a whole, since a secret may span several paragraphs, and make parts of its sections."""
        text = self._cleaned("\n\n".join(map(_marked, outline)))
        cleaned: list[Heading | str] = []
        start = 0
        for heading in _MARKED_HEADING.finditer(text):
            cleaned.append(text[start : heading.start()])
            cleaned.append(Heading(int(heading[1]), heading[2]))
            start = heading.end()
        cleaned.append(text[start:])
        return self.sections(cleaned)

    def sections(self, cleaned: Iterable[Heading | str], time: str | None = None) -> Iterator[Part]:
        """Make parts of each text, under the headings above it. A heading with nothing under it is its own text."""
        trail: list[Heading] = []
        is_bare = False
        for item in chain(cleaned, [Heading(1, "")]):  # the last heading ends every section
            headings = tuple(heading.text for heading in trail)
            if isinstance(item, str):
                parts = list(self._fit(item, headings, time, is_section=True))
                if parts or item.strip():
                    is_bare = False
                yield from parts
                continue
            if is_bare and item.level <= trail[-1].level:
                yield from self._fit(headings[-1], headings, time, is_section=True)
            trail = [outer for outer in trail if outer.level < item.level]
            trail.append(Heading(item.level, item.text.strip()))
            is_bare = True

    def _cleaned(self, text: str) -> str:
        """Normalize and clean a text. Secrets are looked for last, in the very spelling that is kept."""
        return self.clean(normalize(text.replace("\0", "")))

    def _fit(self, text: str, headings: tuple[str, ...], time: str | None, is_section: bool) -> Iterator[Part]:
        """Split the text so that each piece, with its headings, fits into one model call."""
        room = self.max_bytes
        if headings:
            title = headings[-1]
            headings = _shortened(headings, self.max_bytes // 3)
            if title and headings[-1] != title:
                text = f"{title}\n\n{text}"  # so that none of its words are lost
            room -= sum(len(heading.encode()) for heading in headings)
        if is_section:
            room = min(room, SECTION_BYTES)
        pieces = split(text, room, is_document=is_section)
        return (Part(piece, headings, time) for piece in pieces if not is_only_blobs(piece))


def _marked(item: Heading | str) -> str:
    if isinstance(item, Heading):
        return f"{_MARK}{item.level} {' '.join(item.text.split())}"
    return item.replace(_MARK, "")


def _shortened(headings: tuple[str, ...], room: int) -> tuple[str, ...]:
    """Return the innermost headings that fit."""
    kept: list[str] = []
    longest = min(room, _HEADING_BYTES)
    for heading in filter(None, reversed(headings)):
        if len(heading.encode()) > longest:
            heading = heading.encode()[: longest - len("…".encode())].decode(errors="ignore") + "…"
        room -= len(heading.encode())
        if room < 0:
            break
        kept.append(heading)
    return tuple(reversed(kept))
