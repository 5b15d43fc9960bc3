"""Keeps what an erased scope's sources still say from being learned again, and lets through what is said later.

An erase keeps a hash of each sentence and each line. A row's hashes hold for that row alone, so that a new row may say
the same again. A file's hashes hold for all files, since it may be renamed or exported anew.
"""

from collections.abc import Iterator
from dataclasses import replace

from memhelper.model.dates import seconds
from memhelper.model.entry import fingerprint
from memhelper.model.source_id import is_added, is_file
from memhelper.model.wording import sentences, wording
from memhelper.sources.model import Content, Part
from memhelper.store.erased import Erased, scope_hash


class SourceHashes:
    """Makes and recognises the hashes of what one source says in one scope."""

    def __init__(self, scope: str | None, source: str) -> None:
        self._is_file = is_file(source)
        self._salt = scope_hash(scope)
        if not self._is_file:
            self._salt += source

    def of_content(self, content: Content) -> Iterator[str]:
        for part in content.parts:
            for sentence in sentences(_said(part)):
                yield self._of_words(sentence)
                yield from map(self._of_words, sentence.splitlines())
            if part.time and self._is_one_message(content):
                yield self._of_time(part.time)

    def of_digest(self, digest: str) -> str:
        """Hash a part of which only the ledger's digest is known, as its source cannot be read."""
        return fingerprint(f"{self._salt} digest {digest}")

    def new_parts(self, content: Content, erased: Erased) -> tuple[Part, ...]:
        """Return the parts without what they said when the scope was erased."""
        parts = (self._new_in(part, erased) for part in content.parts)
        new = tuple(part for part in parts if part)
        # A message that was edited is still the old message.
        if self._is_one_message(content):
            has_old_time = any(part.time and self._of_time(part.time) in erased.hashes for part in new)
            if has_old_time or new != content.parts:
                return ()
        return new

    def _new_in(self, part: Part, erased: Erased) -> Part | None:
        moment = seconds(part.time)
        if moment is not None and moment < erased.before:
            return None
        # A row's time may be that of its last update, while a turn in a file keeps its own.
        if self._is_file and part.conversation is not None and moment is not None and moment > erased.at:
            return part
        if self.of_digest(fingerprint("\n".join((*part.headings, part.text)))) in erased.hashes:
            return None
        said = _said(part)
        kept = []
        for sentence in sentences(said):
            if not self._is_old(sentence, erased):
                kept += [line for line in sentence.splitlines(keepends=True) if not self._is_old(line, erased)]
        rest = "".join(kept)
        if not wording(rest).strip():
            return None
        if rest == said:
            return part
        return replace(part, text=part.text.removesuffix(said) + rest.strip())

    def _is_old(self, text: str, erased: Erased) -> bool:
        return bool(wording(text).strip()) and self._of_words(text) in erased.hashes

    def _is_one_message(self, content: Content) -> bool:
        return not self._is_file and len(content.parts) == 1 and content.parts[0].conversation is not None

    def _of_words(self, text: str) -> str:
        return fingerprint(f"{self._salt} words {wording(text)}")

    def _of_time(self, time: str) -> str:
        return fingerprint(f"{self._salt} time {seconds(time)}")


def without_erased(source: str, content: Content, erased: Erased | None) -> Content:
    """Return what the source has said since its scope was erased. Added turns were deleted, so all of them are new."""
    if erased is None or is_added(source):
        return content
    parts = SourceHashes(content.scope, source).new_parts(content, erased)
    if parts == content.parts:
        return content
    return replace(content, parts=parts, first_reading=None)


def _said(part: Part) -> str:
    if part.speaker:
        return part.text.removeprefix(f"{part.speaker}: ")
    return part.text
