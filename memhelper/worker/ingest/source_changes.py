"""Finds the sources of an input that are new, changed or gone since the ledger last saw them."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from memhelper.config import Config
from memhelper.model.entry import fingerprint
from memhelper.model.source_id import is_file
from memhelper.model.source_passage import conversation_hash
from memhelper.redact import redact
from memhelper.sources.added.backend import open_turn_store
from memhelper.sources.added.input import AddedInput
from memhelper.sources.added.turn_store import TurnStore
from memhelper.sources.formats.limits import TEXT_BYTES
from memhelper.sources.inputs import open_inputs
from memhelper.sources.model import Content, Input, Part, Scan, Source
from memhelper.sources.parts import PartMaker
from memhelper.store.block import strip_blocks
from memhelper.text import decode
from memhelper.worker.ingest.upgrade import Upgrade, ledger_signature
from memhelper.worker.write.ledger import Ledger, PendingPart, turn_key
from memhelper.worker.write.mirror import original_file

_CHUNK = 500


class LastPass(NamedTuple):
    """How the last pass over an input ended."""

    cursor: str | None = None
    full_pass_at: float = 0  # when the last pass that asked for everything began
    is_copied: bool = False  # under `provider: extractive`
    reader_version: int | None = None  # the first release wrote none

    @classmethod
    def load(cls, ledger: Ledger, input_name: str) -> "LastPass":
        stored = ledger.get(f"cursor {input_name}") or []
        return cls(*stored)._replace(reader_version=ledger.get(f"reader version {input_name}"))

    def save(self, ledger: Ledger, input_name: str) -> None:
        ledger.put(f"reader version {input_name}", self.reader_version)
        ledger.put(f"cursor {input_name}", [self.cursor, self.full_pass_at, self.is_copied])


def upgrade_of(config: Config, ledger: Ledger, input_name: str) -> Upgrade:
    """Return what carries the input's sources over from the readers that last read them."""
    last = LastPass.load(ledger, input_name)
    text_as_saved = partial(_text_as_saved, config)
    if last.reader_version is None:
        return Upgrade(ledger, is_extractive(config), text_as_saved, first_release_passed_at=last.full_pass_at)
    return Upgrade(ledger, is_extractive(config), text_as_saved)


def _text_as_saved(config: Config, source_id: str) -> str:
    """Return a file's text with all its markup, or nothing if it cannot be read."""
    try:
        with original_file(config, source_id).open("rb") as stream:
            return redact(decode(stream.read(TEXT_BYTES)), config.redact)
    except OSError:
        return ""


def clean_inputs(config: Config, turns: TurnStore | None = None) -> list[Input]:
    """Open the config's inputs and the added turns, whose text comes without secrets or injected memory."""

    def clean(text: str) -> str:
        return redact(strip_blocks(text), config.redact)

    added = AddedInput(config, PartMaker(clean, config.max_source_bytes), turns or open_turn_store(config))
    return [*open_inputs(config, clean), added]


def is_extractive(config: Config) -> bool:
    return config.ai is not None and config.ai.provider == "extractive"


def pending_parts(source_id: str, content: Content, time: str, earlier_keys: str = "") -> list[PendingPart]:
    """Give each part its key, its scope and a time, as the ledger queues it.

    `earlier_keys` are those of the parts before this content, if it is only the source's end.
    """
    parts = []
    repeats = Counter[str]()
    for part in content.parts:
        name = _name_of(source_id, part)
        if name not in repeats:
            repeats[name] = earlier_keys.count(name)
        key = f"{name}+{repeats[name]}" if repeats[name] else name
        repeats[name] += 1
        pending = PendingPart(
            source=source_id,
            key=key,
            scope=content.scope,
            headings=part.headings,
            text=part.text,
            time=part.time or time,
            has_own_time=bool(part.time),
            conversation=_conversation_of(source_id, part),
            speaker=part.speaker,
            order=part.order,
        )
        parts.append(pending)
    return parts


def _name_of(source_id: str, part: Part) -> str:
    """Return the part's digest. That of a turn with an id also says which of the turns with this text it is."""
    digest = fingerprint("\n".join((*part.headings, part.text)))
    if not part.turn_id:
        return digest
    if _is_shared_between_files(source_id, part):
        return turn_key(digest, fingerprint(part.turn_id))
    return turn_key(digest, fingerprint(f"{source_id} {part.turn_id}"))


def _conversation_of(source_id: str, part: Part) -> str:
    """Hash the name of a turn's conversation, which may be a secret such as a session's id."""
    if part.conversation is None:
        return ""
    if _is_shared_between_files(source_id, part):
        return fingerprint(part.conversation)
    return conversation_hash(source_id, part.conversation)


def _is_shared_between_files(source_id: str, part: Part) -> bool:
    name = part.conversation or "#"
    return is_file(source_id) and not name.startswith("#")


class SourceChanges:
    """Makes one pass over an input. The ids that it saw are kept in a temporary file, so memory stays bounded."""

    def __init__(self, config: Config, source_input: Input, ledger: Ledger) -> None:
        self._is_copied = is_extractive(config)
        self._input = source_input
        self._ledger = ledger
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def close(self) -> None:
        self._seen.close()

    def changed(
        self, scan: Scan, also: set[str], find_outdated: Callable[[list[Source]], set[str]] | None = None
    ) -> Iterator[list[Source]]:
        """Yield chunks of the sources that differ from the ledger, or that `also` or `find_outdated` names."""
        with closing(self._sources(scan, also)) as sources:
            while chunk := list(islice(sources, _CHUNK)):
                ids = [source.id for source in chunk]
                self._seen.executemany("INSERT OR IGNORE INTO seen (id) VALUES (?)", zip(ids))
                known = self._ledger.signatures(self._input.name, ids)
                wanted = also.intersection(ids)
                if find_outdated:
                    wanted |= find_outdated(chunk)
                yield [
                    source
                    for source in chunk
                    if source.id in wanted or known.get(source.id) != ledger_signature(source, self._is_copied)
                ]

    def _sources(self, scan: Scan, also: set[str]) -> Generator[Source, None, None]:
        """Yield the input's sources, and then those withheld ones that were read before or that `also` names.

        It is a generator so that it can be closed, which releases a database connection at once.
        """
        yield from self._input.sources(scan)
        for source in scan.withheld:
            if source.id in also or self._ledger.signature_of(source.id):
                yield source

    def gone(self) -> Iterator[list[str]]:
        """Yield chunks of the ledger's sources that a complete pass did not see."""
        after = ""
        while ids := self._ledger.present_sources(self._input.name, after, _CHUNK):
            after = ids[-1]
            yield self.unseen(ids)

    def unseen(self, ids: list[str]) -> list[str]:
        """Return those of these sources, which are in order, that the pass did not see."""
        rows = self._seen.execute("SELECT id FROM seen WHERE id BETWEEN ? AND ?", (ids[0], ids[-1]))
        seen = {source for (source,) in rows}
        return [source for source in ids if source not in seen]
