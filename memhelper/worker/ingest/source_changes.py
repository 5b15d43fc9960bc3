"""Finds the sources of an input that are new, changed or gone since the ledger last saw them."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing
from itertools import islice

from memhelper.config import Config
from memhelper.model.entry import fingerprint
from memhelper.redact import redact
from memhelper.sources.inputs import open_inputs
from memhelper.sources.model import Content, Input, Scan, Source
from memhelper.store.block import strip_blocks
from memhelper.worker.ingest.redaction_upgrade import with_rules_version
from memhelper.worker.write.ledger import Ledger, Pending

_CHUNK = 500


def clean_inputs(config: Config) -> list[Input]:
    """The config's inputs, whose text comes without secrets or injected memory."""
    return open_inputs(config, lambda text: redact(strip_blocks(text), config.redact))


def is_extractive(config: Config) -> bool:
    return config.ai is not None and config.ai.provider == "extractive"


def signature_of(source: Source, config: Config) -> str:
    """Copying a source word for word does not count as distilling it, nor the other way round."""
    return with_rules_version(f"x{source.signature}" if is_extractive(config) else source.signature)


def pending_parts(source_id: str, content: Content, time: str, earlier_keys: str = "") -> list[Pending]:
    """`earlier_keys` are those of the parts before this content, if it is only the source's end."""
    parts, seen = [], Counter[str]()
    for part in content.parts:
        digest = fingerprint("\n".join((*part.headings, part.text)))
        if digest not in seen:
            seen[digest] = earlier_keys.count(digest)
        key = f"{digest}+{seen[digest]}" if seen[digest] else digest
        seen[digest] += 1
        parts.append(
            Pending(source_id, key, content.scope, part.headings, part.text, part.time or time, bool(part.time))
        )
    return parts


class SourceChanges:
    """One pass over an input. Memory stays bounded: the ids that it saw are kept in a temporary file."""

    def __init__(
        self, config: Config, source_input: Input, ledger: Ledger, locked: Callable[[], AbstractContextManager[object]]
    ) -> None:
        self._config, self._input, self._ledger, self._locked = config, source_input, ledger, locked
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY) WITHOUT ROWID")

    def close(self) -> None:
        self._seen.close()

    def changed(self, scan: Scan, also: set[str]) -> Iterator[list[Source]]:
        """Chunks of the sources that differ from the ledger or are named in `also`."""
        with closing(_as_generator(self._input.sources(scan))) as sources:
            while chunk := list(islice(sources, _CHUNK)):
                ids = [source.id for source in chunk]
                self._seen.executemany("INSERT OR IGNORE INTO seen VALUES (?)", zip(ids))
                with self._locked():
                    known = self._ledger.signatures(self._input.name, ids)
                yield [s for s in chunk if s.id in also or known.get(s.id) != signature_of(s, self._config)]

    def gone(self) -> Iterator[list[str]]:
        """Chunks of the ledger's sources that a complete pass did not see."""
        after = ""
        while True:
            with self._locked():
                ids = self._ledger.present_sources(self._input.name, after, _CHUNK)
            if not ids:
                return
            after = ids[-1]
            seen = {id for (id,) in self._seen.execute("SELECT id FROM seen WHERE id BETWEEN ? AND ?", (ids[0], after))}
            yield [source for source in ids if source not in seen]


def _as_generator(sources: Iterator[Source]) -> Generator[Source, None, None]:
    yield from sources
