"""Defines a passage of a source: a turn, a row or a piece of a document, which is searched beside the entries."""

from hashlib import blake2b
from pathlib import PurePosixPath

from msgspec import Struct

from memhelper.model import source_id
from memhelper.model.entry import Entry, fingerprint

SLUG_PREFIX = "src-"


class SourcePassage(Struct, frozen=True, array_like=True):
    """A source's own words, after redaction."""

    source: str
    scope: str | None
    part: str  # the key of the part that it was cut from
    number: int  # among the passages of that part
    headings: tuple[str, ...]
    speaker: str
    text: str
    time: str
    conversation: str = ""  # a hash, for a turn
    # Turns, and the rows of a table, follow each other by these two. Other passages go as they were read.
    moment: float = 0
    order: float = 0

    @property
    def origin(self) -> str:
        """What it shares with its neighbours: its conversation, or else its file or table."""
        return self.conversation or source_id.origin_of(self.source)

    @property
    def slug(self) -> str:
        """A name that stays the same for as long as the passage's part does, also in a rebuilt index."""
        identity = f"{self.source}\n{self.part}\n{self.number}"
        return SLUG_PREFIX + blake2b(identity.encode(), digest_size=5).hexdigest()

    @property
    def digest(self) -> str:
        """The hash by which entries name the part that they were distilled from."""
        return self.part.partition("+")[0]

    @property
    def whole_text(self) -> str:
        return "\n".join((*self.headings, self.speaker, self.text))

    @property
    def is_turn(self) -> bool:
        """Whether it is a turn of a conversation or a row, and no piece of a document."""
        return bool(self.speaker) or source_id.is_row(self.source)

    @property
    def label(self) -> str:
        """The words that say what the passage belongs to: its speaker, or its file's name and its headings."""
        if self.is_turn:
            return self.speaker
        file_name = PurePosixPath(source_id.name_of(self.source)).stem
        return " ".join(dict.fromkeys((file_name, *self.headings)))

    def as_entry(self) -> Entry:
        """Give the passage the shape in which results travel. No file has this path."""
        return Entry(
            path=f"{self.source}#{self.slug}",
            slug=self.slug,
            scope=self.scope,
            revision=fingerprint(self.text)[:12],
            body=self.text,
            updated=self.time,
            observed=self.time,
            description=self.speaker or self._place(),
            sources=(self.source,),
        )

    def _place(self) -> str:
        """Say where the passage stands: in which file and under which headings, or in which table."""
        if source_id.is_row(self.source):
            return source_id.table_of(self.source)
        return " > ".join((source_id.name_of(self.source), *self.headings))


def conversation_hash(source: str, name: str) -> str:
    """Return the hash by which a source's passages name their conversation. Other origins may use the same name."""
    return fingerprint(f"{source_id.origin_of(source)} {name}")
