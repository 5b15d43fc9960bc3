"""Copies each part of a source into an entry, word for word. This is `provider: extractive`, which needs no model."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from memhelper.model import policy, source_id
from memhelper.model.entry import Entry, Evidence, fingerprint
from memhelper.store.layout import slugify
from memhelper.text import one_line
from memhelper.worker.runtime.report import TickProgress
from memhelper.worker.write.changes import Changes, Refusal
from memhelper.worker.write.checkout import may_tidy
from memhelper.worker.write.ledger import PendingPart
from memhelper.worker.write.mirror import mirror, original_file, review_fields, withdraw
from memhelper.worker.write.tombstones import Tombstones
from memhelper.worker.write.workspace import Workspace

_QUOTE_CHARACTERS = 120
_SLUG_WORDS = 6
_PARTS_PER_WRITE = 10  # edits and proposals wait for one write
_SAME_RECORD = 60  # percent of text that a changed part shares with its entry, where titles do not tell


class _Chain(NamedTuple):
    """The entries of one table, one file or one chat in a file. Each has a `follows` link to the one before."""

    scope: str | None
    origin: str


class Extractor:
    """Makes the copies during one pass over an input. `is_read` says whether any input still has a source."""

    def __init__(self, workspace: Workspace, progress: TickProgress, is_read: Callable[[str], bool]) -> None:
        self._workspace = workspace
        self._progress = progress
        self._is_read = is_read
        self._tombstones = workspace.tombstones()
        self._waiting: dict[PendingPart, Entry | None] = {}  # each part with the entry that it already has
        self._chain_ends: dict[_Chain, Entry | None] = {}

    def add_source(self, source: str, scope: str | None, parts: list[PendingPart]) -> None:
        """Note the parts that `write` is to copy, and archive the copies of parts that the source has lost."""
        citing = self._workspace.read(lambda catalog: catalog.look_up(scope, "source", source))
        copies = [entry for entry in citing if entry.copied_body_hash]
        paired = _pair(parts, copies)
        self._waiting |= paired
        paired_paths = {entry.path for entry in paired.values() if entry}
        left_over = [entry for entry in copies if entry.path not in paired_paths and policy.may_follow_original(entry)]
        if left_over:
            self._workspace.change(partial(withdraw, left_over, f"{source} no longer has this"), self._progress)

    def write(self) -> None:
        """Bring the entries of the added sources in line with their parts."""
        parts = list(self._waiting)
        for start in range(0, len(parts), _PARTS_PER_WRITE):
            plan = partial(self._stage, parts[start : start + _PARTS_PER_WRITE])
            self._chain_ends = self._workspace.change(plan, self._progress)
            time.sleep(0.001)  # the lock is not fair, so let a thread that waits for it have it
        self._waiting.clear()
        # A file is complete by now, while a table goes on in the next batch.
        self._chain_ends = {chain: end for chain, end in self._chain_ends.items() if source_id.is_row(chain.origin)}

    def _stage(self, parts: list[PendingPart], changes: Changes) -> dict[_Chain, Entry | None]:
        """Mirror the parts, and return the new ends of the chains. The plan may be run again, so it keeps no state."""
        ends = dict(self._chain_ends)
        for part in parts:
            is_row = source_id.is_row(part.source)
            chain = _Chain(part.scope, source_id.origin_of(part.source))
            if not is_row and part.conversation:  # an export has many
                chain = _Chain(part.scope, f"{part.source} {part.conversation}")
            if is_row and chain not in ends:
                ends[chain] = changes.catalog.last_citing(chain.scope, chain.origin)
            known = self._waiting[part]
            keeps_its_place = is_row and known is not None  # an edited row does not move to its table's end
            previous = None if keeps_its_place else ends.get(chain)
            try:
                mirrored = mirror(_OriginalPart(part, known, previous, changes, self._tombstones, self._is_read))
            except Refusal as refusal:
                self._progress.problem(f"{part.source}: {refusal}")
                continue
            if mirrored.copy and not keeps_its_place:
                ends[chain] = mirrored.copy
        return ends


@dataclass
class _OriginalPart:
    """A part of a source, as `mirror` needs to know it."""

    part: PendingPart
    known: Entry | None  # its copy, when the source was read
    previous: Entry | None  # the entry that its copy is to follow
    changes: Changes
    tombstones: Tombstones
    is_read: Callable[[str], bool]

    def find_copy(self) -> Entry | None:
        if self.known is None:
            return None
        return self.changes.latest(self.known)

    def was_removed(self) -> bool:
        return self.known is not None or self.tombstones.forbids_copy(self.part, _evidence(self.part))

    def matches(self, copy: Entry) -> bool:
        if self.previous and copy.linked("follows") != [self.previous.slug]:
            return False
        return copy.copied_body_hash == fingerprint(self.part.text) and copy.description == _title(self.part)

    def may_update(self, copy: Entry) -> bool:
        return policy.may_follow_original(copy)

    def add(self) -> Entry:
        part = self.part
        moved = self._copy_under_old_id()
        if moved:
            return self.changes.update(moved, {"sources": [part.source], "evidence": [_evidence(part)]})
        return self.changes.create(
            part.scope,
            self.changes.free_slug(part.scope, _slug(part), part.text),
            _title(part),
            part.text,
            sources=[part.source],
            updated=part.time,  # not the clock, so that two clones write the same file
            aliases=_aliases(part),
            **review_fields(self.changes.config),
            links={"follows": [self.previous.slug] if self.previous else []},
            evidence=[_evidence(part)],
            extracted=fingerprint(part.text),
        )

    def update(self, copy: Entry) -> Entry:
        part = self.part
        fields: dict[str, object] = {}
        if part.headings:
            fields["description"] = _title(part)
        if self.previous:
            fields["links.follows"] = [self.previous.slug]
        if copy.copied_body_hash == fingerprint(part.text):
            # A removed or reordered neighbour changes only the link, which is not worth dirtying a clean checkout.
            if copy.description == _title(part) and not self.changes.files and not may_tidy(self.changes.config):
                return copy
            return self.changes.update(copy, fields)
        fields |= {"updated": part.time, "evidence": [_evidence(part)], "extracted": fingerprint(part.text)}
        fields |= review_fields(self.changes.config)
        return self.changes.update(copy, fields, part.text, reason=f"{part.source} changed")

    def _copy_under_old_id(self) -> Entry | None:
        """Find this text's copy from a file that was renamed, or from an input that is now spelled another way."""
        for entry in self.changes.catalog.with_body(self.part.text):
            is_copy = entry.scope == self.part.scope and entry.copied_body_hash and policy.may_follow_original(entry)
            if not is_copy or self.changes.latest(entry) != entry:
                continue
            old = next(iter(entry.sources), self.part.source)
            if source_id.is_row(old) != source_id.is_row(self.part.source):
                continue
            is_gone = not source_id.is_row(old) and not original_file(self.changes.config, old).exists()
            if is_gone or not self.is_read(old):
                return entry
        return None


