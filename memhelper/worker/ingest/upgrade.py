"""Carries a source over to a new version of the readers, so that the upgrade costs no model call and no freshness.

A part is known by the digest of its text. A release that decodes, divides or redacts a source in another way gives
other digests for the same bytes, which looks like an edit. So each signature in the ledger ends in `READER_VERSION`.
When that differs, the source is read once more, and if it has not changed:

- its new parts count as distilled, except for those in the place of parts that were still waiting;
- a quote that is now spelled differently stays fresh for as long as the part that it came from does;
- its word-for-word copies stay as they are until it is edited.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

import msgspec
from msgspec import Struct

from memhelper.model import policy
from memhelper.model.entry import Entry, fingerprint
from memhelper.model.quotes import canonical, is_excerpt
from memhelper.model.source_id import is_file
from memhelper.sources.model import LATER_SIGNATURE, Content, Source, SourceError
from memhelper.worker.ingest.former_records import distilled_as_records, record_digests
from memhelper.worker.ingest.redacted_quotes import holds_quote
from memhelper.worker.write.ledger import Ledger, PendingPart, digest_of, reading_key

# Raise this whenever decoding, a reader or redaction gives other parts for the same source. The first release had none.
READER_VERSION = 4
_COPIED = "x"  # starts the signature of a source that was copied word for word, not distilled
_WITHHELD = "w"  # follows it for a source of which nothing was taken
_NO_PART = ""  # the key to which a quote is tied when its source gives no part any more, being all markup


def ledger_signature(source: Source, is_copied: bool) -> str:
    """Return the source's signature as the ledger stores it. Copying does not count as distilling, nor the reverse."""
    mode = _COPIED if is_copied else ""
    if source.is_withheld:
        mode += _WITHHELD
    return f"{mode}{source.signature}/{READER_VERSION}"


def is_from_other_reader(signature: str | None) -> bool:
    """Whether another version of the readers recorded this signature."""
    if not signature:
        return False
    return signature.partition("/")[2] != str(READER_VERSION)


class ReadingNote(Struct, frozen=True, omit_defaults=True):
    """What the ledger keeps of a source's last whole reading, besides the signature and the parts' keys."""

    checksum: str | None = None
    quotes: dict[str, str] = {}  # from the fingerprint of a quote that an older reader spelled, to its part's key
    keeps_copies: bool = False  # its word-for-word copies are an older reader's, and it has not changed since


@dataclass(frozen=True)
class CarryOver:
    """What a new reading of a source inherits from the last one."""

    source: str
    note: ReadingNote
    known_keys: list[str] | None = None  # to take the place of the keys that the ledger has

    def vouches_for(self, quote: str, keys: set[str]) -> bool:
        """Whether the quote came from one of these parts, before the readers changed."""
        return self.note.quotes.get(fingerprint(quote)) in (keys or {_NO_PART})

    def record(self, ledger: Ledger) -> None:
        """Write to the ledger. Call this before `Ledger.record`, in the same transaction."""
        if self.known_keys is not None:
            ledger.replace_keys(self.source, self.known_keys)
        ledger.put(reading_key(self.source), msgspec.to_builtins(self.note) or None)