def _pair(parts: list[PendingPart], copies: list[Entry]) -> dict[PendingPart, Entry | None]:
    """Give each part its copy: by its text or, where that has changed, by its title and likeness."""
    by_text: dict[str | None, list[Entry]] = {}
    for entry in copies:
        by_text.setdefault(entry.copied_body_hash, []).append(entry)
    paired: dict[PendingPart, Entry | None] = dict.fromkeys(parts)
    for part in parts:
        same_text = by_text.get(fingerprint(part.text))
        if same_text:
            paired[part] = same_text.pop(0)

    unpaired_by_title: dict[str, list[Entry]] = {}
    for entries in by_text.values():
        for entry in filter(policy.may_follow_original, entries):
            unpaired_by_title.setdefault(entry.description, []).append(entry)
    titles = Counter(map(_title, parts))
    for part in parts:
        same_title = unpaired_by_title.get(_title(part))
        if paired[part] or not same_title:
            continue
        is_only_one = len(same_title) == 1 and titles[_title(part)] == 1
        place = 0 if is_only_one else _place_of_most_alike(part.text, same_title)
        if place is not None:
            paired[part] = same_title.pop(place)
    return paired


def _place_of_most_alike(text: str, entries: list[Entry]) -> int | None:
    from rapidfuzz import fuzz, process

    found = process.extractOne(text, [entry.body for entry in entries], scorer=fuzz.ratio, score_cutoff=_SAME_RECORD)
    if found is None:
        return None
    _body, _score, place = found
    return place


def _evidence(part: PendingPart) -> Evidence:
    """Quote the part's opening."""
    return Evidence(part.source, " ".join(part.text.split())[:_QUOTE_CHARACTERS].strip())


def _slug(part: PendingPart) -> str:
    """Name a copy. The file's name and the heading above lead, as a heading such as "Testing" says little by itself."""
    if source_id.is_row(part.source):
        return slugify(source_id.name_of(part.source))
    if not _title(part):
        return slugify(" ".join(part.text.split()[:_SLUG_WORDS]))
    stem = slugify(_stem(part.source))
    subheadings = part.headings[1:]
    title = slugify(" ".join(subheadings[-2:]) or _title(part))
    if f"{title}-".startswith(f"{stem}-"):
        return title
    return slugify(f"{stem} {title}")


def _title(part: PendingPart) -> str:
    """Return the innermost heading, or else the file's name. A row or a chat turn has no title."""
    if source_id.is_row(part.source):
        return ""
    if part.headings:
        return one_line(part.headings[-1])
    if part.has_own_time:
        return ""
    return one_line(_stem(part.source))


def _aliases(part: PendingPart) -> list[str]:
    """Return the file's name and the headings above, by which people search and link."""
    title = _title(part)
    if not title:
        return []
    names = map(one_line, (_stem(part.source), *part.headings[:-1]))
    distinct = {name.casefold(): name for name in names}
    return [name for name in distinct.values() if name != title]


def _stem(source: str) -> str:
    return PurePosixPath(source_id.name_of(source)).stem