@dataclass(frozen=True)
class Upgrade:
    """Compares the new readings of one input's sources with what the ledger has."""

    ledger: Ledger
    is_copied: bool  # under `provider: extractive`
    text_as_saved: Callable[[str], str]  # of a file, by its source id
    # When the first release began its last full pass over the input, if no later release has finished one.
    first_release_passed_at: float = 0

    def carry_over(
        self, source: Source, content: Content, parts: list[PendingPart], find_citing: Callable[[], list[Entry]]
    ) -> CarryOver:
        """Work out what a whole reading inherits. `find_citing` gives the entries with evidence from the source."""
        stored = self.ledger.signature_of(source.id)
        is_chat_file = content.first_reading is not None and is_file(source.id) and not self.is_copied
        if is_chat_file and not self.ledger.keys_of(source.id):  # as in a fresh clone, where only entries can tell
            digests = {digest for entry in find_citing() for digest in entry.digests}
            return CarryOver(source.id, ReadingNote(content.checksum), distilled_as_records(content, parts, digests))
        if (
            not stored
            or stored.startswith(_COPIED) != self.is_copied
            or self.ledger.scope_changed(source.id, content.scope)
        ):
            return CarryOver(source.id, ReadingNote(content.checksum))

        last = msgspec.convert(self.ledger.get(reading_key(source.id)) or {}, ReadingNote)
        signatures = (source.signature, source.signature.partition(LATER_SIGNATURE)[0])
        has_same_signature = stored.partition("/")[0].lstrip(_COPIED + _WITHHELD) in signatures
        has_same_bytes = content.checksum is not None and content.checksum == last.checksum
        is_unchanged = has_same_signature or has_same_bytes
        if not is_from_other_reader(stored):
            return CarryOver(source.id, ReadingNote(content.checksum, last.quotes, last.keeps_copies and is_unchanged))

        citing = find_citing()
        old_keys = self.ledger.keys_of(source.id).split()
        text = canonical(" ".join(part.whole_text for part in parts))
        missing = {quote for quote in _quotes(citing, source.id) if not holds_quote(text, quote)}
        respelled = missing & _quotes_that_stood(citing, source.id, old_keys, last)
        if not is_unchanged and is_chat_file:
            is_unchanged = record_digests(content) == list(map(digest_of, old_keys))
        if not is_unchanged and last.checksum is None:
            is_unchanged = self._seems_only_copied(source, text, respelled)
        earlier_parts = parts if is_unchanged else self._parts_before_growth(source, parts)

        carried = {quote for quote in missing if is_excerpt(quote, text)}
        known_keys = None
        waiting = self.ledger.waiting_keys(source.id)
        if earlier_parts or is_unchanged:
            carried |= respelled
            known_keys = _known_keys(old_keys, earlier_parts, waiting)
        if is_chat_file and (waiting or not is_unchanged):
            done = [digest_of(key) for key in old_keys if key not in waiting]
            known_keys = [*old_keys, *distilled_as_records(content, parts, done)]
        quotes = {fingerprint(quote): _key_of_most_alike(quote, parts) for quote in carried}
        return CarryOver(source.id, ReadingNote(content.checksum, quotes, self.is_copied and is_unchanged), known_keys)

    def _seems_only_copied(self, source: Source, text: str, respelled: set[str]) -> bool:
        """Whether a file with a new signature is the one that the first release read, which kept no checksum.

        A copy or a restored backup keeps the time of the last edit. So does an edit that a sync tool delivers late,
        which is why the quotes must also be there, as far as no reader could have changed them.
        """
        if source.modified_at is None or source.modified_at >= self.first_release_passed_at:
            return False
        if not respelled:
            return True
        # A quote may come from markup, which the readers now leave out.
        letters = _ascii_letters(text) + " " + _ascii_letters(self.text_as_saved(source.id))
        return all(_ascii_letters(quote) in letters for quote in respelled)

    def _parts_before_growth(self, source: Source, parts: list[PendingPart]) -> list[PendingPart]:
        """Return the parts that a transcript had at its checkpoint, or none if it has changed in another way."""
        checkpoint = self.ledger.checkpoint(source.id)
        if checkpoint and source.read_after:
            with suppress(SourceError):
                added = source.read_after(checkpoint)
                if added is not None:
                    return parts[: max(0, len(parts) - len(added.parts))]
        return []


def _quotes(entries: list[Entry], source: str) -> set[str]:
    quotes = set()
    for entry in entries:
        quotes |= {evidence.quote for evidence in entry.evidence if evidence.source == source}
    return quotes


def _quotes_that_stood(citing: list[Entry], source: str, old_keys: list[str], last: ReadingNote) -> set[str]:
    """Return the quotes whose part the source still had at its last reading. One that was stale then stays stale."""
    keys = set(old_keys)
    digests = set(map(digest_of, keys))
    distilled = [entry for entry in citing if not digests.isdisjoint(entry.digests)]
    copies = [entry for entry in citing if entry.copied_body_hash and policy.may_follow_original(entry)]
    carried_before = {quote for quote in _quotes(citing, source) if last.quotes.get(fingerprint(quote)) in keys}
    return _quotes(distilled + copies, source) | carried_before


def _known_keys(old_keys: list[str], parts: list[PendingPart], waiting: set[str]) -> list[str] | None:
    """Return the keys that need no call. A waiting part keeps its old key, so `Ledger.record` queues its new text."""
    if waiting.issuperset(old_keys):
        return None
    new_keys = [part.key for part in parts]
    if waiting.issubset(new_keys):
        return new_keys
    known = []
    for _, old_start, old_end, start, end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
        replaced = old_keys[old_start:old_end]
        if waiting.isdisjoint(replaced):
            known += new_keys[start:end]
        else:
            known += replaced
    return known


def _key_of_most_alike(quote: str, parts: list[PendingPart]) -> str:
    from rapidfuzz import fuzz

    if not parts:
        return _NO_PART
    return max(parts, key=lambda part: fuzz.partial_ratio(quote, canonical(part.whole_text))).key


def _ascii_letters(text: str) -> str:
    """Reduce a text to what any reader would give: its ASCII letters and digits, outside of tags."""
    return re.sub(r"</?[\w-]+>|[^A-Za-z0-9]", "", text)
